/* One right-hand side. This file is compiled once for each type (LB_ELEMENT) and build. The chain
   of divisions runs on scalar lanes, and the products run in the build's registers.

   Substitution solves a diagonal block of NB unknowns at a time. The products with those unknowns
   are then added to the sums of the rows below. A register holds one column of several rows, so
   each row's sum still runs in the order of its columns.

   If L is stored by columns, the solve is right-looking: each block's columns are read down to the
   end of the matrix. If it is stored by rows, the solve is left-looking: MR rows at a time are read
   along to the diagonal, and transposed in registers on the way. */
#define LB_SCALAR_LANES
#include LB_LANES

#include "lanes/scalar.h"
#include "matrix/multiplier.h"
#include "solve/kernels.h"

enum {
    TILE_COLUMNS = TILE_LANES / LB_PARTS, /* the columns that one transpose yields */
    NB = REG_ROWS > 8 / LB_PARTS ? REG_ROWS : 8 / LB_PARTS,
    SUMS = 16384 / sizeof(stored), /* the rows whose sums a right-looking solve keeps at once */
    /* Each sum waits for its own last step, so a left-looking solve wants two registers of rows or
       more. Complex rows get four if each register is a whole cache line. */
    MR = REG_ROWS == (int)CACHE_LINE ? 2 * REG_LANES
         : REG_ROWS >= 8             ? 16
                                     : 8
};

/* `by_rows` and `direction` repeat the triangle's, as constants for the compiler. Sums are kept in
   the same direction as L's lines, so that of row i is sums[direction i]. */
typedef struct {
    const struct triangle *l;
    bool by_rows;
    int64_t direction;
    scalar sign;
    stored *x;
    int64_t inc;
} problem;

/* Where entry 0 of line k is, or would be if it were stored. */
INLINE const stored *line_of(const struct triangle *l, int64_t k)
{
    return (const stored *)l->a + k * l->step + l->growth * (k * (k - 1) >> 1);
}

INLINE element entry_at(problem p, const stored *a) { return conjugated_by(broadcast(a), p.sign); }

INLINE element entry(problem p, int64_t i, int64_t j)
{
    return entry_at(p, line_of(p.l, p.by_rows ? i : j) + p.direction * (p.by_rows ? j : i));
}

/* The offset of the lowest address among `count` entries of a line, from entry i on. */
INLINE int64_t lowest(problem p, int64_t i, int64_t count)
{
    return p.direction > 0 ? i : 1 - count - i;
}

/* The place of the i-th of `count` entries, in the order of memory. */
INLINE int place(problem p, int i, int count) { return p.direction > 0 ? i : count - 1 - i; }

/* A cursor steps from one line to the next with no multiplication. */
typedef struct {
    const stored *line;
    int64_t step, growth;
} cursor;

INLINE cursor cursor_at(problem p, int64_t k)
{
    return (cursor){line_of(p.l, k), p.l->step + p.l->growth * k, p.l->growth};
}

INLINE const stored *next_line(cursor *c)
{
    const stored *line = c->line;
    c->line += c->step;
    c->step += c->growth;
    return line;
}

/* Adds the products of row i with the unknowns from j up to `end`, as far as the band has them. */
INLINE element add_products(problem p, int64_t i, int64_t j, int64_t end, element sum)
{
    for (j = most(j, i - p.l->band); j < end; j++)
        sum = multiply_add(entry(p, i, j), broadcast(p.x + j * p.inc), sum);
    return sum;
}

/* Plain substitution, for a band that is narrower than a block. A row meets two panels at most. */
INLINE void solve_narrow_band(problem p)
{
    for (int64_t i = 0; i < p.l->n; i++) {
        int64_t panel = i / PANEL * PANEL;
        element b =
            subtract(broadcast(p.x + i * p.inc), add_products(p, i, 0, panel, zero_element()));
        element sum = add_products(p, i, panel, i, zero_element());
        put(p.x + i * p.inc, finished(UNKNOWN(p.l, b, sum, entry(p, i, i))));
    }
}

/* Solves for the unknowns from j on, NB or `count` of them, whichever is less. They go to x and to
   `known`. `sums` points to the first one's sum so far, or is NULL if the sums are zero. */
