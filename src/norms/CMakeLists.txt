target_sources(lastbit PRIVATE norms.c)
lastbit_lane_kernels(norms rows.c)
