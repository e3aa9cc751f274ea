/* What the CPU back ends share. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h> /* whose abs must be declared before lanes.h takes the name */
#include <string.h>

#include <lastbit/narrow.h>

#include "lanes/inline.h"

#define LB_TABLE_SPACE

/* Many processors take a hundred cycles over a product with a subnormal operand or result. */
#define LB_SLOW_SUBNORMALS

#define RARE static __attribute__((noinline, unused))
#define TABLE static const __attribute__((aligned(64), unused)) scalar
#define UNLIKELY(condition) __builtin_expect((condition), 0)

/* A compact build does not inline, so it does not know how long these loops are. */
#ifdef LB_COMPACT
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 32")
#endif
#define ROLLED

#include "lanes/precision.h"

/* Part of a table's column, as an initialiser. The compiler makes a constant of it. */
#define TWO_ROWS(table, width, row) \
    (table)[(ptrdiff_t)(width) * (row)], (table)[(ptrdiff_t)(width) * ((row) + 1)]
#define FOUR_ROWS(table, width, row) TWO_ROWS(table, width, row), TWO_ROWS(table, width, (row) + 2)
#define EIGHT_ROWS(table, width, row) \
    FOUR_ROWS(table, width, row), FOUR_ROWS(table, width, (row) + 4)

/* Each way of rounding to a whole number, with its immediate operand on x86-64. */
#define X86_ROUNDINGS(X) X(rint, 8) X(floor, 9) X(ceil, 10) X(trunc, 11)

/* The bits of an f64, rounded to odd at 13 digits. */
#define ODD_F64(w) LB_ODD_(w, (UINT64_C(1) << 40) - 1)

/* The bits of an f32, with its nearest bf16 in their upper half: just under half a unit, and one
   more if the unit is odd, carries into it. */
#define CARRIED_BF16(w) ((w) + 0x7fff + ((w) >> 16 & 1))
