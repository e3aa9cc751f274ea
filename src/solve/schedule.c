/* Chooses the kernel for a problem and shares it among threads. No choice changes a result's bits.
 */
#include <stdlib.h>

#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/threads.h"
#include "solve/entries.h"

#define DECLARE_BUILD(build, name, bytes, type)  \
    trsv_kernel lb_trsv_kernel_##type##_##build; \
    extern const struct lane_kernels lb_lane_kernels_##type##_##build;
#define LIST_TRSV(build, name, bytes, type) lb_trsv_kernel_##type##_##build,
#define LIST_IN_LANES(build, name, bytes, type) &lb_lane_kernels_##type##_##build,
#define DECLARE(unused, type, T) LB_BUILDS(DECLARE_BUILD, type)
#define LIST(unused, type, T) {{LB_BUILDS(LIST_TRSV, type)}, {LB_BUILDS(LIST_IN_LANES, type)}},

LB_SOLVE_TYPES_(DECLARE, )
const struct solver lb_solvers[] = {[LB_TYPE_F32] = LB_SOLVE_TYPES_(LIST, )};

/* A thread needs about this many products to repay starting it. A division counts as 16. */
#define THREAD_SHARE 2e6

struct job {
    const struct lane_kernels *kernels;
    trsv_kernel *trsv;
    int64_t element_size;
    struct triangle l;
    struct rhs b;
    struct members batch;
};

/* Packing L pays only when it serves enough right-hand sides. */
static bool wants_workspace(const struct job *j) { return j->b.count > 2 + j->kernels->lanes / 8; }

/* Small systems take a lane each, unless their own right-hand sides can fill the lanes. */
static bool suits_lanes(const struct job *j)
{
    return j->l.n <= SMALL_SYSTEM && j->b.count < j->kernels->lanes &&
           j->batch.count >= j->kernels->lanes;
}

static void skip_members(struct job *j, int64_t count)
{
    j->l.a = (const char *)j->l.a + count * j->batch.stride_a * j->element_size;
    j->b.b = (char *)j->b.b + count * j->batch.stride_b * j->element_size;
    j->batch.count -= count;
}

static void *rhs_number(const struct job *j, int64_t r)
{
    return (char *)j->b.b + r * j->b.stride * j->element_size;
}

static void run_here(struct job j, void *workspace)
{
    fp_mode saved = enter_default_mode();
    if (suits_lanes(&j)) {
        struct members whole = j.batch;
        whole.count -= whole.count % j.kernels->lanes;
        j.kernels->small_batch(&j.l, &j.b, &whole);
        skip_members(&j, whole.count);
    }
    for (; j.batch.count; skip_members(&j, 1)) {
        if (wants_workspace(&j)) {
            j.kernels->trsm(&j.l, &j.b, workspace);
            continue;
        }
        if (j.b.alpha)
            j.kernels->scale(&j.b, j.l.n);
        for (int64_t r = 0; r < j.b.count; r++)
            j.trsv(&j.l, rhs_number(&j, r), j.b.inc);
    }
    restore_mode(saved);
}

/* trsm packs one right-hand side for each lane into a micro-panel. */
static int64_t micro_panels(const struct job *j)
{
    return rounded_up(j->b.count, j->kernels->lanes);
}

/* A job is cut between the members of its batch, or between right-hand sides if the members are
   too few. */
static struct job part_of(struct job j, int i, int parts)
{
    if (j.batch.count >= parts || j.batch.count >= micro_panels(&j)) {
        int64_t unit = suits_lanes(&j) ? j.kernels->lanes : 1;
        int64_t start = start_of_part(j.batch.count, unit, i, parts),
                end = start_of_part(j.batch.count, unit, i + 1, parts);
        skip_members(&j, start);
        j.batch.count = end - start;
    } else {
        int64_t start = start_of_part(j.b.count, j.kernels->lanes, i, parts);
        j.b.b = rhs_number(&j, start);
        j.b.count = start_of_part(j.b.count, j.kernels->lanes, i + 1, parts) - start;
    }
    return j;
}

static int threads_for(const struct job *j)
{
    double n = (double)j->l.n,
           pieces = (double)(j->batch.count > micro_panels(j) ? j->batch.count : micro_panels(j));
    double shares = n * (n / 2 + 16) * (double)j->b.count * (double)j->batch.count / THREAD_SHARE;
    return lb_threads_for(shares, pieces);
}

struct shared_job {
    struct job job;
    int parts;
    char *workspace; /* `size` bytes for each part */
    size_t size;
};

static void run_part(const void *context, size_t part)
{
    const struct shared_job *s = context;
    run_here(part_of(s->job, (int)part, s->parts), s->size ? s->workspace + s->size * part : NULL);
}

/* Allocating would take longer than a solve whose workspace is as small as this. A batch in lanes
 * needs the stack for itself. */
enum { SMALL_WORKSPACE = 8 << 10 };

OUT_OF_LINE void run_on_stack(const struct job *j)
{
    _Alignas(WORKSPACE_ALIGNMENT) char workspace[SMALL_WORKSPACE];
    run_here(*j, workspace);
}

lb_status lb_solve_all(int type, const struct triangle *l, const struct rhs *b,
                       const struct members *batch)
{
    const struct solver *s = &lb_solvers[type];
    enum lb_build build = lb_chosen_build();
    struct job j = {s->in_lanes[build], s->trsv[build], size_of(type), *l, *b, *batch};
    int threads = threads_for(&j);
    size_t size = wants_workspace(&j) ? j.kernels->workspace_size(l->n, b->count) : 0;
    if (size && size <= SMALL_WORKSPACE && threads == 1 && !suits_lanes(&j)) {
        run_on_stack(&j);
        return LB_SUCCESS;
    }
    char *workspace = size ? allocate_aligned(WORKSPACE_ALIGNMENT, size * (size_t)threads) : NULL;
    if (size && !workspace)
        return LB_NO_MEMORY;
    if (threads == 1)
        run_here(j, workspace);
    else
        lb_share_work(run_part, &(struct shared_job){j, threads, workspace, size}, (size_t)threads,
                      threads);
    free_aligned(workspace);
    return LB_SUCCESS;
}

lb_status lb_cpu_trsm(const struct problem *p)
{
    struct trsm t = p->trsm;
    return solve_all(&t);
}
