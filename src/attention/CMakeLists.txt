target_sources(lastbit PRIVATE attention.c weighted_sum.c)
lastbit_lane_kernels(attention blocks.c)
lastbit_matrix_kernels(weighted f64 wider_product.c)
