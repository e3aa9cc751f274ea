lastbit_library(opencl arrays.c checks.c devices.c operations.c programs.c
    ${device_plans} ${entries}/opencl.c
    ${LASTBIT_GENERATED}/opencl/array_calls.c)
target_link_libraries(lastbit_opencl PUBLIC OpenCL::OpenCL PRIVATE pthread)
