/* Chooses the kernel for a product and shares it among threads. No choice changes a result's bits.
 */
#include <stdlib.h>

#include "product/arguments.h"
#include "product/kernels.h"
#include "runtime/builds.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/threads.h"

#define INPUT_TYPES(X) X(bf16) X(f16) X(f32) X(f64) X(cf32) X(cf64)
#define DECLARE_BUILD(build, name, bytes, type)  \
    thin_kernel lb_thin_kernel_##type##_##build; \
    extern const struct blocked_kernel lb_blocked_kernel_##type##_##build;
#define LIST_BUILD(build, name, bytes, type) \
    {lb_thin_kernel_##type##_##build, &lb_blocked_kernel_##type##_##build},
#define DECLARE(type) LB_BUILDS(DECLARE_BUILD, type)
#define LIST(type) {LB_BUILDS(LIST_BUILD, type)},

INPUT_TYPES(DECLARE)

/* The types are in the order of their LB_TYPE_ numbers. */
static const struct kernels {
    thin_kernel *thin;
    const struct blocked_kernel *blocked;
} kernels[][LB_BUILD_COUNT] = {INPUT_TYPES(LIST)};

#define DECLARE_DIRECT_BUILD(build, name, bytes, type) \
    thin_kernel lb_direct_kernel_##type##_##build;
#define LIST_DIRECT_BUILD(build, name, bytes, type) \
    (bytes) ? lb_direct_kernel_##type##_##build : NULL,
#define DECLARE_DIRECT(unused, type, T) LB_BUILDS(DECLARE_DIRECT_BUILD, type)
#define LIST_DIRECT(unused, type, T) {LB_BUILDS(LIST_DIRECT_BUILD, type)},

LB_SOLVE_TYPES_(DECLARE_DIRECT, )
static thin_kernel *const direct_kernels[][LB_BUILD_COUNT] = {[LB_TYPE_F32] =
                                                                  LB_SOLVE_TYPES_(LIST_DIRECT, )};

static const struct kernels *kernels_for(int type)
{
    return &kernels[type - LB_TYPE_BF16][lb_chosen_build()];
}

const struct blocked_kernel *lb_blocked_kernel(int type) { return kernels_for(type)->blocked; }

/* A thread needs about this many real multiply-adds to repay starting it. Each entry that is read
   counts as 4 more. */
#define THREAD_SHARE 4e6

/* A workspace of up to this many bytes is on the stack. */
enum { SMALL_WORKSPACE = 24 << 10 };

struct job {
    struct product *product;
    const struct kernels *kernels;
    thin_kernel *unblocked; /* or NULL */
    int parts;
    char *workspace; /* `size` bytes for each part */
    size_t size;
};

static int threads_for(const struct product *p, const struct blocked_kernel *tile)
{
    const lb_product *s = &p->shape;
    double m = (double)s->m, n = (double)s->n, count = (double)s->count;
    double work = (m * n + 4 * (m + n)) * (double)s->k * count * (s->type >= LB_TYPE_CF32 ? 4 : 1);
    if (work < 2 * THREAD_SHARE)
        return 1;
    double rows = (double)rounded_up(s->m, tile->rows),
           columns = (double)rounded_up(s->n, tile->columns);
    if (is_triangular(p->form_a) || is_partial(s))
        return lb_threads_for(work / 2 / THREAD_SHARE, is_partial(s) ? rows : columns);
    return lb_threads_for(work / THREAD_SHARE, rows * columns * count);
}

/* A product is cut in two, and each half is cut again, until there are as many parts as threads.
   A cut goes between members if they divide evenly enough, and otherwise across the longer side of
   C, so that the parts pack as little as they can. It never goes across k. */
static void keep_part_by_halving(lb_product *s, const struct blocked_kernel *tile, int part,
                                 int parts)
{
    while (parts > 1 && has_entries(s)) {
        int half = parts / 2, from = part < half ? 0 : half, to = part < half ? half : parts;
        bool is_one_tile = s->m <= tile->rows && s->n <= tile->columns;
        if (s->count % parts == 0 || s->count > 8 * (int64_t)parts || is_one_tile)
            keep_members(s, start_of_part(s->count, 1, from, parts),
                         start_of_part(s->count, 1, to, parts));
        else if (s->m > s->n || s->n <= tile->columns)
            keep_rows(s, start_of_part(s->m, tile->rows, from, parts),
                      start_of_part(s->m, tile->rows, to, parts));
        else
            keep_columns(s, start_of_part(s->n, tile->columns, from, parts),
                         start_of_part(s->n, tile->columns, to, parts));
        part -= from;
        parts = to - from;
    }
}

/* A triangular product may be in place, so its columns are not cut across. */
static void keep_part(struct product *p, const struct blocked_kernel *tile, int part, int parts)
{
    lb_product *s = &p->shape;
    if (is_triangular(p->form_a))
        keep_columns(s, start_of_part(s->n, tile->columns, part, parts),
                     start_of_part(s->n, tile->columns, part + 1, parts));
    else if (is_partial(s))
        keep_share_of_triangle(s, part, parts);
    else
        keep_part_by_halving(s, tile, part, parts);
}

INLINE void run_kernel(const struct job *j, const struct product *p, size_t part)
{
    if (j->unblocked)
        j->unblocked(p);
    else
        j->kernels->blocked->multiply(p, j->workspace + j->size * part);
}

static void run_part(const void *context, size_t part)
{
    const struct job *j = context;
    struct product p = *j->product;
    keep_part(&p, j->kernels->blocked, (int)part, j->parts);
    if (has_entries(&p.shape))
        run_kernel(j, &p, part);
}

INLINE void run(const struct job *j)
{
    if (j->parts > 1) {
        lb_share_work(run_part, j, (size_t)j->parts, j->parts);
        return;
    }
    fp_mode saved = enter_default_mode();
    run_kernel(j, j->product, 0);
    restore_mode(saved);
}

OUT_OF_LINE void run_on_stack(struct job *j)
{
    _Alignas(WORKSPACE_ALIGNMENT) char workspace[SMALL_WORKSPACE];
    j->workspace = workspace;
    run(j);
    j->workspace = NULL;
}

INLINE bool is_general(const struct product *p)
{
    return !p->form_a && !p->form_b && !is_partial(&p->shape);
}

/* Many short rows times a small matrix. The thin kernel would have to transpose both A and C. */
INLINE bool is_tall(const lb_product *s)
{
    return s->m > s->n && s->n <= THIN && s->c.column == 1 && s->a.column == 1 && s->k > 0 &&
           s->k <= TALL_TERMS * s->n;
}

static void multiply_thin(struct product *p)
{
    const struct kernels *k = kernels_for(p->shape.type);
    thin_kernel *const direct = direct_kernels[p->shape.type][lb_chosen_build()];
    if (direct && is_general(p) && is_tall(&p->shape)) {
        run(&(struct job){p, k, direct, .parts = threads_for(p, k->blocked)});
        return;
    }
    if (p->form_b || (!p->form_a && p->shape.n <= p->shape.m))
        transpose_product(p);
    run(&(struct job){p, k, k->thin, .parts = threads_for(p, k->blocked)});
}

static lb_status multiply_blocked(struct product *p)
{
    if (is_triangular(p->form_b) || (!is_triangular(p->form_a) && p->shape.c.column != 1))
        transpose_product(p);
    const struct kernels *k = kernels_for(p->shape.type);
    struct job j = {p, k, .parts = threads_for(p, k->blocked),
                    .size = k->blocked->workspace_size(p)};
    size_t total = j.size * (size_t)j.parts;
    if (total <= SMALL_WORKSPACE) {
        run_on_stack(&j);
        return LB_SUCCESS;
    }
    j.workspace = allocate_aligned(WORKSPACE_ALIGNMENT, total);
    if (!j.workspace)
        return LB_NO_MEMORY;
    run(&j);
    free_aligned(j.workspace);
    return LB_SUCCESS;
}

OUT_OF_LINE lb_status multiply_in_parts(struct product *p)
{
    const lb_product *s = &p->shape;
    const bool is_plain = is_general(p);
    if (s->k > 0 && (!is_plain || least(s->m, s->n) > (s->type >= LB_TYPE_CF32 ? THIN / 2 : THIN)))
        return multiply_blocked(p);
    p->form_a = p->form_b = GENERAL;
    multiply_thin(p);
    return LB_SUCCESS;
}

/* The direct kernel has few sums at once, so they must be short. It also goes along all the rows of
   B and C together, which must not evict each other from the cache. None of these products would
   repay a thread. */
INLINE bool suits_direct(const lb_product *s)
{
    enum { FEW = 8, LONGEST = 4096, SMALL = 64, CRITICAL_STRIDE = 1024 /* bytes */ };
    if (s->c.column != 1 || s->k == 0 || s->n > LONGEST || s->count > 1)
        return false;
    const bool is_real = s->type < LB_TYPE_CF32, is_small = s->n <= SMALL;
    if (s->b.column != 1)
        return s->m == 1 && is_small && s->k <= (is_real ? 4 * FEW : FEW);
    if (s->m <= (is_real || is_small ? FEW : FEW / 2) && s->k <= FEW)
        return true;
    const int64_t size = size_of(s->type), side = is_small ? SMALL : 2 * FEW;
    return is_real && s->m <= side && s->k <= side && s->b.row * size % CRITICAL_STRIDE != 0 &&
           s->c.row * size % CRITICAL_STRIDE != 0;
}

INLINE lb_status multiply(struct product *p)
{
    thin_kernel *const direct = direct_kernels[p->shape.type][lb_chosen_build()];
    if (!direct || !is_general(p) || !suits_direct(&p->shape))
        return multiply_in_parts(p);
    fp_mode saved = enter_default_mode();
    direct(p);
    restore_mode(saved);
    return LB_SUCCESS;
}

void lb_multiply_(struct product *p)
{
    if (multiply(p) == LB_NO_MEMORY)
        multiply_thin(p);
}

lb_status lb_cpu_gemm(const struct problem *p)
{
    struct product product = product_of(&p->gemm);
    turn_to_rows(&product);
    return multiply(&product);
}

/* The checks compare no floating-point numbers, so they need no particular mode. */
lb_status lb_blas_gemm(const struct blas *r)
{
    struct gemm g;
    lb_status status = gemm_from_blas(r, &g);
    if (status)
        return status;
    struct product p = product_of(&g);
    turn_to_rows(&p);
    return has_entries(&p.shape) ? multiply(&p) : LB_SUCCESS;
}
