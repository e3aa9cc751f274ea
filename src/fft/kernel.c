/* The transforms of a batch on the CPU. This file is compiled once for each precision and build.

   Complex lines that lie side by side, or are too short to fill a pack, go across the lanes. The
   others go one at a time, through a copy if they are not dense. */
#include LB_LANES

#include "fft/real.h"
#include "operations/lane_kernels.h"

/* The longest lines that go across the lanes, or that are copied several at a time. */
enum { LONGEST_ACROSS = 4096, LONGEST_IN_GROUPS = 1 << 15, GROUP = 8 };

enum { PACKS_ON_STACK = 20480 / sizeof(pack) };

struct tables {
    struct any_length line;
    struct phase across;  /* which has no stages if the lines never go that way */
    const entry *tangles; /* or null, unless the transform is real and halved */
};

/* One side of a job, whose elements are `parts` scalars. */
struct side {
    scalar *at;
    lb_i64 step, stride, length;
    int parts;
};

INLINE struct side side_of(const lb_fft_plan *plan, struct fft_lines x, bool is_real)
{
    const bool is_half = plan->operation != LB_FFT && !is_real;
    return (struct side){x.at, x.step, x.stride, is_half ? plan->n / 2 + 1 : plan->n, 2 - is_real};
}

INLINE struct side from_line(struct side x, lb_i64 line)
{
    x.at += line * x.stride * x.parts;
    return x;
}

INLINE void copy_elements(int parts, struct side to, struct side from, lb_i64 lines)
{
    for (lb_i64 i = 0; i < from.length; i++)
        for (lb_i64 line = 0; line < lines; line++)
            memcpy(to.at + (i * to.step + line * to.stride) * parts,
                   from.at + (i * from.step + line * from.stride) * parts,
                   (size_t)parts * sizeof(scalar));
}

OUT_OF_LINE void copy_lines(struct side to, struct side from, lb_i64 lines)
{
    if (from.parts == 2)
        copy_elements(2, to, from, lines);
    else
        copy_elements(1, to, from, lines);
}

/* Lines across the lanes. */

static bool goes_across(const struct tables *t, const struct fft_job *job)
{
    const bool is_short = t->line.core.rows.length < PACK || t->line.core.columns.length < PACK;
    return t->across.count && 2 * job->count > PACK && PACK > 1 &&
           (is_short || (job->x.stride == 1 && job->count >= PACK));
}

/* In packs. A row of the strip should cover a few lines of the cache. */
INLINE lb_i64 width_across(const struct tables *t, lb_i64 count)
{
    const lb_i64 width = most(PACKS_IN_CACHE / 4 / t->line.n, 256 / (lb_i64)sizeof(pack));
    return least(width, packs_for(count));
}

INLINE lb_i64 room_across(const struct tables *t, lb_i64 count)
{
    return 2 * (width_across(t, count) + 1) * t->line.n + t->line.core.large;
}

static void run_across(const struct tables *t, struct side x, struct side y, lb_i64 count,
                       const pack scales[2], pack *strip)
{
    const lb_i64 n = t->line.n, widest = width_across(t, count);
    pack *copy = strip + (widest + 1) * n;
    const struct large_room room = {copy + (widest + 1) * n, PACK};
    for (lb_i64 first = 0, lines = 0; first < count; first += lines) {
        lines = columns_of_strip(count - first, widest);
        const lb_i64 width = packs_for(lines), columns = most(lines, PACK);
        const struct side from = from_line(x, first), to = from_line(y, first);
        const struct side dense = {(scalar *)copy, columns, 1, n, 2};
        struct view in = {(entry *)from.at, x.step, lines}, out = {(entry *)to.at, y.step, lines};
        const struct view copied = {(entry *)copy, columns, columns};
        if (lines < PACK)
            memset(copy, 0, (size_t)n * sizeof *copy);
        if (x.stride != 1 || lines < PACK) {
            copy_lines(dense, from, lines);
            in = copied;
        }
        out = y.stride != 1 || lines < PACK ? copied : out;
        transform_columns(&t->across, in, scales, strip, room);
        const pack by = scales[1];
        for (lb_i64 k = 0; k < n; k++)
            for (lb_i64 v = 0; v < width; v++)
                store_pack(out.at + k * out.step + column_of(v, columns),
                           finished(strip[k * width + v], by));
        if (out.at == copied.at)
            copy_lines(to, dense, lines);
    }
}

/* Lines one at a time. */

static void run_line(const lb_fft_plan *plan, const scalar *x, scalar *y, bool flag, scalar by,
                     pack *room)
{
    const struct tables *t = plan->tables;
    const pack scales[] = {part_scales(1, flag), part_scales(by, flag)};
    if (plan->operation == LB_FFT)
        complex_transform(&t->line, (const entry *)x, (entry *)y, scales, room);
    else if (plan->operation == LB_RFFT && t->tangles)
        halved_from_real(&t->line, t->tangles, (const entry *)x, (entry *)y, scales[1], room);
    else if (plan->operation == LB_RFFT)
        whole_from_real(&t->line, x, (entry *)y, scales[1], room);
    else if (t->tangles)
        halved_to_real(&t->line, t->tangles, (const entry *)x, (entry *)y, flag, by, room);
    else
        whole_to_real(&t->line, (const entry *)x, y, flag, by, room);
}

