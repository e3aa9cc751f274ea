/* Packs a block of a factor of any form, into rows or into micro-panels. */
#pragma once

#include "matrix/pack_lanes.h"
#include "matrix/pack_rows.h"
#include "product/factor.h"

/* The rows are `step` numbers apart, or the micro-panels `step` elements. */
typedef struct {
    void *to;
    int64_t step;
    bool in_lanes;
} packing;

/* Some lines, or some terms. */
typedef struct {
    int64_t first, count;
} span;

/* Where line i begins a row or a micro-panel, this is the packing from its term p on. */
INLINE packing packing_from(packing k, int64_t i, int64_t p)
{
    k.to = k.in_lanes ? (void *)((element *)k.to + i / NR * k.step + p)
                      : (stored *)k.to + i * k.step + p;
    return k;
}

/* A whole micro-panel whose terms are neighbours in memory, a register of lines at a time. Each
   step takes a cache line's worth of each, and asks for the same terms of the next lines. */
INLINE void transpose_micro_panel(real *to, const input *at, int64_t line, int64_t depth)
{
    enum { RUN = 64 / sizeof(input), TILE = TILE_LANES * PAIRING / LB_PARTS };
    for (int64_t lane = 0; lane < NR; lane += REG_LANES) {
        for (int64_t next = 0; next < depth; next += RUN) {
            const int64_t p = least(next, depth - RUN);
            const input *from = at + lane * line + p;
            const scalar *rows[REG_LANES];
            __asm__(""
                    : "+r"(from), "+r"(line)); /* or the compiler would want a register for each */
            UNROLL
            for (int e = 0; e < REG_LANES; e++) {
                rows[e] = (const scalar *)(from + e * line);
                prefetch(rows[e], REG_LANES * line * (int64_t)sizeof(input));
            }
            UNROLL
            for (int64_t q = 0; q < RUN; q += TILE) {
                reg parts[TILE_LANES];
                reg_load_tile(rows, q * LB_PARTS / PAIRING, 1, parts);
                UNROLL
                for (int k = 0; k < TILE_LANES * PAIRING; k++)
                    reg_store((scalar *)(to + (p + q) * LB_PARTS + k) + lane, unpaired(parts, k));
            }
        }
    }
}

/* If neighbouring lines are neighbours in memory, a few terms are taken at a time, so that the
   reads follow them. */
OUT_OF_LINE void pack_micro_panels(element *to, int64_t step, const input *at, const factor *f,
                                   int64_t lines, int64_t depth)
{
    int64_t run = f->line == 1 && lines > NR ? STREAMS : depth;
    for (int64_t p = 0; p < depth; p += run) {
        element *x = to + p;
        for (int64_t j = 0; j < lines; j += NR, x += step) {
            vectors some = {f->term, f->line, least(depth - p, run), least(lines - j, NR)};
            for (int64_t q = 0; run < depth && q < run; q++)
                prefetch_inputs(at, (p + run + q) * f->term + j, NR);
            if (NR > 1 && f->term == 1 && some.count == NR &&
                some.length >= 64 / (int64_t)sizeof(input))
                transpose_micro_panel((real *)x, at + p + j * f->line, f->line, some.length);
            else
                pack_vectors(x, at + p * f->term + j * f->line, some);
            for (int64_t q = 0; LB_PARTS == 2 && f->conjugated && q < some.length; q++)
                x[q] = conjugated_by(x[q], -1);
        }
    }
}

/* A block of which every entry is stored. */
INLINE void pack_stored(packing k, const factor *f, span lines, span terms)
{
    const input *at = f->at + lines.first * f->line + terms.first * f->term;
    if (k.in_lanes)
        pack_micro_panels(k.to, k.step, at, f, lines.count, terms.count);
    else
        pack_rows(k.to, k.step, at, f->line, f->term, lines.count, terms.count, f->conjugated);
}

/* The diagonal is covered by squares of this size, which hold whole micro-panels and registers. */
enum { SQUARE = LANES > 8 ? LANES : 8 };

/* A square is written out entry by entry, and then packed as any other block. */
OUT_OF_LINE void pack_square(packing k, const factor *f, span lines, span terms)
{
    stored square[SQUARE * SQUARE];
    const factor mirror = mirror_image(f), *after = is_triangular(f->form) ? f : &mirror;
    for (int64_t i = 0; i < lines.count; i++) {
        const int64_t line = lines.first + i, diagonal = line + f->shift - terms.first;
        stored *row = square + i * SQUARE;
        for (int64_t p = 0; !is_upper(f->form) && p < least(diagonal, terms.count); p++)
            row[p] = stored_entry(f, line, terms.first + p);
        if (diagonal >= 0 && diagonal < terms.count)
            row[diagonal] = diagonal_entry(f, line);
        for (int64_t p = most(diagonal + 1, 0); !is_lower(f->form) && p < terms.count; p++)
            row[p] = stored_entry(after, line, terms.first + p);
    }
    const factor dense = {(const input *)square, SQUARE, .term = 1};
    pack_stored(k, &dense, (span){0, lines.count}, (span){0, terms.count});
}

/* The lines that the diagonal crosses go in strips, each of which has terms before its squares and
   after them. The lines above and below those have only one kind. */
OUT_OF_LINE void pack_with_form(packing k, const factor *f, span lines, span terms)
{
    const factor mirror = mirror_image(f), *after = is_triangular(f->form) ? f : &mirror;
    for (int64_t i = 0, height = 0; i < lines.count; i += height) {
        const int64_t diagonal = lines.first + i + f->shift - terms.first;
        height = diagonal >= terms.count ? lines.count : most(-diagonal / SQUARE, 1) * SQUARE;
        height = least(height, lines.count - i);
        const span strip = {lines.first + i, height};
        const int64_t from =
            diagonal >= terms.count ? terms.count : most(diagonal, 0) / SQUARE * SQUARE;
        const int64_t to =
            least(rounded_up(most(diagonal + height, 0), SQUARE) * SQUARE, terms.count);
        if (from > 0 && !is_upper(f->form))
            pack_stored(packing_from(k, i, 0), f, strip, (span){terms.first, from});
        for (int64_t p = from; p < to; p += SQUARE)
            pack_square(packing_from(k, i, p), f, strip,
                        (span){terms.first + p, least(to - p, SQUARE)});
        if (to < terms.count && !is_lower(f->form))
            pack_stored(packing_from(k, i, to), after, strip,
                        (span){terms.first + to, terms.count - to});
    }
}

/* Nothing is read but what the form stores. What a triangle leaves out is unspecified. */
INLINE void pack_factor(packing k, const factor *f, span lines, span terms)
{
    if (!IS_NARROW && f->form)
        pack_with_form(k, f, lines, terms);
    else
        pack_stored(k, f, lines, terms);
}
