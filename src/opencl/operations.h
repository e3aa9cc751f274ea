/* What the typed calls of the operations share. */
#pragma once

#include "opencl/programs.h"
#include "operations/problem.h"

/* Launches a problem, unless the check of its arguments gave a failure. */
lb_status lb_cl_perform(cl_command_queue queue, lb_status checked, const struct problem *p,
                        LB_CL_EVENTS);
