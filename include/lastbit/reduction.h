/* The general form of a sum, mean, dot product, norm, variance, cumulative sum or softmax, with any
   types and strides. <lastbit/sums.h> has a plainer call for each common case, and says what the
   results are. */
#ifndef LASTBIT_REDUCTION_H
#define LASTBIT_REDUCTION_H

#include <lastbit/status.h>

enum {
    LB_SUM = 1,
    LB_MEAN = 2,
    LB_NORM = 3,
    LB_DOT = 4,
    LB_DOTC = 5, /* with x conjugated */
    LB_LOGSUMEXP = 6,
    LB_SOFTMAX = 7,
    LB_LOG_SOFTMAX = 8,
    LB_VAR = 9,
    LB_STD = 10,
    LB_CUMSUM = 19
};

enum {
    LB_TYPE_BF16 = 1,
    LB_TYPE_F16 = 2,
    LB_TYPE_F32 = 3,
    LB_TYPE_F64 = 4,
    LB_TYPE_CF32 = 5,
    LB_TYPE_CF64 = 6
};

/* Element i of line k of an array is at index k * line + i * element. Either may be negative, and
   for an input either may be 0. */
typedef struct lb_strides {
    lb_i64 line, element;
} lb_strides;

/* One operation on each of several lines of n elements. Only the dot products read y. Only cumsum,
   softmax and log_softmax have n results for a line, and the others ignore out.element. A variance
   divides by n - ddof, and y.element is that ddof, which makes it 0 unless it is set.

   Sums, cumulative sums, means and dot products are rounded to any real type if x is real, and to
   either complex one if it is complex. Norms, variances and standard deviations are rounded to any
   real type. The softmax family takes real types, and has results of the same type. A result_type
   of 0 means x's own, or its parts' for a real result. */
typedef struct lb_reduction {
    int operation, type, result_type;
    lb_i64 lines, n;
    lb_strides x, y, out;
} lb_reduction;

/* On a GPU, the limit on n for the softmax family, attention, and the layer and RMS norms. */
#define LB_LONGEST_DEVICE_ROW (1 << 30)

/* Results must not overlap each other or an input, except that softmax and log_softmax may be in
   place, with the same strides. */
#ifndef LB_OPENCL
LB_EXTERN_C_ LB_API lb_status lb_reduce(const lb_reduction *reduction, const void *x, const void *y,
                                        void *out);
#endif

#endif