INLINE void solve_diagonal_block(problem p, int64_t j, int64_t count, const stored *sums,
                                 stored known[NB])
{
    const stored *lines[NB];
    element solved[NB];
    cursor c = cursor_at(p, j);
    c.line += p.direction * j;
    stored *x = p.x + j * p.inc;
    UNROLL
    for (int i = 0; i < NB; i++, x += p.inc) {
        if (i == count)
            return;
        lines[i] = next_line(&c);
        element sum = sums ? broadcast(sums + p.direction * i) : zero_element();
        UNROLL
        for (int k = 0; k < i; k++) {
            const stored *a = p.by_rows ? lines[i] + p.direction * k : lines[k] + p.direction * i;
            sum = multiply_add(entry_at(p, a), solved[k], sum);
        }
        solved[i] = UNKNOWN(p.l, broadcast(x), sum, entry_at(p, lines[i] + p.direction * i));
        put(known + i, solved[i]);
        put(x, finished(solved[i]));
    }
}

/* Transposes TILE_COLUMNS columns of a register's rows, from column j on. */
INLINE void load_tile(problem p, const scalar *const rows[REG_ROWS], int64_t j,
                      reg columns[TILE_LANES])
{
    reg_load_tile(rows, lowest(p, j, TILE_COLUMNS) * LB_PARTS, LB_PARTS, columns);
}

/* Adds the products with the NB unknowns from j on to the sums of the rows from `first` up to
   `end`, which make a whole number of registers. */
INLINE void update_registers(problem p, int64_t j, const stored known[NB], int64_t first,
                             int64_t end, stored *sums)
{
    multiplier x[NB];
    const scalar *lines[NB];
    cursor c = cursor_at(p, p.by_rows ? first : j);
    UNROLL
    for (int k = 0; k < NB; k++) {
        x[k] = multiplier_of(known[k], p.sign, false);
        lines[k] = p.by_rows ? NULL : next_line(&c)->part;
    }
    /* The rows that are needed soonest come first. But the compiler vectorises the scalar back
       end's pairs of floats, and does that well only from low addresses to high. */
    bool ascending = p.direction > 0 || (!p.by_rows && sizeof(reg) < 16);
    int64_t low = lowest(p, first, end - first), high = low + end - first;
    for (int64_t at = ascending ? low : high - REG_ROWS; at != (ascending ? high : low - REG_ROWS);
         at += ascending ? REG_ROWS : -REG_ROWS) {
        reg sum = reg_load(sums + at), tile[TILE_LANES];
        if (p.by_rows) {
            UNROLL
            for (int i = 0; i < REG_ROWS; i++)
                lines[place(p, i, REG_ROWS)] = next_line(&c)->part;
        }
        UNROLL
        for (int k = 0; k < NB; k++) {
            if (p.by_rows && k % TILE_COLUMNS == 0)
                load_tile(p, lines, j + k, tile);
            reg column = p.by_rows ? tile[place(p, k % TILE_COLUMNS, TILE_COLUMNS)]
                                   : loaded_once(reg_load(lines[k] + at * LB_PARTS));
            sum = add_multiple(column, x[k], sum, false);
        }
        reg_store(sums + at, sum);
    }
}

/* The same for any rows. Those that do not fill a register, or leave the band, go one by one. */
INLINE void update_sums(problem p, int64_t j, const stored known[NB], int64_t first, int64_t end,
                        stored *sums)
{
    int64_t whole = first + most(least(end, j + p.l->band + 1) - first, 0) / REG_ROWS * REG_ROWS;
    update_registers(p, j, known, first, whole, sums);
    for (int64_t i = whole; i < least(end, j + NB + p.l->band); i++)
        put(sums + p.direction * i,
            add_products(p, i, j, j + NB, broadcast(sums + p.direction * i)));
}

/* Ends a panel for the rows from `first` up to `end`, by subtracting their sums from x. */
INLINE void subtract_sums(problem p, int64_t first, int64_t end, const stored *sums)
{
    int64_t i = first;
    for (; p.inc == p.direction && i + REG_ROWS <= end; i += REG_ROWS) {
        int64_t at = lowest(p, i, REG_ROWS);
        reg_store(p.x + at, reg_sub(reg_load(p.x + at), reg_load(sums + at)));
    }
    for (; i < end; i++)
        put(p.x + i * p.inc,
            subtract(broadcast(p.x + i * p.inc), broadcast(sums + p.direction * i)));
}

