/* How the command ends when it cannot go on. */
#pragma once

#include <stddef.h>

enum exit_status { EXIT_PASSED = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_INTERRUPTED = 130 };

#if defined(__MINGW32__) /* where the plain name means Microsoft's formats */
#define PRINTF_LIKE __attribute__((format(gnu_printf, 1, 2)))
#else
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))
#endif

#define LENGTH(array) (sizeof(array) / sizeof *(array)) // NOLINT(bugprone-sizeof-expression)

/* Prints "lastbit: ..." on standard error and exits with EXIT_BAD_INPUT. */
_Noreturn void refuse(const char *format, ...) PRINTF_LIKE;

/* Zeroed memory aligned to a cache line, and a formatted string. Both are freed with free. */
void *allocate(size_t count, size_t size);
char *text_of(const char *format, ...) PRINTF_LIKE;

/* A UTF-8 text file of at most `limit` bytes, without its byte order mark; "-" is standard input.
 */
char *read_text(const char *path, size_t limit);

/* Refuses a path that cannot be written, without harming what is there. */
void require_writable(const char *path);

double seconds_now(void);
