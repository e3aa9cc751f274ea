/* The fma of processors that lack one, beside MPFR's. */
#include "helpers/support.h"

#include <mpfr.h>

#include "lanes/soft_fma.h"

static uint64_t rounded_fma(const struct type *t, const uint64_t x[3])
{
    mpfr_t a, b, c;
    mpfr_inits2(t->digits, a, b, c, NULL);
    mpfr_set_emin(emin_of(t) - t->digits + 2);
    mpfr_set_emax(t->emax + 1);
    mpfr_set_d(a, value_of(t, x[0]), MPFR_RNDN);
    mpfr_set_d(b, value_of(t, x[1]), MPFR_RNDN);
    mpfr_set_d(c, value_of(t, x[2]), MPFR_RNDN);
    mpfr_subnormalize(a, mpfr_fma(a, a, b, c, MPFR_RNDN), MPFR_RNDN);
    uint64_t bits = nearest(t, mpfr_get_d(a, MPFR_RNDN));
    mpfr_clears(a, b, c, NULL);
    return bits;
}

/* Factors with few digits make ties, and the last term cancels the product or breaks its tie. */
static struct point hostile_point(const struct function *f, struct random *r)
{
    const struct type *t = f->in;
    struct point p = one_in(r, 2) ? any_point(f, r) : hard_point(f, r);
    for (int k = 0; k < 2; k++)
        if (one_in(r, 2))
            p.at[k] &= ~UINT64_C(0) << draw_up_to(r, (uint64_t)t->digits - 1);
    double product = value_of(t, p.at[0]) * value_of(t, p.at[1]);
    if (one_in(r, 3))
        p.at[2] = nudged(t, nearest(t, -product), 3, r);
    else if (one_in(r, 2))
        p.at[2] =
            nearest(t, ldexp(product, (int)draw_up_to(r, 250) - 125)) ^ sign_bit(t) * one_in(r, 2);
    return p;
}

TEST(it_is_correctly_rounded)
{
    struct random r = {19};
    for (int wide = 0; wide < 2; wide++) {
        const struct function *f = find_function("fma", wide ? "f64" : "f32");
        for (size_t i = 0; i < 1000000; i++) {
            struct point p = i < special_points(f) ? special_point(f, i) : hostile_point(f, &r);
            double a = value_of(f->in, p.at[0]), b = value_of(f->in, p.at[1]),
                   c = value_of(f->in, p.at[2]);
            double y =
                wide ? soft_fma_f64(a, b, c) : (double)soft_fma_f32((float)a, (float)b, (float)c);
            uint64_t right = rounded_fma(f->in, p.at);
            expect_at(isnan(y) ? isnan(value_of(f->in, right)) : nearest(f->in, y) == right, f, p);
        }
    }
}

RUN_TESTS(cmocka_unit_test(it_is_correctly_rounded))
