/* Inputs as people type or export them. */
#pragma once

#include "catalogue/catalogue.h"

/* One input from command-line words. */
struct point read_point(const struct function *f, int count, char *const words[]);

/* The inputs in a file of at most 256 MiB, in memory that the caller frees. Numbers are separated
   by spaces, commas or semicolons; quotes and brackets are ignored; # starts a comment. A line
   holds whole inputs. Lines without numbers before the first input are headings. Anything else,
   and any comma that could be a decimal or thousands mark, is refused with its line number. */
struct point *read_points(const struct function *f, const char *path, size_t *count);
