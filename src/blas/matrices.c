/* Cuts the routines of level 2 into pieces for their kernels, for gemv and for threads. A cut
   across a product's terms is always between two panels, so none changes a result's bits. */
#include "blas/matrices.h"

#include "blas/product.h"
#include "blas/vectors.h"

static char *entry(const void *array, int64_t index, int type)
{
    return (char *)array + index * element_size(type);
}

/* A range of rows or columns. */
typedef struct {
    int64_t first, end;
} range;

/* The square of a product that has these rows and columns. */
static struct matrix_vector diagonal_block(int type, struct matrix_vector p, range r)
{
    p.a.at = entry(p.a.at, r.first * (p.a.step + 1), type);
    p.a.rows = p.a.columns = r.end - r.first;
    p.x = entry(p.x, r.first * p.incx, type);
    p.y = entry(p.y, r.first * p.incy, type);
    return p;
}

static operand part_of_array(const void *array, int64_t first, int64_t down, int64_t across,
                             bool conjugated)
{
    return (operand){{.data = (void *)array, .first = first, .step = {down, across}}, conjugated};
}

/* Adds the terms of a block that lies to one side of the diagonal. */
static void add_block(int type, const struct matrix_vector *p, range rows, range columns)
{
    const int64_t height = rows.end - rows.first, width = columns.end - columns.first;
    if (!height || !width)
        return;
    const int64_t down = p->a.transposed ? p->a.step : 1, across = p->a.transposed ? 1 : p->a.step;
    const operand a = part_of_array(p->a.at, rows.first * down + columns.first * across, down,
                                    across, p->a.conjugated);
    const operand x = part_of_array(p->x, columns.first * p->incx, p->incx, 1, false);
    const operand y = part_of_array(p->y, rows.first * p->incy, p->incy, 1, false);
    struct product block =
        blas_product(type, height, 1, width, p->alpha, a, x, or_one(NULL, type), y);
    compute(&block);
}

static double bytes_in(int type, const struct matrix *a)
{
    return (double)a->rows * (double)a->columns * element_size(type) * (a->hermitian ? 0.5 : 1);
}

/* How many threads a pass over a matrix repays. */
static int threads_for(int type, const struct matrix *a, int64_t pieces)
{
    const double shares = bytes_in(type, a) / BYTES_FOR_THREAD;
    return shares < 2 ? 1 : lb_threads_for_(shares, (double)pieces);
}

struct shared {
    const struct blas_kernels *kernels;
    const void *problem;
    int64_t parts;
    void *workspace;
};

/* The longest columns go first. */
static void add_panel(const void *context, size_t part)
{
    const struct shared *s = context;
    const struct matrix_vector *p = s->problem;
    const int64_t first = (p->a.above ? s->parts - 1 - (int64_t)part : (int64_t)part) * PANEL;
    s->kernels->hermitian(p, first, least(first + PANEL, p->a.columns), s->workspace);
}

/* Threads keep their panels' sums, which are then added in order. One thread needs no memory. */
static void add_hermitian(int type, const struct matrix_vector *p)
{
    struct shared s = {kernels_for(type), p, rounded_up(p->a.columns, PANEL), NULL};
    const int threads = threads_for(type, &p->a, s.parts);
    if (threads > 1)
        s.workspace =
            allocate_bytes((double)s.parts * (double)s.parts * PANEL * element_size(type));
    if (!s.workspace) {
        s.kernels->hermitian(p, 0, p->a.columns, NULL);
        return;
    }
    lb_share_work_(add_panel, &s, (size_t)s.parts, threads);
    s.kernels->add_kept(p, s.workspace);
    free_aligned(s.workspace);
}

void lb_blas_add_product(int type, const struct matrix_vector *p, const void *beta, bool is_full)
{
    const struct blas_kernels *kernels = kernels_for(type);
    const int64_t rows = p->a.transposed ? p->a.columns : p->a.rows;
    const enum scaling scaling = scaling_by(beta, type);
    const fp_mode saved = enter_default_mode();
    if (scaling == BY_FACTOR)
        kernels->scal(&(struct vectors){rows, p->y, p->y, p->incy, p->incy, beta});
    if (scaling == BY_ZERO)
        kernels->clear(&(struct vectors){rows, p->y, p->y, p->incy, p->incy, beta});
    if (scaling_by(p->alpha, type) != BY_ZERO)
        is_full ? add_hermitian(type, p) : kernels->plain(p);
    restore_mode(saved);
}

/* Adds the terms of a square on the diagonal, by halves. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_triangle(int type, const struct matrix_vector *p, bool lower)
{
    const int64_t n = p->a.rows, half = start_of_part(n, PANEL, 1, 2);
    if (n <= PANEL) {
        kernels_for(type)->triangular(p);
        return;
    }
    const range early = {0, half}, late = {half, n};
    const struct matrix_vector first = diagonal_block(type, *p, early);
    const struct matrix_vector second = diagonal_block(type, *p, late);
    add_triangle(type, &first, lower);
    add_block(type, p, lower ? late : early, lower ? early : late);
    add_triangle(type, &second, lower);
}

/* The results go through a buffer, a strip at a time, from the end of x that no other row needs. */
static void multiply_triangle(int type, const struct matrix_vector *p)
{
    lb_cf64 buffer[512];
    const int64_t n = p->a.rows, size = element_size(type), height = (int64_t)sizeof buffer / size;
    const bool lower = !p->a.above != p->a.transposed;
    for (int64_t k = 0, strips = rounded_up(n, height); k < strips; k++) {
        const int64_t top = (lower ? strips - 1 - k : k) * height, count = least(height, n - top);
        struct matrix_vector strip = *p;
        strip.a.at = entry(p->a.at, top * (p->a.step + 1), type);
        strip.a.rows = strip.a.columns = count;
        strip.x = entry(p->x, top * p->incx, type);
        strip.y = memset(buffer, 0, (size_t)(count * size));
        strip.incy = 1;
        strip.alpha = or_one(NULL, type);
        if (lower)
            add_block(type, &strip, (range){0, count}, (range){-top, 0});
        add_triangle(type, &strip, lower);
        if (!lower)
            add_block(type, &strip, (range){0, count}, (range){count, n - top});
        kernels_for(type)->swap(
            &(struct vectors){count, buffer, (void *)strip.x, 1, p->incx, NULL});
    }
}

void lb_blas_multiply_in_place(int type, const struct matrix_vector *p, bool is_full)
{
    const fp_mode saved = enter_default_mode();
    if (is_full)
        multiply_triangle(type, p);
    else
        kernels_for(type)->plain(p);
    restore_mode(saved);
}

static void update_part(const void *context, size_t part)
{
    const struct shared *s = context;
    const struct update *u = s->problem;
    s->kernels->update(u, start_of_part(u->a.columns, 1, (int64_t)part, s->parts),
                       start_of_part(u->a.columns, 1, (int64_t)part + 1, s->parts));
}

void lb_blas_update(int type, const struct update *u)
{
    enum { PARTS_FOR_THREAD = 8 }; /* since a triangle's columns are of all lengths */
    const int threads = threads_for(type, &u->a, u->a.columns);
    if (threads > 1) {
        const int64_t parts = (int64_t)threads * PARTS_FOR_THREAD;
        lb_share_work_(update_part, &(struct shared){kernels_for(type), u, parts, NULL},
                       (size_t)parts, threads);
        return;
    }
    const fp_mode saved = enter_default_mode();
    kernels_for(type)->update(u, 0, u->a.columns);
    restore_mode(saved);
}
