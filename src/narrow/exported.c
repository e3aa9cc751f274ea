/* The inline calls as symbols, for languages that cannot read a C header. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define LB_INLINE LB_API
#include <lastbit/fp8.h>
#include <lastbit/narrow.h>
