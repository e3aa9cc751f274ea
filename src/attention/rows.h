/* What attention's CPU kernels share: their room, and their operands as dense rows of the working
   type. */
#pragma once

#include "attention/strip_size.h"
#include "matrix/workspace.h"
#include "operations/lane_kernels.h"

enum { ALIGNED_LENGTH = WORKSPACE_ALIGNMENT / sizeof(scalar) };

struct array {
    scalar **at;
    int64_t rows, columns;
    bool is_needed;
};

/* Gives each array its part of one allocation, which the caller frees. */
static inline void *make_room(const struct array arrays[], size_t count)
{
    double total = ALIGNED_LENGTH;
    for (const struct array *x = arrays; x < arrays + count; x++)
        total += x->is_needed ? (double)x->rows * (double)x->columns + ALIGNED_LENGTH : 0;
    scalar *const room = allocate_bytes(total * sizeof(scalar));
    scalar *next = room ? room + -(uintptr_t)room / sizeof(scalar) % ALIGNED_LENGTH : NULL;
    for (const struct array *x = arrays; room && x < arrays + count; x++)
        if (x->is_needed) {
            *x->at = next;
            next += rounded_up(x->rows * x->columns, ALIGNED_LENGTH) * ALIGNED_LENGTH;
        }
    return room;
}

INLINE struct strided matrix_at(const scalar *at, int64_t pitch)
{
    return (struct strided){.data = (scalar *)at, .type = OWN_TYPE, .step = {most(pitch, 1), 1}};
}

INLINE struct strided transposed(struct strided x)
{
    return (struct strided){.data = x.data, .type = x.type, .step = {x.step[1], x.step[0]}};
}

/* An empty operand may have no address, and then counts as one that needs room. */
INLINE bool lies_by_rows(const struct strided *x, int64_t rows, int64_t columns)
{
    return x->data && x->type == OWN_TYPE && (columns <= 1 || x->step[1] == 1) &&
           (rows <= 1 || x->step[0] >= columns);
}

INLINE bool is_dense(const struct strided *x, int64_t rows, int64_t columns)
{
    return lies_by_rows(x, rows, columns) && (rows <= 1 || x->step[0] == columns);
}

/* Some rows of a member's matrix, as a product takes them. There is `room` if they need it. */
static inline struct strided rows_of(const struct strided *x, int64_t member, int64_t first,
                                     int64_t rows, int64_t columns, scalar *room)
{
    if (!room)
        return matrix_at(row_in(x, member, first).at, most(x->step[0], columns));
    const bool is_one_line = x->step[0] == columns * x->step[1] && columns > 1;
    for (int64_t i = 0; i < (is_one_line ? 1 : rows); i++)
        lb_gather_line(is_one_line ? rows * columns : columns, row_in(x, member, first + i),
                       room + i * columns, OWN_TYPE);
    return matrix_at(room, columns);
}

/* Where some rows of a result are made. If that is in `room`, put_rows then stores them. */
INLINE struct strided place_of_rows(const struct strided *x, int64_t member, int64_t first,
                                    int64_t columns, scalar *room)
{
    return room ? matrix_at(room, columns) : rows_of(x, member, first, 0, columns, NULL);
}

static inline void put_rows(const struct strided *x, int64_t member, int64_t first, int64_t rows,
                            int64_t columns, const scalar *room)
{
    for (int64_t i = 0; room && i < rows; i++)
        lb_scatter_line(columns, room + i * columns, row_in(x, member, first + i));
}
