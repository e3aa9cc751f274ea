/* This file is compiled once for each precision and build. */
#include LB_LANES

#include "convolution/depthwise.h"
#include "convolution/unfolded.h"

extern const struct convolvers BUILT(lb_convolvers_);
const struct convolvers BUILT(lb_convolvers_) = {MR, NR, convolve_unfolded, convolve_depthwise};
