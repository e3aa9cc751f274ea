/* How a work-group makes the sums of one tile of a product.

   It goes along k a slice at a time. While it multiplies the slices of A and B that are in local
   memory, the next ones are on their way to its registers, and there is room for two of each, so a
   slice takes one barrier. Each sum stays in one thread's register, and so keeps its order. */
#pragma once

#include "device/narrow_bits.h"
#include "device/runs.h"

#define ROWS LB_THREAD_ROWS(sizeof(stored))
#define COLUMNS LB_THREAD_COLUMNS(sizeof(stored))

#if LB_PARTS == 1
/* The bytes of a run of narrow entries. */
typedef struct __attribute__((aligned(8))) {
    stored at[RUN / 2];
} half_run;
#endif

/* A thread brings in at most so many runs of a slice. */
#define MOST_RUNS 4

/* The terms in a slice of a large tile and of a small one. Each divides a panel. */
#define SLICE 8
#define LONG_SLICE (16 * RUN)

/* The rows of a slice are padded, which puts the entries of a column in different banks. */
#define PAD RUN

#define LARGE_ROOM \
    (2 * SLICE * (LB_LARGE_GROUP / LB_TILE_WIDTH * ROWS + LB_TILE_WIDTH * COLUMNS + 2 * PAD))

/* A tile's shape. Each thread has `rows` by `columns` entries, and `width` threads span it. */
typedef struct {
    int threads, width, rows, columns, slice;
} tiling;

INLINE tiling large_tiling(void)
{
    tiling shape = {LB_LARGE_GROUP, LB_TILE_WIDTH, ROWS, COLUMNS, SLICE};
    return shape;
}

/* The place of an entry in a slice. */
typedef struct {
    int line, term;
} spot;

/* A tile's rows of A or columns of B. Term p of line i is i across + p along entries from the
   first. A run goes along a line if its terms are neighbours, and otherwise across the lines. */
typedef struct {
    lb_i64 across, along;
    int size, existing, conjugated, lengthwise;
    int narrow;                 /* 0, or the type of entries that have half of the sums' size */
    int at_once;                /* whether each run of a whole slice is one aligned load */
    int came_at_once;           /* whether the last fetch was of such loads */
    spot mine;                  /* where the thread's first run starts */
    LB_GLOBAL const char *next; /* that run in the next slice */
    run ahead[MOST_RUNS];
} lines;

/* Where run e of a slice starts. Neighbouring runs have neighbouring addresses. Every size is a
   power of two, so a thread's later runs are spot_of(r threads) on from its first. */
INLINE spot spot_of(const lines *l, int e)
{
    const int each = l->size / RUN, pairs = 2 * l->size;
    spot down_line = {e % pairs / 2, (e / pairs * 2 + e % 2) * RUN};
    spot over_lines = {e % each * RUN, e / each};
    return l->lengthwise ? down_line : over_lines;
}

INLINE lb_i64 index_of(const lines *l, spot s) { return s.line * l->across + s.term * l->along; }
INLINE int entry_size(const lines *l) { return (int)sizeof(stored) >> (l->narrow != 0); }

/* Whether any thread can have an r-th run. A small tile has at most 32 lines. */
INLINE int has_turn(const lines *l, tiling shape, int r)
{
    return r * shape.threads < (shape.rows > 1 ? l->size : 32) * shape.slice / RUN;
}

INLINE int has_run(const lines *l, tiling shape, int r)
{
    const int runs = l->size * shape.slice / RUN;
    return has_turn(l, shape, r) &&
           ((r + 1) * shape.threads <= runs || LB_THREAD + r * shape.threads < runs);
}

/* The r-th run that was fetched, if its entries are narrow. They are two to a place if they came at
   once, and otherwise one. */
INLINE run widened_run(const lines *l, int r)
{
    run x = l->ahead[r];
#if LB_PARTS == 1
    UNROLL
    for (int i = 0; i < RUN; i++) {
        const word pattern = l->came_at_once
                                 ? bits(taken(l->ahead[r].at[i / 2])) >> i % 2 * PICK(16, 32)
                                 : bits(taken(l->ahead[r].at[i]));
#if F32
        x.at[i] = as_it_is(from_narrow((narrow_bits)pattern, l->narrow));
#else
        x.at[i] = (scalar)lb_f32_of_bits_((unsigned)pattern);
#endif
    }
#endif
    return x;
}

