set(kernels ${generated})
list(FILTER kernels INCLUDE REGEX "/cuda/kernels/[^/]*$")
lastbit_library(cuda arrays.c conversions.cu launches.cu operations.c tables.cu workspaces.cu
    ${kernels} ${device_plans} ${entries}/cuda.c
    ${LASTBIT_GENERATED}/cuda/array_calls_f32.cu ${LASTBIT_GENERATED}/cuda/array_calls_f64.cu)
set_target_properties(lastbit_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden)
target_compile_options(lastbit_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-ftz=false>) # for its casts
if(LASTBIT_WERROR) # a kernel that spills registers is then an error
    target_compile_options(lastbit_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-warn-spills>)
endif()
if(NOT BUILD_SHARED_LIBS)
    target_link_libraries(lastbit_cuda INTERFACE CUDA::cudart_static stdc++)
endif()
