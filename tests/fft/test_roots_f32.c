#define LB_BITS 32
#include "fft/roots_checks.h"
