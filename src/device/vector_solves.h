/* The solves' kernel for few right-hand sides. It gives each of them `width` threads of a group
   that is one warp, and each thread one row.

   With a relay, one launch solves long systems, and each group has one block of rows. The relay has
   a counter and then a place for each unknown, and starts as bytes of 0xff, which no result has. A
   group takes its number from the counter, so those that it waits for have always started. */
#pragma once

#include "device/runs.h"
#include "device/solves.h"

/* The lines that a group loads between barriers. A CPU device runs its threads one after another,
   and more than 8 would push each other out of its cache before the next thread came. */
#ifdef LB_OPENCL
#define BURST 8
#else
#define BURST (sizeof(stored) < 16 ? GROUP : GROUP / 2)
#endif

#ifndef LB_OPENCL /* where more code would lengthen the build on first use */
/* Loads BURST whole lines in runs, if they lie well, and says whether it has. The lines of an upper
   triangle go backwards. */
INLINE int loaded_runs(const lb_solve_launch *p, LB_GLOBAL const stored *l, int first, int thread,
                       LB_LOCAL element *tile)
{
    const lb_i64 line = p->by_rows ? p->row_stride : p->column_stride;
    const lb_i64 step = p->by_rows ? p->column_stride : p->row_stride;
    const int back = step < 0 ? RUN - 1 : 0, along = thread % (GROUP / RUN) * RUN + back;
    if ((step != 1 && step != -1) || !starts_runs(l - back, line, sizeof(stored)))
        return 0;
    first += thread / (GROUP / RUN);
    l += first * line + along * step;
    run x[BURST / RUN];
    UNROLL
    for (int k = 0; k < BURST / RUN; k++)
        x[k] = *(LB_GLOBAL const run *)(l + k * RUN * line);
    const int to_line = p->by_rows ? 1 : PITCH, to_entry = p->by_rows ? PITCH : 1;
    tile += first * to_line + along * to_entry;
    UNROLL
    for (int e = 0; e < BURST; e++)
        tile[e / RUN * RUN * to_line + e % RUN * (int)step * to_entry] =
            coefficient(x[e / RUN].at[e % RUN], p->conjugated);
    return 1;
}
#endif

/* A tile is kept by columns. Thread r loads entry r of BURST lines of the tile at `l`, from line
   `first` on. If the tile has fewer rows than there are threads, its last row is repeated. */
INLINE void load_lines(const lb_solve_launch *p, LB_GLOBAL const stored *l, int first, int r,
                       int rows, LB_LOCAL element *tile)
{
#ifndef LB_OPENCL
    if (rows == GROUP && loaded_runs(p, l, first, r, tile))
        return;
#endif
    const int last = p->by_rows ? rows - 1 : GROUP - 1;
    const lb_i64 line = p->by_rows ? p->row_stride : p->column_stride;
    l += p->by_rows ? r * p->column_stride : least(r, rows - 1) * p->row_stride;
    l += (first < last ? first : last) * line;
    element entries[BURST];
    UNROLL
    for (int k = 0; k < BURST; l += first + k++ < last ? line : 0)
        entries[k] = coefficient(*l, p->conjugated);
    if (p->by_rows) {
        UNROLL
        for (int k = 0; k < BURST; k++)
            tile[r * PITCH + first + k] = entries[k];
    } else {
        UNROLL
        for (int k = 0; k < BURST; k++)
            tile[(first + k) * PITCH + r] = entries[k];
    }
}

/* Where a column of a tile on the diagonal would start, if it had the entries above the diagonal.
   The first 32 triangular numbers differ modulo 32, so a row's entries fall in different banks. */
INLINE int column_start(int j) { return j * GROUP - j * (j + 1) / 2; }

