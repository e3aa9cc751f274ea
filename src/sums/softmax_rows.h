/* The softmax family with a row's entries in the lanes.

   Rows are taken several at a time if they fit, so that their sums and logarithms fill vectors. A
   long row goes through a buffer a block at a time, and may have its exponentials computed twice.
 */
#pragma once

#include "sums/gather.h"
#include "sums/softmax_formulas.h"
#include "sums/whole_vectors.h"

enum { BLOCK = BUFFER_BYTES / sizeof(scalar) };

/* Rows whose exponentials are in the buffer together. */
struct panel {
    const struct task *t;
    scalar largest[MOST_ROWS], sums[MOST_ROWS];
    int64_t
        first_largest[MOST_ROWS]; /* the place of the entry that stands for the -1, once found */
    _Alignas(64) scalar exps[BLOCK + WIDTH];
    buffer entries;
};

INLINE real load_at(const scalar *x) { return load_real((const char *)x); }

/* The last vector of a run, with -infinity past its end. */
INLINE real load_end(const scalar *x, int count)
{
    return choose(leading_lanes(count), load_first((const char *)x, count), -INF);
}

static int block_length(const struct task *t, int64_t first)
{
    return (int)least(BLOCK, t->r.n - first);
}

static const scalar *fetch_block(struct panel *p, int row, int64_t first)
{
    struct numbers x = moved(numbers_of(p->t->x, p->t->r.x, p->t->r.type, 0), row, first);
    return (const void *)fetch_run(x, block_length(p->t, first), !F32, &p->entries);
}

/* The largest entry that is not NaN. */
static scalar largest_in_row(struct panel *p, int row)
{
    carried even = carry(-INF), odd = even;
    for (int64_t first = 0; first < p->t->r.n; first += BLOCK) {
        const scalar *x = fetch_block(p, row, first);
        int i = 0, n = block_length(p->t, first);
        for (; i + 2 * WIDTH <= n; i += 2 * WIDTH) {
            even = carry(max(load_at(x + i), carried_value(even)));
            odd = carry(max(load_at(x + i + WIDTH), carried_value(odd)));
        }
        for (; i < n; i += WIDTH)
            even = carry(max(load_end(x + i, (int)least(WIDTH, n - i)), carried_value(even)));
    }
    return largest_lane(max(carried_value(even), carried_value(odd)));
}

static bool row_has_nan(struct panel *p, int row)
{
    for (int64_t first = 0; first < p->t->r.n; first += BLOCK) {
        const scalar *x = fetch_block(p, row, first);
        for (int i = 0; i < block_length(p->t, first); i++)
            if (x[i] != x[i])
                return true;
    }
    return false;
}

/* The place of a value in a run, or n. */
static int place_of_value(const scalar *x, int n, scalar value)
{
    int i = 0;
    while (i + WIDTH <= n && !any(eq(load_at(x + i), splat(value))))
        i += WIDTH;
    while (i < n && x[i] != value)
        i++;
    return i;
}

/* For the logarithms, the sum needs a term of -1. It cancels one that is exactly 1, so both are
   left out, and the first step keeps its precision. */
OUT_OF_LINE void exps_of_block(struct panel *p, int row, int64_t first, scalar *e)
{
    const scalar *x = fetch_block(p, row, first);
    const real m = softmax_shift(splat(p->largest[row]));
    int i = 0, n = block_length(p->t, first);
    for (; i + WIDTH <= n; i += WIDTH)
        store_real((char *)(e + i), shifted_exp(load_at(x + i), m));
    if (i < n)
        store_real((char *)(e + i), shifted_exp(load_end(x + i, n - i), m));

    if (p->t->r.operation != LB_SOFTMAX && p->first_largest[row] >= first) {
        int place = place_of_value(x, n, p->largest[row]);
        p->first_largest[row] = first + place;
        if (place < n)
            e[place] -= 1;
    }
}

/* The sums of n terms for each of the panel's rows. */
static struct task sum_task(struct panel *p, const scalar *terms, int64_t n)
{
    lb_reduction r = {LB_SUM, working_type(!F32), 0, p->t->r.lines, n, {n, 1}, {0, 0}, {1, 0}};
    return task_of(&r, terms, NULL, p->sums);
}

static bool stores_in_place(const struct task *t)
{
    return t->r.type == working_type(!F32) && t->r.out.element == 1;
}

static scalar *results_of_row(const struct task *t, int row)
{
    return (void *)some_lines(t, row, 1).out;
}

/* A long row's exponentials wait in its results, unless that would overwrite its entries. */
static bool keeps_exps_in_results(const struct task *t)
{
    return t->r.operation == LB_SOFTMAX && t->r.n > BLOCK && stores_in_place(t) && t->out != t->x;
}

/* Where a block's exponentials go. A last block goes to the buffer, which has room for a whole
   vector at its end. */
static scalar *exps_place(struct panel *p, int row, int64_t first)
{
    if (keeps_exps_in_results(p->t) && first + BLOCK < p->t->r.n)
        return results_of_row(p->t, row) + first;
    return p->exps + (ptrdiff_t)row * block_length(p->t, first);
}

