/* Cuts a cumulative sum into launches of the kernel in prefixes.h. No choice here changes a
   result's bits. */
#include "device/launcher.h"
#include "sums/problem.h"

#include "sums/exact.h"

enum {
    SHORTEST_CHUNK = 128, /* which repays two more launches */
    MOST_CHUNKS = 1 << 15 /* of all lines: they keep a GPU busy, and take up to 34 MiB */
};

/* One thread joins all of a line's chunks, and a step of that costs far less than a term does. */
static lb_i64 chunk_length(lb_i64 n, lb_i64 sums)
{
    lb_i64 length = SHORTEST_CHUNK;
    while (length < n && (n / length > 8 * length || rounded_up(n, length) > MOST_CHUNKS / sums))
        length *= 2;
    return length;
}

lb_status lb_launch_cumsum(const struct problem *problem, const struct launcher *l)
{
    const lb_reduction r = reduction_of(problem);
    const struct strided *x = problem->operand, *out = out_of(problem);
    const lb_i64 sums = r.lines * parts_of(r.type), length = chunk_length(r.n, sums);
    const lb_i64 words = (is_wide(r.type) ? WIDE_LIMBS : NARROW_LIMBS) + 1;
    lb_prefix_launch p = {r, x->first, out->first, rounded_up(r.n, length), .chunk_length = length};
    void *workspace = NULL;
    struct launch launch = {
        PREFIX_KERNEL, is_wide(r.type) ? LB_TYPE_F64 : LB_TYPE_F32,
        .arguments = {ARGUMENT(p), ARGUMENT(x->data), ARGUMENT(out->data), ARGUMENT(workspace)}};
    const size_t size = (size_t)(p.chunks * sums * words) * sizeof(lb_i64);
    lb_status status =
        p.chunks > 1 ? l->driver->allocate(l->queue, size, UNFILLED, &workspace) : LB_SUCCESS;
    for (p.stage = p.chunks > 1 ? LB_TOTAL_CHUNKS : LB_SCAN_CHUNKS;
         p.stage <= LB_SCAN_CHUNKS && !status; p.stage++) {
        const lb_i64 threads = sums * (p.stage == LB_JOIN_CHUNKS ? words : p.chunks);
        launch.groups[0] = rounded_up(threads, LB_PREFIX_GROUP);
        status = lb_launch(l, launch, 1, &p.first_group);
    }
    return l->driver->release(l->queue, workspace, status);
}
