/* PTX's types, and the instructions that take more than one of C's operators. Each translated
   kernel includes this. A register is a uint64_t: as_T reads a value from one, and from_T makes
   one. */
#pragma once

#include "machine.h"

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t u8, b8;
typedef uint16_t u16, b16;
typedef uint32_t u32, b32;
typedef uint64_t u64, b64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define PUN(From, To, x) \
    (((union {           \
         From from;      \
         To to;          \
     }){.from = (x)})    \
         .to)

/* A card gives one NaN in the types of up to 32 bits, and it is no CPU's. */
#define as_f32(x) PUN(u32, float, x)
#define as_f64(x) PUN(u64, double, x)
#define as_f16(x) ((float)PUN(u16, _Float16, x))
#define as_bf16(x) as_f32((x) << 16)
#define from_f64(x) PUN(double, u64, x)

INLINE u64 from_f32(float x) { return x == x ? PUN(float, u32, x) : 0x7fffffff; }
INLINE u64 from_f16(float x) { return x == x ? PUN(_Float16, u16, x) : 0x7fff; }

INLINE u64 from_bf16(float x)
{
    const u64 wide = from_f32(x);
    return x == x ? (wide + 0x7fff + (wide >> 16 & 1)) >> 16 : 0x7fff;
}

/* PTX leaves the NaN of neg and abs unspecified, so here it keeps neither its sign nor its payload.
 */
#define UNLESS_NAN(x, result) ((x) == (x) ? (result) : as_f64(0xfff8000000000001))

/* A conversion to an integer of `size` bits cuts towards zero, and saturates. */
INLINE u64 truncated(double x, int size, bool is_signed)
{
    const __int128 end = (__int128)1 << (size - is_signed), least = is_signed ? -end : 0;
    if (x != x)
        return size == 64 ? 1ULL << 63 : 0;
    return (u64)(x >= (double)end ? end - 1 : x <= (double)least ? least : (__int128)x);
}

/* A shift by the whole width or more leaves only the sign, or nothing. */
#define SHIFT(count, size) ((u32)(count) < (size) ? (u32)(count) : (size))

INLINE u64 inserted(u64 field, u64 into, u8 place, u8 length)
{
    const u64 mask = place > 63 ? 0 : (length > 63 ? ~0ULL : (1ULL << length) - 1) << place;
    return (into & ~mask) | (field << (place & 63) & mask);
}

INLINE u64 permuted(u32 low, u32 high, u32 choices)
{
    u64 result = 0;
    for (int i = 0; i < 4; i++, choices >>= 4) {
        const s8 byte = (s8)(((u64)high << 32 | low) >> 8 * (choices & 7));
        result |= (u64)(u8)(choices & 8 ? byte >> 7 : byte) << 8 * i;
    }
    return result;
}

INLINE u32 shuffled(u32 value, u32 lane, u32 clamp, u32 members)
{
    if (clamp != WARP - 1)
        ptx_fail("a shuffle within part of a warp");
    return ptx_exchange(value, members)[lane % WARP];
}

INLINE bool any_in_warp(bool flag, u32 members)
{
    const u32 *flags = ptx_exchange(flag, members);
    for (int k = 0; k < WARP; k++)
        flag |= flags[k];
    return flag;
}

/* The linker marks the ends of the section that holds a kernel's tables. */
#define TABLE static __attribute__((section("ptx_tables"), used))
TABLE char first_table[1] = {1};
extern const char __start_ptx_tables[] __attribute__((visibility("hidden")));
extern const char __stop_ptx_tables[] __attribute__((visibility("hidden")));
