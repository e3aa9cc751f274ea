/* Prints src/narrow/ties.txt, which src/narrow/ties.h explains. */
#include <math.h>
#include <stdlib.h>

#include "numbers/notation.h"
#include "reference/reference.h"
#include "subjects/subject.h"

/* The line that stands for all ties of this one's kind, if it has one. `side` is positive where the
   exact value is the larger in size. */
static const char *kind_of_tie(double x, double result, int side)
{
    if (side * result > 0 && 2 * result == x && fabs(result) < 0x1p-126)
        return "tiny up";
    return side > 0 && x < -0x1p16 && 2 * result == -x * x ? "huge down" : NULL;
}

static void print_ties(const struct function *f)
{
    const struct function *single = f32_form(f);
    struct batch b = new_batch(single, 1);
    int of_a_kind = 0;
    for (uint64_t x = 0; x <= all_bits(f->in); x++) {
        struct point p = {{nearest(single->in, value_of(f->in, x))}};
        put_point(single, &b, 0, &p);
        single->array(1, b.arrays);
        uint64_t y = get_result(single, &b, 0).at[0];
        double result = value_of(single->out, y), below = value_of(single->out, y - 1),
               above = value_of(single->out, y + 1);
        uint64_t inner = nearest(f->out, below), outer = nearest(f->out, above);
        if (inner == outer || result != midpoint_after(f->out, inner))
            continue; /* not on a midpoint */

        MPFR_DECL_INIT(ours, 53);
        mpfr_set_d(ours, result, MPFR_RNDN);
        int side = mpfr_cmpabs(exact_value(single, &p, true)->part[0], ours);
        uint64_t right = side > 0 ? outer : inner;
        if (!side || right == nearest(f->out, result))
            continue;
        const char *kind = kind_of_tie(value_of(f->in, x), result, side);
        if (kind && !of_a_kind++)
            printf("%s %s %s\n", f->name, f->type, kind);
        else if (!kind)
            printf("%s %s %s %s\n", f->name, f->type, in_hex(f->in, &x, 1).text,
                   in_hex(f->out, &right, 1).text);
    }
    free_batch(&b);
}

int main(void)
{
    puts("# Made by `make ties`; see ties.h.\n# function type input result");
    FOR_FUNCTIONS (f, NULL, NULL)
        if (f32_form(f) && f->inputs == 1 && f->outputs == 1)
            print_ties(f);
}
