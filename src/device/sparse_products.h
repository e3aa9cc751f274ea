/* The product by a sparse matrix, for OpenCL and CUDA.

   One launch checks the terms, and links each into a list that its target chooses. Their order
   there is a race, which an exact sum does not see. In the next launch, a thread adds one column of
   the rows of one list, in fixed point. A list has one row, unless the rows outnumber the terms. */
#pragma once

#define LB_SUM_LIMBS PICK(NARROW_LIMBS, WIDE_LIMBS)

#include "scatters/entry.h"

#define WEIGHT_FORMAT format_of(PICK(LB_TYPE_F32, LB_TYPE_F64))

/* A member's terms and lists. */
typedef struct {
    LB_GLOBAL const lb_i64 *source, *target, *divisor;
    LB_GLOBAL const unsigned_scalar *weight;
    LB_GLOBAL unsigned *fault, *heads, *links;
    lb_i64 member;
} sparse_matrix;

INLINE lb_i64 place_in(lb_view v, lb_i64 member, lb_i64 i, lb_i64 j)
{
    return v.first + member * v.stride + i * v.row + j * v.column;
}

INLINE exact_term weight_of(const lb_sparse_launch *p, sparse_matrix a, lb_i64 j)
{
    return term_of(p->has_weight ? a.weight[place_in(p->weight, a.member, j, 0)] : POW2_BITS(0),
                   WEIGHT_FORMAT);
}

INLINE lb_i64 divisor_of(const lb_sparse_launch *p, sparse_matrix a, lb_i64 row)
{
    return p->has_divisor ? a.divisor[place_in(p->divisor, a.member, row, 0)] : 1;
}

INLINE exact_term term_in(LB_GLOBAL const void *x, lb_i64 i, int type)
{
    return term_of(type < LB_TYPE_F32 ? ((LB_GLOBAL const unsigned short *)x)[i]
                                      : ((LB_GLOBAL const unsigned_scalar *)x)[i],
                   format_of(type));
}

/* Fibonacci hashing spreads the rows of any stride among the lists. */
INLINE void link_term(const lb_sparse_launch *p, sparse_matrix a, lb_i64 j)
{
    const lb_i64 from = a.source[place_in(p->source, a.member, j, 0)];
    const lb_i64 row = a.target[place_in(p->target, a.member, j, 0)];
    if (from < 0 || from >= p->m || row < 0 || row >= p->n || !is_divisor(divisor_of(p, a, row))) {
        LB_ATOMIC_OR(a.fault, 1U);
    } else if (!is_zero_term(weight_of(p, a, j))) {
        const lb_u64_ hash = (lb_u64_)row * 0x9e3779b97f4a7c15U >> 32;
        const lb_i64 list = p->lists == p->n ? row : (lb_i64)(hash * (lb_u64_)p->lists >> 32);
        a.links[j] = LB_ATOMIC_EXCHANGE(a.heads + list, (unsigned)j + 1);
    }
}

/* Makes one entry, and returns the list's next row, or n after the last. The row of the head comes
   first, and the others in ascending order. */
INLINE lb_i64 make_entry(const lb_sparse_launch *p, sparse_matrix a, unsigned head, lb_i64 row,
                         lb_i64 first_row, lb_i64 column, LB_GLOBAL const void *x,
                         LB_GLOBAL void *y)
{
    const int type = F32 ? p->type : LB_TYPE_F64;
    const lb_i64 place = place_in(p->y, a.member, row, column);
    lb_i64 next = p->n;
    exact_sum sum;
    exact_clear(&sum, !F32);
    exact_add(&sum, p->accumulates ? term_in(y, place, type) : term_of(0, WEIGHT_FORMAT));
    for (unsigned link = head; link; link = a.links[link - 1]) {
        const lb_i64 j = link - 1, its = a.target[place_in(p->target, a.member, j, 0)];
        if (its == row) {
            const lb_i64 from = a.source[place_in(p->source, a.member, j, 0)];
            const exact_term value = term_in(x, place_in(p->x, a.member, from, column), type);
            exact_add(&sum, product_term(weight_of(p, a, j), value));
        } else if (its != first_row && its < next && (its > row || row == first_row)) {
            next = its;
        }
    }
    const lb_u64_ pattern = entry_pattern(&sum, divisor_of(p, a, row), type);
    if (type < LB_TYPE_F32)
        ((LB_GLOBAL unsigned short *)y)[place] = (unsigned short)pattern;
    else
        ((LB_GLOBAL unsigned_scalar *)y)[place] = (unsigned_scalar)pattern;
    return next;
}

LB_KERNEL_OF(LB_SPARSE_GROUP, sparse_product_kernel)
(lb_sparse_launch p, LB_GLOBAL const void *x, LB_GLOBAL const lb_i64 *source,
 LB_GLOBAL const lb_i64 *target, LB_GLOBAL const unsigned_scalar *weight,
 LB_GLOBAL const lb_i64 *divisor, LB_GLOBAL void *y, LB_GLOBAL lb_i64 *fault,
 LB_GLOBAL unsigned *workspace)
{
    const lb_i64 i = (p.first_group[0] + LB_GROUP) * LB_SPARSE_GROUP + LB_THREAD;
    const lb_i64 member = p.first_group[1] + LB_GROUP_Y;
    LB_GLOBAL unsigned *words = workspace + member * p.part;
    const sparse_matrix a = {source, target, divisor, weight, words, words + 1, words + 1 + p.lists,
                             member};
    if (p.links) {
        if (i < p.k)
            link_term(&p, a, i);
        return;
    }
    if (i == 0 && p.has_fault)
        fault[place_in(p.fault, member, 0, 0)] = *a.fault;
    if (*a.fault || i >= p.lists * p.d)
        return;
    const unsigned head = a.heads[p.by_columns ? i % p.lists : i / p.d];
    const lb_i64 column = p.by_columns ? i / p.lists : i % p.d;
    const lb_i64 first_row = head ? target[place_in(p.target, member, head - 1, 0)] : p.n;
    for (lb_i64 row = first_row; row < p.n;)
        row = make_entry(&p, a, head, row, first_row, column, x, y);
}
