/* The kernels of the products and of Cholesky, for OpenCL and CUDA. product_launch.h says what one
   launch does.

   A work-group computes a tile of C. It goes along k a slice at a time, and copies the slices of A
   and B into local memory, with neighbouring threads at neighbouring addresses. Each sum stays in
   one thread's register, and so keeps its order. */
#pragma once

#define ROWS LB_THREAD_ROWS(sizeof(stored))
#define COLUMNS LB_THREAD_COLUMNS(sizeof(stored))

/* The terms in a slice of a large tile and of a small one. Each divides a panel. */
#define SLICE 8
#define LONG_SLICE 32

/* The rows of a slice are padded, which puts the entries of a column in different banks. */
#define PAD 4

INLINE element input_at(LB_GLOBAL const stored *x, lb_i64 i, int type, int conjugated)
{
#if F32 && LB_PARTS == 1
    if (type == LB_TYPE_BF16)
        return enter_bf16(((LB_GLOBAL const lb_bf16 *)x)[i]);
    if (type == LB_TYPE_F16)
        return enter_f16(((LB_GLOBAL const lb_f16 *)x)[i]);
#endif
    return coefficient(x[i], conjugated);
}

/* A tile's rows of A or columns of B. Term p of line i is x[first + i across + p along]. */
typedef struct {
    lb_i64 first, across, along;
    int size, existing, type, conjugated;
} lines;

/* Copies `depth` terms of each line from term p on, and puts each term's entries side by side. */
INLINE void load_slice(LB_GLOBAL const stored *x, lines l, lb_i64 p, int depth, int slice,
                       LB_LOCAL element *to)
{
    LB_UNROLL_4
    for (int e = LB_THREAD; e < l.size * slice; e += LB_PRODUCT_GROUP) {
        int i = l.along == 1 ? e / slice : e & (l.size - 1),
            q = l.along == 1 ? e % slice : e / l.size;
        element entry = zero_element();
        if (i < l.existing && q < depth)
            entry = input_at(x, l.first + i * l.across + (p + q) * l.along, l.type, l.conjugated);
        to[q * (l.size + PAD) + i] = entry;
    }
}

/* Where a thread's i-th row or column is in the tile. It has runs of four, so that one load from
   local memory fetches several. */
INLINE int place_in_tile(int thread, int i, int each)
{
    return each == 1 ? thread : i / 4 * 4 * LB_TILE_SIDE + 4 * thread + i % 4;
}

INLINE int is_wanted(const lb_product *s, lb_i64 i, lb_i64 j)
{
    return i < s->m && j < s->n && j - i >= s->lowest && j - i <= s->highest;
}

/* Adds one term to each of a thread's sums. */
INLINE void add_term(LB_LOCAL const element *a, LB_LOCAL const element *b, int down, int along,
                     int rows, int columns, element *sum)
{
    UNROLL
    for (int e = 0; e < rows * columns; e++)
        sum[e] = multiply_add(a[place_in_tile(down, e / columns, rows)],
                              b[place_in_tile(along, e % columns, columns)], sum[e]);
}

