/* NVRTC, the driver and liblastbit_cuda are loaded on first use, so the command starts without
 * them. */
#include "subjects/device.h"

#include <stdio.h>

#include "console/messages.h"

#ifndef HAVE_CUDA

static const char not_built[] = "this build has no CUDA: the toolkit was not found";

struct subject cuda_subject(const struct function *f, int index, const struct kernel_source *source)
{
    (void)index, (void)source;
    return absent_subject(f, text_of("%s", not_built));
}

void list_cuda_devices(void) { printf("  cuda      %s\n", not_built); }

#else

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <cuda.h>
#include <nvrtc.h>

#include <lastbit/cuda_base.h>

#include "cases/case.h"

enum { BLOCK = 256, MAX_FLAGS = 64 };

/* cuda.h renames some calls, such as cuMemAlloc to cuMemAlloc_v2, so names are expanded first. */
#define QUOTED(name) #name
#define LOADED(library, name) ((__typeof__(name) *)symbol_in(library, QUOTED(name)))
#define DRIVER(name, ...) check(LOADED(driver, name)(__VA_ARGS__), #name)
#define NVRTC(name, ...) LOADED(nvrtc, name)(__VA_ARGS__)

static void *driver, *nvrtc, *ours;

static void *symbol_in(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    if (!symbol)
        refuse("the installed %s is too old: it lacks %s", library == ours ? OUR_LIBRARY : "CUDA",
               name);
    return symbol;
}

static void check(CUresult status, const char *call)
{
    const char *message = "unknown error";
    if (status == CUDA_SUCCESS)
        return;
    LOADED(driver, cuGetErrorString)(status, &message);
    refuse("CUDA error in %s: %s", call, message);
}

/* Why there is no device, or NULL. */
static const char *start_driver(int *count)
{
    driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!driver)
        return "no NVIDIA driver is installed";
    if (LOADED(driver, cuInit)(0) == CUDA_SUCCESS)
        DRIVER(cuDeviceGetCount, count);
    return *count ? NULL : "the NVIDIA driver finds no GPU";
}

static int architecture_of(CUdevice device)
{
    int major = 0, minor = 0;
    DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    DRIVER(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return 10 * major + minor;
}

void list_cuda_devices(void)
{
    int count = 0;
    const char *missing = start_driver(&count);
    if (missing)
        printf("  cuda      %s\n", missing);
    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        char name[256] = "";
        DRIVER(cuDeviceGet, &device, i);
        DRIVER(cuDeviceGetName, name, sizeof name - 1, device);
        printf("  cuda:%-4d %s, sm_%d\n", i, name, architecture_of(device));
    }
}

/* The machine code for one architecture. The flags may name another, and a virtual one gives PTX.
 */
static char *compile(const struct kernel_source *source, int architecture)
{
    char *words = text_of("-arch=sm_%d -std=c++17 -default-device %s", architecture, source->flags),
         *rest = NULL;
    char *first = strstr(source->flags, "-arch") ? strchr(words, ' ') : words;
    const char *flags[MAX_FLAGS], *header_name = "lastbit/device.h";
    int count = 0;
    for (char *word = strtok_r(first, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (count == MAX_FLAGS)
            refuse("more than %d compiler flags", MAX_FLAGS);
        flags[count++] = word;
    }

    nvrtcProgram program = NULL;
    size_t size = 0;
    NVRTC(nvrtcCreateProgram, &program, source->text, "source", 1, &source->header, &header_name);
    if (NVRTC(nvrtcCompileProgram, program, count, flags) != NVRTC_SUCCESS) {
        NVRTC(nvrtcGetProgramLogSize, program, &size);
        char *log = allocate(size + 1, 1);
        NVRTC(nvrtcGetProgramLog, program, log);
        refuse("the CUDA source does not compile:\n%s", log);
    }
    NVRTC(nvrtcGetCUBINSize, program, &size);
    const bool is_virtual = size == 0;
    if (is_virtual)
        NVRTC(nvrtcGetPTXSize, program, &size);
    char *code = allocate(size, 1);
    (is_virtual ? LOADED(nvrtc, nvrtcGetPTX) : LOADED(nvrtc, nvrtcGetCUBIN))(program, code);
    NVRTC(nvrtcDestroyProgram, &program);
    free(words);
    return code;
}

struct loaded_kernel {
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
};

static void *copy_in(const struct subject *self, void *from, size_t size)
{
    CUdeviceptr buffer = 0;
    DRIVER(cuCtxSetCurrent, ((struct loaded_kernel *)self->state)->context);
    DRIVER(cuMemAlloc, &buffer, size);
    DRIVER(cuMemcpyHtoD, buffer, from, size);
    return (void *)buffer; /* NOLINT(performance-no-int-to-ptr) */
}

static void copy_out(const struct subject *self, void *buffer, void *to, size_t size)
{
    (void)self;
    if (to)
        DRIVER(cuMemcpyDtoH, to, (CUdeviceptr)buffer, size);
    DRIVER(cuMemFree, (CUdeviceptr)buffer);
}

static void launch(const struct subject *self, size_t n, void *const buffers[])
{
    unsigned count = (unsigned)n;
    const void *arguments[] = {&count, &buffers[0], &buffers[1], &buffers[2], &buffers[3]};
    DRIVER(cuLaunchKernel, ((struct loaded_kernel *)self->state)->kernel,
           (count + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, (void **)arguments, NULL);
}

/* The library's runtime takes the context that is current. */
static void compute(const struct subject *self, const struct test_case *c)
{
    (void)self;
    struct request_room room;
    if (LOADED(ours, lb_cuda_compute)(NULL, request_of(c, &room)))
        refuse("%s", LOADED(ours, lb_cuda_error)());
}

/* The primary context stays retained: making it again for each function would take longer than
   the work. */
static void release(void *state)
{
    struct loaded_kernel *s = state;
    DRIVER(cuCtxSetCurrent, s->context);
    if (s->module)
        DRIVER(cuModuleUnload, s->module);
    free(s);
}

struct subject cuda_subject(const struct function *f, int index, const struct kernel_source *source)
{
    int count = 0;
    const char *missing = start_driver(&count);
    if (missing && source->ours)
        return absent_subject(f, text_of("%s", missing));
    void **needed = f->operation ? &ours : &nvrtc;
    *needed = dlopen(f->operation ? OUR_LIBRARY : NVRTC_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!*needed)
        return absent_subject(
            f, text_of("cannot load %s: %s",
                       f->operation ? "liblastbit_cuda" : "the CUDA toolkit's NVRTC", dlerror()));
    if (missing) { /* a user's mistakes can be reported all the same */
        free(compile(source, 90));
        return absent_subject(f, text_of("the CUDA source compiles, but %s", missing));
    }
    if (index >= count)
        return absent_subject(f, text_of("there is no CUDA device %d", index));

    CUdevice device = 0;
    DRIVER(cuDeviceGet, &device, index);
    struct loaded_kernel *s = allocate(1, sizeof *s);
    DRIVER(cuDevicePrimaryCtxRetain, &s->context, device);
    DRIVER(cuCtxSetCurrent, s->context);
    if (!f->operation) {
        char *code = compile(source, architecture_of(device));
        DRIVER(cuModuleLoadData, &s->module, code);
        DRIVER(cuModuleGetFunction, &s->kernel, s->module, "lb_kernel");
        free(code);
    }
    static const struct device cuda = {copy_in, copy_out, launch};
    return (struct subject){f, NULL, run_on_device, compute, release, s, .device = &cuda};
}

#endif
