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

#include "cases/case.h"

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
    cl_command_queue queue;
    cl_context context;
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

static void *copy_in(const struct subject *self, void *from, size_t size)
{
    const struct loaded_kernel *s = self->state;
    cl_int status = 0;
    cl_mem buffer = clCreateBuffer(s->context, CL_MEM_USE_HOST_PTR, size, from, &status);
    check(status, "clCreateBuffer");
    return buffer;
}

static void copy_out(const struct subject *self, void *buffer, void *to, size_t size)
{
    const struct loaded_kernel *s = self->state;
    if (to)
        CHECKED(clEnqueueReadBuffer, s->queue, buffer, CL_TRUE, 0, size, to, 0, NULL, NULL);
    clReleaseMemObject(buffer);
}

static void launch(const struct subject *self, size_t n, void *const buffers[])
{
    const struct loaded_kernel *s = self->state;
    const cl_mem b[MAX_ARRAYS] = {buffers[0], buffers[1], buffers[2], buffers[3]};
    if (!s->kernel) {
        if (s->array_call->run(s->queue, n, b) != LB_SUCCESS)
            refuse("%s", lb_cl_error());
        return;
    }
    CHECKED(clSetKernelArg, s->kernel, 0, sizeof(cl_uint), &(cl_uint){(cl_uint)n});
    for (int i = 0; i < self->function->inputs + self->function->outputs; i++)
        CHECKED(clSetKernelArg, s->kernel, (cl_uint)i + 1, sizeof(cl_mem), &b[i]);
    size_t items = (n + GROUP - 1) / GROUP * GROUP;
    CHECKED(clEnqueueNDRangeKernel, s->queue, s->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static void compute(const struct subject *self, const struct test_case *c)
{
    const struct loaded_kernel *s = self->state;
    struct request_room room;
    if (lb_cl_compute(s->queue, request_of(c, &room), 0, NULL, NULL))
        refuse("%s", lb_cl_error());
}

static void release(void *state)
{
    struct loaded_kernel *s = state;
    if (s->kernel)
        clReleaseKernel(s->kernel);
    free(s);
}

struct subject opencl_subject(const struct function *f, int index,
                              const struct kernel_source *source)
{
    static const struct device opencl = {copy_in, copy_out, launch};
    cl_device_id devices[MAX_DEVICES];
    int count = find_devices(devices);
    if (index >= count)
        return absent_subject(f, count ? text_of("there is no OpenCL device %d", index)
                                       : text_of("%s", no_device));
    lb_status lack =
        source->ours || source->bits == 64 ? lb_cl_supports(devices[index], source->bits) : 0;
    if (source->ours ? lack : lack == LB_NO_F64) /* anyone else's kernel is judged as it is */
        return absent_subject(f, text_of("on opencl:%d, %s", index, lb_cl_error()));

    /* These are kept, since a driver loads its library for each context. */
    static struct loaded_kernel kept[MAX_DEVICES];
    cl_int status = 0;
    if (!kept[index].queue) {
        kept[index].context = clCreateContext(NULL, 1, &devices[index], NULL, NULL, &status);
        check(status, "clCreateContext");
        kept[index].queue = clCreateCommandQueue(kept[index].context, devices[index], 0, &status);
        check(status, "clCreateCommandQueue");
    }
    struct loaded_kernel *s = allocate(1, sizeof *s);
    *s = kept[index];
    if (source->ours && f->symbol && !*source->flags) {
        s->array_call = array_call_of(f);
    } else if (!f->operation) {
        cl_program program = build(s->context, devices[index], source);
        s->kernel = clCreateKernel(program, "lb_kernel", &status);
        check(status, "clCreateKernel");
        clReleaseProgram(program);
    }
    return (struct subject){f, NULL, run_on_device, compute, release, s, .device = &opencl};
}

#endif
