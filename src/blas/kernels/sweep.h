/* The one loop of the routines that treat each entry by itself. */
#pragma once

#include "blas/kernels/entries.h"

enum step {
    ADD_MULTIPLE, /* y = fma(by[0], x, y) */
    SCALE,        /* y = by[0] y */
    EXCHANGE,
    ROTATE,   /* x = fma(by[0], x, by[1] y) and y = fma(by[3], y, by[2] x), in real numbers */
    RANK_ONE, /* y = fma(by[0], fma(x, by[1], 0), y) */
    RANK_TWO  /* and then the same with z, by[2] and by[3] */
};

/* The registers in a turn of the loop. One test finds whether any of them needs its NaNs mended. */
enum { TURN = REG_BLOCKS ? 4 : 1 };

/* The first three are constants for the compiler. `second` says whether x and z are the second
   factors of a rank's product. With `abreast`, y is TURN columns, and column k has by[1 + k]. */
typedef struct {
    enum step step;
    bool second, abreast;
    stored *x, *y;
    const stored *z;
    int64_t ldy;
    multiplier by[5];
} sweep;

INLINE reg plus_rank(const sweep *s, multiplier alpha, reg entries, multiplier by, reg y)
{
    return add_multiple(add_multiple(entries, by, reg_splat(0), s->second), alpha, y, true);
}

INLINE void take_step(const sweep *s, reg *x, reg *y, reg z, int column)
{
    const reg old_x = *x, old_y = *y;
    switch (s->step) {
    case ADD_MULTIPLE:
        *y = add_multiple(old_x, s->by[0], old_y, true);
        break;
    case EXCHANGE:
        *x = old_y;
        *y = old_x;
        break;
#if LB_PARTS == 1
    case SCALE:
        *y = reg_mul(s->by[0], old_y);
        break;
    case ROTATE:
        *x = reg_fma(s->by[0], old_x, reg_mul(s->by[1], old_y));
        *y = reg_fma(s->by[3], old_y, reg_mul(s->by[2], old_x));
        break;
#else
    case SCALE: /* complex_mul_fast */
        *y = reg_fma(s->by[0].earlier, old_y, reg_mul(s->by[0].later, reg_swap_pairs(old_y)));
        break;
#endif
    default:
        *y = plus_rank(s, s->by[0], old_x, s->by[1 + column], old_y);
        *y = s->step == RANK_TWO ? plus_rank(s, s->by[2], z, s->by[3], *y) : *y;
    }
}

INLINE void mend_nans(reg r[], int width)
{
    if (width == 4 && !UNLIKELY(reg_has_nan(r[0], r[1], r[2], r[3])))
        return;
    UNROLL
    for (int k = 0; k < width; k++)
        r[k] = reg_canonical(r[k]);
}

/* Does `width` registers of `count` entries each, from x[i] and y[j] on. */
INLINE void sweep_registers(const sweep *s, int64_t i, int64_t j, int width, int64_t count)
{
    const int64_t x_step = s->abreast ? 0 : REG_ROWS, y_step = s->abreast ? s->ldy : REG_ROWS;
    reg x[TURN], y[TURN];
    UNROLL
    for (int k = 0; k < width; k++) {
        y[k] = load_entries(s->y + j + k * y_step, count);
        x[k] = s->step == SCALE ? y[k] : load_entries(s->x + i + k * x_step, count);
        const reg z = s->step == RANK_TWO ? load_entries(s->z + i + k * x_step, count) : y[k];
        take_step(s, x + k, y + k, z, s->abreast ? k : 0);
    }
    if (s->step != EXCHANGE)
        mend_nans(y, width);
    if (s->step == ROTATE)
        mend_nans(x, width);
    UNROLL
    for (int k = 0; k < width; k++)
        store_entries(s->y + j + k * y_step, count, y[k]);
    UNROLL
    for (int k = 0; k < width; k++)
        if (s->step == EXCHANGE || s->step == ROTATE)
            store_entries(s->x + i + k * x_step, count, x[k]);
}

/* The entries from i up to `end`. A long sweep first aligns y, since a store across two cache lines
   costs twice as much. */
INLINE void sweep_entries(const sweep *s, int64_t i, int64_t end)
{
    const int narrowest = s->abreast ? TURN : 1;
    const int64_t before = (int64_t)(-(uintptr_t)(s->y + i) % sizeof(reg) / sizeof(stored));
    if (before && REG_BLOCKS > 1 && end - i >= 2 * TURN * REG_ROWS) {
        sweep_registers(s, i, i, narrowest, before);
        i += before;
    }
    for (; TURN > narrowest && i + TURN * REG_ROWS <= end; i += TURN * REG_ROWS)
        sweep_registers(s, i, i, TURN, REG_ROWS);
    for (; i + REG_ROWS <= end; i += REG_ROWS)
        sweep_registers(s, i, i, narrowest, REG_ROWS);
    if (i < end)
        sweep_registers(s, i, i, narrowest, end - i);
}
