lastbit_library(opencl arrays.c checks.c devices.c launcher.c products.c programs.c solves.c sums.c
    ${device_plans} ${product_calls}/opencl.c ${sum_calls}/opencl.c
    ${LASTBIT_GENERATED}/opencl/array_calls.c)
target_link_libraries(lastbit_opencl PUBLIC OpenCL::OpenCL PRIVATE pthread)
