target_sources(lastbit PRIVATE norms.c tiles.c)
lastbit_lane_kernels(norms blocks.c)
