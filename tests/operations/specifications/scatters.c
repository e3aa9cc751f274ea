#include "operations/specifications/steps.h"

#include <stdlib.h>

static lb_i64 integer_at(const struct strided *x, lb_i64 i)
{
    return x->type ? ((const lb_i64 *)x->data)[x->first + i * x->step[0]] : 1;
}

static bool has_fault(const struct sparse_product *s)
{
    for (lb_i64 j = 0; j < s->k; j++) {
        const lb_i64 from = integer_at(&s->source, j), to = integer_at(&s->target, j);
        if (from < 0 || from >= s->m || to < 0 || to >= s->n || integer_at(&s->divisor, to) < 1 ||
            integer_at(&s->divisor, to) > (lb_i64)1 << 53)
            return true;
    }
    return false;
}

/* Rounding to odd at 40 digits leaves a double that `put` may round again, unless it is the result.
 */
static double entry_of(const struct sparse_product *s, lb_i64 i, lb_i64 column,
                       const lb_i64 terms[], lb_i64 count)
{
    MPFR_DECL_INIT(sum, 4400);
    MPFR_DECL_INIT(term, 106);
    mpfr_set_d(sum, s->accumulate ? creal(get(&s->y, i, column)) : 0, MPFR_RNDN);
    for (const lb_i64 *j = terms; j < terms + count; j++) {
        mpfr_set_d(term, creal(get(&s->x, integer_at(&s->source, *j), column)), MPFR_RNDN);
        mpfr_mul_d(term, term, s->weight.type ? creal(get(&s->weight, *j, 0)) : 1, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_t quotient;
    mpfr_init2(quotient, s->y.type == LB_TYPE_F64 ? 60 : 40);
    const double divisor = (double)integer_at(&s->divisor, i);
    round_to_odd(quotient, mpfr_div_d(quotient, sum, divisor, MPFR_RNDZ));
    const double entry = mpfr_get_d(quotient, MPFR_RNDN);
    mpfr_clear(quotient);
    return entry;
}

lb_status specify_sparse_product(const struct problem *p)
{
    const struct sparse_product *s = &p->sparse_product;
    const bool is_at_fault = has_fault(s);
    if (s->fault.type)
        ((lb_i64 *)s->fault.data)[s->fault.first] = is_at_fault;
    if (is_at_fault)
        return s->fault.type || (s->n && s->d) ? LB_BAD_INDEX : LB_SUCCESS;
    lb_i64 *terms = allocate((size_t)s->k, sizeof *terms);
    for (lb_i64 i = 0; i < s->n; i++) {
        lb_i64 count = 0;
        for (lb_i64 j = 0; j < s->k; j++)
            if (integer_at(&s->target, j) == i && (!s->weight.type || get(&s->weight, j, 0) != 0))
                terms[count++] = j;
        for (lb_i64 column = 0; count && column < s->d; column++)
            put(&s->y, i, column, entry_of(s, i, column, terms, count));
    }
    free(terms);
    return LB_SUCCESS;
}
