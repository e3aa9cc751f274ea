/* The norms and their gradients on the CPU, as sweeps over a block of members. This file is
   compiled once for each precision and build. */
#include LB_LANES

#include "norms/sweeps.h"
#include "runtime/platform.h"

#define SUM_KERNELS NAMED_FOR_BUILD(lb_sum_kernels_, LB_BUILD)
extern const struct sum_kernels SUM_KERNELS;

struct job {
    struct norm p;
    lb_i64 first; /* member of the block */
    struct block b;
};

static scalar *statistic(const struct job *j, int k)
{
    return (scalar *)j->b.ledger->statistics[k];
}

static struct grid for_members(scalar *x) { return (struct grid){(char *)x, OWN_TYPE, {1, 0, 0}}; }

static struct grid constant(const scalar *x) { return (struct grid){(char *)x, OWN_TYPE, {0}}; }

static const scalar zero = 0, minus_zero = -(scalar)0, one = 1;

static struct grid operand_or(const struct job *j, enum role role, const scalar *absent)
{
    const struct strided *x = &j->p.operand[role];
    return x->type ? grid_of(x, j->first) : constant(absent);
}

static struct line members_of(const struct job *j, enum role role)
{
    const struct strided *x = &j->p.operand[role];
    return (struct line){start_of(x, j->first), x->type, x->stride};
}

static void report(const struct job *j, enum role role, scalar *x)
{
    if (!j->p.operand[role].type)
        return;
    FOR_LANES(j->b.members, i, count, store_some(x + i, count, canonical(load_some(x + i, count))));
    lb_scatter_line(j->b.members, x, members_of(j, role));
}

static real share_of(const struct job *j)
{
    return splat((scalar)share_of_squares(is_centred(&j->p), (double)(j->p.m * j->p.n)));
}

struct statistics {
    scalar *units, *means, *squares, *scales;
};

static void measure(struct job *j, const struct statistics *s, bool has_units)
{
    if (is_centred(&j->p)) {
        const bool is_plain = !has_units && j->p.m == 1;
        lb_sum_tiles(&j->b, is_plain ? &plain_numbers : &numbers, LB_MEAN, (void *[]){s->means});
        lb_sum_tiles(&j->b, &deviations, LB_DOT, (void *[]){s->squares});
    } else {
        lb_sum_tiles(&j->b, &squares, LB_MEAN, (void *[]){s->squares});
    }
    const real share = share_of(j), epsilon = splat((scalar)j->p.epsilon);
    FOR_LANES(j->b.members, i, count, {
        store_some(s->scales + i, count,
                   scale_from(load_some(s->squares + i, count), share,
                              epsilon_in(load_some(s->units + i, count), epsilon)));
    });
}

/* If one member needs other units, the whole block is taken again, and the rest have a unit of 1.
 */
static void normalise(struct job *j)
{
    struct block *b = &j->b;
    const struct statistics s = {statistic(j, 0), statistic(j, 1), statistic(j, 2),
                                 statistic(j, 3)};
    for (lb_i64 i = 0; i < b->members; i++) {
        s.units[i] = 1;
        s.means[i] = 0;
    }
    b->input[UNIT] = for_members(s.units);
    b->input[MEAN] = for_members(s.means);
    b->input[SCALE] = for_members(s.scales);
    measure(j, &s, false);
    report(j, OF_MEAN, s.means);

    FOR_LANES(b->members, i, count, {
        store_some(s.units + i, count,
                   unit_for(load_some(s.scales + i, count), load_some(s.means + i, count)));
    });
    bool has_units = false;
    for (lb_i64 i = 0; i < b->members; i++)
        has_units |= s.units[i] != 1;
    if (has_units)
        measure(j, &s, true);
    lb_write_tiles(b, &results, operand_or(j, OF_OUT, NULL));

    FOR_LANES(b->members, i, count, {
        const real unit = load_some(s.units + i, count);
        store_some(s.scales + i, count, load_some(s.scales + i, count) * unit);
        store_some(s.squares + i, count,
                   variance_from(load_some(s.squares + i, count), share_of(j), unit));
    });
    report(j, OF_SCALE, s.scales);
    report(j, OF_VARIANCE, s.squares);
}

static void normalise_as_given(struct job *j)
{
    scalar *scales = statistic(j, 0);
    lb_gather_line(j->b.members, members_of(j, OF_VARIANCE), scales, OWN_TYPE);
    FOR_LANES(j->b.members, i, count, {
        store_some(scales + i, count,
                   scale_from(load_some(scales + i, count), K(1.0), splat((scalar)j->p.epsilon)));
    });
    j->b.input[UNIT] = constant(&one);
    j->b.input[SCALE] = for_members(scales);
    lb_write_tiles(&j->b, &results, operand_or(j, OF_OUT, NULL));
}

/* The weight's gradient has no weight, so its h is dy. */
static void differentiate(struct job *j)
{
    scalar *of_hz = statistic(j, 0), *of_h = statistic(j, 1);
    const bool has_dx = j->p.operand[OF_OUT].type;
    j->b.input[IN_DY] = operand_or(j, OF_DY, NULL);
    j->b.input[SCALE] = operand_or(j, OF_SCALE, NULL);
    j->b.input[MEAN_OF_HZ] = for_members(of_hz);
    j->b.input[MEAN_OF_H] = is_centred(&j->p) ? for_members(of_h) : constant(&zero);
    lb_sum_tiles(&j->b, &gradient_terms, has_dx ? LB_MEAN : LB_SUM, (void *[]){of_hz, of_h});
    if (has_dx)
        lb_write_tiles(&j->b, &gradients, operand_or(j, OF_OUT, NULL));
    report(j, OF_DWEIGHT, of_hz);
    report(j, OF_DBIAS, of_h);
}

LANE_KERNEL(lb_norm_kernel)(const struct problem *problem)
{
    struct job j = {norm_of(problem), 0, {0}};
    if (!lb_open_blocks(&j.b, &j.p, OWN_TYPE, &SUM_KERNELS))
        return LB_NO_MEMORY;
    for (; j.first < j.p.count; j.first += j.b.members) {
        j.b.members = least(j.b.members, j.p.count - j.first);
        j.b.kept = 0;
        j.b.input[IN_X] = operand_or(&j, OF_X, NULL);
        j.b.input[WEIGHT] = operand_or(&j, OF_WEIGHT, &one);
        j.b.input[BIAS] = operand_or(&j, OF_BIAS, &minus_zero);
        j.b.input[MEAN] = operand_or(&j, OF_MEAN, &zero);
        if (is_gradient(&j.p))
            differentiate(&j);
        else if (j.p.operation == LB_BATCH_NORM)
            normalise_as_given(&j);
        else
            normalise(&j);
    }
    free_aligned(j.b.ledger);
    return LB_SUCCESS;
}
