/* Finds a kernel's PTX, has it translated, and checks its launches against an H100's limits. */
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "parts.h"

/* translate.py reads the image, and answers with the path of a shared library. */
static void translate(struct kernel *k)
{
    FILE *image = tmpfile(), *answer = tmpfile();
    if (!image || !answer || fwrite(k->image, 1, k->size, image) != k->size)
        ptx_fail("cannot write a temporary file");
    rewind(image);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(image), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(answer), STDOUT_FILENO);
    char *const words[] = {PYTHON, "-B", TRANSLATOR, CACHE, (char *)k->name, NULL};
    pid_t child = 0;
    int status = posix_spawn(&child, words[0], &files, NULL, words, environ);
    if (status || waitpid(child, &status, 0) < 0 || status)
        ptx_fail("a kernel has no translation");
    posix_spawn_file_actions_destroy(&files);

    char path[PATH_MAX] = "";
    rewind(answer);
    void *library = fgets(path, sizeof path, answer) ? dlopen(path, RTLD_NOW) : NULL;
    if (!library || !(k->code = dlsym(library, "ptx_kernel")))
        ptx_fail(dlerror());
    fclose(image);
    fclose(answer);
}

static bool is_within(struct ptx_index size, unsigned x, unsigned y, unsigned z)
{
    return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

cudaError_t enqueue(struct launch l)
{
    if (!is_within(l.grid, INT32_MAX, UINT16_MAX, UINT16_MAX) ||
        !is_within(l.block, MOST_THREADS, MOST_THREADS, 64))
        return cudaErrorInvalidConfiguration;
    if (!l.kernel->code)
        translate(l.kernel);
    const struct ptx_kernel *code = l.kernel->code;
    size_t shared = l.room;
    for (int i = 0; i < WINDOWS; i++)
        shared += code->windows[i];
    if (l.block.x * l.block.y * l.block.z > code->most_threads)
        return cudaErrorInvalidConfiguration;
    if (shared > (l.room <= l.kernel->most_room ? MOST_SHARED : SHARED_WITHOUT_ASKING))
        return cudaErrorInvalidValue;
    if (!captures_launch(&l))
        run_launch(&l);
    return cudaSuccess;
}
