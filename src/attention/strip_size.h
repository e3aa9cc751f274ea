/* The host's kernels, the devices' plans and the tests share this. */
#pragma once

/* The queries in a strip. The bits of the gradients depend on this number, as score.h says. */
#define STRIP 32
