target_sources(lastbit PRIVATE scans.c)
lastbit_lane_kernels(scans lines.c)
