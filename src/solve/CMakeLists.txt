target_sources(lastbit PRIVATE cholesky.c entries.c schedule.c)

# The vectoriser would pack a complex value through memory, which stalls the chain of divisions.
set_source_files_properties(trsv.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

foreach(type f32 f64 cf32 cf64)
    lastbit_matrix_kernels(solves ${type} lane_kernels.c trsv.c)
endforeach()
