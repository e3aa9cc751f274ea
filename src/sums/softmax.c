/* The softmax family on the CPU. This file is compiled once for each precision and build. */
#include LB_LANES

#include "sums/softmax_columns.h"

#define KERNEL NAMED_FOR_BUILD(PICK(lb_softmax_kernel_f32_, lb_softmax_kernel_f64_), LB_BUILD)

softmax_kernel KERNEL;

void KERNEL(const struct task *t, const struct sum_kernels *kernels)
{
    const int64_t n = t->r.n ? t->r.n : 1;
    const bool across = t->r.lines >= 4 && (n < WIDTH || lines_are_adjacent(&t->r));
    const int64_t rows = across ? MOST_ROWS : n > BLOCK ? 1 : least(MOST_ROWS, BLOCK / n);
    struct panel p;
    memset(p.largest, 0, sizeof p.largest);
    memset(p.sums, 0, sizeof p.sums);
    for (int64_t first = 0; first < t->r.lines; first += rows) {
        struct task some = some_lines(t, first, rows);
        p.t = &some;
        if (across && some.r.lines > 1)
            do_columns(&some, &p, kernels);
        else
            do_rows(&p, kernels);
    }
}
