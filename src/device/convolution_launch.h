/* Describes one launch of a convolution's kernel. The host and the kernels share this file. */
#pragma once

#include "convolution/shape.h"

/* A tile has LB_CONVOLUTION_TILE rows and as many places. */
enum { LB_CONVOLUTION_GROUP = 256, LB_CONVOLUTION_TILE = 64 };

/* The grid goes along the places, down the rows and through the members. */
typedef struct {
    lb_convolution shape;
    lb_i64 first_group[3];
} lb_convolution_launch;