OUT_OF_LINE void sum_exactly(struct panel *p, int row, const struct sum_kernels *kernels)
{
    exact_sum sum;
    exact_clear(&sum, !F32);
    for (int64_t first = 0; first < p->t->r.n; first += BLOCK) {
        if (p->t->r.n > BLOCK)
            exps_of_block(p, row, first, exps_place(p, row, first));
        struct task block = sum_task(p, exps_place(p, row, first), block_length(p->t, first));
        kernels->deposit(&block, (struct line_list){1, &(int){0}}, &sum);
        exact_carry(&sum);
    }
    struct task all = sum_task(p, NULL, 0);
    store_exact_results(&all, row, &sum);
}

/* Apart from its caller, so that the estimates have left the stack before the second step. */
OUT_OF_LINE int estimate_rows(struct panel *p, const struct sum_kernels *kernels, int undecided[])
{
    struct task all = sum_task(p, NULL, p->t->r.n);
    struct estimates e;
    kernels->clear(&all, &e);
    for (int64_t first = 0; first < p->t->r.n; first += BLOCK) {
        for (int row = 0; row < p->t->r.lines; row++)
            exps_of_block(p, row, first, exps_place(p, row, first));
        struct task block = sum_task(p, exps_place(p, 0, first), block_length(p->t, first));
        kernels->estimate(&block, &e);
    }
    return kernels->decide(&all, &e, undecided);
}

static void sum_exps(struct panel *p, const struct sum_kernels *kernels)
{
    int undecided[MOST_ROWS];
    for (int k = estimate_rows(p, kernels, undecided); k--;)
        sum_exactly(p, undecided[k], kernels);
}

static void scatter(char *to, int64_t stride, const scalar *from, int count, int type)
{
#if F32
    if (type == LB_TYPE_BF16 && stride == 2)
        lb_bf16_from_f32_array((size_t)count, from, (void *)to);
    else if (type == LB_TYPE_F16 && stride == 2)
        lb_f16_from_f32_array((size_t)count, from, (void *)to);
    else if (type != LB_TYPE_F32)
        for (int i = 0; i < count; i++)
            store_pattern(to + i * stride,
                          type == LB_TYPE_BF16 ? lb_bf16_from_f32(from[i]).bits
                                               : lb_f16_from_f32(from[i]).bits,
                          2);
#endif
    if (type == working_type(!F32) && stride == sizeof *from)
        memcpy(to, from, (size_t)count * sizeof *from);
    else if (type == working_type(!F32))
        for (int i = 0; i < count; i++)
            memcpy(to + i * stride, from + i, sizeof *from);
}

INLINE void store_entries(scalar *to, const scalar *from, int n, real m, real sum, bool is_log)
{
    int i = 0;
    for (; i + WIDTH <= n; i += WIDTH) {
        real x = load_at(from + i);
        store_real((char *)(to + i), is_log ? log_softmax_entry(x, m, sum) : softmax_entry(x, sum));
    }
    if (i < n) {
        real x = load_first((const char *)(from + i), n - i);
        store_first((char *)(to + i), n - i,
                    is_log ? log_softmax_entry(x, m, sum) : softmax_entry(x, sum));
    }
}

/* The last block goes first, while its exponentials are still in the buffer. */
static void store_row(struct panel *p, int row)
{
    const struct task *t = p->t;
    const real m = softmax_shift(splat(p->largest[row])), sum = splat(p->sums[row]);
    const int64_t last = (t->r.n - 1) / BLOCK * BLOCK;
    const int64_t stride = t->r.out.element * element_size(t->r.type);
    for (int64_t first = last; first >= 0; first -= BLOCK) {
        int n = block_length(t, first);
        scalar *e = exps_place(p, row, first);
        scalar *to = stores_in_place(t) ? results_of_row(t, row) + first : e;
        if (t->r.operation == LB_LOG_SOFTMAX) {
            store_entries(to, fetch_block(p, row, first), n, m, sum, true);
        } else {
            if (first != last && !keeps_exps_in_results(t))
                exps_of_block(p, row, first, e);
            store_entries(to, e, n, m, sum, false);
        }
        if (!stores_in_place(t))
            scatter(some_lines(t, row, 1).out + first * stride, stride, e, n, t->r.type);
    }
}

/* Takes the logarithms, where they are wanted, and stores the results of logsumexp. */
static void conclude_sums(const struct task *t, scalar sums[], const scalar largest[])
{
    const int rows = (int)t->r.lines;
    for (int row = 0; t->r.operation != LB_SOFTMAX && row < rows; row += WIDTH) {
        real l = softmax_log(load_at(sums + row));
        if (t->r.operation == LB_LOGSUMEXP)
            l = logsumexp_of(load_at(largest + row), l);
        store_real((char *)(sums + row), l);
    }
    if (t->r.operation == LB_LOGSUMEXP)
        scatter(t->out, t->r.out.line * element_size(t->r.type), sums, rows, t->r.type);
}

static void do_rows(struct panel *p, const struct sum_kernels *kernels)
{
    const struct task *t = p->t;
    const int rows = (int)t->r.lines;
    for (int row = 0; row < rows; row++) {
        p->largest[row] = largest_in_row(p, row);
        p->first_largest[row] = 0;
        if (__builtin_isinf(p->largest[row]) && row_has_nan(p, row))
            p->largest[row] = (scalar)__builtin_nanf("");
    }
    sum_exps(p, kernels);
    conclude_sums(t, p->sums, p->largest);
    for (int row = 0; keeps_length(t->r.operation) && row < rows; row++)
        store_row(p, row);
}
