/* Takes the steps of factor.h on the CPU, and shares them among threads. */
#include <stdatomic.h>
#include <stdlib.h>

#include "product/kernels.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/threads.h"
#include "solve/factor.h"
#include "solve/kernels.h"

/* A thread needs about this many multiply-adds in a step to repay starting it. */
#define THREAD_SHARE 4e6

struct job {
    struct potrf r;
    const struct lane_kernels *lanes;
    const struct blocked_kernel *blocked;
    int threads;
    char *workspace; /* `size` bytes for each thread */
    size_t size;
    atomic_bool *failed;
};

/* One member's panel at column j, whose steps are each cut into so many parts. */
struct step {
    const struct job *job;
    int64_t j;
    int parts;
};

static void *entry(const struct potrf *r, int64_t i, int64_t j)
{
    const struct strided l = factor_from(r, i, j);
    return start_of(&l, 0);
}

static struct product update_by_rows(const struct potrf *r, int64_t j)
{
    struct product p = update_after(r, j);
    if (p.shape.c.column != 1)
        transpose_product(&p);
    return p;
}

static void solve_part(const void *context, size_t part)
{
    const struct step *s = context;
    const struct job *job = s->job;
    int64_t next = s->j + PANEL, rest = job->r.n - next;
    int64_t first = start_of_part(rest, job->lanes->lanes, (int64_t)part, s->parts);
    int64_t end = start_of_part(rest, job->lanes->lanes, (int64_t)part + 1, s->parts);
    if (first == end)
        return;
    const struct trsm solve = solve_below(&job->r, s->j, next + first, next + end);
    const struct triangle l = triangle_of(&solve);
    const struct rhs b = rhs_of(&solve);
    job->lanes->trsm(&l, &b, job->workspace + job->size * part);
}

static void update_part(const void *context, size_t part)
{
    const struct step *s = context;
    const struct job *job = s->job;
    struct product p = update_by_rows(&job->r, s->j);
    keep_share_of_triangle(&p.shape, (int)part, s->parts);
    job->blocked->multiply(&p, job->workspace + job->size * part);
}

static void take_step(lb_task *task, const struct job *job, int64_t j, double work)
{
    struct step s = {job, j,
                     job->threads > 1 ? lb_threads_for(work / THREAD_SHARE, job->threads) : 1};
    if (s.parts == 1)
        task(&s, 0);
    else
        lb_share_work(task, &s, (size_t)s.parts, s.parts);
}

/* After a failure the formulas would give NaN in every later column, and this is quicker. */
static void fill_with_nans(const struct potrf *r, int64_t from)
{
    static const uint32_t narrow[] = {0x7fc00000, 0x7fc00000};
    static const uint64_t wide[] = {0x7ff8000000000000, 0x7ff8000000000000};
    const bool by_rows = factor_from(r, 0, 0).step[1] == 1;
    const bool is_narrow = r->a.type == LB_TYPE_F32 || r->a.type == LB_TYPE_CF32;
    for (int64_t line = from; line < r->n; line++)
        for (int64_t e = by_rows ? from : line; e <= (by_rows ? line : r->n - 1); e++)
            memcpy(by_rows ? entry(r, line, e) : entry(r, e, line),
                   is_narrow ? (const void *)narrow : wide, (size_t)size_of(r->a.type));
}

/* Returns the failing minor of a job's only member, or 0. */
static int64_t factor_one(const struct job *job)
{
    const struct potrf *r = &job->r;
    const struct strided l = factor_from(r, 0, 0);
    for (int64_t j = 0;; j += PANEL) {
        int64_t minor = job->lanes->factor_block(entry(r, j, j), l.step[0], l.step[1],
                                                 least(r->n - j, PANEL), job->workspace);
        double rest = (double)(r->n - j - PANEL);
        if (rest > 0)
            take_step(solve_part, job, j, rest * PANEL * PANEL / 2);
        if (minor)
            fill_with_nans(r, j + PANEL);
        if (minor || rest <= 0)
            return minor ? j + minor : 0;
        take_step(update_part, job, j, rest * rest * PANEL / 2);
    }
}

static void factor_members(struct job *job, int64_t first, int64_t end)
{
    job->r.count = 1;
    job->r.a.first += first * job->r.a.stride;
    for (int64_t member = first; member < end; member++, job->r.a.first += job->r.a.stride) {
        const int64_t minor = job->r.n ? factor_one(job) : 0;
        if (job->r.minor.type)
            *(int64_t *)start_of(&job->r.minor, member) = minor;
        if (minor)
            *job->failed = true;
    }
}

static void factor_part(const void *context, size_t part)
{
    const struct job *whole = context;
    struct job job = *whole;
    job.threads = 1;
    job.workspace += job.size * part;
    factor_members(&job, start_of_part(job.r.count, 1, (int64_t)part, whole->threads),
                   start_of_part(job.r.count, 1, (int64_t)part + 1, whole->threads));
}

/* The steps use the workspace in turn, and those of the first panel are the largest. */
static size_t workspace_size(const struct job *job)
{
    int64_t n = job->r.n, size = (int64_t)job->lanes->block_workspace_size(least(n, PANEL));
    if (n > PANEL) {
        struct product p = update_by_rows(&job->r, 0);
        size = most(size, (int64_t)job->lanes->workspace_size(PANEL, n - PANEL));
        size = most(size, (int64_t)job->blocked->workspace_size(&p));
    }
    return (size_t)size;
}

/* Only the job's request has been set. A small matrix would feel the cost of copying that. */
static lb_status factor_all(struct job *job)
{
    const struct potrf *r = &job->r;
    job->lanes = lb_solvers[r->a.type].in_lanes[lb_chosen_build()];
    job->blocked = lb_blocked_kernel(r->a.type);
    if (r->n == 0) {
        factor_members(job, 0, r->count);
        return LB_SUCCESS;
    }
    double n = (double)r->n, count = (double)r->count;
    job->threads = lb_threads_for(count * n * (n * n / 6 + 1000) / THREAD_SHARE,
                                  count * (double)rounded_up(r->n, PANEL));
    job->size = workspace_size(job);
    job->workspace = allocate_aligned(WORKSPACE_ALIGNMENT, job->size * (size_t)job->threads);
    if (!job->workspace)
        return LB_NO_MEMORY;
    if (job->threads > 1 && r->count >= job->threads)
        lb_share_work(factor_part, job, (size_t)job->threads, job->threads);
    else
        factor_members(job, 0, r->count);
    free_aligned(job->workspace);
    return *job->failed ? LB_NOT_POSITIVE_DEFINITE : LB_SUCCESS;
}

static lb_status factor_in_default_mode(struct job *job)
{
    atomic_bool failed = false;
    job->failed = &failed;
    fp_mode saved = enter_default_mode();
    lb_status status = factor_all(job);
    restore_mode(saved);
    job->failed = NULL;
    return status;
}

lb_status lb_cpu_potrf(const struct problem *p)
{
    return factor_in_default_mode(&(struct job){.r = p->potrf});
}

lb_status lb_blas_potrf(const struct blas *r)
{
    struct job job;
    lb_status status = potrf_from_blas(r, &job.r);
    return status || r->count == 0 ? status : factor_in_default_mode(&job);
}
