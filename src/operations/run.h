#pragma once

#include <lastbit/request.h>

#include "runtime/pool.h"

/* lb_compute on a framework's threads, if the pool is not null. It is for the Python module alone.
 */
LB_API lb_status lb_compute_on_(thread_pool *pool, const lb_request *request);
