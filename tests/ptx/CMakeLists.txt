# The emulated GPU, and the CUDA library and tests linked against it from the objects that nvcc has
# already made. All are in the build's folder ptx/. One library is both CUDA's runtime and its driver.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ptx)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ptx)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

add_library(ptx_machine SHARED driver.c graphs.c kernels.c memory.c runtime.c shared_memory.c threads.c)
lastbit_target(ptx_machine)
set_target_properties(ptx_machine PROPERTIES OUTPUT_NAME ptx)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/ptx/driver)
file(CREATE_LINK ../libptx.so ${PROJECT_BINARY_DIR}/ptx/driver/libcuda.so.1 SYMBOLIC)
set(our_library liblastbit_cuda.so.${PROJECT_VERSION_MAJOR}) # which the command loads
file(CREATE_LINK ../${our_library} ${PROJECT_BINARY_DIR}/ptx/driver/${our_library} SYMBOLIC)
target_include_directories(ptx_machine SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(ptx_machine PRIVATE _GNU_SOURCE PYTHON="${Python3_EXECUTABLE}"
    TRANSLATOR="${CMAKE_CURRENT_SOURCE_DIR}/translate.py" CACHE="${PROJECT_BINARY_DIR}/ptx/kernels")
# Its threads change stacks behind the processor's back, and most of its time goes to short calls.
target_compile_options(ptx_machine PRIVATE -fcf-protection=none -fno-semantic-interposition)
# Its symbols have a version, or those of the real runtime would be taken when PyTorch has loaded it.
target_link_options(ptx_machine PRIVATE -Wl,-Bsymbolic-functions,--default-symver)
target_link_libraries(ptx_machine PRIVATE ${CMAKE_DL_LIBS})

add_library(ptx_library SHARED $<TARGET_OBJECTS:lastbit_cuda>)
set_target_properties(ptx_library PROPERTIES OUTPUT_NAME lastbit_cuda SOVERSION ${PROJECT_VERSION_MAJOR}
    LINKER_LANGUAGE CXX)
target_link_libraries(ptx_library PUBLIC lastbit ptx_machine)
target_link_options(ptx_library PRIVATE -Wl,--no-undefined)

foreach(name ${LASTBIT_CUDA_TESTS})
    add_executable(ptx_${name} $<TARGET_OBJECTS:cuda_${name}>)
    set_target_properties(ptx_${name} PROPERTIES OUTPUT_NAME cuda_${name} LINKER_LANGUAGE CXX)
    target_link_libraries(ptx_${name} PRIVATE ptx_library lastbit_tools)
endforeach()
