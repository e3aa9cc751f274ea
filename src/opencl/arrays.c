#include "opencl/arrays.h"

lb_status lb_cl_run(const struct recipe *recipe, struct chain *c, cl_ulong n, int count,
                    const struct array arrays[], cl_event *event)
{
    static const char *const names[MAX_ARRAYS] = {"the first buffer", "the second buffer",
                                                  "the third buffer", "the fourth buffer"};
    struct argument arguments[1 + 2 * MAX_ARRAYS] = {ARGUMENT(n)};
    lb_status status = lb_cl_check_wait_list(c);
    for (int i = 0; i < count && n && !status; i++) {
        double first = (double)arrays[i].offset;
        status = lb_cl_check_buffer(names[i], arrays[i].buffer, first, first + (double)n,
                                    arrays[i].element_size);
        arguments[1 + 2 * i] = ARGUMENT(arrays[i].buffer);
        arguments[2 + 2 * i] = ARGUMENT(arrays[i].offset);
    }
    if (n && !status)
        status = lb_cl_enqueue(c, recipe, (size_t[]){n, 1, 1}, 1 + 2 * count, arguments);
    return lb_cl_end(c, status, event);
}
