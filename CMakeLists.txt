cmake_minimum_required(VERSION 3.21)
project(lastbit VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Numerical kernels within one ulp, with the same bits everywhere")

# The BLAS libraries need ELF's weak symbols, and the command needs Linux.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(top_level_on_linux ON)
endif()

option(LASTBIT_BLAS "Build liblastbit_blas and liblastbit_linalg" ${top_level_on_linux})
option(LASTBIT_AVX512 "Build the AVX-512 back end, on x86-64" ON)
option(LASTBIT_LIBM "Build liblastbit_m" ${PROJECT_IS_TOP_LEVEL})
option(LASTBIT_OPENCL "Build liblastbit_opencl, if OpenCL is found" ${PROJECT_IS_TOP_LEVEL})
option(LASTBIT_CUDA "Build liblastbit_cuda, if nvcc is found" ${PROJECT_IS_TOP_LEVEL})
option(LASTBIT_COMMAND "Build the lastbit command" ${top_level_on_linux})
option(LASTBIT_DIGESTS "Have the target short_digests even without the command" OFF)
option(LASTBIT_PYTHON "Build the Python module; pip sets this" OFF)
option(LASTBIT_INSTALL "Add the rules that install the libraries and the command" ${PROJECT_IS_TOP_LEVEL})
option(LASTBIT_REFERENCE "Use MPFR, MPC, Arb, Jansson and Cairo in the command, if found" ON)
option(LASTBIT_TESTS "Build the tests" OFF)
option(LASTBIT_CUDA_CHECKS "Build the CUDA tests and benchmarks, which need no other library" OFF)
option(LASTBIT_SYCL_CHECK "Build the SYCL test; the C++ compiler must be icpx" OFF)
option(LASTBIT_SANITIZE "Build with ASan and UBSan" OFF)
option(LASTBIT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_SHARED_LIBS "Build liblastbit as a shared library" ON)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    set_property(GLOBAL PROPERTY RULE_MESSAGES OFF) # a line for each target, not for each file
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

include(GNUInstallDirs)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

if(LASTBIT_OPENCL)
    find_package(OpenCL QUIET)
endif()
if(LASTBIT_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER) # one from before 11.8 cannot build for sm_90
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_says)
        if(nvcc_says MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 11.8)
            message(STATUS "lastbit: liblastbit_cuda needs CUDA 11.8, and this is ${CMAKE_MATCH_1}")
            set(LASTBIT_CUDA OFF)
        endif()
    endif()
endif()
if(CMAKE_CUDA_COMPILER AND LASTBIT_CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90 CACHE STRING "The GPUs to compile for")
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
endif()

if(APPLE)
    set(LASTBIT_ORIGIN @loader_path)
else()
    set(LASTBIT_ORIGIN $ORIGIN)
endif()

set(LASTBIT_GENERATED ${PROJECT_BINARY_DIR}/generated)

# What every target of ours is compiled with. The floating-point flags come after any that a user
# sets, since the same bits depend on them. Contraction is turned off twice, because Clang warns if
# -fno-fast-math finds it on, and some versions turn it back on.
function(lastbit_target target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        CUDA_STANDARD 17)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
        ${PROJECT_SOURCE_DIR}/src ${LASTBIT_GENERATED}/include ${LASTBIT_GENERATED})
    target_compile_definitions(${target} PRIVATE LB_NO_VECTOR_CALLS) # or GCC would define them itself
    target_compile_definitions(${target} PRIVATE $<$<NOT:$<BOOL:${LASTBIT_AVX512}>>:LB_NO_AVX512>)
    set(flags "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off" -fno-math-errno
        -Wall -Wextra -Wshadow -Wconversion -Wmissing-prototypes -Werror=double-promotion)
    if(MINGW)
        list(APPEND flags -Wno-float-conversion) # which its isnan and signbit set off
    endif()
    if(LASTBIT_WERROR)
        list(APPEND flags -Werror)
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
    endif()
    if(LASTBIT_SANITIZE)
        list(APPEND flags -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
            -fno-sanitize-address-use-after-scope) # which would keep every lane value in memory
        target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags}>")
    # If a parent project's fast-math flags reach the link, the compiler adds code that turns on
    # flush-to-zero as the library loads. Each needs its own antidote, and that of -Ofast is another
    # level. They are given as libraries, which come last on the command line.
    get_target_property(kind ${target} TYPE)
    if(NOT kind MATCHES "STATIC|OBJECT")
        target_link_libraries(${target} PRIVATE -O2 -fno-fast-math -fno-unsafe-math-optimizations)
    endif()
    add_dependencies(${target} lastbit_generated)
endfunction()

include(cmake/builds.cmake)
add_subdirectory(src)
foreach(name opencl cuda)
    if(PROJECT_IS_TOP_LEVEL AND NOT TARGET lastbit_${name})
        message(STATUS "lastbit: liblastbit_${name} is switched off, or its toolkit was not found")
    endif()
endforeach()
if(LASTBIT_COMMAND OR LASTBIT_DIGESTS)
    add_subdirectory(cli)
endif()
if(LASTBIT_COMMAND AND BUILD_SHARED_LIBS)
    add_subdirectory(bench)
endif()
if(LASTBIT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(LASTBIT_CUDA_CHECKS AND TARGET lastbit_cuda)
    add_subdirectory(tests/cuda)
endif()
if(LASTBIT_SYCL_CHECK)
    add_subdirectory(tests/device/sycl)
endif()
if(LASTBIT_PYTHON)
    add_subdirectory(python)
endif()
if(LASTBIT_INSTALL)
    include(cmake/install.cmake)
endif()
