/* Numbers as people type them, and as the command prints them. */
#pragma once

#include "numbers/types.h"

enum notation { NOT_A_NUMBER, REAL_NUMBER, COMPLEX_NUMBER, IMAGINARY_NUMBER };

/* Reads one number, rounded once to the type: decimal, hex, inf or nan, with an optional f. A
   complex type also takes 1-2i or 3j, as two parts. A number too large for the type is not read. */
enum notation read_number(const struct type *t, const char *text, uint64_t parts[2]);

struct short_text {
    char text[160];
};

/* Numbers separated by spaces. Both forms read back as the same bits, NaN payloads aside. */
struct short_text in_hex(const struct type *t, const uint64_t *parts, int count);
struct short_text in_decimal(const struct type *t, const uint64_t *parts, int count);
