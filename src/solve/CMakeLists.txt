target_sources(lastbit PRIVATE entries.c schedule.c)

foreach(build ${LASTBIT_BUILDS})
    set(lanes ${LASTBIT_LANES_${build}})
    foreach(bits 32 64)
        foreach(type f${bits} cf${bits})
            set(typed LB_BITS=${bits} LB_BUILD=${build} LB_LANES="lanes/${lanes}.h" LB_ELEMENT=${type}
                LB_PARTS=$<IF:$<STREQUAL:${type},f${bits}>,1,2>)
            lastbit_objects(lastbit_${build}_across_${type} ${build} SOURCES across.c DEFINE ${typed})
            lastbit_objects(lastbit_${build}_trsv_${type} ${build} SOURCES trsv.c
                DEFINE ${typed} LB_STACKS="solve/stack_${lanes}.h" FLAGS -fno-tree-slp-vectorize)
        endforeach()
    endforeach()
endforeach()
