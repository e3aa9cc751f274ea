target_sources(lastbit PRIVATE attention.c weighted_sum.c)
lastbit_lane_kernels(attention blocks.c)
lastbit_matrix_kernels(strips f32 strip_kernel.c gradients.c)
lastbit_matrix_kernels(strips f64 wider_product.c wider_strip.c gradients.c)
