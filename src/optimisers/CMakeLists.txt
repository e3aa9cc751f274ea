target_sources(lastbit PRIVATE optimisers.c)
lastbit_lane_kernels(optimisers adam.c)
