/* What the solves' two kernels share, for OpenCL and CUDA. launch.h says what one launch does.

   Both are left-looking. A work-group goes down its rows a block at a time, and along each block
   one tile of L at a time, so each sum stays in one thread's register and keeps its order.
   Neighbouring threads load neighbouring addresses however L is stored, and the tile is transposed
   in local memory if need be. A thread reads from b only what it or an earlier launch has written.
 */
#pragma once

#define GROUP LB_GROUP_SIZE

/* Tiles in local memory are padded, so that the entries of a row, like those of a column, fall in
   different banks. */
#define PITCH (GROUP + 1)

/* An entry of b, multiplied by alpha if this launch is the first to read it. */
INLINE element start_value(const lb_solve_launch *p, LB_GLOBAL const stored *b, stored alpha)
{
    if (p->clears)
        return zero_element();
    return p->scales ? multiply(taken(alpha), taken(*b)) : taken(*b);
}
