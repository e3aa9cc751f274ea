/* The half of notation.h that reads. It needs directed rounding, which WebAssembly lacks. */
#include "numbers/notation.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"

static double read_rounded(const char *text, int direction)
{
    fesetround(direction);
    double value = strtod(text, NULL);
    fesetround(FE_TONEAREST);
    return value;
}

/* A long double holds every i64, and lets one be written as 1e6 or 0x1p40. */
static const char *read_integer(const struct type *t, const char *text, bool negated,
                                uint64_t *bits)
{
    char *rest = NULL;
    long double value = strtold(text, &rest);
    value = negated ? -value : value;
    if (rest == text || value != truncl(value) || value >= sign_bit(t) || -value > sign_bit(t))
        return NULL;
    *bits = (uint64_t)(int64_t)value & all_bits(t);
    return rest;
}

/* Reads a real number from the start of the text, and returns what follows it; NULL if none. */
static const char *read_real(const struct type *t, const char *text, uint64_t *bits)
{
    static const char unicode_minus[] = "\xe2\x88\x92";
    bool negated = strncmp(text, unicode_minus, 3) == 0;
    text += negated ? 3 : 0;
    if (t->integer)
        return read_integer(t, text, negated, bits);
    char *rest = NULL;
    errno = 0;
    double value = strtod(text, &rest);
    if (rest == text || (isinf(value) && errno == ERANGE))
        return NULL;
    if (t->bits < 64) { /* the odd neighbour, so that the rounding below is the only one */
        double down = read_rounded(text, FE_DOWNWARD);
        value = nearest(&type_f64, down) & 1 ? down : read_rounded(text, FE_UPWARD);
    }
    *bits = nearest(t, negated ? -value : value);
    if (isfinite(value) ? !isfinite(value_of(t, *bits)) : isinf(value) && t->lacks_infinity)
        return NULL;
    return rest + (tolower((unsigned char)*rest) == 'f');
}

static bool is_imaginary_unit(const char *text)
{
    return text && (strcmp(text, "im") == 0 || (strlen(text) == 1 && strchr("ijIJ", *text)));
}

static enum notation read_as_c(const struct type *t, const char *text, uint64_t parts[2])
{
    const char *rest = read_real(t, text, &parts[0]);
    if (rest && !*rest)
        return REAL_NUMBER;
    if (!rest || t->parts == 1)
        return NOT_A_NUMBER;
    if (is_imaginary_unit(rest)) {
        parts[1] = parts[0];
        parts[0] = 0;
        return IMAGINARY_NUMBER;
    }
    rest += strncmp(rest, "+-", 2) == 0; /* older NumPy writes 1+-2j */
    return strchr("+-\xe2", *rest) && is_imaginary_unit(read_real(t, rest, &parts[1]))
               ? COMPLEX_NUMBER
               : NOT_A_NUMBER;
}

enum notation read_number(const struct type *t, const char *text, uint64_t parts[2])
{
    enum notation kind = read_as_c(t, text, parts);
    if (kind != NOT_A_NUMBER || !*text || strpbrk(text, "xX"))
        return kind;
    /* Fortran writes 1.5e-3 as 1.5D-03, and Julia as 1.5f-3. */
    char *copy = text_of("%s", text);
    const char *letters = strchr(text, '.') ? "dDf" : "dD";
    for (char *letter = copy + 1; (letter = strpbrk(letter, letters)); letter++)
        if (isdigit((unsigned char)letter[-1]) || letter[-1] == '.')
            *letter = 'e';
    kind = read_as_c(t, copy, parts);
    free(copy);
    return kind;
}
