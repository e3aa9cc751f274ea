#include "console/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void refuse(const char *format, ...)
{
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("lastbit: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_BAD_INPUT);
}

void *allocate(size_t count, size_t size)
{
    size_t bytes = (count * size / 64 + 1) * 64;
#if defined(_WIN32) /* whose aligned memory cannot go to free */
    void *memory = malloc(bytes);
#else
    void *memory = aligned_alloc(64, bytes);
#endif
    if (!memory)
        refuse("out of memory for %zu bytes", bytes);
    return memset(memory, 0, bytes);
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        refuse("out of memory");
    return text;
}

char *read_text(const char *path, size_t limit)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = malloc(limit + 1); /* only the pages that are filled cost anything */
    size_t size = file && text ? fread(text, 1, limit + 1, file) : 0;
    if (!file || !text || ferror(file))
        refuse("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (size > limit)
        refuse("%s is larger than the limit of %zu MiB", path, limit >> 20);
    if (memchr(text, '\0', size))
        refuse("%s is not UTF-8 text (is it UTF-16, or a spreadsheet?); save it as UTF-8", path);
    text[size] = '\0';
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memmove(text, text + 3, size - 2);
    return text;
}

void require_writable(const char *path)
{
    bool existed = access(path, F_OK) == 0;
    FILE *file = fopen(path, "ab");
    if (!file)
        refuse("cannot write %s: %s", path, strerror(errno));
    fclose(file);
    if (!existed)
        remove(path);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