/* These three start to load the next slice, and move on. */
INLINE void fetch_at_once(lines *l, tiling shape)
{
    LB_GLOBAL const stored *next = (LB_GLOBAL const stored *)l->next;
    UNROLL
    for (int r = 0; r < MOST_RUNS; r++)
        if (has_run(l, shape, r))
            l->ahead[r] =
                *(LB_GLOBAL const run *)(next + index_of(l, spot_of(l, r * shape.threads)));
    l->next = (LB_GLOBAL const char *)(next + shape.slice * l->along);
}

/* A narrow entry keeps its bits until it is put down, so that nothing waits for the load. */
INLINE void fetch_narrow_at_once(lines *l, tiling shape)
{
#if LB_PARTS == 1
    UNROLL
    for (int r = 0; r < MOST_RUNS; r++) {
        const lb_i64 on = index_of(l, spot_of(l, r * shape.threads)) * (int)sizeof(stored) / 2;
        if (has_run(l, shape, r)) {
            const half_run x = *(LB_GLOBAL const half_run *)(l->next + on);
            UNROLL
            for (int i = 0; i < RUN / 2; i++)
                l->ahead[r].at[i] = x.at[i];
        }
    }
    l->next += shape.slice * l->along * entry_size(l);
#endif
}

INLINE void fetch(lines *l, tiling shape, int depth)
{
    l->came_at_once = l->at_once && depth >= shape.slice;
    if (l->came_at_once) {
        if (l->narrow)
            fetch_narrow_at_once(l, shape);
        else
            fetch_at_once(l, shape);
        return;
    }
    const lb_i64 step = (l->lengthwise ? 1 : l->across) * entry_size(l);
    UNROLL
    for (int r = 0; r < MOST_RUNS; r++) {
        const spot on = spot_of(l, r * shape.threads);
        const int more_lines = l->existing - l->mine.line - on.line,
                  more_terms = depth - l->mine.term - on.term;
        const int length = !has_run(l, shape, r) || more_lines <= 0 || more_terms <= 0 ? 0
                           : l->lengthwise                                             ? more_terms
                                                                                       : more_lines;
        LB_GLOBAL const char *from = l->next + index_of(l, on) * entry_size(l);
        UNROLL
        for (int i = 0; i < RUN; i++, from += step) {
#if LB_PARTS == 1
            if (i < length && l->narrow)
                l->ahead[r].at[i] =
                    leave_real(from_bits(*(LB_GLOBAL const PICK(narrow_bits, unsigned) *)from));
#endif
            if (i < length && !l->narrow)
                l->ahead[r].at[i] = *(LB_GLOBAL const stored *)from;
        }
    }
    l->next += shape.slice * l->along * entry_size(l);
}

/* Puts the slice that was fetched in local memory, with each term's entries side by side. */
INLINE void put_down(const lines *l, tiling shape, int narrow, LB_LOCAL stored *to)
{
    const int pitch = l->size + PAD;
    run x[MOST_RUNS];
    UNROLL
    for (int e = 0; e < MOST_RUNS * RUN; e++)
        x[e / RUN].at[e % RUN] =
            as_it_is(coefficient(l->ahead[e / RUN].at[e % RUN], l->conjugated));
    if (narrow) {
        UNROLL
        for (int r = 0; r < MOST_RUNS; r++)
            x[r] = widened_run(l, r);
    }
    to += l->mine.term * pitch + l->mine.line;
    if (l->lengthwise) {
        UNROLL
        for (int e = 0; e < MOST_RUNS * RUN; e++) {
            const spot on = spot_of(l, e / RUN * shape.threads);
            if (has_run(l, shape, e / RUN))
                to[(on.term + e % RUN) * pitch + on.line] = x[e / RUN].at[e % RUN];
        }
    } else {
        UNROLL
        for (int r = 0; r < MOST_RUNS; r++) {
            const spot on = spot_of(l, r * shape.threads);
            if (has_run(l, shape, r))
                *(LB_LOCAL run *)(to + on.term * pitch + on.line) = x[r];
        }
    }
}

