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
lastbit_cuda_program(digests digests.c)
lastbit_cuda_program(operations operations.c ../operations/places.c ../operations/trials.c)
lastbit_cuda_program(tensor_cores tensor_cores.cu)
target_compile_options(cuda_both_sides PRIVATE --use_fast_math -Xcompiler=-O3,-march=native)
foreach(name digests operations)
    target_link_libraries(cuda_${name} PRIVATE lastbit_tools)
endforeach()

add_executable(cuda_kept_results kept_results.c)
lastbit_target(cuda_kept_results)
target_link_libraries(cuda_kept_results PRIVATE lastbit_tools)

lastbit_cuda_program(bench_functions ${PROJECT_SOURCE_DIR}/bench/cuda_functions.cu)
lastbit_cuda_program(bench_sums ${PROJECT_SOURCE_DIR}/bench/cuda_sums.cu)
if(TARGET CUDA::cublas)
    lastbit_cuda_program(bench_library ${PROJECT_SOURCE_DIR}/bench/cuda_library.cpp)
    target_link_libraries(cuda_bench_library PRIVATE CUDA::cublas)
endif()

if(LASTBIT_TESTS)
    # No test runs these, and they are slow to compile, so CI asks for them by name.
    set_target_properties(cuda_bench_functions cuda_bench_sums PROPERTIES EXCLUDE_FROM_ALL ON)
    set(LASTBIT_CUDA_TESTS arrays both_sides classes digests operations)
    add_subdirectory(../ptx ptx)
endif()
