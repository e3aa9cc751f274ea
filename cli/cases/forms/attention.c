#include "cases/form.h"

/* Weights of zero must hide whatever they meet, and values of 1 let a line's ties through. */
static void fill_weighted_sum(const struct test_case *c, struct filling how, struct random *random)
{
    const int k = how.is_tame ? 2 : draw_between(random, 0, 2);
    for (lb_i64 number = 0; k < 2 && number < lines_in(c, k); number++) {
        const struct tensor_line x = line_of(c, k, number);
        for (lb_i64 i = 0; i < x.n; i++)
            if (k ? i % 2 == 0 : one_in(random, 2))
                set_bits(x, i, 0, nearest(x.t, k));
    }
}

const struct form weighted_sum_form = {.fill = fill_weighted_sum};
