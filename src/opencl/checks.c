/* What can go wrong, and the words for it. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "opencl/programs.h"

static _Thread_local char message[2048];

const char *lb_cl_error(void) { return message; }

lb_status lb_cl_failed(lb_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

lb_status lb_cl_noted(lb_status status)
{
    return status ? lb_cl_failed(status, "%s", lb_status_message(status)) : status;
}

#define NAMED(code) \
    case code:      \
        return #code;

static const char *name_of(cl_int code)
{
    switch (code) {
        NAMED(CL_COMPILER_NOT_AVAILABLE)
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        NAMED(CL_OUT_OF_RESOURCES)
        NAMED(CL_OUT_OF_HOST_MEMORY)
        NAMED(CL_BUILD_PROGRAM_FAILURE)
        NAMED(CL_INVALID_DEVICE)
        NAMED(CL_INVALID_CONTEXT)
        NAMED(CL_INVALID_COMMAND_QUEUE)
        NAMED(CL_INVALID_MEM_OBJECT)
        NAMED(CL_INVALID_WORK_GROUP_SIZE)
        NAMED(CL_INVALID_EVENT_WAIT_LIST)
    default:
        return "OpenCL error";
    }
}

lb_status lb_cl_checked(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return LB_SUCCESS;
    return lb_cl_failed(LB_DRIVER_ERROR, "%s gave %s (%d)", call, name_of(code), code);
}

lb_status lb_cl_build_failed(cl_int code, cl_program program, cl_device_id device)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    lb_cl_failed(LB_DRIVER_ERROR, "clBuildProgram gave %s (%d)\n%s", name_of(code), code,
                 log ? log : "");
    free(log);
    return LB_DRIVER_ERROR;
}

lb_status lb_cl_check_buffer(const char *name, cl_mem buffer, double first, double end,
                             size_t element_size)
{
    size_t size = 0;
    lb_status status =
        buffer ? CHECKED(clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof size, &size, NULL)
               : LB_SUCCESS;
    size_t elements = size / element_size;
    if (status || (first >= 0 && end <= (double)elements))
        return status;
    return lb_cl_failed(LB_BAD_BUFFER,
                        "%s %s %zu elements, and the call needs those from %.0f to %.0f", name,
                        buffer ? "is a buffer of" : "is null, with", elements, first, end - 1);
}

lb_status lb_cl_check_wait_list(const struct chain *c)
{
    if (!c->wait_count != !c->wait_list)
        return lb_cl_checked(CL_INVALID_EVENT_WAIT_LIST, c->wait_list
                                                             ? "a wait_list with a wait_count of 0"
                                                             : "a null wait_list");
    cl_context context = NULL, other = NULL;
    lb_status status = c->wait_count ? CHECKED(clGetCommandQueueInfo, c->queue, CL_QUEUE_CONTEXT,
                                               sizeof(cl_context), &context, NULL)
                                     : LB_SUCCESS;
    for (cl_uint i = 0; i < c->wait_count && !status; i++) {
        if (clGetEventInfo(c->wait_list[i], CL_EVENT_CONTEXT, sizeof(cl_context), &other, NULL))
            status = lb_cl_checked(CL_INVALID_EVENT_WAIT_LIST, "an invalid event in wait_list");
        else if (other != context)
            status = lb_cl_checked(CL_INVALID_CONTEXT, "another context's event in wait_list");
    }
    return status;
}
