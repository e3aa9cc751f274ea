file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS *.h *.in *.txt
    ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/tools/*.py)
set(generated include/lastbit/values.h include/lastbit/arrays.h include/lastbit/generic.h
    include/lastbit/device.h include/lastbit/opencl_arrays.h include/lastbit/cuda_arrays.h
    ufuncs.inc _core.pyi solve_kernels.h solve_kernels.inc registry.h algorithms.h catalogue.inc callers.inc device_text.inc)
list(TRANSFORM generated PREPEND ${LASTBIT_GENERATED}/)
add_custom_command(OUTPUT generated.stamp BYPRODUCTS ${generated}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/generate.py ${LASTBIT_GENERATED}
    COMMAND ${CMAKE_COMMAND} -E touch generated.stamp
    DEPENDS ${generator_inputs} ${PROJECT_SOURCE_DIR}/records.json
    COMMENT "Expanding the registry")
add_custom_target(lastbit_generated DEPENDS generated.stamp)

add_library(lastbit arrays/entries.c arrays/run.c narrow/exported.c runtime/selftest.c
    runtime/settings.c runtime/status.c runtime/threads.c)
add_library(lastbit::lastbit ALIAS lastbit)
lastbit_target(lastbit)
set_target_properties(lastbit PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(lastbit PRIVATE LB_VERSION_TEXT="${PROJECT_VERSION}")
target_include_directories(lastbit INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${LASTBIT_GENERATED}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lastbit PRIVATE pthread m)

# liblastbit_NAME, which is lastbit::NAME. Each is a component of the package.
function(lastbit_library name)
    add_library(lastbit_${name} ${ARGN})
    add_library(lastbit::${name} ALIAS lastbit_${name})
    lastbit_target(lastbit_${name})
    set_target_properties(lastbit_${name} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME ${name} INSTALL_RPATH $ORIGIN)
    target_link_libraries(lastbit_${name} PUBLIC lastbit)
endfunction()

if(LASTBIT_BLAS)
    lastbit_library(blas blas/errors.c blas/routines.c)
endif()
if(OpenCL_FOUND AND LASTBIT_OPENCL)
    add_subdirectory(opencl)
endif()
if(CMAKE_CUDA_COMPILER AND LASTBIT_CUDA)
    add_subdirectory(cuda)
endif()

# The builds of runtime/builds.h, each with its lane header and its flags.
macro(lastbit_build build lanes)
    list(APPEND LASTBIT_BUILDS ${build})
    set(LASTBIT_LANES_${build} ${lanes})
    set(LASTBIT_FLAGS_${build} ${ARGN})
endmacro()

set(LASTBIT_BUILDS)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    lastbit_build(scalar scalar $<$<BOOL:${LASTBIT_SANITIZE}>:-fno-sanitize=all>) # its twin has them
    lastbit_build(scalar_fma scalar -mfma)
    # GCC would copy lane values in 16-byte pieces, and loading one back would stall.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-mmove-max=256 LASTBIT_HAS_MOVE_MAX)
    if(LASTBIT_HAS_MOVE_MAX)
        set(whole_moves -mmove-max=256 -mstore-max=256)
    endif()
    lastbit_build(avx2 avx2 -mfma -mavx2 -mf16c ${whole_moves})
    lastbit_build(avx512 avx512 -mfma -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    lastbit_build(scalar scalar)
    lastbit_build(neon neon)
else()
    lastbit_build(scalar scalar)
endif()

# Compiles some of liblastbit's sources for one build.
function(lastbit_objects target build)
    cmake_parse_arguments(PARSE_ARGV 2 unit "" "" "SOURCES;DEFINE;FLAGS")
    add_library(${target} OBJECT ${unit_SOURCES})
    lastbit_target(${target})
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE ${unit_DEFINE})
    # Lane values wider than a register are passed only inside a unit, so their ABI is no concern.
    target_compile_options(${target} PRIVATE ${LASTBIT_FLAGS_${build}} ${unit_FLAGS}
        -fno-trapping-math -Wno-psabi)
    target_sources(lastbit PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_subdirectory(solve)

foreach(build ${LASTBIT_BUILDS})
    set(lanes ${LASTBIT_LANES_${build}})
    lastbit_objects(lastbit_${build}_elementwise ${build} SOURCES arrays/elementwise.c DEFINE LB_BUILD=${build})
    foreach(bits 32 64)
        # The vectoriser would pack a complex value through memory, which stalls.
        lastbit_objects(lastbit_${build}_f${bits} ${build} SOURCES arrays/build.c
            DEFINE LB_BITS=${bits} LB_BUILD=${build} LB_LANES="lanes/${lanes}.h"
                $<$<STREQUAL:${lanes},scalar>:LB_ONE_VALUE_CALLS>
            FLAGS -fno-tree-vectorize -fno-tree-slp-vectorize)
        # The sanitizers see these algorithms in scalar form, and the tests fence the loops' arrays.
        if(LASTBIT_SANITIZE AND NOT lanes STREQUAL scalar)
            target_compile_options(lastbit_${build}_f${bits} PRIVATE -fno-sanitize=all)
        endif()
    endforeach()
endforeach()