INLINE lb_i64 room_for_line(const lb_fft_plan *plan)
{
    const struct any_length *t = &((const struct tables *)plan->tables)->line;
    return t->room + (plan->operation == LB_FFT ? 0 : packs_for(t->n));
}

/* In packs, for a line's input and then its results. It is odd, to spread lines over the cache. */
INLINE lb_i64 room_for_copy(const lb_fft_plan *plan)
{
    return packs_for(plan->operation == LB_FFT ? plan->n : plan->n / 2 + 1) | 1;
}

INLINE lb_i64 lines_copied(const lb_fft_plan *plan, const struct fft_job *job)
{
    if (job->x.step == 1 && job->y.step == 1)
        return 0;
    return plan->n > LONGEST_IN_GROUPS ? 1 : least(job->count, GROUP);
}

static void run_copies(const lb_fft_plan *plan, struct side x, struct side y,
                       const struct fft_job *job, scalar by, pack *room)
{
    const lb_i64 group = lines_copied(plan, job), scalars = room_for_copy(plan) * PACK * 2;
    scalar *copies = (scalar *)(room + room_for_line(plan));
    const struct side in = {copies, 1, scalars / x.parts, x.length, x.parts};
    const struct side out = {copies, 1, scalars / y.parts, y.length, y.parts};
    for (lb_i64 first = 0; first < job->count; first += group) {
        const lb_i64 lines = least(group, job->count - first);
        const struct side from = from_line(x, first), to = from_line(y, first);
        if (x.step != 1)
            copy_lines(in, from, lines);
        for (lb_i64 line = 0; line < lines; line++)
            run_line(plan, from_line(x.step == 1 ? from : in, line).at,
                     from_line(y.step == 1 ? to : out, line).at, job->flag, by, room);
        if (y.step != 1)
            copy_lines(to, out, lines);
    }
}

static lb_status run(const lb_fft_plan *plan, const struct fft_job *job)
{
    const struct tables *t = plan->tables;
    const bool is_across = goes_across(t, job);
    const lb_i64 copied = lines_copied(plan, job);
    const lb_i64 packs =
        is_across ? room_across(t, job->count) : room_for_line(plan) + copied * room_for_copy(plan);
    _Alignas(64) pack on_stack[PACKS_ON_STACK];
    pack *room = packs <= PACKS_ON_STACK ? on_stack : lb_fft_borrow(plan, packs, sizeof *room);
    if (!room)
        return LB_NO_MEMORY;

    const scalar by = is_unset(job->scale) ? 1 : (scalar)job->scale;
    const struct side x = side_of(plan, job->x, plan->operation == LB_RFFT);
    const struct side y = side_of(plan, job->y, plan->operation == LB_IRFFT);
    if (is_across)
        run_across(t, x, y, job->count,
                   (pack[]){part_scales(1, job->flag), part_scales(by, job->flag)}, room);
    else if (copied)
        run_copies(plan, x, y, job, by, room);
    else
        for (lb_i64 line = 0; line < job->count; line++)
            run_line(plan, from_line(x, line).at, from_line(y, line).at, job->flag, by, room);
    if (room != on_stack)
        lb_fft_hand_back(plan, room);
    return LB_SUCCESS;
}

static bool plan_across(struct phase *p, lb_fft_plan *plan)
{
    struct radices r;
    p->count = 0;
    if (PACK == 1 || plan->operation != LB_FFT || plan->n > LONGEST_ACROSS ||
        !factorise(plan->n, false, &r) || !r.count)
        return true;
    const struct circle c = new_circle(plan->n);
    const bool is_ready = c.points && plan_phase(p, plan, &c, r.each, r.count, 0);
    free_aligned(c.points);
    return is_ready;
}

fft_planner FOR_UNIT_(lb_fft_planner, LB_BITS, LB_BUILD);
bool FOR_UNIT_(lb_fft_planner, LB_BITS, LB_BUILD)(lb_fft_plan *plan)
{
    struct tables *t = lb_fft_table(plan, 1, sizeof *t);
    if (!t)
        return false;
    const bool halves =
        plan->operation != LB_FFT && is_halved(plan->n, plan->operation == LB_IRFFT);
    plan->tables = t;
    plan->run = run;
    t->tangles = halves ? tangles_of(plan, plan->n) : NULL;
    return (t->tangles || !halves) && plan_across(&t->across, plan) &&
           plan_any_length(&t->line, plan, halves ? plan->n / 2 : plan->n);
}
