/* A specification takes one member of a batch. What is correctly rounded comes from MPFR. Where the
   manual names one of our faithful functions as a step, such as lb_div, that is called. */
#pragma once

#include "cases/case.h"
#include "hunt/exact_sums.h"
#include "operations/lists.h"

#include "helpers/orders.h"
#include "helpers/product_cases.h"

typedef lb_status specification(const struct problem *p);

#define DECLARE_SPECIFICATION(constant, name) specification specify_##name;
FOR_EACH_OPERATION(DECLARE_SPECIFICATION)

static inline number get(const struct strided *x, lb_i64 i, lb_i64 j)
{
    return get_number(type_of_code(x->type), x->data, x->first + i * x->step[0] + j * x->step[1]);
}

static inline void put(const struct strided *x, lb_i64 i, lb_i64 j, number z)
{
    put_number(type_of_code(x->type), x->data, x->first + i * x->step[0] + j * x->step[1], z);
}

/* A matrix's rows, or its columns, one after another. The caller frees them. */
static inline number *lines_of(const struct strided *x, lb_i64 count, lb_i64 length,
                               bool by_columns, bool is_conjugated)
{
    number *lines = allocate((size_t)(count * length), sizeof *lines);
    for (lb_i64 i = 0; i < count; i++) {
        for (lb_i64 j = 0; j < length; j++) {
            const number z = by_columns ? get(x, j, i) : get(x, i, j);
            lines[i * length + j] = is_conjugated ? conj(z) : z;
        }
    }
    return lines;
}

static inline number factor_or(number absent, const void *factor, const struct type *t)
{
    return factor ? get_number(t, factor, 0) : absent;
}

/* The sum of the real a[i] b[i] over the divisor, rounded once. A null b is all ones. */
static inline double rounded_dot(const struct type *t, lb_i64 n, const number *a, const number *b,
                                 lb_i64 divisor)
{
    MPFR_DECL_INIT(sum, 4400);
    MPFR_DECL_INIT(term, 106);
    mpfr_t quotient;
    mpfr_init2(quotient, 60);
    mpfr_set_zero(sum, n ? -1 : 1);
    for (lb_i64 i = 0; i < n; i++) {
        mpfr_set_d(term, creal(a[i]), MPFR_RNDN);
        mpfr_mul_d(term, term, b ? creal(b[i]) : 1, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    round_to_odd(quotient, mpfr_div_si(quotient, sum, divisor, MPFR_RNDZ));
    const double result =
        t->bits == 64 ? mpfr_get_d(quotient, MPFR_RNDN) : (double)mpfr_get_flt(quotient, MPFR_RNDN);
    mpfr_clear(quotient);
    return result;
}
