/* The shapes that take an operation's kernels down paths which drawn cases could miss. An operation
   needs none here, but a kernel that has blocks, tiles or a second method should have some. */
#pragma once

#include "operations/trials.h"

enum { BUSY = -1, ANY_SUM = -1 };
enum { F32 = 1 << LB_TYPE_F32, F64 = 1 << LB_TYPE_F64, CF32 = 1 << LB_TYPE_CF32, EVERY = -1 };
enum { ENDS = F32 | 1 << LB_TYPE_CF64 }; /* the narrowest and the widest that a solve has */

static const struct shape {
    int operation;
    lb_i64 members, sizes[MOST_SIZES];
    int cases; /* of each type */
    int types;
    enum extent extent; /* the least that has it */
} shapes[] = {
#include "operations/shapes/attention.inc"
#include "operations/shapes/convolution.inc"
#include "operations/shapes/matrices.inc"
#include "operations/shapes/norms.inc"
#include "operations/shapes/optimisers.inc"
#include "operations/shapes/scans.inc"
#include "operations/shapes/scatters.inc"
#include "operations/shapes/sums.inc"
#include "operations/shapes/transforms.inc"
};

/* Shapes whose rows start on 16 bytes when they are dense. Some fill a device's tiles, and some end
   inside one. A product's last slice is not whole. */
static const struct dense_shape {
    int operation;
    lb_i64 members, sizes[MOST_SIZES];
    enum layout layout;
    bool has_flags; /* whether all are set */
} dense_shapes[] = {
    {ANY_SUM, 2, {4096}, AS_ROWS, false},
    {LB_GEMM, BUSY, {64, 68, 128}, AS_ROWS, false},
    {LB_GEMM, BUSY, {36, 68, 100}, AS_ROWS, false},
    {LB_GEMM, BUSY, {36, 68, 100}, AS_COLUMNS, false},
    {LB_GEMM, 1, {16, 260, 16}, AS_ROWS, false},
    {LB_TRSM, 1, {288, 1}, AS_ROWS, false},
    {LB_TRSM, 1, {288, 1}, AS_ROWS, true},
    {LB_TRSM, 1, {288, 1}, AS_COLUMNS, false},
    {LB_TRSM, 1, {288, 1}, AS_COLUMNS, true},
    {LB_WEIGHTED_SUM, 1, {64, 132, 64}, AS_ROWS, false},
    {LB_ATTENTION, 1, {64, 64, 128, 64}, AS_ROWS, false},
    {LB_ATTENTION, 1, {64, 64, 128, 64}, AS_ROWS, true},
    {LB_ATTENTION_GRADIENTS, BUSY, {64, 64, 128, 64}, AS_ROWS, false},
    {LB_ATTENTION_GRADIENTS, BUSY, {40, 64, 104, 64}, AS_ROWS, false},
    {LB_ATTENTION_GRADIENTS, BUSY, {24, 64, 40, 64}, AS_ROWS, false},
    {LB_LAYER_NORM, 2, {2048}, AS_ROWS, false},
    {LB_RMS_NORM, 2, {2048}, AS_ROWS, false},
    {LB_ADAM, 1, {4096, 5}, AS_ROWS, false},
    {LB_FFT, 2, {512}, AS_ROWS, false},
    {LB_RFFT, 2, {512}, AS_ROWS, false},
    {LB_IRFFT, 2, {0, 512}, AS_ROWS, false},
};