/* Loads a tile on the diagonal, and reads nothing outside its triangle. */
INLINE void load_triangle(const lb_solve_launch *p, LB_GLOBAL const stored *l, int r, int rows,
                          LB_LOCAL element *triangle)
{
    const int first_line = p->by_rows ? r + p->unit : 0;
    const int end_line = p->by_rows ? rows : r < rows ? r + 1 - p->unit : 0;
    const lb_i64 line = p->by_rows ? p->row_stride : p->column_stride;
    l += r * (p->by_rows ? p->column_stride : p->row_stride);
    for (int first = 0; first < GROUP && first < rows; first += BURST) {
        const int from = first_line - first, to = end_line - first;
        element entries[BURST];
        UNROLL
        for (int k = 0; k < BURST; k++, l += line)
            entries[k] = k >= from && k < to ? coefficient(*l, p->conjugated) : zero_element();
        if (p->by_rows) {
            UNROLL
            for (int k = 0; k < BURST; k++)
                if (k >= from && k < to)
                    triangle[column_start(r) + first + k] = entries[k];
        } else {
            UNROLL
            for (int k = 0; k < BURST; k++)
                if (k < to)
                    triangle[column_start(first + k) + r] = entries[k];
        }
    }
}

INLINE element awaited(LB_GLOBAL const stored *place)
{
    LB_GLOBAL volatile const scalar *parts = (LB_GLOBAL volatile const scalar *)place;
    real x[LB_PARTS];
    UNROLL
    for (int k = 0; k < LB_PARTS; k++)
        do
            x[k] = splat(parts[k]);
        while (bits(x[k]) == ~(word)0);
    return with_parts(x[0], x[LB_PARTS - 1]);
}

INLINE void pass_on(LB_GLOBAL stored *place, element x)
{
    LB_GLOBAL volatile scalar *parts = (LB_GLOBAL volatile scalar *)place;
    parts[0] = only_lane(real_part(finished(x)));
    if (LB_PARTS == 2)
        parts[1] = only_lane(imaginary_part(finished(x)));
}

/* A thread's row of a tile on the diagonal. `entries` is where it would have its column 0. */
typedef struct {
    LB_LOCAL const element *entries;
    int r, base; /* its number, and that of its system's first thread */
    int steps;   /* the unknowns that the tile has */
    int mine;    /* whether the row exists */
    element value, sum;
} tile_row;

/* Solves for a tile's unknowns, and returns the thread's own. */
INLINE element substituted(const lb_solve_launch *p, tile_row w, LB_LOCAL element *board)
{
    element mine = w.value;
    for (int k = 0; k < w.steps; k++) {
        if (w.mine && w.r == k)
            mine = UNKNOWN(p, w.value, w.sum, w.entries[column_start(k)]);
        element x = mine;
        LB_SHUFFLE(x, w.base + k, board);
        if (w.mine && w.r > k)
            w.sum = multiply_add(w.entries[column_start(k)], x, w.sum);
    }
    return mine;
}

#if LB_PARTS == 1 && !defined(LB_OPENCL)
/* One step of Markstein's from the reciprocal of b. Unless something leaves the range, this is
   nearly always a / b. */
INLINE real guessed_quotient(real a, real b, real reciprocal)
{
    real quotient = a * reciprocal;
    return fma(fma(-b, quotient, a), reciprocal, quotient);
}

/* Each unknown waits for the one before, and most of the wait is a division. So this guesses each
   quotient, and makes the true divisions afterwards, side by side. If every guess was right, then
   by induction these are the bits of `substituted`. */
INLINE element solved(const lb_solve_launch *p, tile_row w, LB_LOCAL element *board)
{
    const real diagonal = w.mine && !p->unit ? w.entries[column_start(w.r)] : K(1.0);
    const real reciprocal = K(1.0) / diagonal;
    const int last = w.mine ? w.r : 0;
    real sum = w.sum, entries[GROUP];
    UNROLL
    for (int k = 0; k < GROUP - 1; k++)
        entries[k] = k < last ? w.entries[column_start(k)] : K(0.0);
    UNROLL
    for (int k = 0; k < GROUP - 1; k++) {
        if (k % 4 == 3 && k + 1 >= w.steps)
            break;
        real x = guessed_quotient(w.value - sum, diagonal, reciprocal);
        LB_SHUFFLE(x, (w.base + k) % LB_WARP, board);
        sum = k < last ? fma(entries[k], x, sum) : sum;
    }
    const real left = w.mine ? w.value - sum : K(1.0), x = left / diagonal;
    int is_wrong = bits(x) != bits(guessed_quotient(left, diagonal, reciprocal));
    LB_VOTE(is_wrong, (LB_LOCAL int *)board);
    return is_wrong ? substituted(p, w, board) : x;
}
#else
INLINE element solved(const lb_solve_launch *p, tile_row w, LB_LOCAL element *board)
{
    return substituted(p, w, board);
}
#endif

