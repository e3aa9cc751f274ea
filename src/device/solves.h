/* The solves' two kernels, for OpenCL and CUDA. launch.h says what one launch does.

   Both are left-looking. A work-group goes down its rows a block at a time, and along each block
   one tile of L at a time, so each sum stays in one thread's register and keeps its order.
   Neighbouring threads load neighbouring addresses however L is stored, and the tile is transposed
   in local memory if need be. A thread reads from b only what it or an earlier launch has written.
 */
#pragma once

#define GROUP LB_GROUP_SIZE
#define MR LB_TILE_ROWS

/* Tiles in local memory are padded, so that the entries of a row, like those of a column, fall in
   different banks. */
#define PITCH (GROUP + 1)
#define TILE_PITCH (MR + 4)

/* The lines that a group loads between barriers. A CPU device runs its threads one after another,
   and more lines than this would push each other out of its cache before the next thread came. */
#define BURST 8

/* An entry of b, multiplied by alpha if this launch is the first to read it. */
INLINE element start_value(const lb_launch *p, LB_GLOBAL const stored *b, stored alpha)
{
    if (p->clears)
        return zero_element();
    return p->scales ? multiply(taken(alpha), taken(*b)) : taken(*b);
}

/* The vector kernel gives each right-hand side `width` threads, and each thread one row. It keeps a
   tile by columns. Here thread r loads entry r of BURST lines of the tile at `l`, from line `first`
   on. If the tile has fewer rows than there are threads, its last row is repeated. */
INLINE void load_lines(const lb_launch *p, LB_GLOBAL const stored *l, int first, int r, int rows,
                       LB_LOCAL element *tile)
{
    if (p->by_rows) {
        UNROLL
        for (int i = first; i < first + BURST; i++)
            tile[r * PITCH + i] = coefficient(
                l[least(i, rows - 1) * p->row_stride + r * p->column_stride], p->conjugated);
    } else {
        UNROLL
        for (int j = first; j < first + BURST; j++)
            tile[j * PITCH + r] = coefficient(
                l[least(r, rows - 1) * p->row_stride + j * p->column_stride], p->conjugated);
    }
}

/* Loads a tile on the diagonal, and reads nothing outside its triangle. */
INLINE void load_triangle(const lb_launch *p, LB_GLOBAL const stored *l, int r, int rows,
                          LB_LOCAL element *tile)
{
    int first_line = p->by_rows ? r + p->unit : 0;
    int end_line = p->by_rows ? rows : r < rows ? r + 1 - p->unit : 0;
    int place = p->by_rows ? r * PITCH : r, next_place = p->by_rows ? 1 : PITCH;
    lb_i64 line = p->by_rows ? p->row_stride : p->column_stride;
    l += r * (p->by_rows ? p->column_stride : p->row_stride);
    LB_UNROLL_4
    for (int k = 0; k < p->width; k++)
        if (k >= first_line && k < end_line)
            tile[place + k * next_place] = coefficient(l[k * line], p->conjugated);
}

LB_KERNEL(LB_VECTOR_KERNEL)
(lb_launch p, LB_GLOBAL const stored *a, LB_GLOBAL stored *b, stored alpha)
{
    LB_SHARED element tile[GROUP * PITCH], known[GROUP];
    int t = LB_THREAD, r = t & (p.width - 1), base = t - r;
    lb_i64 group = p.first_group + LB_GROUP;
    lb_i64 system = (group / p.row_groups * GROUP + t) / p.width, member = system / p.nrhs;
    lb_i64 first = p.first_row + group % p.row_groups * p.rows_each;
    lb_i64 end = least(first + p.rows_each, p.end_row);
    int active = member < p.members;
    a += active ? p.a_first + member * p.stride_a : 0;
    b += active ? p.b_first + member * p.stride_b + (system - member * p.nrhs) * p.rhs_stride : 0;

    for (lb_i64 top = first; top < end; top += GROUP) {
        int rows = (int)least(end - top, GROUP), mine = active && r < rows;
        element sum = zero_element(),
                value = mine ? start_value(&p, b + (top + r) * p.inc, alpha) : sum;

        /* Only a system that takes a whole work-group has tiles left of the diagonal. */
        for (lb_i64 left = p.from; left < least(p.to, top); left += GROUP) {
            known[t] = taken(b[(left + t) * p.inc]);
            for (int line = 0; line < GROUP; line += BURST) {
                load_lines(&p, a + top * p.row_stride + left * p.column_stride, line, t, rows,
                           tile);
                LB_BARRIER;
            }
            UNROLL
            for (int k = 0; k < GROUP; k++)
                sum = multiply_add(tile[k * PITCH + t], known[k], sum);
            if ((left + GROUP) % PANEL == 0) {
                value = subtract(value, sum);
                sum = zero_element();
            }
            LB_BARRIER;
        }

        int steps = top < p.to ? rows : 0;
        if (active && steps)
            load_triangle(&p, a + top * (p.row_stride + p.column_stride), r, rows, tile + base);
        LB_BARRIER;
        for (int k = 0; k < steps; k++) {
            if (mine && r == k)
                known[t] = value = UNKNOWN(&p, value, sum, tile[k * PITCH + t]);
            LB_BARRIER;
            if (mine && r > k)
                sum = multiply_add(tile[k * PITCH + t], known[base + k], sum);
        }
        if (mine)
            b[(top + r) * p.inc] = given(value);
        LB_BARRIER;
    }
}

