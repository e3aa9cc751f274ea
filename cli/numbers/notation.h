/* Numbers as people type them, and as the command prints them. */
#pragma once

#include "numbers/types.h"

/* Reads one number (decimal, hex, inf or nan, with an optional f) rounded once to the type; or a
   complex one such as 1-2i or 3j, as two. Returns how many, or 0 if it is neither. A number too
   large for the type is not read. */
int read_number(const struct type *t, const char *text, uint64_t parts[2]);

struct short_text {
    char text[160];
};

/* Numbers separated by spaces. Both forms read back as the same bits, NaN payloads aside. */
struct short_text in_hex(const struct type *t, const uint64_t *parts, int count);
struct short_text in_decimal(const struct type *t, const uint64_t *parts, int count);
