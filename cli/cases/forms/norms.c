#include "cases/form.h"

/* A negative variance would leave nothing but NaNs, so few are. */
static void fill_batch_norm(const struct test_case *c, struct filling how, struct random *random)
{
    enum { VARIANCE = 2 };
    for (lb_i64 number = 0; number < lines_in(c, VARIANCE); number++) {
        const struct tensor_line x = line_of(c, VARIANCE, number);
        if (how.is_tame || !one_in(random, 16))
            set_bits(x, 0, 0, get_bits(x, 0, 0) & ~sign_bit(x.t));
    }
}

const struct form batch_norm_form = {.fill = fill_batch_norm};
