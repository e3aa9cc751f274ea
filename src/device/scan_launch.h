/* Describes one launch of the recurrence's kernel. The host and the kernel share this file. */
#pragma once

#include <lastbit/reduction.h>

enum { LB_SCAN_GROUP = 64 };

/* Element i of a line has the index first + i step + line stride. */
typedef struct {
    lb_i64 first, step, stride;
} lb_scan_view;

typedef struct {
    lb_i64 lines, n, first_group;
    lb_scan_view a, b, y, exponent;
    int parts, has_b, has_exponent;
} lb_scan_launch;
