/* A register in scalar C is a pair of numbers, which is the least that holds a complex one. */
#pragma once

typedef struct {
    scalar even, odd;
} reg;

#define REG_LANES 2
#define BLOCK_LANES 2
#define TILE_LANES 2

INLINE reg reg_splat(scalar c) { return (reg){c, c}; }
INLINE reg reg_pairs(scalar even, scalar odd) { return (reg){even, odd}; }
INLINE reg reg_swap_pairs(reg a) { return (reg){a.odd, a.even}; }
INLINE reg reg_repeat_even(reg a) { return (reg){a.even, a.even}; }
INLINE reg reg_repeat_odd(reg a) { return (reg){a.odd, a.odd}; }
INLINE reg reg_load_pair(const scalar *from) { return (reg){from[0], from[1]}; }
INLINE reg reg_canonical(reg a) { return (reg){canonical(a.even), canonical(a.odd)}; }
INLINE reg reg_sub(reg a, reg b) { return (reg){a.even - b.even, a.odd - b.odd}; }
INLINE reg reg_mul(reg a, reg b) { return (reg){a.even * b.even, a.odd * b.odd}; }

INLINE reg reg_fma(reg a, reg b, reg c)
{
    return (reg){lane_fma(a.even, b.even, c.even), lane_fma(a.odd, b.odd, c.odd)};
}

INLINE reg reg_load_first(const void *from, int count)
{
    scalar even = 0, odd = 0;
    if (count > 0)
        memcpy(&even, from, sizeof even);
    if (count > 1)
        memcpy(&odd, (const char *)from + sizeof even, sizeof odd);
    return (reg){even, odd};
}

INLINE void reg_store_first(void *to, int count, reg a)
{
    if (count > 0)
        memcpy(to, &a.even, sizeof a.even);
    if (count > 1)
        memcpy((char *)to + sizeof a.even, &a.odd, sizeof a.odd);
}

INLINE reg reg_load(const void *from) { return reg_load_first(from, 2); }
INLINE void reg_store(void *to, reg a) { reg_store_first(to, 2, a); }

INLINE void reg_load_transposed(const char *from, int64_t stride, int width, reg columns[])
{
    columns[0] = reg_load(from);
    if (width == 1) {
        reg first = columns[0], second = reg_load(from + stride);
        columns[0] = (reg){first.even, second.even};
        columns[1] = (reg){first.odd, second.odd};
    }
}

INLINE void reg_load_tile(const scalar *const rows[], int64_t at, int width, reg columns[])
{
    intptr_t stride = (intptr_t)rows[2 - width] - (intptr_t)rows[0];
    reg_load_transposed((const char *)(rows[0] + at), stride, width, columns);
}

#if F32
#define NARROW_REGISTERS(T, digits)                                     \
    INLINE reg reg_load_##T(const char *from)                           \
    {                                                                   \
        lb_##T x[2];                                                    \
        memcpy(x, from, sizeof x);                                      \
        return (reg){lb_f32_from_##T(x[0]), lb_f32_from_##T(x[1])};     \
    }                                                                   \
    INLINE reg reg_widen_##T(reg a, int k)                              \
    {                                                                   \
        lb_##T x[4];                                                    \
        memcpy(x, &a, sizeof x);                                        \
        return (reg){lb_f32_from_##T(x[k]), lb_f32_from_##T(x[2 + k])}; \
    }

LB_FORMATS_(NARROW_REGISTERS)
#endif
