/* lb_reduce: cuts a reduction into panels of lines, and shares them among threads. Where there are
   too few for that, the threads share each panel's elements. */
#include <lastbit/lastbit.h>

#include "runtime/fp_mode.h"
#include "runtime/threads.h"
#include "sums/kernels.h"
#include "sums/problem.h"
#include "sums/variance.h"

#define DECLARE(build, ...)                                 \
    extern const struct sum_kernels lb_sum_kernels_##build; \
    softmax_kernel lb_softmax_kernel_f32_##build, lb_softmax_kernel_f64_##build;
LB_BUILDS(DECLARE, )

#define ENTRY(build, name, bytes, prefix) &prefix##build,
static const struct sum_kernels *const sum_kernels[] = {LB_BUILDS(ENTRY, lb_sum_kernels_)};
static softmax_kernel *const softmax_kernels[2][LB_BUILD_COUNT] = {
    {LB_BUILDS(ENTRY, lb_softmax_kernel_f32_)}, {LB_BUILDS(ENTRY, lb_softmax_kernel_f64_)}};

/* Work is counted in bytes of x that the first step reads. The second step, cumulative sums and
   softmax take about SLOWER times as long. A thread needs 0.15 ms of it to repay starting. */
enum { SLOWER = 8, WORK_FOR_THREAD = 1 << 22, WORK_IN_PIECE = 1 << 20 };

static double work_of(const struct task *t, int64_t lines, bool slow)
{
    return (double)lines * (double)t->r.n * element_size(t->r.type) * (slow ? SLOWER : 1);
}

static int threads_for(double work, int allowed)
{
    double repaid = work / WORK_FOR_THREAD;
    return repaid < 2 ? 1 : repaid < allowed ? (int)repaid : allowed;
}

/* Some elements of every line, whose sums the threads add to shared ones. */
struct shared_elements {
    const struct task *t;
    const struct sum_kernels *kernels;
    int64_t piece;
    lb_lock *lock;
    struct estimates *estimates;
    struct line_list group;
    exact_sum *sums;
};

static void share_elements(lb_task *task, struct shared_elements s, double work, int threads)
{
    lb_lock lock = UNLOCKED;
    s.lock = &lock;
    s.piece = rounded_up(s.t->r.n, (int64_t)(work / WORK_IN_PIECE) + 1);
    lb_share_work(task, &s, (size_t)rounded_up(s.t->r.n, s.piece), threads);
    destroy_lock(&lock);
}

static void estimate_piece(const void *context, size_t piece)
{
    const struct shared_elements *s = context;
    struct task some = some_elements(s->t, (int64_t)piece * s->piece, s->piece);
    struct estimates e;
    s->kernels->clear(&some, &e);
    s->kernels->estimate(&some, &e);
    take_lock(s->lock);
    s->kernels->merge(&some, s->estimates, &e);
    release_lock(s->lock);
}

static void deposit_piece(const void *context, size_t piece)
{
    const struct shared_elements *s = context;
    struct task some = some_elements(s->t, (int64_t)piece * s->piece, s->piece);
    const int count = s->group.count * sums_in_line(&some);
    exact_sum sums[GROUP_SUMS];
    for (int k = 0; k < count; k++)
        exact_clear(&sums[k], is_wide(some.r.type));
    s->kernels->deposit(&some, s->group, sums);
    take_lock(s->lock);
    for (int k = 0; k < count; k++)
        exact_merge(&s->sums[k], &sums[k]);
    release_lock(s->lock);
}

void lb_deposit_all(const struct task *t, struct line_list group, exact_sum sums[], int allowed)
{
    enum { BETWEEN_CARRIES = 1 << 24 };
    const struct sum_kernels *kernels = sum_kernels[lb_chosen_build()];
    const double work = work_of(t, group.count, true);
    const int threads = threads_for(work, allowed);
    if (threads > 1) {
        struct shared_elements s = {t, kernels, .group = group, .sums = sums};
        share_elements(deposit_piece, s, work, threads);
        return;
    }
    for (int64_t first = 0; first < t->r.n; first += BETWEEN_CARRIES) {
        for (int k = 0; first && k < group.count * sums_in_line(t); k++)
            exact_carry(&sums[k]);
        struct task some = some_elements(t, first, BETWEEN_CARRIES);
        kernels->deposit(&some, group, sums);
    }
}

/* Each step is a function of its own, so that they do not both hold the stack. */
OUT_OF_LINE int first_step(const struct task *t, int undecided[], int allowed)
{
    const struct sum_kernels *kernels = sum_kernels[lb_chosen_build()];
    const double work = work_of(t, t->r.lines, false);
    const int threads = threads_for(work, allowed);
    struct estimates e;
    kernels->clear(t, &e);
    if (threads > 1)
        share_elements(estimate_piece, (struct shared_elements){t, kernels, .estimates = &e}, work,
                       threads);
    else
        kernels->estimate(t, &e);
    return kernels->decide(t, &e, undecided);
}

