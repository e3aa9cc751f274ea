/* Small arguments make no subnormal values on the way, which would be slow on many processors. Such
   a value is nearly always inexact, so the processor's underflow flag shows it. */
#include <fenv.h>

#include "helpers/properties.h"

enum { COUNT = 256 };

static void expect_no_underflow(const struct function *f, double size, struct random *r)
{
    struct batch b = new_batch(f, COUNT);
    struct point p = {{0}};
    for (size_t i = 0; i < COUNT; i++) {
        for (int k = 0; k < coordinates(f); k++)
            p.at[k] =
                nearest(coordinate_type(f, k), draw_real(r, 1, 2) * (one_in(r, 2) ? size : -size));
        put_point(f, &b, i, &p);
    }
    FOR_BACKENDS
    {
        feclearexcept(FE_UNDERFLOW);
        f->array(COUNT, b.arrays);
        expect_at(!fetestexcept(FE_UNDERFLOW), f, p);
    }
    free_batch(&b);
}

/* Further down, the low word of a result can be subnormal by itself. */
TEST(real_functions_of_one_argument_in_every_binade)
{
    struct random r = {5};
    FOR_FUNCTIONS (f, NULL, NULL)
        if (coordinates(f) == 1 && f->in == f->out && f->in->bits > 16)
            for (int e = f->in->digits + 16 - f->in->emax; e < 0; e++)
                expect_no_underflow(f, ldexp(1, e), &r);
}

TEST(every_function_near_1e_minus_10)
{
    struct random r = {6};
    FOR_FUNCTIONS (f, NULL, NULL)
        if (f->in->bits > 16 && f->out->bits > 16 && !is_conversion(f))
            expect_no_underflow(f, 1e-10, &r);
}

RUN_TESTS(cmocka_unit_test(real_functions_of_one_argument_in_every_binade),
          cmocka_unit_test(every_function_near_1e_minus_10))
