target_sources(lastbit PRIVATE schedule.c)
foreach(type f32 f64)
    lastbit_matrix_kernels(convolution ${type} lane_kernels.c)
endforeach()