/* `size` of the `count` rows of v, from row `first` on. Past the last row, a whole run is loaded
   from an earlier one, for sums that are not wanted. A thread's runs are in two lines at most. */
INLINE lines lines_of(LB_GLOBAL const void *x, lb_view v, int narrow, lb_i64 member, lb_i64 first,
                      lb_i64 count, int size, int threads)
{
    lines l = {0};
    l.across = v.row;
    l.along = v.column;
    l.size = size;
    l.existing = (int)least(count - first, size);
    l.conjugated = v.conjugated;
    l.lengthwise = v.column == 1;
    l.narrow = narrow;
    l.next =
        (LB_GLOBAL const char *)x + (v.first + member * v.stride + first * v.row) * entry_size(&l);
    l.at_once = (l.lengthwise || (v.row == 1 && l.existing % RUN == 0)) &&
                starts_runs(l.next, l.lengthwise ? v.row : v.column, entry_size(&l));
    l.mine = spot_of(&l, LB_THREAD);
    const spot start = {l.mine.line < l.existing ? l.mine.line : 0, l.mine.term};
    l.next += index_of(&l, start) * entry_size(&l);
    if (l.lengthwise && 2 * size > threads && l.mine.line + threads / 2 >= l.existing)
        l.across = 0;
    return l;
}

typedef struct {
    lb_i64 top, left, member, k;
    int down, along; /* the thread's place */
    lines a, b;
    LB_LOCAL stored *room;
} tile;

/* In a large tile a warp has 4 by 8 threads, and goes through each 2 by 2 in turn, which is the
   order in which local memory serves 16-byte loads quickest. A tile that is wholly outside the
   wanted diagonals has no terms. */
INLINE tile start_tile(const lb_product_launch *p, LB_GLOBAL const void *a, LB_GLOBAL const void *b,
                       int narrow, tiling shape, LB_LOCAL stored *room)
{
    const lb_product *s = &p->shape;
    const int tall = shape.threads / shape.width * shape.rows, wide = shape.width * shape.columns;
    const int i = LB_THREAD;
    const lb_view columns = {s->b.first, s->b.column, s->b.row, s->b.stride, s->b.conjugated};
    tile t;
    t.left = (p->first_group[0] + LB_GROUP) * wide;
    t.top = (p->first_group[1] + LB_GROUP_Y) * tall;
    t.member = p->first_group[2] + LB_GROUP_Z;
    t.k = t.left - t.top - tall >= s->highest || t.left + wide - t.top <= s->lowest ? 0 : s->k;
    t.down = shape.rows > 1 ? i / 64 * 4 + i / 16 % 2 * 2 + i % 2 : i / shape.width;
    t.along = shape.rows > 1 ? i / 32 % 2 * 8 + i / 2 % 8 : i % shape.width;
    t.a = lines_of(a, s->a, narrow, t.member, t.top, s->m, tall, shape.threads);
    t.b = lines_of(b, columns, narrow, t.member, t.left, s->n, wide, shape.threads);
    t.room = room;
    fetch(&t.a, shape, (int)least(t.k, shape.slice));
    fetch(&t.b, shape, (int)least(t.k, shape.slice));
    return t;
}

/* Where a thread's i-th line is among l's. It has runs, so that one load fetches several. */
INLINE int place_among(const lines *l, int each, int thread, int i)
{
    return each == 1 ? thread : i / RUN * RUN * (l->size / each) + RUN * thread + i % RUN;
}

/* The row and the column in the tile of a thread's entry e. */
INLINE int row_of(const tile *t, tiling shape, int e)
{
    return place_among(&t->a, shape.rows, t->down, e / shape.columns);
}

INLINE int column_of(const tile *t, tiling shape, int e)
{
    return place_among(&t->b, shape.columns, t->along, e % shape.columns);
}

