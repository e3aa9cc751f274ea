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

void list_opencl_devices(void) { printf("  opencl    %s\n", not_built); }

#else

#include <stdlib.h>
#include <string.h>

#include <lastbit/opencl.h>

#include "registry.h"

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
    cl_kernel kernel;         /* built from source; or else */
    any_function *array_call; /* liblastbit_opencl's */
};

static any_function *array_call_of(const struct function *f)
{
#define ROW(name, ...) {"lb_" #name, (any_function *)lb_cl_##name##_array},
    static const struct {
        const char *symbol;
        any_function *call;
    } calls[] = {LB_DEVICE_ARRAYS(ROW)};
    size_t i = 0;
    while (strcmp(calls[i].symbol, f->symbol) != 0)
        i++;
    return calls[i].call;
}

static void call_library(const struct loaded_kernel *s, size_t n, int count, const cl_mem b[])
{
#define AS(model, ...) ((__typeof__(model) *)s->array_call)(s->queue, n, __VA_ARGS__, 0, NULL, NULL)
    lb_status status = count == 2   ? AS(lb_cl_exp_f32_array, b[0], 0, b[1], 0)
                       : count == 3 ? AS(lb_cl_add_f32_array, b[0], 0, b[1], 0, b[2], 0)
                                    : AS(lb_cl_fma_f32_array, b[0], 0, b[1], 0, b[2], 0, b[3], 0);
    if (status)
        refuse("%s", lb_cl_error());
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
    else
        call_library(s, n, f->inputs + f->outputs, buffers);
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        CHECKED(clEnqueueReadBuffer, s->queue, buffers[i], CL_TRUE, 0, n * size_of(f->out),
                arrays[i], 0, NULL, NULL);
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
    clReleaseCommandQueue(s->queue);
    free(s);
}

struct subject opencl_subject(const struct function *f, int index,
                              const struct kernel_source *source)
{
    cl_device_id devices[MAX_DEVICES];
    int count = find_devices(devices);
    if (index >= count)
        return absent_subject(f, count ? text_of("there is no OpenCL device %d", index)
                                       : text_of("%s", no_device));
    cl_device_id device = devices[index];
    if ((source->ours || source->bits == 64) && lb_cl_supports(device, source->bits))
        return absent_subject(f, text_of("on opencl:%d, %s", index, lb_cl_error()));

    struct loaded_kernel *s = allocate(1, sizeof *s);
    cl_int status = 0;
    static cl_context contexts[MAX_DEVICES]; /* kept, since a driver loads its library for each */
    if (!contexts[index])
        contexts[index] = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    s->context = contexts[index];
    s->queue = clCreateCommandQueue(s->context, device, 0, &status);
    check(status, "clCreateCommandQueue");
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
