#include "cases/form.h"

static bool is_zero(const void *factor, int type)
{
    const struct type *t = type_of_code(type);
    return value_of(t, get_part(t, factor, 0)) == 0;
}

/* What a factor of zero keeps from being read is NaN. */
static void fill_gemm(const struct test_case *c, struct filling how, struct random *random)
{
    const struct gemm *g = &c->p.gemm;
    if (g->beta && !is_zero(g->beta, g->c.type))
        fill_operand(c, 2, how.rarity, random);
    for (int k = 0; k < 2 && g->alpha && is_zero(g->alpha, g->c.type); k++)
        memset(c->p.operand[k].data, 0xff, c->bytes[k]);
}

/* Entries below 1 / sqrt(n) around a diagonal near 3 are well conditioned and positive definite.
   The other triangle is NaN, and one diagonal entry in `spoilt` is negative. */
static void suit_triangle(const struct test_case *c, bool is_upper, int spoilt, struct random *r)
{
    const lb_i64 n = c->p.size[0];
    double scale = 1;
    while (scale * scale * (double)n > 1)
        scale /= 2;
    for (lb_i64 number = 0, lines = lines_in(c, 0); number < lines; number++) {
        const struct tensor_line a = line_of(c, 0, number);
        const lb_i64 i = number % n;
        if (number >= n && a.first == line_of(c, 0, number - n).first)
            continue; /* a member that repeats */
        for (lb_i64 e = 0; e < n * a.t->parts; e++) {
            const lb_i64 j = e % n;
            double x = value_of(a.t, get_bits(a, j, e >= n)) * scale;
            x += e != i ? -0.0 : spoilt && one_in(r, spoilt) ? -3 : 3;
            set_bits(a, j, e >= n, (is_upper ? j < i : j > i) ? all_bits(a.t) : nearest(a.t, x));
        }
    }
}

static void fill_trsm(const struct test_case *c, struct filling how, struct random *random)
{
    suit_triangle(c, c->p.trsm.upper, how.spoilt, random);
}

static void fill_potrf(const struct test_case *c, struct filling how, struct random *random)
{
    suit_triangle(c, c->p.potrf.upper, how.spoilt, random);
}

const struct form gemm_form = {.fill = fill_gemm};
const struct form trsm_form = {.fill = fill_trsm};
const struct form potrf_form = {.fill = fill_potrf};