LB_KERNEL_OF(LB_GROUP_SIZE, vector_kernel)
(lb_solve_launch p, LB_GLOBAL const stored *a, LB_GLOBAL stored *b, stored alpha,
 LB_GLOBAL stored *relay LB_ROOM_PARAMETER)
{
    LB_SHARED element triangle[GROUP * (GROUP + 1) / 2];
    LB_SHARED __attribute__((aligned(16))) element known[GROUP];
    LB_ROOM(element, tile);
    const int t = LB_THREAD, r = t & (p.width - 1), base = t - r;
    const int relays = LB_GROUPS_CAN_WAIT & (relay != 0);
    lb_i64 group = p.first_group + LB_GROUP;
    if (relays) {
        unsigned ticket = t == 0 ? LB_ATOMIC_ADD((LB_GLOBAL unsigned *)relay, 1U) + 1 : 0;
        LB_SHUFFLE(ticket, 0, (LB_LOCAL unsigned *)known);
        group = ticket;
    }
    const lb_i64 row_group = p.row_groups > 1 ? group / p.system_groups : 0;
    const lb_i64 system = (group - row_group * p.system_groups) * (GROUP / p.width) + t / p.width;
    const lb_i64 member = p.nrhs > 1 ? system / p.nrhs : system;
    const lb_i64 first = p.first_row + row_group * p.rows_each;
    const lb_i64 end = least(first + p.rows_each, p.end_row);
    const int active = member < p.members;
    a += active ? p.a_first + member * p.stride_a : 0;
    b += active ? p.b_first + member * p.stride_b + (system - member * p.nrhs) * p.rhs_stride : 0;
    relay += relays ? 1 + system * p.to : 0;

    for (lb_i64 top = first; top < end; top += GROUP) {
        const int rows = (int)least(end - top, GROUP);
        tile_row w = {triangle + t, r, base, top < p.to ? rows : 0, active && r < rows};
        w.sum = zero_element();
        w.value = w.mine ? start_value(&p, b + (top + r) * p.inc, alpha) : w.sum;
        if (active && w.steps)
            load_triangle(&p, a + top * (p.row_stride + p.column_stride), r, rows, triangle + base);
        LB_BARRIER;

        /* Only a system that takes a whole work-group has tiles left of the diagonal. */
        for (lb_i64 left = p.from; left < least(p.to, top); left += GROUP) {
            if (!relays)
                known[t] = taken(b[(left + t) * p.inc]);
            for (int line = 0; line < GROUP; line += BURST) {
                load_lines(&p, a + top * p.row_stride + left * p.column_stride, line, t, rows,
                           tile);
                LB_BARRIER;
            }
            if (relays) {
                known[t] = awaited(relay + left + t);
                LB_BARRIER;
            }
            UNROLL
            for (int k = 0; k < GROUP; k++)
                w.sum = multiply_add(tile[k * PITCH + t], known[k], w.sum);
            if ((left + GROUP) % PANEL == 0) {
                w.value = subtract(w.value, w.sum);
                w.sum = zero_element();
            }
            LB_BARRIER;
        }

        const element x = w.steps ? solved(&p, w, known) : w.value;
        if (relays && w.mine)
            pass_on(relay + top + r, x);
        if (w.mine)
            b[(top + r) * p.inc] = given(x);
        LB_BARRIER;
    }
}
