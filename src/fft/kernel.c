/* The transforms of a batch on the CPU. This file is compiled once for each precision and build.

   Lines that do not go across the lanes go one at a time, through a copy if they are not dense. */
#include LB_LANES

#include "fft/across.h"
#include "fft/real.h"
#include "operations/lane_kernels.h"

/* The longest lines that are worth a copy to go across, or that are copied several at a time. */
enum { LONGEST_SHORT = 32, LONGEST_IN_GROUPS = 1 << 15, GROUP = 8 };

enum { PACKS_ON_STACK = 20480 / sizeof(pack) };

struct tables {
    struct any_length line;
    struct across across;
    const entry *tangles; /* or null, unless the transform is real and halved */
};

static bool goes_across(const struct tables *t, const struct fft_job *job)
{
    if (2 * job->count <= PACK || !t->across.phase.count)
        return false;
    const struct mixed_radix *one = &t->line.core;
    return one->n <= LONGEST_SHORT || one->rows.length < PACK || one->columns.length < PACK ||
           (job->x.stride == 1 && job->count >= PACK);
}

static void run_line(const lb_fft_plan *plan, const scalar *x, scalar *y, const pack scales[2],
                     pack *room)
{
    const struct tables *t = plan->tables;
    if (plan->operation == LB_FFT)
        complex_transform(&t->line, (const entry *)x, (entry *)y, scales, room);
    else if (plan->operation == LB_RFFT && t->tangles)
        halved_from_real(&t->line, t->tangles, (const entry *)x, (entry *)y, scales, room);
    else if (plan->operation == LB_RFFT)
        whole_from_real(&t->line, x, (entry *)y, scales, room);
    else if (t->tangles)
        halved_to_real(&t->line, t->tangles, (const entry *)x, (entry *)y, scales, room);
    else
        whole_to_real(&t->line, (const entry *)x, y, scales, room);
}

INLINE lb_i64 room_for_line(const lb_fft_plan *plan)
{
    const struct any_length *t = &((const struct tables *)plan->tables)->line;
    return t->room + (plan->operation == LB_FFT ? 0 : packs_for(t->n + (int)LANES));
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
                       const struct fft_job *job, const pack scales[2], pack *room)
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
                     from_line(y.step == 1 ? to : out, line).at, scales, room);
        if (y.step != 1)
            copy_lines(to, out, lines);
    }
}

static lb_status run(const lb_fft_plan *plan, const struct fft_job *job)
{
    const struct tables *t = plan->tables;
    const bool is_across = goes_across(t, job);
    const lb_i64 copied = lines_copied(plan, job);
    const lb_i64 packs = is_across ? room_across(&t->across, job->count)
                                   : room_for_line(plan) + copied * room_for_copy(plan);
    _Alignas(64) pack on_stack[PACKS_ON_STACK];
    pack *room = packs <= PACKS_ON_STACK ? on_stack : lb_fft_borrow(plan, packs, sizeof *room);
    if (!room)
        return LB_NO_MEMORY;

    const scalar by = is_unset(job->scale) ? 1 : (scalar)job->scale;
    const struct side x = side_of(plan, job->x, plan->operation == LB_RFFT);
    const struct side y = side_of(plan, job->y, plan->operation == LB_IRFFT);
    const bool is_inverse = plan->operation == LB_IRFFT;
    const pack scales[] = {
        part_scales(1, plan->operation != LB_RFFT && job->flag != is_inverse),
        part_scales(t->tangles && is_inverse ? 2 * by : by, is_inverse || job->flag)};
    if (is_across)
        run_across(&t->across, plan->operation, x, y, job->count, scales, room);
    else if (copied)
        run_copies(plan, x, y, job, scales, room);
    else
        for (lb_i64 line = 0; line < job->count; line++)
            run_line(plan, from_line(x, line).at, from_line(y, line).at, scales, room);
    if (room != on_stack)
        lb_fft_hand_back(plan, room);
    return LB_SUCCESS;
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
    return (t->tangles || !halves) && plan_across(&t->across, plan, halves) &&
           plan_any_length(&t->line, plan, halves ? plan->n / 2 : plan->n);
}
