/* The trsv that one thread of a user's kernel can call, on arrays in the address space LB_SPACE. It
   is the order of operations in docs/solves.md, word for word. */

LB_DEVICE_API LB_TRSV_(LB_NAME, LB_SPACE stored)
{
    options o = {layout, LB_LEFT, uplo, trans, diag};
    lb_status status =
        check_vector(o, n, check_full_matrix(n, n > 0 && !a, lda), n > 0 && !x, incx);
    if (status || n == 0)
        return status;

    lb_i64 direction = is_backwards(o) ? -1 : 1, inc = direction * incx;
    lb_i64 row_stride = direction * (is_by_rows(o) ? lda : 1),
           column_stride = direction * (lda + 1) - row_stride;
    a += is_backwards(o) ? (n - 1) * (lda + 1) : 0;
    x -= inc < 0 ? (n - 1) * inc : 0;
    for (lb_i64 i = 0; i < n; i++) {
        element value = taken(x[i * inc]);
        for (lb_i64 panel = 0; panel < i; panel += PANEL) {
            element sum = zero_element();
            for (lb_i64 j = panel; j < panel + PANEL && j < i; j++)
                sum = multiply_add(
                    coefficient(a[i * row_stride + j * column_stride], is_conjugated(o)),
                    taken(x[j * inc]), sum);
            value = subtract(value, sum);
        }
        if (diag == LB_NON_UNIT)
            value =
                divide(value, coefficient(a[i * (row_stride + column_stride)], is_conjugated(o)));
        x[i * inc] = given(value);
    }
    return LB_SUCCESS;
}
