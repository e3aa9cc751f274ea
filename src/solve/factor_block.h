/* Cholesky on one diagonal block, with a row in each lane.

   The rows are taken NR at a time. Left of their own triangle they are right-hand sides, which are
   solved against the rows above. The microkernel then brings the triangle's sums up to its first
   column, and substitution carries them on. Finished rows are kept packed and conjugated, which is
   how the rows below need them. */
#pragma once

#include "solve/trsm.h"

/* The workspace holds a micro-panel, the sums of a triangle, and the packed block. */
INLINE int64_t elements_for_block(int64_t n) { return n + NR + MR; }

static size_t block_workspace_size(int64_t n)
{
    return aligned_size(elements_for_block(n) * (int64_t)sizeof(element) +
                        n * pitch_for(n) * (int64_t)sizeof(stored));
}

INLINE stored lane_of(const element *x, int64_t lane)
{
    stored entry;
    for (int k = 0; k < LB_PARTS; k++)
        entry.part[k] = ((const scalar *)((const real *)x + k))[lane];
    return entry;
}

/* Factors a triangle whose column j is x[j], given the sums so far. The lanes above the diagonal
   hold the other triangle, which might send a division down its slow path, so they are replaced. */
INLINE void factor_triangle(element *x, element *sums, int64_t rows, stored *packed, int64_t pitch)
{
    scalar numbers[LANES];
    for (int64_t i = 0; i < NR; i++)
        numbers[i] = (scalar)i;
    for (int64_t j = 0; j < rows; j++) {
        x[j] = subtract(x[j], sums[j]);
        element root = root_of(splat(lane_of(x + j, j).part[0]));
        mask below = gt(load_real((const char *)numbers), splat((scalar)j));
        element solved = root;
        if (j + 1 < rows) {
            element left = choose_element(below, x[j], with_parts(K(1.0), K(1.0)));
            solved = choose_element(below, divide(left, conjugated_by(root, -1)), root);
        }
        x[j] = finished(solved);
        for (int64_t i = j; i < rows; i++) {
            stored *entry = packed + i * pitch + j;
            *entry = conjugate(lane_of(x + j, i));
            sums[i] = multiply_add(broadcast(entry), solved, sums[i]);
        }
    }
}

/* L(i, j) is a[i row + j column], and n is at most PANEL. Returns the failing minor, or 0. */
static int64_t factor_block(void *a, int64_t row, int64_t column, int64_t n, void *workspace)
{
    element *x = workspace, *sums = x + n;
    stored *packed = (stored *)(x + elements_for_block(n));
    const strided l = {packed, pitch_for(n), 1};
    int64_t minor = 0;
    for (int64_t top = 0; top < n; top += NR) {
        int64_t rows = least(n - top, NR);
        stored *first = (stored *)a + top * row, *mine = packed + top * l.row;
        pack_vectors(x, first, (vectors){column, row, top + rows, rows});
        if (top) {
            solve_diagonal_block(l, false, x, top);
            unpack_vectors(x, first, (vectors){column, row, top, rows});
            pack_rows(mine, l.row, first, row, column, rows, top, true);
        }
        for (int64_t i = 0; i < rows; i += MR)
            microkernel(from_entry(l, top + i, 0), rows - i, x, top, false, sums + i);
        factor_triangle(x + top, sums, rows, mine + top, l.row);
        for (int64_t j = 0; j < rows; j++) {
            for (int64_t i = j; i < rows; i++)
                first[i * row + (top + j) * column] = lane_of(x + top + j, i);
            if (!minor && !(lane_of(x + top + j, j).part[0] > 0))
                minor = top + j + 1;
        }
    }
    return minor;
}
