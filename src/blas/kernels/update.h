/* The updates of rank 1 and 2: ger, syr, her, syr2, her2 and their packed forms. */
#pragma once

#include "blas/kernels/sweep.h"

INLINE multiplier multiplier_for(const struct update *p, const sweep *s, int rank, int64_t j)
{
    const stored v = ((const stored *)p->terms[rank].v)[j * p->terms[rank].incv];
    return multiplier_of(p->conjugate_v ? conjugate(v) : v, sign_for(p->conjugate_u), s->second);
}

/* Updates the rows from `top` up to `bottom`, for which u[] has each term's contiguous entries. A
   general matrix goes a few columns at a time, which share their loads of u and their loop. */
INLINE void update_rows(const struct update *update, sweep s, const stored *const u[2], int64_t top,
                        int64_t bottom, int64_t j, int64_t end)
{
    const struct update p = *update;
    const int rank = s.step == RANK_TWO ? 2 : 1;
    s.x = (stored *)u[0];
    s.z = u[rank - 1];
    s.ldy = p.a.step;
    for (int r = 0; r < rank; r++)
        s.by[2 * r] = multiplier_of(*(const stored *)p.terms[r].alpha, 1, true);
    s.abreast = true;
    for (; TURN > 1 && rank == 1 && !p.a.hermitian && j + TURN <= end; j += TURN) {
        UNROLL
        for (int k = 0; k < TURN; k++)
            s.by[1 + k] = multiplier_for(&p, &s, 0, j + k);
        s.y = (stored *)p.a.at + j * s.ldy + top;
        sweep_entries(&s, 0, bottom - top);
    }
    s.abreast = false;
    for (j = most(j, top - p.a.below); j < least(end, bottom + p.a.above); j++) {
        for (int r = 0; r < rank; r++)
            s.by[2 * r + 1] = multiplier_for(&p, &s, r, j);
        s.y = (stored *)p.a.at + start_of_column(&p.a, j) + top;
        sweep_entries(&s, most(top, j - p.a.above) - top, least(bottom, j + p.a.below + 1) - top);
        if (LB_PARTS == 2 && p.a.hermitian && j >= top && j < bottom)
            s.y[j - top].part[LB_PARTS - 1] = 0;
    }
}

static void update(const struct update *p, int64_t first, int64_t end)
{
    stored copies[2][STRIP];
    const bool is_contiguous = p->terms[0].incu == 1 && p->terms[p->rank - 1].incu == 1;
    const int64_t height = is_contiguous ? p->a.rows : STRIP;
    for (int64_t top = 0; top < p->a.rows; top += height) {
        const int64_t bottom = least(top + height, p->a.rows);
        const stored *u[2] = {copies[0], copies[1]};
        for (int r = 0; r < p->rank; r++) {
            const stored *from = (const stored *)p->terms[r].u + top * p->terms[r].incu;
            if (is_contiguous)
                u[r] = from;
            else
                copy_entries(copies[r], 1, from, p->terms[r].incu, bottom - top);
        }
        const bool second = LB_PARTS == 2 && p->u_is_second;
        if (p->rank == 1 && !second)
            update_rows(p, (sweep){.step = RANK_ONE}, u, top, bottom, first, end);
        else if (p->rank == 1)
            update_rows(p, (sweep){RANK_ONE, .second = true}, u, top, bottom, first, end);
        else if (!second)
            update_rows(p, (sweep){.step = RANK_TWO}, u, top, bottom, first, end);
        else
            update_rows(p, (sweep){RANK_TWO, .second = true}, u, top, bottom, first, end);
    }
}