/* Right-looking: solves the panel at `start`, and subtracts its products from the rows up to
   `last`. If those are more than SUMS, it passes over the panel's unknowns several times. */
INLINE void solve_panel(problem p, int64_t start, int64_t last)
{
    int64_t panel_end = least(start + PANEL, p.l->n);
    _Alignas(64) stored buffer[SUMS];
    stored known[NB] = {0};
    for (int64_t first = start; first < last; first += SUMS) {
        int64_t end = least(first + SUMS, last);
        stored *sums = buffer - lowest(p, first, SUMS);
        memset(sums + lowest(p, first, end - first), 0, (size_t)(end - first) * sizeof(stored));
        for (int64_t j = start; j < panel_end; j += NB) {
            if (first == start)
                solve_diagonal_block(p, j, panel_end - j, sums + p.direction * j, known);
            else
                for (int k = 0; k < NB; k++)
                    known[k] = p.x[(j + k) * p.inc];
            if (j + NB < end)
                update_sums(p, j, known, most(first, j + NB), end, sums);
        }
        subtract_sums(p, most(first, panel_end), end, sums);
    }
}

/* Asks for the entries some way after column j of STREAMS rows, which have so many columns. Beyond
   those come the next rows. */
INLINE void fetch_ahead(problem p, const scalar *const rows[STREAMS], int64_t j, int64_t columns)
{
    const int64_t later = j + 4 * (int64_t)CACHE_LINE;
    const int64_t offset = later < columns ? p.direction * later
                                           : p.direction * (later - columns) + STREAMS * p.l->step;
    UNROLL
    for (int r = 0; r < STREAMS; r++)
        prefetch(rows[r], offset * (int64_t)sizeof(stored));
}

/* The unknowns from j up to `end`, which lie like the entries of a row, in x or else in `copy`. The
   inner loop then needs no instructions for their addresses. */
INLINE const stored *adjacent_unknowns(problem p, int64_t j, int64_t end, stored copy[PANEL])
{
    if (p.inc == p.direction)
        return p.x + j * p.inc;
    stored *first = copy - lowest(p, 0, PANEL);
    for (int64_t k = 0; k < end - j; k++)
        first[p.direction * k] = p.x[(j + k) * p.inc];
    return first;
}

/* Sums the products of `height` rows from `start` on with those unknowns before `start` that are in
   the panel at j. More rows than STREAMS may evict each other from the cache, so each step then
   uses up a whole cache line of each. So does one that `fetches` a line of each. */
INLINE void sum_rows(problem p, const scalar *const rows[MR], int64_t start, int height, int64_t j,
                     bool fetches, stored sums[MR])
{
    const int step = height > STREAMS || fetches ? (int)least(CACHE_LINE, height) : TILE_COLUMNS;
    const int64_t end = least(j + PANEL, start);
    stored copy[PANEL];
    const stored *known = adjacent_unknowns(p, j, end, copy);
    reg sum[MR / REG_ROWS] = {0};
    for (int64_t at = 0; j < end; j += step, at += p.direction * step) {
        multiplier x[CACHE_LINE];
        if (height > STREAMS) /* or the compiler would keep the addresses in vector registers */
            __asm__("" : "+r"(rows));
        if (fetches)
            fetch_ahead(p, rows, j, start + height);
        UNROLL
        for (int k = 0; k < step; k++)
            x[k] = multiplier_of(known[at + p.direction * k], p.sign, false);
        UNROLL
        for (int64_t s = 0; s < height / REG_ROWS; s++) {
            reg tile[TILE_LANES];
            UNROLL
            for (int k = 0; k < step; k++) {
                if (k % TILE_COLUMNS == 0)
                    load_tile(p, rows + s * REG_ROWS, j + k, tile);
                sum[s] = add_multiple(tile[place(p, k % TILE_COLUMNS, TILE_COLUMNS)], x[k], sum[s],
                                      false);
            }
        }
    }
    UNROLL
    for (int64_t s = 0; s < height / REG_ROWS; s++)
        reg_store(sums + s * REG_ROWS, sum[s]);
}