/* Each thread has `rows` by `columns` entries, and `width` threads span the tile. */
INLINE void multiply_tile(const lb_product_launch *launch, LB_GLOBAL const stored *a,
                          LB_GLOBAL const stored *b, LB_GLOBAL stored *c, stored alpha, stored beta,
                          int rows, int columns, int width, int slice, LB_LOCAL element *from_a)
{
    const lb_product *s = &launch->shape;
    const int tall = LB_PRODUCT_GROUP / width * rows, wide = width * columns;
    const int down = LB_THREAD / width, along = LB_THREAD % width;
    LB_LOCAL element *from_b = from_a + slice * (tall + PAD);
    lb_i64 tile = launch->first_group + LB_GROUP;
    lb_i64 tiles_across = (s->n + wide - 1) / wide, tiles_down = (s->m + tall - 1) / tall;
    lb_i64 left = tile % tiles_across * wide, top = tile / tiles_across % tiles_down * tall;
    lb_i64 member = tile / tiles_across / tiles_down;
    lb_i64 k = left - top - tall >= s->highest || left + wide - top <= s->lowest ? 0 : s->k;
    lines of_a = {s->a.first + member * s->a.stride + top * s->a.row,
                  s->a.row,
                  s->a.column,
                  tall,
                  (int)least(s->m - top, tall),
                  s->type,
                  s->a.conjugated};
    lines of_b = {s->b.first + member * s->b.stride + left * s->b.column,
                  s->b.column,
                  s->b.row,
                  wide,
                  (int)least(s->n - left, wide),
                  s->type,
                  s->b.conjugated};
    c += s->c.first + member * s->c.stride;

    element value[ROWS * COLUMNS], sum[ROWS * COLUMNS];
    UNROLL
    for (int e = 0; e < rows * columns; e++) {
        lb_i64 i = top + place_in_tile(down, e / columns, rows),
               j = left + place_in_tile(along, e % columns, columns);
        value[e] = sum[e] = zero_element();
        if (!s->clears && is_wanted(s, i, j))
            value[e] = taken(c[i * s->c.row + j * s->c.column]);
        if (s->scales)
            value[e] = multiply(taken(beta), value[e]);
    }

    for (lb_i64 p = 0; p < k; p += slice) {
        int depth = (int)least(k - p, slice);
        load_slice(a, of_a, p, depth, slice, from_a);
        load_slice(b, of_b, p, depth, slice, from_b);
        LB_BARRIER;
        if (rows > 1 && depth == slice) { /* a CPU device keeps the sums in memory between turns */
            UNROLL
            for (int q = 0; q < slice; q++)
                add_term(from_a + q * (tall + PAD), from_b + q * (wide + PAD), down, along, rows,
                         columns, sum);
        } else {
            for (int q = 0; q < depth; q++)
                add_term(from_a + q * (tall + PAD), from_b + q * (wide + PAD), down, along, rows,
                         columns, sum);
        }
        if ((p + slice) % PANEL == 0 || p + slice >= k) {
            UNROLL
            for (int e = 0; e < rows * columns; e++) {
                value[e] = s->subtracts ? subtract(value[e], sum[e])
                                        : multiply_add(taken(alpha), sum[e], value[e]);
                sum[e] = zero_element();
            }
        }
        LB_BARRIER;
    }

    UNROLL
    for (int e = 0; e < rows * columns; e++) {
        lb_i64 i = top + place_in_tile(down, e / columns, rows),
               j = left + place_in_tile(along, e % columns, columns);
        if (is_wanted(s, i, j))
            c[i * s->c.row + j * s->c.column] = given(value[e]);
    }
}

LB_KERNEL_OF(LB_PRODUCT_GROUP, LB_LARGE_TILE_KERNEL)
(lb_product_launch p, LB_GLOBAL const stored *a, LB_GLOBAL const stored *b, LB_GLOBAL stored *c,
 stored alpha, stored beta)
{
    LB_SHARED __attribute__((aligned(16)))
    element slices[SLICE * (LB_TILE_SIDE * (ROWS + COLUMNS) + 2 * PAD)];
    multiply_tile(&p, a, b, c, alpha, beta, ROWS, COLUMNS, LB_TILE_SIDE, SLICE, slices);
}

/* A small tile has one entry for each thread, and is at most 32 by 8 or 8 by 32. */
LB_KERNEL_OF(LB_PRODUCT_GROUP, LB_SMALL_TILE_KERNEL)
(lb_product_launch p, LB_GLOBAL const stored *a, LB_GLOBAL const stored *b, LB_GLOBAL stored *c,
 stored alpha, stored beta)
{
    LB_SHARED element slices[LONG_SLICE * (32 + 8 + 2 * PAD)];
    multiply_tile(&p, a, b, c, alpha, beta, 1, 1, p.width, LONG_SLICE, slices);
}

/* Each thread has one row. For each column j, the group shares the conjugate of row j, and then the
   root that its thread finds. */
LB_KERNEL_OF(LB_FACTOR_GROUP, LB_FACTOR_KERNEL)
(lb_factor_launch p, LB_GLOBAL stored *a, LB_GLOBAL lb_i64 *minors)
{
    LB_SHARED element known[LB_FACTOR_GROUP];
    const int i = LB_THREAD;
    lb_i64 member = p.first_group + LB_GROUP, minor = 0;
    lb_i64 first = p.block.first + member * p.block.stride, row = first + i * p.block.row;
    for (int j = 0; j < p.n; j++) {
        int mine = i >= j && i < p.n;
        if (i < j)
            known[i] = coefficient(a[first + j * p.block.row + i * p.block.column], 1);
        LB_BARRIER;
        element sum = zero_element(), value = sum;
        if (mine) {
            for (int q = 0; q < j; q++)
                sum = multiply_add(known[q], taken(a[row + q * p.block.column]), sum);
            value = subtract(taken(a[row + j * p.block.column]), sum);
        }
        if (i == j)
            known[j] = value = root_of(real_part(value));
        LB_BARRIER;
        element root = known[j];
        if (mine)
            a[row + j * p.block.column] =
                given(i == j ? value : divide(value, conjugated_by(root, -1)));
        if (!minor && is_nan(real_part(root)))
            minor = p.before + j + 1;
        LB_GLOBAL_BARRIER;
    }
    if (i == 0 && minors && (p.before == 0 || minors[p.first_minor + member] == 0))
        minors[p.first_minor + member] = minor;
}
