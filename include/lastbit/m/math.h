/* The system's <math.h>, and then the declarations that let its functions be vectorised. */
#pragma GCC system_header

#include_next <math.h>

#include <lastbit/libm.h>
