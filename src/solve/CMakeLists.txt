target_sources(lastbit PRIVATE entries.c schedule.c)

# The vectoriser would pack a complex value through memory, which stalls the chain of divisions.
# A band's short loops run up to a quarter slower if they happen to straddle a cache line.
set_source_files_properties(trsv.c PROPERTIES COMPILE_OPTIONS "-fno-tree-slp-vectorize;-falign-loops=64")

foreach(build ${LASTBIT_BUILDS})
    foreach(bits 32 64)
        foreach(type f${bits} cf${bits})
            lastbit_objects(lastbit_${build}_solves_${type} ${build} SOURCES lane_kernels.c trsv.c
                DEFINE LB_BITS=${bits} LB_BUILD=${build} LB_LANES="lanes/${LASTBIT_LANES_${build}}.h"
                    LB_ELEMENT=${type} LB_PARTS=$<IF:$<STREQUAL:${type},f${bits}>,1,2>)
        endforeach()
    endforeach()
endforeach()
