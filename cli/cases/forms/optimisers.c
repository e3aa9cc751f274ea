#include "cases/form.h"
#include "console/messages.h"

enum { FACTORS = 1, SQUARE = 4, PEAK = 5 }; /* operands */
enum { SKIP = 4 };                          /* the last factor */

static void shape_adam(struct test_case *c, struct random *random)
{
    static const double betas[] = {0.9, 0.999, 0.5, 0.3, 0};
    struct adam *a = &c->p.adam;
    a->f = SKIP + 1;
    a->beta1 = betas[random ? draw_up_to(random, LENGTH(betas) - 1) : 0];
    a->beta2 = betas[random ? draw_up_to(random, LENGTH(betas) - 1) : 1];
    if (!random || one_in(random, 2)) { /* AdamW's usual options, which have loops of their own */
        a->decay = 0;
        a->maximise = 0;
        a->beta1 = betas[0];
    }
}

/* Few steps are skipped, and few squares are negative. */
static void fill_adam(const struct test_case *c, struct filling how, struct random *random)
{
    for (lb_i64 number = 0; number < lines_in(c, FACTORS); number++)
        if (how.is_tame || !one_in(random, 8))
            set_bits(line_of(c, FACTORS, number), SKIP, 0, 0);
    for (int k = SQUARE; k <= PEAK && c->p.operand[k].type; k++)
        for (lb_i64 number = 0; number < lines_in(c, k); number++) {
            const struct tensor_line x = line_of(c, k, number);
            for (lb_i64 i = 0; i < x.n; i++)
                if (how.is_tame || !one_in(random, 64))
                    set_bits(x, i, 0, get_bits(x, i, 0) & ~sign_bit(x.t));
        }
}

const struct form adam_form = {.shape = shape_adam, .fill = fill_adam};
