/* What the typed calls of the operations share. */
#pragma once

#include "cuda/launches.h"
#include "operations/problem.h"

/* Launches a problem, unless the check of its arguments gave a failure. */
lb_status lb_cuda_perform(lb_cuda_stream stream, lb_status checked, const struct problem *p);
