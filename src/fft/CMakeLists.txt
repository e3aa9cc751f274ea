target_sources(lastbit PRIVATE plan.c requests.c)
lastbit_lane_kernels(fft kernel.c)

# The loops are unrolled and vectorised by hand, so more optimisation only takes longer.
if(NOT LASTBIT_SANITIZE)
    set(level $<$<CONFIG:Release>:-O2>)
endif()
foreach(build ${LASTBIT_BUILDS})
    foreach(target lastbit_${build}_fft_f32 lastbit_${build}_fft_f64)
        target_compile_options(${target} PRIVATE ${level} -fno-tree-vectorize -fno-tree-slp-vectorize)
        set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # which may be at -Ofast
    endforeach()
endforeach()
