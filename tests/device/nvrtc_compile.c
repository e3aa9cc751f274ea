/* nvrtc_compile SOURCE FLAG... compiles that text with NVRTC, and prints the compiler's log. */
#include <stdio.h>
#include <stdlib.h>

#include <nvrtc.h>

int main(int count, char **words)
{
    nvrtcProgram program = NULL;
    size_t size = 0;
    nvrtcCreateProgram(&program, words[1], "source", 0, NULL, NULL);
    nvrtcResult result = nvrtcCompileProgram(program, count - 2, (const char **)words + 2);
    nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    nvrtcGetProgramLog(program, log);
    fputs(log, stdout);
    free(log);
    return result != NVRTC_SUCCESS;
}