OUT_OF_LINE void second_step(const struct task *t, struct line_list group, int allowed)
{
    const int parts = sums_in_line(t);
    exact_sum sums[GROUP_SUMS];
    for (int k = 0; k < group.count; k++)
        for (int part = 0; part < parts; part++)
            exact_clear(&sums[k * parts + part], is_wide(t->r.type));
    lb_deposit_all(t, group, sums, allowed);
    for (int k = 0; k < group.count; k++)
        store_exact_results(t, group.lines[k], sums + (ptrdiff_t)k * parts);
}

/* A variance cancels too often for a first step. The task's sums must fit one group. */
OUT_OF_LINE void reduce_variances(const struct task *t, int allowed)
{
    const int parts = parts_of(t->r.type), lines = (int)t->r.lines;
    exact_sum squares[GROUP_SUMS], *sums = squares + lines;
    for (int k = 0; k < lines; k++) {
        exact_clear(&squares[k], is_wide(t->r.type));
        for (int part = 0; part < parts; part++)
            exact_clear(&sums[k * parts + part], is_wide(t->r.type));
    }
    const struct task of_squares = sum_of_variance(t, LB_NORM),
                      of_parts = sum_of_variance(t, LB_SUM);
    lb_deposit_all(&of_squares, first_lines(lines), squares, allowed);
    lb_deposit_all(&of_parts, first_lines(lines), sums, allowed);
    for (int k = 0; k < lines; k++) {
        spread d;
        start_spread(&d, &squares[k], t->r.n);
        for (int part = 0; part < parts; part++)
            subtract_square(&d, &sums[k * parts + part]);
        const int type = t->r.result_type;
        store_pattern(
            t->out + k * t->r.out.line * part_size(type),
            spread_result(&d, &squares[k], t->r.operation, t->r.n, ddof_of(&t->r), format_of(type)),
            part_size(type));
    }
}

static int lines_in_panel(const struct task *t) { return PANEL_SUMS / sums_in_line(t); }

static void reduce_lines(const struct task *t, int allowed)
{
    if (adds_exponentials(t->r.operation)) {
        enum lb_build build = lb_chosen_build();
        softmax_kernels[is_wide(t->r.type)][build](t, sum_kernels[build]);
        return;
    }
    if (t->r.operation == LB_CUMSUM) {
        sum_kernels[lb_chosen_build()]->scan(t);
        return;
    }
    if (is_variance(t->r.operation)) {
        const int most = GROUP_SUMS / sums_for_result(t->r.operation, t->r.type);
        for (int64_t first = 0; first < t->r.lines; first += most) {
            const struct task group = some_lines(t, first, most);
            reduce_variances(&group, allowed);
        }
        return;
    }
    for (int64_t first = 0; first < t->r.lines; first += lines_in_panel(t)) {
        struct task panel = some_lines(t, first, lines_in_panel(t));
        int undecided[PANEL_SUMS], count = first_step(&panel, undecided, allowed);
        for (int k = 0, most = GROUP_SUMS / sums_in_line(t); k < count; k += most)
            second_step(&panel, (struct line_list){(int)least(most, count - k), undecided + k},
                        allowed);
    }
}

struct shared_lines {
    const struct task *t;
    int64_t piece;
};

static void reduce_piece(const void *context, size_t piece)
{
    const struct shared_lines *s = context;
    struct task some = some_lines(s->t, (int64_t)piece * s->piece, s->piece);
    reduce_lines(&some, 1);
}

lb_status lb_reduce(const lb_reduction *reduction, const void *x, const void *y, void *out)
{
    lb_status status = check_reduction(reduction, x, y, out);
    if (status || !has_results(reduction))
        return status;
    const struct task t = task_of(reduction, x, y, out);
    const bool is_softmax = adds_exponentials(t.r.operation);
    const bool takes_whole_lines = is_softmax || t.r.operation == LB_CUMSUM;
    const double work = work_of(&t, t.r.lines, takes_whole_lines || is_variance(t.r.operation));
    const int allowed = lb_threads(), threads = threads_for(work, allowed);

    fp_mode saved = enter_default_mode();
    struct shared_lines s = {&t, rounded_up(t.r.lines, (int64_t)(work / WORK_IN_PIECE) + 1)};
    const int64_t unit = !lines_are_adjacent(&t.r) ? 1
                         : is_softmax              ? MOST_ROWS
                                                   : lines_in_panel(&t);
    s.piece = rounded_up(s.piece, unit) * unit;
    int64_t pieces = rounded_up(t.r.lines, s.piece);
    if (threads > 1 && (takes_whole_lines || pieces >= 2 * threads))
        lb_share_work(reduce_piece, &s, (size_t)pieces, threads);
    else
        reduce_lines(&t, allowed);
    restore_mode(saved);
    return LB_SUCCESS;
}

lb_status lb_cpu_reduction(const struct problem *p)
{
    const lb_reduction r = reduction_of(p);
    return lb_reduce(&r, start_of(p->operand, 0), start_of(y_of(p), 0), start_of(out_of(p), 0));
}
