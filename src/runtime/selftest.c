/* On the host our own flags are known to be right, so what this finds is the caller's mode, which
   is the same for both precisions. */
#define LB_BITS 32
#include "lanes/scalar.h"

#include <fenv.h>

#include <lastbit/selftest.h>

#include "arith/faults.h"

/* The test makes a NaN on purpose, so it runs with the traps off and the rest of the mode as it is.
 */
int lb_selftest(void)
{
#if defined(__wasm__)
    return faults();
#else
    fenv_t saved;
    feholdexcept(&saved);
    volatile int found = faults();
    fesetenv(&saved);
    return found;
#endif
}
