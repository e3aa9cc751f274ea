# The CUDA tests and benchmarks. They compile without a GPU, and say so when they are run without one.
enable_language(CXX)

function(lastbit_cuda_program name)
    add_executable(cuda_${name} ${ARGN})
    lastbit_target(cuda_${name})
    set_target_properties(cuda_${name} PROPERTIES CXX_STANDARD 17)
    target_include_directories(cuda_${name} PRIVATE ..)
    target_link_libraries(cuda_${name} PRIVATE lastbit_cuda CUDA::cudart_static)
endfunction()

lastbit_cuda_program(arrays arrays.cpp)
lastbit_cuda_program(both_sides both_sides.cu)
lastbit_cuda_program(classes classes.cu)
lastbit_cuda_program(solves solves.c ../helpers/device_solves.c)
target_compile_options(cuda_both_sides PRIVATE --use_fast_math -Xcompiler=-O3,-march=native)
target_link_libraries(cuda_solves PRIVATE lastbit_tools)

lastbit_cuda_program(bench_functions ${PROJECT_SOURCE_DIR}/bench/cuda_functions.cu)
if(TARGET CUDA::cublas)
    lastbit_cuda_program(bench_library ${PROJECT_SOURCE_DIR}/bench/cuda_library.cpp)
    target_link_libraries(cuda_bench_library PRIVATE CUDA::cublas)
endif()
