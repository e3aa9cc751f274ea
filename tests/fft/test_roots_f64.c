#define LB_BITS 64
#include "fft/roots_checks.h"
