/* Inputs as people type or export them. docs/command.md gives the grammar. */
#pragma once

#include "catalogue/catalogue.h"

/* One input from command-line words, which are read together as one line. */
struct point read_point(const struct function *f, int count, char *const words[]);

/* The inputs in a file of at most 256 MiB, in memory that the caller frees. Anything unreadable or
   ambiguous is refused with its line number. */
struct point *read_points(const struct function *f, const char *path, size_t *count);
