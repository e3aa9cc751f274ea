/* Attention on the CPU with the keys in the lanes, for f64 and for a few queries. It takes a block
   of queries at a time. Only that block's scores exist, so the memory is linear in the length. This
   file is compiled once for each precision and build. */
#include LB_LANES

#include "attention/rows.h"
#include "attention/score.h"

/* Each block packs the keys and the values again, so it should be tall. But a causal one computes
   its square on the diagonal whole, so among few keys it should be short. */
enum { TALL_BLOCK = 144, SHORT_BLOCK = 48, FEW_KEYS = 512 };

/* The softmax takes about so many scores at a time, which stay in the first cache. */
enum { GROUP = (8 << 10) / sizeof(scalar) };

struct job {
    const struct attention *a;
    int64_t origin, member;
    scalar *weights; /* a block's products, which the softmax replaces */
    scalar *scores, *mask_row, *q, *k, *v, *out;
};

/* How many keys are seen by the queries before this one. */
static int64_t keys_before(const struct job *j, int64_t query)
{
    return j->a->causal ? least(j->a->n, j->origin + query) : j->a->n;
}

INLINE void put_scores(int64_t n, const scalar *products, real scale, const scalar *entries,
                       bool is_boolean, scalar *scores)
{
    FOR_LANES(n, i, count, {
        const real entry = entries ? load_some(entries + i, count) : K(1.0);
        store_some(scores + i, count,
                   score_of(load_some(products + i, count), scale, entry, is_boolean));
    });
}

static void score_row(const struct job *j, int64_t query, const scalar *products, int64_t length,
                      scalar *scores)
{
    const int64_t n = keys_before(j, query + 1);
    const real scale = splat((scalar)j->a->scale);
    const struct line line = row_in(&j->a->mask, j->member, query);
    if (line.type && !is_ready(line))
        lb_gather_line(n, line, j->mask_row, OWN_TYPE);
    if (!line.type)
        put_scores(n, products, scale, NULL, true, scores);
    else if (line.type == LB_TYPE_BOOL)
        put_scores(n, products, scale, j->mask_row, true, scores);
    else
        put_scores(n, products, scale, is_ready(line) ? line.at : j->mask_row, false, scores);
    for (int64_t i = n; i < length; i++)
        scores[i] = -(scalar)__builtin_inff();
}

/* From the products of a block's queries with n keys to their weights. */
static void weigh(const struct job *j, int64_t first, int64_t rows, int64_t n)
{
    for (int64_t i = 0, group = GROUP / n + 1; i < rows; i += group) {
        const int64_t lines = least(group, rows - i), length = keys_before(j, first + i + lines);
        scalar *weights = j->weights + i * n;
        for (int64_t line = 0; line < lines; line++) {
            score_row(j, first + i + line, weights + line * n, length, j->scores + line * length);
            memset(weights + line * n + length, 0, (size_t)(n - length) * sizeof(scalar));
        }
        const lb_reduction r = {LB_SOFTMAX, OWN_TYPE,    0,      lines,
                                length,     {length, 1}, {0, 0}, {n, 1}};
        (void)lb_reduce(&r, j->scores, NULL, weights);
    }
}

static lb_status attend(const struct job *j, int64_t first, int64_t rows, struct strided k,
                        struct strided v)
{
    const struct attention *a = j->a;
    const int64_t n = keys_before(j, first + rows);
    const struct strided q = rows_of(&a->q, j->member, first, rows, a->d, j->q);
    const struct strided weights = matrix_at(j->weights, n);
    const struct strided out = place_of_rows(&a->out, j->member, first, a->e, j->out);
    lb_status status = LB_SUCCESS;
    if (n > 0)
        status =
            lb_cpu_gemm(&(struct problem){LB_GEMM, .gemm = {1, .m = rows, .k = a->d, .n = n, .a = q,
                                                            .b = transposed(k), .c = weights}});
    if (n > 0 && !status)
        weigh(j, first, rows, n);
    if (!status)
        status = lb_cpu_weighted_sum(
            &(struct problem){LB_WEIGHTED_SUM, .weighted_sum = {1, .m = rows, .k = n, .n = a->e,
                                                                .a = weights, .b = v, .c = out}});
    if (!status)
        put_rows(&a->out, j->member, first, rows, a->e, j->out);
    return status;
}

LANE_KERNEL(lb_attention_by_blocks)(const struct problem *p)
{
    const struct attention *a = &p->attention;
    struct job j = {a, .origin = p->origin};
    const int64_t n = keys_before(&j, a->m);
    const int64_t rows = least(a->m, a->causal && n <= FEW_KEYS ? SHORT_BLOCK : TALL_BLOCK);
    const struct array arrays[] = {{&j.weights, rows, n, true},
                                   {&j.scores, 1, least(GROUP, rows * least(n, GROUP)) + n, true},
                                   {&j.mask_row, 1, n, a->mask.type},
                                   {&j.q, rows, a->d, !lies_by_rows(&a->q, a->m, a->d)},
                                   {&j.k, n, a->d, !lies_by_rows(&a->k, n, a->d)},
                                   {&j.v, n, a->e, !lies_by_rows(&a->v, n, a->e)},
                                   {&j.out, rows, a->e, !lies_by_rows(&a->out, a->m, a->e)}};
    void *room = make_room(arrays, sizeof arrays / sizeof *arrays);
    lb_status status = room ? LB_SUCCESS : LB_NO_MEMORY;
    struct strided k = {0}, v = {0};
    for (; j.member < a->count && !status; j.member++) {
        k = j.member && !a->k.stride ? k : rows_of(&a->k, j.member, 0, n, a->d, j.k);
        v = j.member && !a->v.stride ? v : rows_of(&a->v, j.member, 0, n, a->e, j.v);
        for (int64_t first = 0; first < a->m && !status; first += rows)
            status = attend(&j, first, least(rows, a->m - first), k, v);
    }
    free_aligned(room);
    return status;
}
