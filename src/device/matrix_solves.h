/* The solves' kernel for many right-hand sides. */
#pragma once

#include "device/solves.h"

#define MR LB_TILE_ROWS
#define TILE_PITCH (MR + 4)

/* Each thread has one right-hand side, and the sums of MR rows. A tile of B is
   those rows of the work-group's right-hand sides. */
typedef struct {
    int row, column;
} position;

/* The k-th entry that thread t moves. Neighbouring threads take neighbouring addresses. */
INLINE position in_rhs_tile(const lb_solve_launch *p, int t, int k)
{
    int e = k * GROUP + t, by_columns = p->inc == 1 || p->inc == -1;
    position at = {by_columns ? e % MR : k, by_columns ? e / MR : t};
    return at;
}

INLINE void load_rhs_tile(const lb_solve_launch *p, LB_GLOBAL const stored *b, int rows,
                          int columns, int starting, stored alpha, LB_LOCAL element *tile)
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
INLINE void load_matrix_tile(const lb_solve_launch *p, LB_GLOBAL const stored *l, int rows,
                             int reach, LB_LOCAL element *tile)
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

LB_KERNEL_OF(LB_GROUP_SIZE, matrix_kernel)
(lb_solve_launch p, LB_GLOBAL const stored *a, LB_GLOBAL stored *b, stored alpha)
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
