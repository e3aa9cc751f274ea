#include "scatters/panels.h"

#include "operations/copy.h"
#include "runtime/counts.h"
#include "scatters/numbers.h"

/* Columns that lie far apart may evict each other from the cache, so only these go together. */
enum { STREAMS = 8 };

INLINE char *start_of_row(const struct some_rows *r, lb_i64 i, int type)
{
    const lb_i64 row = r->list ? *(const lb_i64 *)((const char *)r->list + i * r->list_pitch) : i;
    return r->at + row * r->step[0] * size_of(type);
}

INLINE void copy_numbers(char *row, lb_i64 step, void *packed, lb_i64 count, int type, bool fills)
{
    for (lb_i64 j = 0; j < count; j++)
        if (type == LB_TYPE_F64 && fills)
            ((double *)packed)[j] = ((double *)row)[j * step];
        else if (type == LB_TYPE_F64)
            ((double *)row)[j * step] = ((double *)packed)[j];
        else if (fills)
            ((float *)packed)[j] = get_single(row, j * step, type);
        else if (type == LB_TYPE_F32)
            ((float *)row)[j * step] = ((float *)packed)[j];
        else
            put_rounded(row, j * step, (double)((float *)packed)[j], type);
}

INLINE void copy_columns(struct some_rows r, struct panel p, int type, bool fills)
{
    for (lb_i64 first = 0; first < r.columns; first += STREAMS) {
        char *packed = p.at + first * size_of(type == LB_TYPE_F64 ? type : LB_TYPE_F32);
        for (lb_i64 i = 0; i < r.count; i++, packed += p.pitch) {
            char *row = start_of_row(&r, i, type) + first * r.step[1] * size_of(type);
            if (first + STREAMS <= r.columns)
                copy_numbers(row, r.step[1], packed, STREAMS, type, fills);
            else
                copy_numbers(row, r.step[1], packed, r.columns - first, type, fills);
        }
    }
}

INLINE void copy_rows(const struct some_rows *r, const struct panel *p, bool fills)
{
    if (r->type == LB_TYPE_F64) {
        copy_columns(*r, *p, LB_TYPE_F64, fills);
    } else if (r->type == LB_TYPE_F32) {
        copy_columns(*r, *p, LB_TYPE_F32, fills);
    } else if (r->step[1] != 1) {
        copy_columns(*r, *p, r->type == LB_TYPE_F16 ? LB_TYPE_F16 : LB_TYPE_BF16, fills);
    } else {
        for (lb_i64 i = 0; i < r->count; i++) {
            const struct line row = {start_of_row(r, i, r->type), r->type, 1};
            if (fills)
                lb_gather_line(r->columns, row, p->at + i * p->pitch, LB_TYPE_F32);
            else
                lb_scatter_line(r->columns, p->at + i * p->pitch, row);
        }
    }
}

void lb_fill_panel(const struct some_rows *from, const struct panel *to)
{
    copy_rows(from, to, true);
}

void lb_empty_panel(const struct panel *from, const struct some_rows *to)
{
    copy_rows(to, from, false);
}
