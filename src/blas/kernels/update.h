/* The updates of rank 1 and 2: ger, syr, her, syr2, her2 and their packed forms. */
#pragma once

#include "blas/kernels/sweep.h"

/* In syr and her, x x^H may leave the range although alpha x x^H is well inside it: LAPACK's alpha
   is the reciprocal of a pivot. So an alpha that is far from 1 gives its power of two to the two
   factors. Returns what each of them takes. No bit changes unless something leaves the range. */
static scalar lift_for(const struct update *p)
{
    int exponent = 0;
    if (p->rank == 1 && p->a.hermitian)
        __builtin_frexp((double)((const stored *)p->terms[0].alpha)->part[0], &exponent);
    return exponent >= -16 && exponent <= 16 ? 1 : (scalar)__builtin_ldexp(1, exponent / 2);
}

INLINE stored lifted(stored z, scalar lift)
{
    for (int i = 0; i < LB_PARTS; i++)
        z.part[i] *= lift;
    return z;
}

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

static void update_as_given(const struct update *p, int64_t first, int64_t end)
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

/* This goes a column at a time, by lifted copies of a strip of u and of one entry of v. */
static void update_lifted(const struct update *p, scalar lift, int64_t first, int64_t end)
{
    const struct outer_product *t = &p->terms[0];
    const stored alpha = lifted(lifted(*(const stored *)t->alpha, 1 / lift), 1 / lift);
    stored u[STRIP];
    for (int64_t top = 0; top < p->a.rows; top += STRIP) {
        const int64_t bottom = least(top + STRIP, p->a.rows);
        for (int64_t i = top; i < bottom; i++)
            u[i - top] = lifted(((const stored *)t->u)[i * t->incu], lift);
        for (int64_t j = first; j < end; j++) {
            const stored v = lifted(((const stored *)t->v)[j * t->incv], lift);
            struct update column = *p;
            column.terms[0] = (struct outer_product){&alpha, u, &v, 1, 0};
            const sweep s = {RANK_ONE, .second = LB_PARTS == 2 && p->u_is_second};
            update_rows(&column, s, (const stored *[]){u, u}, top, bottom, j, j + 1);
        }
    }
}

static void update(const struct update *p, int64_t first, int64_t end)
{
    const scalar lift = lift_for(p);
    if (lift == 1)
        update_as_given(p, first, end);
    else
        update_lifted(p, lift, first, end);
}
