/* The first OpenCL device, for tests and benchmarks. */
#pragma once

#include <lastbit/opencl.h>

#include "console/messages.h"

struct opencl {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

#define MUST(code)                                                 \
    do {                                                           \
        cl_int code_ = code;                                       \
        if (code_)                                                 \
            refuse("%s gave %d: %s", #code, code_, lb_cl_error()); \
    } while (0)

static inline struct opencl open_device(cl_command_queue_properties properties)
{
    struct opencl cl = {0};
    cl_platform_id platform = NULL;
    cl_int code = 0;
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &cl.device, NULL));
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &code);
    MUST(code);
    cl.queue = clCreateCommandQueue(cl.context, cl.device, properties, &code);
    MUST(code);
    return cl;
}

static inline cl_mem buffer_of(const struct opencl *cl, const void *data, size_t size)
{
    cl_int code = 0;
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, size, (void *)data, &code);
    MUST(code);
    return buffer;
}

static inline void read_back(const struct opencl *cl, cl_mem buffer, void *data, size_t size)
{
    MUST(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}
