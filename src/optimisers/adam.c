/* Adam on the CPU, in one pass. Numbers that have 16 bits or lie apart go through the cache, a
   block at a time. This file is compiled once for each precision and build. */
#include LB_LANES

#include "operations/lane_kernels.h"
#include "optimisers/problem.h"
#include "runtime/counts.h"

#include "optimisers/formulas.h"

enum { BLOCK = 512 };
enum { GRADIENT, WEIGHTS, MEAN, SQUARE, PEAK, ARRAYS };

INLINE real as_stored(real x, int type)
{
#if F32
    if (type == LB_TYPE_BF16)
        return from_bits(CARRIED_BF16(bits(x)) & 0xffff0000);
    char patterns[2 * LANES];
    store_f16(patterns, x);
    return load_f16(patterns);
#else
    return (void)type, x;
#endif
}

INLINE void step_lanes(int64_t n, scalar *const x[ARRAYS], const adam_numbers *c, lb_adam_options o)
{
    scalar *g = x[GRADIENT], *w = x[WEIGHTS], *m = x[MEAN], *v = x[SQUARE], *peak = x[PEAK];
    FOR_LANES(n, i, count, {
        adam_state s = {load_some(w + i, count), load_some(m + i, count), load_some(v + i, count),
                        o.has_peak ? load_some(peak + i, count) : K(0.0)};
        s = adam_step(s, load_some(g + i, count), c, o);
        store_some(w + i, count, s.weight);
        store_some(m + i, count, s.mean);
        store_some(v + i, count, s.square);
        if (o.has_peak)
            store_some(peak + i, count, s.peak);
    });
}

static void step_block(int64_t n, const struct line lines[ARRAYS], const adam_numbers *c,
                       lb_adam_options o)
{
    scalar room[ARRAYS][BLOCK], *x[ARRAYS] = {0};
    const int arrays = o.has_peak ? ARRAYS : PEAK;
    for (int k = 0; k < arrays; k++) {
        x[k] = is_ready(lines[k]) ? lines[k].at : room[k];
        if (!is_ready(lines[k]))
            lb_gather_line(n, lines[k], room[k], OWN_TYPE);
    }
    /* A branch in the loop sends its values through memory, so AdamW has loops of its own. */
    const bool is_usual = o.starts_at_mean && !o.maximises && !o.decays && !o.has_peak;
    if (is_usual && o.type == OWN_TYPE)
        step_lanes(n, x, c, (lb_adam_options){OWN_TYPE, .starts_at_mean = 1});
    else if (F32 && is_usual && o.type == LB_TYPE_BF16)
        step_lanes(n, x, c, (lb_adam_options){LB_TYPE_BF16, .starts_at_mean = 1});
    else
        step_lanes(n, x, c, o);
    for (int k = WEIGHTS; k < arrays; k++)
        if (!is_ready(lines[k]))
            lb_scatter_line(n, room[k], lines[k]);
}

/* A single number counts as a run, since only runs may lie at any address. */
static struct line line_from(struct strided x, int64_t member, int64_t first, int64_t n)
{
    x.first += first * x.step[0];
    x.step[0] = n == 1 ? 1 : x.step[0];
    return vector_in(&x, member);
}

LANE_KERNEL(lb_adam_kernel)(const struct problem *p)
{
    const struct adam *a = &p->adam;
    const struct adam_setting setting = setting_of(a);
    for (int64_t member = 0; member < a->count; member++) {
        scalar f[LB_SKIP + 1];
        lb_gather_line(LB_SKIP + 1, vector_in(&a->factors, member), f, OWN_TYPE);
        const adam_numbers c = {splat((scalar)a->decay), splat((scalar)setting.pull),
                                splat((scalar)a->beta2), splat((scalar)setting.share),
                                splat(f[LB_SHRINK]),     splat(f[LB_RATE]),
                                splat(f[LB_CORRECTION]), splat(f[LB_EPSILON])};
        for (int64_t first = 0; f[LB_SKIP] == 0 && first < a->n; first += BLOCK) {
            const int64_t n = least(BLOCK, a->n - first);
            const struct line lines[] = {
                line_from(a->gradient, member, first, n), line_from(a->weights, member, first, n),
                line_from(a->mean, member, first, n), line_from(a->square, member, first, n),
                line_from(a->peak, member, first, n)};
            step_block(n, lines, &c, setting.options);
        }
    }
    return LB_SUCCESS;
}
