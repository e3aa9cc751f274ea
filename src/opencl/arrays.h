/* What the generated array calls share. Each kernel has one work-item for each element. */
#pragma once

#include "opencl/programs.h"

enum { ARRAY_GROUP = 256, MAX_ARRAYS = 4 };

struct array {
    cl_mem buffer;
    cl_ulong offset;
    size_t element_size;
};

/* A whole array call. The kernel takes n, and then each array's buffer and offset. */
lb_status lb_cl_run(const struct recipe *recipe, struct chain *c, cl_ulong n, int count,
                    const struct array arrays[], cl_event *event);
