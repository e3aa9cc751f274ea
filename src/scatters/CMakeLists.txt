target_sources(lastbit PRIVATE one_column.c panels.c segments.c sparse_product.c)

# Sums of every type are estimated in f64 lanes.
lastbit_matrix_kernels(segments f64 segment_sums.c)
