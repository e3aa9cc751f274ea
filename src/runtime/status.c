#include <lastbit/status.h>

const char *lb_status_message(lb_status status)
{
    switch (status) { /* clang-format off */
    case LB_SUCCESS: return "success";
    case LB_UNKNOWN_BACKEND: return "no back end has that name";
    case LB_UNSUPPORTED_BACKEND: return "this processor does not run that back end";
    case LB_BAD_THREAD_COUNT: return "the thread count must be from 1 to 1024";
    case LB_NO_MEMORY: return "there is no memory for the workspace";
    case LB_BAD_LAYOUT: return "layout must be LB_ROW_MAJOR or LB_COL_MAJOR";
    case LB_BAD_SIDE: return "side must be LB_LEFT or LB_RIGHT";
    case LB_BAD_UPLO: return "uplo must be LB_UPPER or LB_LOWER";
    case LB_BAD_TRANS: return "trans must be LB_NO_TRANS, LB_TRANS, LB_CONJ_TRANS or LB_CONJ_NO_TRANS";
    case LB_BAD_DIAG: return "diag must be LB_NON_UNIT or LB_UNIT";
    case LB_BAD_M: return "m is negative";
    case LB_BAD_N: return "n is negative";
    case LB_BAD_K: return "k is negative";
    case LB_BAD_A: return "a is null";
    case LB_BAD_LDA: return "lda must be at least 1 and the length of A's stored rows or columns, or k + 1 for a band";
    case LB_BAD_X: return "x is null";
    case LB_BAD_INCX: return "incx is zero";
    case LB_BAD_STRIDE_X: return "stride_x is zero";
    case LB_BAD_B: return "b is null";
    case LB_BAD_LDB: return "ldb must be at least 1 and the length of B's stored rows or columns";
    case LB_BAD_STRIDE_B: return "stride_b is zero";
    case LB_BAD_COUNT: return "count is negative";
    case LB_BAD_OPERATION: return "the operation is not one that this call has";
    case LB_BAD_TYPE: return "the type is not one that this operation takes";
    case LB_BAD_RESULT_TYPE: return "the operation has no result of that type";
    case LB_BAD_LINES: return "the number of lines is negative";
    case LB_BAD_Y: return "y is null";
    case LB_BAD_OUT: return "out is null, or a stride of 0 gives two results one place";
    case LB_BAD_LEADING_DIMENSION: return "a leading dimension is less than the number of columns";
    case LB_BAD_ACCUMULATOR: return "the bytes are not an accumulator of this type and version";
    case LB_FULL_ACCUMULATOR: return "an accumulator holds at most 2^63 - 1 terms";
    case LB_ROW_TOO_LONG: return "on a device, a row of a softmax or a norm has at most 2^30 entries";
    case LB_DRIVER_ERROR: return "the device's driver reported an error";
    case LB_BAD_BUFFER: return "a buffer is null, or too small for the call";
    case LB_NO_F64: return "the device has no f64";
    case LB_NO_SUBNORMALS: return "the device flushes f32 subnormals";
    case LB_NO_EXACT_DIVIDE: return "the device has no exact f32 division and sqrt";
    case LB_FAILS_SELFTEST: return "the device fails the self-test";
    case LB_BAD_TRANSB: return "transb must be LB_NO_TRANS, LB_TRANS, LB_CONJ_TRANS or LB_CONJ_NO_TRANS";
    case LB_BAD_C: return "c is null";
    case LB_BAD_LDC: return "ldc must be at least 1, and m if column-major or n if row-major";
    case LB_BAD_STRIDE_C: return "stride_c is zero";
    case LB_BAD_INCY: return "incy is zero";
    case LB_BAD_STRIDE_Y: return "stride_y is zero";
    case LB_BAD_STRIDE_A: return "stride_a is zero";
    case LB_NOT_POSITIVE_DEFINITE: return "the matrix is not positive definite";
    case LB_MISSING_OPERAND: return "an operand is left out, or its data is null";
    case LB_BAD_SHAPE: return "an operand's shape does not suit the operation or the other operands";
    case LB_BAD_STRIDES: return "a matrix lies neither by rows nor by columns, or a stride of 0 gives two results one place";
    case LB_BAD_ATTRIBUTE: return "an attribute is out of range, or does not suit the shapes";
    case LB_BAD_INDEX: return "an index or a divisor is out of range";
    } /* clang-format on */
    return "unknown status";
}
