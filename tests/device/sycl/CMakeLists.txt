enable_language(CXX)
add_executable(sycl_check kernels.cpp digest.c)
lastbit_target(sycl_check)
target_compile_options(sycl_check PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsycl;-fp-model=precise;-foffload-fp32-prec-div;-foffload-fp32-prec-sqrt>")
target_link_options(sycl_check PRIVATE -fsycl -foffload-fp32-prec-div -foffload-fp32-prec-sqrt)
target_link_libraries(sycl_check PRIVATE lastbit_tools)