/* Left-looking: solves `height` rows from `start` on. Past the end of L, it repeats the last row.
 */
INLINE void solve_rows(problem p, int64_t start, int height, bool fetches)
{
    int64_t end = least(start + height, p.l->n);
    const scalar *rows[MR];
    for (int r = 0; r < height; r++)
        rows[place(p, r, height)] = line_of(p.l, least(start + r, end - 1))->part;
    _Alignas(64) stored buffer[MR];
    stored *sums = buffer - lowest(p, start, height), known[NB] = {0};
    for (int64_t j = 0;; j += PANEL) {
        sum_rows(p, rows, start, height, j, fetches, buffer);
        if (j + PANEL > start)
            break;
        subtract_sums(p, start, end, sums);
    }
    for (int64_t j = start; j < end; j += NB) {
        solve_diagonal_block(p, j, end - j, sums + p.direction * j, known);
        if (j + NB < end)
            update_sums(p, j, known, j + NB, end, sums);
    }
}

/* Rows that are a multiple of a page apart all compete for one set of the cache, so wide registers
   take fewer at once. If those fit in the set, they are fetched ahead too. */
INLINE void solve_left_looking(problem p)
{
    enum { FEWER = REG_LANES > (int)STREAMS ? REG_LANES : (int)STREAMS };
    int64_t n = p.l->n;
    bool collides = p.l->step * (int64_t)sizeof(stored) % 4096 == 0 && !p.l->growth;
    if (sizeof(reg) > 16 && collides)
        for (int64_t start = 0; start < n; start += FEWER)
            solve_rows(p, start, FEWER, FEWER == (int)STREAMS);
    else
        for (int64_t start = 0; start < n; start += MR)
            solve_rows(p, start, MR, false);
}

/* A band is right-looking even if it is stored by rows, since its rows start in different columns.
 */
INLINE void solve_large(problem p)
{
    const struct triangle copy = *p.l; /* which the compiler knows that no store can change */
    p.l = &copy;
    int64_t n = p.l->n;
    if (p.l->band < least(NB, n) - 1)
        solve_narrow_band(p);
    else if (p.by_rows && p.l->band == n - 1)
        solve_left_looking(p);
    else
        for (int64_t start = 0; start < n; start += PANEL)
            solve_panel(p, start, least(start + PANEL + p.l->band, n));
}

INLINE void solve_small(problem p)
{
    stored known[NB];
    solve_diagonal_block(p, 0, p.l->n, NULL, known);
}

/* Each way of storing L gets its own copy of the code, and a system of one block is kept apart so
   that it has no large frame to set up. */
#define VARIANT(name, solve, by_rows, direction)                                  \
    static void name(const struct triangle *l, void *x, int64_t inc)              \
    {                                                                             \
        solve((problem){l, by_rows, direction, sign_for(l->conjugated), x, inc}); \
    }

VARIANT(small_up_columns, solve_small, false, -1)
VARIANT(small_down_columns, solve_small, false, 1)
VARIANT(small_up_rows, solve_small, true, -1)
VARIANT(small_down_rows, solve_small, true, 1)
VARIANT(large_up_columns, solve_large, false, -1)
VARIANT(large_down_columns, solve_large, false, 1)
VARIANT(large_up_rows, solve_large, true, -1)
VARIANT(large_down_rows, solve_large, true, 1)

trsv_kernel BUILT(lb_trsv_kernel_);

void BUILT(lb_trsv_kernel_)(const struct triangle *l, void *x, int64_t inc)
{
    if (l->n > NB || l->band < l->n - 1) {
        static trsv_kernel *const large[2][2] = {{large_up_columns, large_down_columns},
                                                 {large_up_rows, large_down_rows}};
        large[l->by_rows][l->direction > 0](l, x, inc);
    } else {
        static trsv_kernel *const small[2][2] = {{small_up_columns, small_down_columns},
                                                 {small_up_rows, small_down_rows}};
        small[l->by_rows][l->direction > 0](l, x, inc);
    }
}
