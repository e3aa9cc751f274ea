/* Inputs as people type or export them. docs/command.md gives the grammar. */
#pragma once

#include "hunt/input_line.h"

/* One input from command-line words, which are read together as one line. */
struct point read_point(const struct function *f, int count, char *const words[]);

/* The same from a text, which is cut into words in place. If it is from a file, it may end with a
   comment, and a refusal names the path and the line. */
struct point read_point_on_line(const struct function *f, char *text, const char *path,
                                size_t line);

/* Ends the first line of a text in place, returns it, and moves on to the next. */
char *cut_line(char **rest);

/* The inputs in a file of at most 256 MiB, in memory that the caller frees. Anything unreadable or
   ambiguous is refused with its line number. */
struct point *read_points(const struct function *f, const char *path, size_t *count);

/* The numbers of the command's words, read as a line with any number of f's inputs. */
struct numbers read_terms(const struct function *f, int count, char *const words[]);
