/* The roots of unity are correctly rounded, at orders that no test could transform. The unit that
   includes this defines LB_BITS. */
#include "helpers/support.h"

#include <mpfr.h>

#include "lanes/scalar.h"
#include "lanes/single_pack.h"

#include "fft/roots.h"
#include "numbers/random.h"

/* The cosine or the sine of 2 pi k / n. */
static scalar exact_part(long k, unsigned long n, bool is_sine)
{
    MPFR_DECL_INIT(turns, 64);
    MPFR_DECL_INIT(part, DIGITS);
    mpfr_set_si(turns, k, MPFR_RNDN);
    (is_sine ? mpfr_sinu : mpfr_cosu)(part, turns, n, MPFR_RNDN);
    return (scalar)mpfr_get_d(part, MPFR_RNDN);
}

static long some_count(struct random *r, long most)
{
    return (long)draw_up_to(r, (uint64_t)most >> draw_up_to(r, 1) * draw_up_to(r, 30));
}

TEST(each_root_is_the_nearest)
{
    struct random r = {1};
    for (int i = 0; i < 50000; i++) {
        const long n = 1 + some_count(&r, INT32_MAX), k = some_count(&r, n - 1);
        const octant_place at = place_of_root(k, n);
        const pack w = root_from(at.eighth, octant_point((word)at.a, (unsigned)n));
        if (w.re != exact_part(-k, (unsigned long)n, false) ||
            w.im != exact_part(-k, (unsigned long)n, true))
            fail_msg("root %ld of %ld", k, n);
    }
}

TEST(so_is_each_that_multiwords_give)
{
    struct random r = {2};
    for (int i = 0; i < 4000; i++) {
        const long n = 1 + some_count(&r, INT32_MAX), a = 1 + some_count(&r, n - 1);
        assert_int_equal(long_octant_part((unsigned)a, (unsigned)n, i % 2 == 1),
                         bits(exact_part(a, 8 * (unsigned long)n, i % 2 == 1)));
    }
}

RUN_TESTS(cmocka_unit_test(each_root_is_the_nearest),
          cmocka_unit_test(so_is_each_that_multiwords_give))
