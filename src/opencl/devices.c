/* Whether a device gives our bits: first by what it says of itself, and then by a trial. A driver
   may fuse operations or flush subnormals whatever it says, and the trial is lb_selftest's. */
#include <pthread.h>
#include <stdlib.h>

#include <lastbit/selftest.h>

#include "opencl/programs.h"

/* The two halves of lb_selftest, since a fault in one precision does no harm to the other. */
static const struct recipe selftest = {.name = "lb_faults",
                                       .texts[0] = "__kernel void lb_faults(__global int *faults)\n"
                                                   "{\n"
                                                   "    faults[0] = lb_s_faults();\n"
                                                   "#if LB_HAS_F64\n"
                                                   "    faults[1] = lb_d_faults();\n"
                                                   "#endif\n"
                                                   "}\n"};

/* A verdict is kept for good. Its device is retained, so that no other can take its address. */
struct verdict {
    struct verdict *next;
    cl_device_id device;
    cl_int faults[2]; /* in f32 and in f64 */
};

static struct verdict *verdicts;
static pthread_mutex_t verdicts_lock = PTHREAD_MUTEX_INITIALIZER;

/* The caller's queue will not do, since it may be waiting for the caller. */
static lb_status run_kernel(cl_context context, cl_kernel kernel, struct verdict *v)
{
    cl_int code = 0;
    cl_command_queue queue = clCreateCommandQueue(context, v->device, 0, &code);
    if (code)
        return lb_cl_checked(code, "clCreateCommandQueue");
    cl_mem found =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof v->faults, v->faults, &code);
    lb_status status = lb_cl_checked(code, "clCreateBuffer");
    status = status ? status : CHECKED(clSetKernelArg, kernel, 0, sizeof(cl_mem), &found);
    status = status ? status : CHECKED(clEnqueueTask, queue, kernel, 0, NULL, NULL);
    status = status ? status
                    : CHECKED(clEnqueueReadBuffer, queue, found, CL_TRUE, 0, sizeof v->faults,
                              v->faults, 0, NULL, NULL);
    if (found)
        clReleaseMemObject(found);
    clReleaseCommandQueue(queue);
    return status;
}

static lb_status run_selftest(cl_context given, struct verdict *v)
{
    cl_int code = 0;
    cl_context context = given ? given : clCreateContext(NULL, 1, &v->device, NULL, NULL, &code);
    if (code)
        return lb_cl_checked(code, "clCreateContext");
    cl_kernel kernel = NULL;
    lb_status status = lb_cl_build(context, v->device, &selftest, &kernel);
    if (!status) {
        status = run_kernel(context, kernel, v);
        clReleaseKernel(kernel);
    }
    if (!given)
        clReleaseContext(context);
    return status;
}

/* A trial that could not be run leaves no verdict, so the next call tries again. */
static lb_status find_verdict(cl_context context, struct verdict *found)
{
    for (const struct verdict *v = verdicts; v; v = v->next) {
        if (v->device == found->device) {
            *found = *v;
            return LB_SUCCESS;
        }
    }
    lb_status status = run_selftest(context, found);
    struct verdict *kept = status ? NULL : malloc(sizeof *kept);
    if (kept) {
        *kept = *found;
        kept->next = verdicts;
        verdicts = kept;
        clRetainDevice(kept->device);
    }
    return status;
}

static lb_status check_trial(cl_context context, cl_device_id device, int bits)
{
    struct verdict v = {.device = device};
    pthread_mutex_lock(&verdicts_lock);
    lb_status status = find_verdict(context, &v);
    pthread_mutex_unlock(&verdicts_lock);
    cl_int faults = v.faults[bits == 64];
    if (status || !faults)
        return status;
    return lb_cl_failed(LB_FAILS_SELFTEST, "%s in f%d%s%s%s%s",
                        lb_status_message(LB_FAILS_SELFTEST), bits,
                        faults & LB_FLUSHES_SUBNORMALS ? "; it flushes subnormals" : "",
                        faults & LB_MISROUNDS ? "; it misrounds division or sqrt" : "",
                        faults & LB_REWRITES_ARITHMETIC ? "; it fuses or reorders operations" : "",
                        faults & LB_LOSES_SPECIAL_VALUES ? "; it loses NaN, infinity or -0" : "");
}

/* OpenCL requires all that we need of an f64, and leaves it optional in f32. */
static lb_status check_claims(cl_device_id device, int bits)
{
    cl_device_fp_config has = 0;
    lb_status status = CHECKED(clGetDeviceInfo, device,
                               bits == 64 ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG,
                               sizeof has, &has, NULL);
    if (status)
        return status;
    if (bits == 64)
        return lb_cl_noted(has ? LB_SUCCESS : LB_NO_F64);
    return lb_cl_noted(!(has & CL_FP_DENORM)                          ? LB_NO_SUBNORMALS
                       : !(has & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) ? LB_NO_EXACT_DIVIDE
                                                                      : LB_SUCCESS);
}

lb_status lb_cl_check_device(cl_context context, cl_device_id device, int bits)
{
    lb_status status = check_claims(device, bits);
    return status ? status : check_trial(context, device, bits);
}

lb_status lb_cl_supports(cl_device_id device, int bits)
{
    return lb_cl_check_device(NULL, device, bits);
}

/* A device without exact division fails a build that asks for it. */
const char *lb_cl_build_options(cl_device_id device)
{
    cl_device_fp_config has = 0;
    clGetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof has, &has, NULL);
    return has & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-fp32-correctly-rounded-divide-sqrt"
                                                     : "";
}
