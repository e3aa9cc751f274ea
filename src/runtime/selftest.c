/* On the host our own flags are known to be right, so what this finds is the caller's mode, which
   is the same for both precisions. */
#define LB_BITS 32
#include "lanes/scalar.h"

#include <lastbit/selftest.h>

#include "arith/faults.h"

int lb_selftest(void) { return faults(); }
