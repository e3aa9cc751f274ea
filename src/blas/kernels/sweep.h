/* The one loop of the routines that treat each entry by itself. */
#pragma once

#include "blas/kernels/entries.h"

enum step {
    ADD_MULTIPLE, /* y = fma(by[0], x, y) */
    SCALE,        /* y = by[0] y */
    EXCHANGE,
    ROTATE,   /* x = fma(by[0], x, by[1] y) and y = fma(by[3], y, by[2] x), in real numbers */
    RANK_ONE, /* y = fma(by[1], fma(x, by[0], 0), y) */
    RANK_TWO  /* and then the same with z, by[2] and by[3] */
};

/* `step` and `second` are constants for the compiler. The latter says whether x and z are the
   second factors of a rank's product. */
typedef struct {
    enum step step;
    bool second;
    stored *x, *y;
    const stored *z;
    multiplier by[4];
} sweep;

INLINE reg plus_rank(const sweep *s, int rank, reg entries, reg y)
{
    const reg product = add_multiple(entries, s->by[2 * rank], reg_splat(0), s->second);
    return add_multiple(product, s->by[2 * rank + 1], y, true);
}

INLINE void take_step(const sweep *s, reg *x, reg *y, reg z)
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
        *y = plus_rank(s, 0, old_x, old_y);
        *y = s->step == RANK_TWO ? plus_rank(s, 1, z, *y) : *y;
    }
}

/* The registers in a turn of the loop. One test finds whether any of them needs its NaNs mended. */
enum { TURN = REG_BLOCKS ? 4 : 1 };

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
    reg x[TURN], y[TURN];
    UNROLL
    for (int k = 0; k < width; k++) {
        y[k] = load_entries(s->y + j + k * REG_ROWS, count);
        x[k] = s->step == SCALE ? y[k] : load_entries(s->x + i + k * REG_ROWS, count);
        take_step(s, x + k, y + k,
                  s->step == RANK_TWO ? load_entries(s->z + i + k * REG_ROWS, count) : y[k]);
    }
    if (s->step != EXCHANGE)
        mend_nans(y, width);
    if (s->step == ROTATE)
        mend_nans(x, width);
    UNROLL
    for (int k = 0; k < width; k++)
        store_entries(s->y + j + k * REG_ROWS, count, y[k]);
    UNROLL
    for (int k = 0; k < width; k++)
        if (s->step == EXCHANGE || s->step == ROTATE)
            store_entries(s->x + i + k * REG_ROWS, count, x[k]);
}

/* The entries from i up to `end`. A long sweep first aligns y, since a store across two cache lines
   costs twice as much. */
INLINE void sweep_entries(const sweep *s, int64_t i, int64_t end)
{
    const int64_t before = (int64_t)(-(uintptr_t)(s->y + i) % sizeof(reg) / sizeof(stored));
    if (REG_BLOCKS > 1 && end - i >= 2 * TURN * REG_ROWS && before) {
        sweep_registers(s, i, i, 1, before);
        i += before;
    }
    for (; TURN > 1 && i + TURN * REG_ROWS <= end; i += TURN * REG_ROWS)
        sweep_registers(s, i, i, TURN, REG_ROWS);
    for (; i + REG_ROWS <= end; i += REG_ROWS)
        sweep_registers(s, i, i, 1, REG_ROWS);
    if (i < end)
        sweep_registers(s, i, i, 1, end - i);
}
