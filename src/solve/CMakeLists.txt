target_sources(lastbit PRIVATE cholesky.c schedule.c ${entries}/host_solve.c)

# The vectoriser would pack a complex value through memory, which stalls the chain of divisions.
# A band's short loops run up to a quarter slower if they happen to straddle a cache line.
set_source_files_properties(trsv.c PROPERTIES COMPILE_OPTIONS "-fno-tree-slp-vectorize;-falign-loops=64")

foreach(type f32 f64 cf32 cf64)
    lastbit_matrix_kernels(solves ${type} lane_kernels.c trsv.c)
endforeach()
