target_sources(lastbit PRIVATE weighted_sum.c)