/* The matrix kernel gives each thread one right-hand side, and the sums of MR rows. A tile of B is
   those rows of the work-group's right-hand sides. */
typedef struct {
    int row, column;
} position;

/* The k-th entry that thread t moves. Neighbouring threads take neighbouring addresses. */
INLINE position in_rhs_tile(const lb_launch *p, int t, int k)
{
    int e = k * GROUP + t, by_columns = p->inc == 1 || p->inc == -1;
    position at = {by_columns ? e % MR : k, by_columns ? e / MR : t};
    return at;
}

INLINE void load_rhs_tile(const lb_launch *p, LB_GLOBAL const stored *b, int rows, int columns,
                          int starting, stored alpha, LB_LOCAL element *tile)
{
    LB_UNROLL_4
    for (int k = 0; k < MR; k++) {
        position at = in_rhs_tile(p, LB_THREAD, k);
        lb_i64 place = at.row * p->inc + at.column * p->rhs_stride;
        element x = zero_element();
        if (at.row < rows && at.column < columns)
            x = starting ? start_value(p, b + place, alpha) : taken(b[place]);
        tile[at.row * PITCH + at.column] = x;
    }
}

/* Loads an MR by MR tile of L, and keeps it by columns. Only entries with j < i + reach are read.
 */
INLINE void load_matrix_tile(const lb_launch *p, LB_GLOBAL const stored *l, int rows, int reach,
                             LB_LOCAL element *tile)
{
    LB_UNROLL_4
    for (int k = 0; k < MR * MR / GROUP; k++) {
        int e = k * GROUP + LB_THREAD;
        int i = p->by_rows ? e / MR : e % MR, j = p->by_rows ? e % MR : e / MR;
        element x = zero_element();
        if (i < rows && j < i + reach)
            x = coefficient(l[i * p->row_stride + j * p->column_stride], p->conjugated);
        tile[j * TILE_PITCH + i] = x;
    }
}

LB_KERNEL(LB_MATRIX_KERNEL)
(lb_launch p, LB_GLOBAL const stored *a, LB_GLOBAL stored *b, stored alpha)
{
    LB_SHARED element tile[MR * TILE_PITCH], known[MR * PITCH], values[MR * PITCH];
    int t = LB_THREAD;
    lb_i64 group = p.first_group + LB_GROUP, groups_each = (p.nrhs + GROUP - 1) / GROUP;
    lb_i64 member = group / p.row_groups / groups_each;
    lb_i64 first_rhs = (group / p.row_groups - member * groups_each) * GROUP;
    lb_i64 first = p.first_row + group % p.row_groups * p.rows_each;
    lb_i64 end = least(first + p.rows_each, p.end_row);
    int columns = (int)least(p.nrhs - first_rhs, GROUP);
    a += p.a_first + member * p.stride_a;
    b += p.b_first + member * p.stride_b + first_rhs * p.rhs_stride;

    for (lb_i64 top = first; top < end; top += MR) {
        int rows = (int)least(end - top, MR);
        element sums[MR];
        UNROLL
        for (int i = 0; i < MR; i++)
            sums[i] = zero_element();
        load_rhs_tile(&p, b + top * p.inc, rows, columns, 1, alpha, values);

        for (lb_i64 left = p.from; left < least(p.to, top); left += MR) {
            load_matrix_tile(&p, a + top * p.row_stride + left * p.column_stride, rows, MR, tile);
            load_rhs_tile(&p, b + left * p.inc, MR, columns, 0, alpha, known);
            LB_BARRIER;
            LB_UNROLL_2
            for (int j = 0; j < MR; j++) {
                element x = known[j * PITCH + t];
                UNROLL
                for (int i = 0; i < MR; i++)
                    sums[i] = multiply_add(tile[j * TILE_PITCH + i], x, sums[i]);
            }
            if ((left + MR) % PANEL == 0) {
                UNROLL
                for (int i = 0; i < MR; i++) {
                    values[i * PITCH + t] = subtract(values[i * PITCH + t], sums[i]);
                    sums[i] = zero_element();
                }
            }
            LB_BARRIER;
        }

        /* The sums move up one place at each step, so that their indices are constants although the
         * loop, with its division, is not unrolled. */
        int steps = top < p.to ? rows : 0;
        load_matrix_tile(&p, a + top * (p.row_stride + p.column_stride), steps, 1 - p.unit, tile);
        LB_BARRIER;
        for (int j = 0; j < steps && t < columns; j++) {
            element x = UNKNOWN(&p, values[j * PITCH + t], sums[0], tile[j * TILE_PITCH + j]);
            values[j * PITCH + t] = x;
            UNROLL
            for (int i = 1; i < MR; i++)
                sums[i - 1] = multiply_add(tile[j * TILE_PITCH + (j + i) % MR], x, sums[i]);
        }
        LB_BARRIER;
        LB_UNROLL_2
        for (int k = 0; k < MR; k++) {
            position at = in_rhs_tile(&p, t, k);
            if (at.row < rows && at.column < columns)
                b[(top + at.row) * p.inc + at.column * p.rhs_stride] =
                    given(values[at.row * PITCH + at.column]);
        }
    }
}
