lastbit_library(opencl arrays.c checks.c programs.c solves.c ../device/plan.c)
target_link_libraries(lastbit_opencl PUBLIC OpenCL::OpenCL PRIVATE pthread)
