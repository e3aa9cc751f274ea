/* One result against the exact value. */
#pragma once

#include "reference/reference.h"

/* Failures that no number of ulps describes. */
enum fault {
    NO_FAULT,
    FALSE_NAN,
    MISSED_NAN,
    FALSE_INFINITY,
    MISSED_INFINITY,
    WRONG_ZERO_SIGN,
    FAULT_KINDS
};

extern const char *const fault_names[FAULT_KINDS];

/* An error is capped here, so that it stays a number in JSON. */
#define MOST_ULP 1e300

struct verdict {
    /* In units of the spacing at the exact value; at its larger part if the promise is normwise. */
    double ulp;
    enum fault fault;
    bool faithful, rounded;
    /* The exact value's sign, and whether it is zero, subnormal, normal, too large or NaN. */
    unsigned char region;
    unsigned char binade; /* the exact value's exponent, modulo 256 */
};

struct judgement {
    bool in_domain;
    struct verdict of[MAX_COMPONENTS];
};

struct judgement judge(const struct function *f, const struct point *p, const struct result *y);

/* One real result, in units of the spacing at `size`, and that spacing. */
struct verdict judge_real(const struct type *t, double y, mpfr_srcptr exact, mpfr_srcptr size);
double ulp_at(const struct type *t, mpfr_srcptr size);

bool keeps_promise(const struct function *f, const struct verdict *v);

/* A component of the exact value, for people. The caller frees it. */
char *exact_text(const struct function *f, const struct point *p, int component, bool hex);
