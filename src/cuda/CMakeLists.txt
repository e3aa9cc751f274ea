lastbit_library(cuda launches.cu matrices.c product_kernels.cu solve_kernels.cu sum_kernels.cu sums.c
    ${device_plans} ${product_calls}/cuda.c ${sum_calls}/cuda.c
    ${LASTBIT_GENERATED}/cuda/array_calls_f32.cu ${LASTBIT_GENERATED}/cuda/array_calls_f64.cu)
set_target_properties(lastbit_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden)
if(NOT BUILD_SHARED_LIBS)
    target_link_libraries(lastbit_cuda INTERFACE CUDA::cudart_static stdc++)
endif()
