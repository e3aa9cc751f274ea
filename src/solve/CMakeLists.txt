target_sources(lastbit PRIVATE entries.c schedule.c)

# The vectoriser would pack a complex value through memory, which stalls the chain of divisions.
set_source_files_properties(trsv.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

foreach(build ${LASTBIT_BUILDS})
    # Where scalar_fma exists, the plain scalar build serves only processors with no FMA.
    set(compact)
    if(build STREQUAL scalar AND scalar_fma IN_LIST LASTBIT_BUILDS)
        set(compact -DLB_COMPACT $<$<NOT:$<CONFIG:Debug>>:-O1>)
    endif()
    foreach(bits 32 64)
        foreach(type f${bits} cf${bits})
            lastbit_objects(lastbit_${build}_solves_${type} ${build} SOURCES lane_kernels.c trsv.c
                DEFINE LB_BITS=${bits} LB_BUILD=${build} LB_LANES="lanes/${LASTBIT_LANES_${build}}.h"
                    LB_ELEMENT=${type} LB_PARTS=$<IF:$<STREQUAL:${type},f${bits}>,1,2>
                FLAGS ${compact})
        endforeach()
    endforeach()
endforeach()
