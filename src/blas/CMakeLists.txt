if(NOT LASTBIT_BLAS)
    return()
endif()

# Every source of liblastbit_blas is in an object library, since other libraries have them too.
lastbit_library(blas)
set(owner lastbit_blas)
set(named_by_blas -Wno-missing-prototypes) # which are in the headers of the program that calls them
lastbit_objects(lastbit_blas_routines baseline FLAGS ${named_by_blas}
    SOURCES ${LASTBIT_GENERATED}/blas/entries.c auxiliary.c errors.c level2.c level3.c)
lastbit_objects(lastbit_blas_vectors baseline
    SOURCES kernels.c level1.c matrices.c rotations.c sums.c vectors.c)
foreach(type f32 f64 cf32 cf64)
    lastbit_matrix_kernels(blas ${type} kernels/typed.c)
endforeach()
foreach(build ${LASTBIT_BUILDS})
    lastbit_objects(lastbit_${build}_quick_sum ${build} SOURCES kernels/quick_sum.c
        DEFINE LB_BITS=64 LB_BUILD=${build} LB_LANES="lanes/${LASTBIT_LANES_${build}}.h")
endforeach()
target_link_libraries(lastbit_blas PRIVATE ${CMAKE_DL_LIBS} m)

# Puts the whole BLAS into another library.
function(lastbit_add_blas target)
    get_target_property(objects lastbit_blas SOURCES)
    target_sources(${target} PRIVATE ${objects})
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS} m)
endfunction()

# The same with error handlers, to stand as the system's BLAS. It is in a folder of its own, so that
# it is used only where it is chosen. $ORIGIN is the folder of a link to it, if there is one.
if(BUILD_SHARED_LIBS)
    add_library(lastbit_system_blas SHARED handlers.c)
    lastbit_target(lastbit_system_blas)
    lastbit_add_blas(lastbit_system_blas)
    target_compile_options(lastbit_system_blas PRIVATE ${named_by_blas})
    target_link_libraries(lastbit_system_blas PRIVATE lastbit)
    set_target_properties(lastbit_system_blas PROPERTIES OUTPUT_NAME blas SOVERSION 3 C_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/blas INSTALL_RPATH "$ORIGIN/..;${CMAKE_INSTALL_FULL_LIBDIR}")
endif()
