if(NOT LASTBIT_BLAS)
    return()
endif()

lastbit_library(linalg)
set(owner lastbit_linalg)
lastbit_objects(lastbit_potrf baseline FLAGS -Wno-missing-prototypes
    SOURCES ${LASTBIT_GENERATED}/blas/potrf_entries.c ../blas/potrf.c)

if(LASTBIT_SANITIZE) # which could not see into it
    set(LASTBIT_LAPACK OFF)
endif()
if(LASTBIT_LAPACK)
    lastbit_objects(lastbit_lapack_runtime baseline FLAGS -Wno-missing-prototypes SOURCES runtime.c)

    # The source is fetched only when this target is built. Where that fails, an empty object takes
    # LAPACK's place, except in the Python distribution.
    find_program(LASTBIT_GFORTRAN NAMES ${CMAKE_LIBRARY_ARCHITECTURE}-gfortran gfortran DOC "LAPACK's compiler")
    add_library(lastbit_no_lapack OBJECT ${CMAKE_CURRENT_BINARY_DIR}/../empty.c)
    set(options --processor ${CMAKE_SYSTEM_PROCESSOR} --widths 32 $<$<BOOL:${LASTBIT_LAPACK_64}>:64>)
    if(NOT LASTBIT_LAPACK_OPTIMISE)
        list(APPEND options --quick)
    endif()
    if(LASTBIT_GFORTRAN)
        list(APPEND options --gfortran ${LASTBIT_GFORTRAN})
    endif()
    if(NOT SKBUILD)
        list(APPEND options --otherwise $<TARGET_OBJECTS:lastbit_no_lapack>)
    endif()
    set(netlib ${CMAKE_CURRENT_BINARY_DIR}/lapack.o)
    add_custom_target(lastbit_netlib BYPRODUCTS ${netlib} COMMENT "Checking LAPACK" COMMAND_EXPAND_LISTS VERBATIM
        COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/lapack.py ${CMAKE_CURRENT_BINARY_DIR} ${options})
    add_dependencies(lastbit_netlib lastbit_no_lapack)
    add_dependencies(lastbit_linalg lastbit_netlib)
    target_sources(lastbit_linalg PRIVATE ${netlib})
elseif(PROJECT_IS_TOP_LEVEL)
    message(STATUS "lastbit: LAPACK is switched off, so liblastbit_linalg has only the BLAS and potrf")
endif()
get_target_property(lapack_objects lastbit_linalg SOURCES)

# LAPACK's calls stay in the library, or they would go to whichever BLAS was loaded first.
lastbit_add_blas(lastbit_linalg)
target_link_options(lastbit_linalg PRIVATE LINKER:-Bsymbolic-functions)

# LAPACK's own tests replace its ilaenv, to try each block size, so their copy lets calls go out.
if(LASTBIT_LAPACK AND LASTBIT_TESTS)
    add_library(lapack_for_testers MODULE EXCLUDE_FROM_ALL ../blas/handlers.c ${lapack_objects})
    lastbit_add_blas(lapack_for_testers)
    add_dependencies(lapack_for_testers lastbit_netlib)
    target_link_libraries(lapack_for_testers PRIVATE lastbit)
    lastbit_target(lapack_for_testers)
    target_compile_options(lapack_for_testers PRIVATE -Wno-missing-prototypes)
endif()

# The same code in the Python package lastbit_lapack, where it stands for the wheels' OpenBLAS.
if(LASTBIT_LAPACK AND (LASTBIT_PYTHON OR SKBUILD))
    add_library(lastbit_lapack MODULE python_dots.c python_handlers.c ${lapack_objects})
    lastbit_target(lastbit_lapack)
    lastbit_add_blas(lastbit_lapack)
    add_dependencies(lastbit_lapack lastbit_netlib)
    set_target_properties(lastbit_lapack PROPERTIES C_VISIBILITY_PRESET hidden)
    target_compile_options(lastbit_lapack PRIVATE -Wno-missing-prototypes)
    target_link_libraries(lastbit_lapack PRIVATE lastbit)
    target_link_options(lastbit_lapack PRIVATE LINKER:-Bsymbolic,-z,defs
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/python.map)
    get_target_property(blas_objects lastbit_blas SOURCES)
    set(names ${CMAKE_CURRENT_BINARY_DIR}/wheel_names.ld)
    add_custom_command(TARGET lastbit_lapack PRE_LINK BYPRODUCTS ${names} COMMAND_EXPAND_LISTS VERBATIM
        COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/wheel_names.py ${names} ${CMAKE_NM}
                ${lapack_objects} ${blas_objects})
    target_link_options(lastbit_lapack PRIVATE ${names})
    if(SKBUILD)
        install(TARGETS lastbit_lapack DESTINATION lastbit_lapack)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LICENSE.lapack DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
    else()
        set(package ${PROJECT_BINARY_DIR}/package/lastbit_lapack)
        set_target_properties(lastbit_lapack PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
        file(MAKE_DIRECTORY ${package})
        foreach(name __init__.py py.typed)
            file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lapack/lastbit_lapack/${name} ${package}/${name} SYMBOLIC)
        endforeach()
    endif()
endif()
