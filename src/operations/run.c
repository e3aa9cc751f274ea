/* The general call on the host. Threads share the members of a batch, or one of the dimensions that
   the row lets them cut. No choice here changes a result's bits. */
#include "operations/run.h"

#include "operations/request.h"
#include "runtime/counts.h"

#include "operations/cpu_kernels.inc"

enum { MEMBERS = -1 };

struct job {
    struct problems all;
    int cut; /* a place among the sizes, or MEMBERS */
    int64_t pieces;
};

/* Each thread reads the whole of an operand that is not cut, so the longest dimension is best. */
static int64_t choose_cut(struct job *j)
{
    const struct problem *p = &j->all.first;
    const struct row *row = &lb_rows[p->operation];
    int best = MEMBERS;
    for (int i = 0; i < row->size_count; i++)
        if (row->sizes[i].unit && (best == MEMBERS || p->size[i] >= p->size[best]))
            best = i;
    const int64_t pieces = best == MEMBERS ? 0 : rounded_up(p->size[best], row->sizes[best].unit);
    j->cut = pieces > p->count ? best : MEMBERS;
    return most(pieces, p->count);
}

static lb_status run_part(const void *job, int64_t call, int64_t first, int64_t end)
{
    const struct job *j = job;
    struct problem p = problem_number(&j->all, call);
    const struct row *row = &lb_rows[p.operation];
    if (j->cut == MEMBERS) {
        p.count = end - first;
        for (int k = 0; k < row->operand_count; k++)
            p.operand[k].first += first * p.operand[k].stride;
    } else {
        const int unit = row->sizes[j->cut].unit;
        p.origin = first * unit;
        p.size[j->cut] = least(end * unit, p.size[j->cut]) - p.origin;
        for (int k = 0; k < row->operand_count; k++)
            for (int i = 0; i < row->operands[k].core_count; i++)
                if (row->operands[k].core[i] == j->cut)
                    p.operand[k].first += p.origin * p.operand[k].step[i];
    }
    return cpu_kernels[p.operation](&p);
}

/* Each piece comes with the one that is as far from the other end. */
static lb_status run_folded_part(const void *job, int64_t call, int64_t first, int64_t end)
{
    const int64_t pieces = ((const struct job *)job)->pieces;
    if (2 * end >= pieces)
        return run_part(job, call, first, pieces - first);
    const lb_status status = run_part(job, call, first, end);
    return status ? status : run_part(job, call, pieces - end, pieces - first);
}

static lb_status run_whole(thread_pool *pool, const struct problems *all)
{
    lb_status status = LB_SUCCESS;
    for (int64_t call = 0; call < all->count && !status; call++) {
        struct problem p = problem_number(all, call);
        p.pool = pool ? pool : lb_own_pool;
        status = cpu_kernels[p.operation](&p);
    }
    return status;
}

lb_status lb_compute_on_(thread_pool *pool, const lb_request *request)
{
    struct job j;
    struct shared_axis room[room_for_axes(request)];
    lb_status status = lb_problems_of(request, room, &j.all);
    if (status || !j.all.count)
        return status;
    const struct problem *p = &j.all.first;
    const struct row *row = &lb_rows[p->operation];
    if (row->shares_itself)
        return run_whole(pool, &j.all);
    j.pieces = choose_cut(&j);
    const bool folds = row->folds && j.cut != MEMBERS;
    const int64_t pieces = folds ? rounded_up(j.pieces, 2) : j.pieces;
    const double bytes = (double)size_of(p->operand[first_result(row)].type);
    const double time = row->nanoseconds(p->size, bytes) * (double)p->count;
    return lb_share_(pool || row->has_threads ? pool : lb_own_pool,
                     folds ? run_folded_part : run_part, &j,
                     (struct work){j.all.count, pieces, time / (double)pieces});
}

lb_status lb_compute(const lb_request *request) { return lb_compute_on_(NULL, request); }

lb_status lb_check_request(const lb_request *request, const char **culprit)
{
    struct problems all;
    struct shared_axis room[LB_MAX_AXES];
    lb_status status = lb_problems_of(request, room, &all);
    if (culprit)
        *culprit = all.culprit;
    return status;
}
