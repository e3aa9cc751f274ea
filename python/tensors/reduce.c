/* A sum, or one of its relatives. A pool's threads share the lines. */
#include "operations.h"

struct job {
    const struct place *place;
    const struct tensor *t;
    lb_reduction r;
    struct walk walk;
};

static lb_status run_part(const void *job, int64_t call, int64_t first, int64_t end)
{
    const struct job *j = job;
    lb_reduction r = j->r;
    r.lines = end - first;
    char *at[ARRAYS];
    for (int k = 0; k < ARRAYS; k++)
        at[k] = start_of_call(&j->walk, j->t, k, call, first);
    if (j->place->cuda)
        return CUDA_FUNCTION(j->place, lb_cuda_reduce)(j->place->stream, &r, at[X], at[Y], at[OUT]);
    return lb_reduce(&r, at[X], at[Y], at[OUT]);
}

static bool shapes_agree(int operation, uint64_t reduced, const struct tensor t[ARRAYS])
{
    bool agree = t[X].axes == t[OUT].axes && t[Y].axes == t[OUT].axes;
    for (int i = 0; agree && i < t[OUT].axes; i++) {
        int64_t x = t[X].shape[i], y = t[Y].shape[i], length = x == 1 ? y : x;
        bool is_dropped = reduced >> i & 1 && !keeps_length(operation);
        agree = (y == length || y == 1) && t[OUT].shape[i] == (is_dropped ? 1 : length);
    }
    return agree;
}

lb_status reduce_tensors(const struct place *place, int operation, lb_i64 ddof, uint64_t reduced,
                         struct tensor t[ARRAYS])
{
    if (!t[X].type || t[Y].type != t[X].type || !t[OUT].type)
        return LB_BAD_TYPE;
    if (!shapes_agree(operation, reduced, t))
        return LB_BAD_OUT;
    struct job j;
    j.place = place;
    j.t = t;
    uintptr_t addresses = (uintptr_t)t[X].data | (uintptr_t)t[Y].data;
    if (!plan_lines(t, reduced, false, &j.walk) || addresses % (uintptr_t)part_size(t[X].type))
        return LB_BAD_X;
    j.r = reduction_of(&j.walk, (lb_reduction){.operation = operation,
                                               .type = t[X].type,
                                               .result_type = t[OUT].type,
                                               .y.element = ddof});
    const double each = (adds_exponentials(operation) ? 0.25 : 0.04) * t[X].size;
    return share(place, run_part, &j,
                 (struct work){calls_in_walk(&j.walk), j.r.lines, each * (double)j.r.n + 10});
}
