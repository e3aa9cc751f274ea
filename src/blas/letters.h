/* Fortran's options, which are letters. */
#pragma once

#include <lastbit/lastbit.h>

/* Only the first letter of a Fortran option counts, in either case. `letters` are in the order of
   the option's values, and any other letter gives 0, which no option accepts. */
static inline int option(const char *text, const char *letters, int first_value)
{
    for (int i = 0; letters[i]; i++)
        if ((*text | 0x20) == letters[i])
            return first_value + i;
    return 0;
}

static inline int side_of(const char *text) { return option(text, "lr", LB_LEFT); }
static inline int uplo_of(const char *text) { return option(text, "ul", LB_UPPER); }
static inline int diag_of(const char *text) { return option(text, "nu", LB_NON_UNIT); }

/* 'R' is OpenBLAS's letter for conjugating without transposing. */
static inline int trans_of(const char *text) { return option(text, "ntcr", LB_NO_TRANS); }
