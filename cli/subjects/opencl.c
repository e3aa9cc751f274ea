#include "subjects/device.h"

#include <stdio.h>

#include "console/messages.h"

#ifndef HAVE_OPENCL

static const char not_built[] = "this build has no OpenCL: its headers or loader were not found";

struct subject opencl_subject(const struct function *f, int index,
                              const struct kernel_source *source)
{
    (void)index, (void)source;
    return absent_subject(f, text_of("%s", not_built));
}

void *opencl_queue(int index, int bits, bool ours, char **why_not)
{
    (void)index, (void)bits, (void)ours;
    *why_not = text_of("%s", not_built);
    return NULL;
}

void list_opencl_devices(void) { printf("  opencl    %s\n", not_built); }

#else

#include <stdlib.h>
#include <string.h>

#include <lastbit/opencl.h>

/* Each array call of liblastbit_opencl, on whole buffers and with no events. */
struct array_call {
    const char *symbol;
    lb_status (*run)(cl_command_queue queue, size_t n, const cl_mem buffers[]);
};

#include "cli/opencl_calls.inc"

enum { MAX_DEVICES = 64, GROUP = 256 };

static const char no_device[] = "no OpenCL driver with a device is installed";

static void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        refuse("OpenCL error %d in %s", status, call);
}

#define CHECKED(call, ...) check(call(__VA_ARGS__), #call)

static int find_devices(cl_device_id devices[MAX_DEVICES])
{
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count = 0, count = 0;
    if (clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (cl_uint i = 0; i < platform_count && i < MAX_DEVICES && count < MAX_DEVICES; i++) {
        cl_uint more = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - count, devices + count,
                           &more) == CL_SUCCESS)
            count += more;
    }
    return count < MAX_DEVICES ? (int)count : MAX_DEVICES;
}

void list_opencl_devices(void)
{
    cl_device_id devices[MAX_DEVICES];
    int count = find_devices(devices);
    if (!count)
        printf("  opencl    %s\n", no_device);
    for (int i = 0; i < count; i++) {
        char name[256] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        printf("  opencl:%-2d %s", i, name);
        for (int bits = 32; bits <= 64; bits += 32) {
            if (lb_cl_supports(devices[i], bits))
                printf("; no f%d calls: %s", bits, lb_cl_error());
        }
        putchar('\n');
    }
}

struct loaded_kernel {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;                    /* built from source; or else */
    const struct array_call *array_call; /* liblastbit_opencl's */
};

static const struct array_call *array_call_of(const struct function *f)
{
    const struct array_call *call = array_calls;
    while (strcmp(call->symbol, f->symbol) != 0)
        call++;
    return call;
}

