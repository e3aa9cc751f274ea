/* A convolution as the kernels see it: a product whose second factor is x, unfolded. The host and
   the device kernels share this file, so it has no pointers. */
#pragma once

/* An index that has four digits, of which the last runs quickest. Each digit moves along an array
   by its step. In x, the last three also move along the axes, and may leave the image. */
typedef struct {
    lb_i64 length[4], step[4];
    int move[3];
} lb_grid;

/* Entry (i, j) of a member has the index first + i row + member stride + the offset of j. */
typedef struct {
    lb_i64 first, row, stride;
    lb_grid columns;
} lb_grid_rows;

/* Result (i, j) is the sum over k of weight (i, k) times the number of x at term k from place j,
   or times zero if that is outside the image. The terms go by channel and tap, and the places by
   sample and position. Coordinates are taken modulo 2^32, which puts negative ones outside. */
typedef struct {
    lb_i64 count, rows;
    lb_i64 first, stride; /* of x, where every digit is 0 */
    lb_grid terms, places;
    int origin[3], size[3];
    lb_grid_rows weight, y;
    lb_i64 first_bias, bias_step, bias_stride;
    int has_bias;
} lb_convolution;
