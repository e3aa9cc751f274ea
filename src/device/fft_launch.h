/* Describes one launch of the transforms' kernels. The host and the kernels share this file. */
#pragma once

#include <lastbit/reduction.h>

enum { LB_FFT_GROUP = 64, LB_FFT_LARGEST_IN_THREAD = 9 };

/* How a line of x becomes the input of a complex transform, and its results a line of y. */
enum {
    LB_FFT_COMPLEX,
    LB_FFT_HALVED_FROM_REAL,
    LB_FFT_WHOLE_FROM_REAL,
    LB_FFT_HALVED_TO_REAL,
    LB_FFT_WHOLE_TO_REAL
};

/* What fft_step_kernel does. The middle three are for Bluestein's method. */
enum { LB_FFT_LOAD, LB_FFT_LOAD_CHIRP, LB_FFT_KEEP_FILTER, LB_FFT_FILTER, LB_FFT_STORE };

/* Element i of a line has the index first + i step + line stride. */
typedef struct {
    lb_i64 first, step, stride;
} lb_fft_view;

typedef struct {
    lb_i64 lines, items, first_group; /* a thread takes one item of one line */
    lb_i64 n, m; /* the complex transform's length, and that of its stages, which may be longer */
    /* Where these begin in the table, after the m roots. The filter is last. */
    lb_i64 tangles, chirp, filter;
    lb_i64 rows; /* the length of the transforms that a stage joins */
    lb_fft_view x, y;
    lb_u64_ scale; /* its bits */
    int form, flag, action, radix, generator;
} lb_fft_launch;
