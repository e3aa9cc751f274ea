/* What calls that can fail return. */
#ifndef LASTBIT_STATUS_H
#define LASTBIT_STATUS_H

#include <lastbit/types.h>

typedef enum lb_status {
    LB_SUCCESS = 0,
    LB_UNKNOWN_BACKEND = 1,
    LB_UNSUPPORTED_BACKEND = 2,
    LB_BAD_THREAD_COUNT = 3,
    LB_NO_MEMORY = 4,

    /* The first bad argument of a solve, by its name in <lastbit/solve.h>. */
    LB_BAD_LAYOUT = 10,
    LB_BAD_SIDE = 11,
    LB_BAD_UPLO = 12,
    LB_BAD_TRANS = 13,
    LB_BAD_DIAG = 14,
    LB_BAD_M = 15,
    LB_BAD_N = 16,
    LB_BAD_K = 17,
    LB_BAD_A = 18,
    LB_BAD_LDA = 19,
    LB_BAD_X = 20,
    LB_BAD_INCX = 21,
    LB_BAD_STRIDE_X = 22,
    LB_BAD_B = 23,
    LB_BAD_LDB = 24,
    LB_BAD_STRIDE_B = 25,
    LB_BAD_COUNT = 26,

    /* The same for a sum, which also uses some of those above. */
    LB_BAD_OPERATION = 27,
    LB_BAD_TYPE = 28,
    LB_BAD_RESULT_TYPE = 29,
    LB_BAD_LINES = 30,
    LB_BAD_Y = 31,
    LB_BAD_OUT = 32,
    LB_BAD_LEADING_DIMENSION = 33,
    LB_BAD_ACCUMULATOR = 34,
    LB_FULL_ACCUMULATOR = 35,
    LB_ROW_TOO_LONG = 36,

    /* From a device's library, whose lb_cl_error or lb_cuda_error says more. */
    LB_DRIVER_ERROR = 40,
    LB_BAD_BUFFER = 41,
    LB_NO_F64 = 42,
    LB_NO_SUBNORMALS = 43,
    LB_NO_EXACT_DIVIDE = 44,
    LB_FAILS_SELFTEST = 45,

    /* The bad arguments of <lastbit/products.h> that the solves do not have. LB_BAD_TRANS names
       transa. */
    LB_BAD_TRANSB = 50,
    LB_BAD_C = 51,
    LB_BAD_LDC = 52,
    LB_BAD_STRIDE_C = 53,
    LB_BAD_INCY = 54,
    LB_BAD_STRIDE_Y = 55,
    LB_BAD_STRIDE_A = 56,

    /* From potrf, which has then written the columns before the failing minor. */
    LB_NOT_POSITIVE_DEFINITE = 60,

    /* From a request, which also uses LB_BAD_OPERATION and LB_BAD_TYPE. lb_check_request names the
     * operand.
     */
    LB_MISSING_OPERAND = 70,
    LB_BAD_SHAPE = 71,
    LB_BAD_STRIDES = 72,
    LB_BAD_ATTRIBUTE = 73,

    /* From a sparse product, which has then left that member of its batch as it was. */
    LB_BAD_INDEX = 74
} lb_status;

/* A phrase that explains a status. */
#if !defined(LB_OPENCL) && !defined(__CUDACC_RTC__)
LB_EXTERN_C_ LB_API const char *lb_status_message(lb_status status);
#endif

#endif