INLINE int exists(const tile *t, tiling shape, int e)
{
    return row_of(t, shape, e) < t->a.existing && column_of(t, shape, e) < t->b.existing;
}

/* The slices that start at term p of a panel. */
INLINE LB_LOCAL stored *slice_of_a(const tile *t, tiling shape, int p)
{
    return t->room + (p & shape.slice) * (t->a.size + t->b.size + 2 * PAD);
}

INLINE LB_LOCAL stored *slice_of_b(const tile *t, tiling shape, int p)
{
    return slice_of_a(t, shape, p) + shape.slice * (t->a.size + PAD);
}

/* A thread's entries of one term of l. */
INLINE void take_entries(const lines *l, LB_LOCAL const stored *term, int each, int thread,
                         element *x)
{
    if (each == 1)
        x[0] = taken(term[thread]);
    UNROLL
    for (int i = 0; each > 1 && i < each; i += RUN) {
        const run whole = *(LB_LOCAL const run *)(term + place_among(l, each, thread, i));
        UNROLL
        for (int k = 0; k < RUN; k++)
            x[i + k] = taken(whole.at[k]);
    }
}

INLINE void add_term(const tile *t, tiling shape, int p, int q, element *sum)
{
    element x[ROWS], y[COLUMNS];
    take_entries(&t->a, slice_of_a(t, shape, p) + q * (t->a.size + PAD), shape.rows, t->down, x);
    take_entries(&t->b, slice_of_b(t, shape, p) + q * (t->b.size + PAD), shape.columns, t->along,
                 y);
    UNROLL
    for (int e = 0; e < shape.rows * shape.columns; e++)
        sum[e] = multiply_add(x[e / shape.columns], y[e % shape.columns], sum[e]);
}

INLINE void add_terms(const tile *t, tiling shape, int p, element *sum)
{
    UNROLL
    for (int q = 0; q < shape.slice; q++)
        add_term(t, shape, p, q, sum);
}

/* Adds the slice at term p of a panel to a thread's sums. `left` terms come from there on. The
   barrier also keeps the compiler from putting the loads off. */
INLINE void add_slice(tile *t, tiling shape, int p, int left, element *sum)
{
    put_down(&t->a, shape, t->a.narrow, slice_of_a(t, shape, p));
    put_down(&t->b, shape, t->b.narrow, slice_of_b(t, shape, p));
    fetch(&t->a, shape, left - shape.slice);
    fetch(&t->b, shape, left - shape.slice);
    LB_BARRIER;
    if (left >= shape.slice) {
        add_terms(t, shape, p, sum);
        return;
    }
    for (int q = 0; q < left; q++)
        add_term(t, shape, p, q, sum);
}

/* The same with no tests, if the next slice is whole and comes at once. */
INLINE void add_steady_slice(tile *t, tiling shape, int p, element *sum)
{
    put_down(&t->a, shape, 0, slice_of_a(t, shape, p));
    put_down(&t->b, shape, 0, slice_of_b(t, shape, p));
    fetch_at_once(&t->a, shape);
    fetch_at_once(&t->b, shape);
    LB_BARRIER;
    add_terms(t, shape, p, sum);
}

/* The terms from a panel's first on, as far as it needs to know. */
INLINE int terms_from(const tile *t, lb_i64 first) { return (int)least(t->k - first, 2 * PANEL); }

/* A panel has an even number of slices, so the next starts in the other half of the room. */
INLINE void add_panel(tile *t, tiling shape, lb_i64 first, element *sum)
{
    const int terms = terms_from(t, first);
    int p = 0;
#ifndef LB_OPENCL /* where a second loop would double the build on first use */
    const int is_steady = shape.rows > 1 && !t->a.narrow && t->a.at_once && t->b.at_once;
    ROLLED
    for (; is_steady && p < PANEL && p + 2 * shape.slice <= terms; p += shape.slice)
        add_steady_slice(t, shape, p, sum);
#endif
    ROLLED
    for (; p < PANEL && p < terms; p += shape.slice)
        add_slice(t, shape, p, terms - p, sum);
}
