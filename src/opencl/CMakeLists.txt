lastbit_library(opencl arrays.c checks.c devices.c programs.c solves.c sums.c ../device/plan.c
    ../device/sum_plan.c ${sum_calls}/opencl.c ${LASTBIT_GENERATED}/opencl/array_calls.c)
target_link_libraries(lastbit_opencl PUBLIC OpenCL::OpenCL PRIVATE pthread)
