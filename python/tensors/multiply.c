/* A product of stacks, as calls of gemm on the matrices where they lie. */
#include "operations.h"

#include "runtime/counts.h"

/* How BLAS describes a row-major matrix. ld is 0 if it cannot. */
struct matrix {
    int trans;
    int64_t ld;
};

/* The stride of an axis of length 1 does not matter. */
static struct matrix matrix_of(const struct axis *rows, const struct axis *columns, int array)
{
    int64_t down = rows->stride[array], along = columns->stride[array];
    if ((columns->length == 1 || along == 1) && (rows->length == 1 || down >= columns->length))
        return (struct matrix){LB_NO_TRANS, rows->length == 1 ? columns->length : down};
    if ((rows->length == 1 || down == 1) && (columns->length == 1 || along >= rows->length))
        return (struct matrix){LB_TRANS, columns->length == 1 ? rows->length : along};
    return (struct matrix){LB_NO_TRANS, 0};
}

/* A pool's threads share the members of the batch, or the rows or the columns in units that are a
   whole number of tiles on every back end. */
enum cut { MEMBERS, ROWS, COLUMNS };
static const int64_t units[] = {[MEMBERS] = 1, [ROWS] = 24, [COLUMNS] = 64};

struct plan {
    const struct place *place;
    const struct tensor *t;
    struct walk stack;
    struct axis m, n, k;
    struct matrix a, b, c;
    enum cut cut;
};

/* A stack of matrices times one matrix is a single product, if their rows are evenly spaced. */
static void join_rows(struct plan *p)
{
    const struct axis *batch = &p->stack.line;
    struct axis rows = p->m.length == 1 ? *batch : p->m;
    rows.length = p->m.length * batch->length;
    if (batch->stride[Y] == 0 && (p->m.length == 1 || continues(&p->m, batch)) &&
        matrix_of(&rows, &p->k, X).ld) {
        p->m = rows;
        p->stack.line.length = 1;
    }
}

static const struct axis *axis_across(const struct plan *p, enum cut cut)
{
    return cut == MEMBERS ? &p->stack.line : cut == ROWS ? &p->m : &p->n;
}

static int64_t pieces_across(const struct plan *p, enum cut cut)
{
    return rounded_up(axis_across(p, cut)->length, units[cut]);
}

#define ARGUMENTS(T, ...)                                                                     \
    LB_ROW_MAJOR, p->a.trans, p->b.trans, length[ROWS], length[COLUMNS], p->k.length,         \
        (T){__VA_ARGS__}, at[X], p->a.ld, batch->stride[X], at[Y], p->b.ld, batch->stride[Y], \
        (T){0}, at[OUT], p->c.ld, batch->stride[OUT], length[MEMBERS]
#define GEMM(name, ...)                                                                          \
    (p->place->cuda ? CUDA_FUNCTION(p->place, lb_cuda_gemm_batch_##name)(p->place->stream,       \
                                                                         ARGUMENTS(__VA_ARGS__)) \
                    : lb_gemm_batch_##name(ARGUMENTS(__VA_ARGS__)))

static lb_status run_part(const void *plan, int64_t call, int64_t first, int64_t end)
{
    const struct plan *p = plan;
    const struct axis *batch = &p->stack.line, *across = axis_across(p, p->cut);
    const int64_t start = first * units[p->cut];
    int64_t length[] = {[MEMBERS] = batch->length, [ROWS] = p->m.length, [COLUMNS] = p->n.length};
    length[p->cut] = least(end * units[p->cut], across->length) - start;
    void *at[ARRAYS];
    for (int k = 0; k < ARRAYS; k++)
        at[k] =
            start_of_call(&p->stack, p->t, k, call, 0) + start * across->stride[k] * p->t[k].size;

    const int type = p->t[X].type;
    return type == LB_TYPE_BF16   ? GEMM(bf16, float, 1)
           : type == LB_TYPE_F16  ? GEMM(f16, float, 1)
           : type == LB_TYPE_F32  ? GEMM(f32, float, 1)
           : type == LB_TYPE_F64  ? GEMM(f64, double, 1)
           : type == LB_TYPE_CF32 ? GEMM(cf32, lb_cf32, 1, 0)
                                  : GEMM(cf64, lb_cf64, 1, 0);
}

bool line_up_factors(struct tensor t[ARRAYS])
{
    const struct tensor *c = &t[OUT];
    const int row = c->axes - 2, column = row + 1;
    pad_axes(&t[X], c->axes);
    pad_axes(&t[Y], c->axes);
    return row >= 0 && broadcasts(&t[X], c, row) && broadcasts(&t[Y], c, row) &&
           t[X].shape[row] == c->shape[row] && t[Y].shape[column] == c->shape[column] &&
           t[X].shape[column] == t[Y].shape[row] && c->stride[column] == (c->shape[column] != 1);
}

lb_status multiply_tensors(const struct place *place, struct tensor t[ARRAYS])
{
    const int type = t[X].type, row = t[OUT].axes - 2, column = row + 1;
    if (!type || t[Y].type != type || t[OUT].type != (type < LB_TYPE_F32 ? LB_TYPE_F32 : type))
        return LB_BAD_TYPE;
    if (!line_up_factors(t))
        return LB_BAD_OUT;
    struct plan p;
    p.place = place;
    p.t = t;
    plan_stack(t, row, &p.stack);
    p.m = (struct axis){t[OUT].shape[row], {t[X].stride[row], 0, t[OUT].stride[row]}};
    p.n = (struct axis){t[OUT].shape[column], {0, t[Y].stride[column], 1}};
    p.k = (struct axis){t[X].shape[column], {t[X].stride[column], t[Y].stride[row], 0}};
    join_rows(&p);
    p.a = matrix_of(&p.m, &p.k, X);
    p.b = matrix_of(&p.k, &p.n, Y);
    p.c = matrix_of(&p.m, &p.n, OUT);
    if (!p.a.ld || !p.b.ld)
        return p.a.ld ? LB_BAD_B : LB_BAD_A;

    /* Each thread packs the whole of the factor that is not cut, so that is the smaller. */
    p.cut = p.m.length > p.n.length ? ROWS : COLUMNS;
    if (p.stack.line.length >= pieces_across(&p, p.cut))
        p.cut = MEMBERS;
    const int64_t pieces = pieces_across(&p, p.cut);
    const double m = (double)p.m.length, n = (double)p.n.length, k = (double)p.k.length;
    const double time =
        0.006 * t[OUT].size * (m * n + 4 * (m + n)) * k * (double)p.stack.line.length;
    return share(place, run_part, &p,
                 (struct work){calls_in_walk(&p.stack), pieces, time / (double)pieces});
}
