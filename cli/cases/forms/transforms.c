#include "cases/form.h"
#include "console/messages.h"

/* Half of the lengths are products of small primes, as users choose them. */
static void draw_transform(struct test_case *c, struct random *random)
{
    static const int factors[] = {2, 2, 3, 3, 4, 5, 7, 8, 8, 11, 13, 17};
    lb_i64 n = 1;
    if (one_in(random, 2))
        n = draw_between(random, 1, one_in(random, 2) ? 40 : 1100);
    else
        for (int least = draw_between(random, 2, 300); n < least;)
            n *= factors[draw_up_to(random, LENGTH(factors) - 1)];
    c->p.size[0] = c->p.size[c->p.operation != LB_FFT] = n;
    c->p.count = draw_between(random, 1, n < 100 ? 19 : 3);
}

static void shape_rfft(struct test_case *c, struct random *random)
{
    (void)random;
    c->p.rfft.m = c->p.rfft.n / 2 + 1;
}

static void shape_irfft(struct test_case *c, struct random *random)
{
    (void)random;
    c->p.irfft.m = c->p.irfft.n / 2 + 1;
}

const struct form fft_form = {.draw = draw_transform};
const struct form rfft_form = {.draw = draw_transform, .shape = shape_rfft};
const struct form irfft_form = {.draw = draw_transform, .shape = shape_irfft};
