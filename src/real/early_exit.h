/* A way out of a common path whose result is not wanted. */
#pragma once

#include "lanes/lanes.h"

/* Whether a CPU's only lane is rare. The rest of the common path would then be wasted, and on such
   an argument it is often slow too, because its intermediate values are subnormal. */
#ifdef LB_SLOW_SUBNORMALS
INLINE int exits_early(mask rare) { return LANES == 1 && any(rare); }
#else
INLINE int exits_early(mask rare)
{
    (void)rare;
    return 0;
}
#endif
