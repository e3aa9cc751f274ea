/* The kernel of Cholesky's diagonal blocks, for OpenCL and CUDA. product_launch.h says what one
   launch does. */
#pragma once

/* Each thread has one row. For each column j, the group shares the conjugate of row j, and then the
   root that its thread finds. */
LB_KERNEL_OF(LB_FACTOR_GROUP, factor_kernel)
(lb_factor_launch p, LB_GLOBAL stored *a, LB_GLOBAL lb_i64 *minors)
{
    LB_SHARED element known[LB_FACTOR_GROUP];
    const int i = LB_THREAD;
    lb_i64 member = p.first_group + LB_GROUP, minor = 0;
    lb_i64 first = p.block.first + member * p.block.stride, row = first + i * p.block.row;
    for (int j = 0; j < p.n; j++) {
        int mine = i >= j && i < p.n;
        if (i < j)
            known[i] = coefficient(a[first + j * p.block.row + i * p.block.column], 1);
        LB_BARRIER;
        element sum = zero_element(), value = sum;
        if (mine) {
            for (int q = 0; q < j; q++)
                sum = multiply_add(known[q], taken(a[row + q * p.block.column]), sum);
            value = subtract(taken(a[row + j * p.block.column]), sum);
        }
        if (i == j)
            known[j] = value = root_of(real_part(value));
        LB_BARRIER;
        element root = known[j];
        if (mine)
            a[row + j * p.block.column] =
                given(i == j ? value : divide(value, conjugated_by(root, -1)));
        if (!minor && is_nan(real_part(root)))
            minor = p.before + j + 1;
        LB_GLOBAL_BARRIER;
    }
    if (i == 0 && minors && (p.before == 0 || minors[p.first_minor + member * p.minor_stride] == 0))
        minors[p.first_minor + member * p.minor_stride] = minor;
}