static void call_kernel(const struct loaded_kernel *s, cl_uint n, int count, const cl_mem b[])
{
    CHECKED(clSetKernelArg, s->kernel, 0, sizeof n, &n);
    for (int i = 0; i < count; i++)
        CHECKED(clSetKernelArg, s->kernel, (cl_uint)i + 1, sizeof(cl_mem), &b[i]);
    size_t items = ((size_t)n + GROUP - 1) / GROUP * GROUP;
    CHECKED(clEnqueueNDRangeKernel, s->queue, s->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static cl_program program_of(cl_context context, const char *text)
{
    cl_int status = 0;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    check(status, "clCreateProgramWithSource");
    return program;
}

static _Noreturn void refuse_with_log(cl_program program, cl_device_id device, cl_int status)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    refuse("the OpenCL source does not compile (error %d):\n%s", status, log);
}

static cl_program build(cl_context context, cl_device_id device, const struct kernel_source *source)
{
    const char *header_name = "lastbit/device.h";
    bool includes_ours = !source->ours && strstr(source->text, header_name);
    char *flags = text_of("%s %s", source->ours || includes_ours ? lb_cl_build_options(device) : "",
                          source->flags);
    cl_program program = program_of(context, source->text);
    cl_int status = 0;
    if (includes_ours) {
        cl_program header = program_of(context, source->header), object = program;
        status = clCompileProgram(object, 1, &device, flags, 1, &header, &header_name, NULL, NULL);
        if (status == CL_SUCCESS) {
            program = clLinkProgram(context, 1, &device, "", 1, &object, NULL, NULL, &status);
            clReleaseProgram(object);
        }
        clReleaseProgram(header);
    } else {
        status = clBuildProgram(program, 1, &device, flags, NULL, NULL);
    }
    if (status != CL_SUCCESS)
        refuse_with_log(program, device, status);
    free(flags);
    return program;
}

static void launch(const struct loaded_kernel *s, const struct function *f, size_t n,
                   char *const arrays[])
{
    cl_mem buffers[MAX_ARRAYS] = {NULL};
    for (int i = 0; i < f->inputs + f->outputs; i++) {
        cl_int status = 0;
        buffers[i] = clCreateBuffer(s->context, CL_MEM_USE_HOST_PTR, n * size_of(array_type(f, i)),
                                    arrays[i], &status);
        check(status, "clCreateBuffer");
    }
    if (s->kernel)
        call_kernel(s, (cl_uint)n, f->inputs + f->outputs, buffers);
    else if (s->array_call->run(s->queue, n, buffers) != LB_SUCCESS)
        refuse("%s", lb_cl_error());
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        CHECKED(clEnqueueReadBuffer, s->queue, buffers[i], CL_TRUE, 0,
                n * size_of(array_type(f, i)), arrays[i], 0, NULL, NULL);
    for (int i = 0; i < f->inputs + f->outputs; i++)
        clReleaseMemObject(buffers[i]);
}

static void run(const struct subject *self, size_t n, char *const arrays[])
{
#pragma omp critical(device)
    if (n)
        launch(self->state, self->function, n, arrays);
}

static void release(void *state)
{
    struct loaded_kernel *s = state;
    if (s->kernel)
        clReleaseKernel(s->kernel);
    free(s);
}

void *opencl_queue(int index, int bits, bool ours, char **why_not)
{
    cl_device_id devices[MAX_DEVICES];
    int count = find_devices(devices);
    if (index >= count) {
        *why_not =
            count ? text_of("there is no OpenCL device %d", index) : text_of("%s", no_device);
        return NULL;
    }
    lb_status lack = ours || bits == 64 ? lb_cl_supports(devices[index], bits) : 0;
    if (ours ? lack : lack == LB_NO_F64) { /* anyone else's kernel is judged as it is */
        *why_not = text_of("on opencl:%d, %s", index, lb_cl_error());
        return NULL;
    }
    /* These are kept, since a driver loads its library for each context. */
    static cl_command_queue queues[MAX_DEVICES];
    if (!queues[index]) {
        cl_int status = 0;
        cl_context context = clCreateContext(NULL, 1, &devices[index], NULL, NULL, &status);
        check(status, "clCreateContext");
        queues[index] = clCreateCommandQueue(context, devices[index], 0, &status);
        check(status, "clCreateCommandQueue");
    }
    return queues[index];
}

struct subject opencl_subject(const struct function *f, int index,
                              const struct kernel_source *source)
{
    char *why_not = NULL;
    cl_command_queue queue = opencl_queue(index, source->bits, source->ours, &why_not);
    if (!queue)
        return absent_subject(f, why_not);

    struct loaded_kernel *s = allocate(1, sizeof *s);
    cl_device_id device = NULL;
    cl_int status = 0;
    s->queue = queue;
    CHECKED(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &s->context, NULL);
    CHECKED(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (source->ours && f->symbol && !*source->flags) {
        s->array_call = array_call_of(f);
    } else {
        cl_program program = build(s->context, device, source);
        s->kernel = clCreateKernel(program, "lb_kernel", &status);
        check(status, "clCreateKernel");
        clReleaseProgram(program);
    }
    return (struct subject){.function = f, .run = run, .release = release, .state = s};
}

#endif
