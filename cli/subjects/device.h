/* Running a function on an OpenCL or CUDA device. */
#pragma once

#include "subjects/subject.h"

/* "opencl", "opencl:N", "cuda" or "cuda:N". */
bool is_device_name(const char *backend);

/* Our function if `source` is NULL, and otherwise `symbol` in that text, which may include
   <lastbit/device.h>. Text that does not compile is refused with the compiler's log. */
struct subject device_subject(const struct function *f, const char *backend, const char *source,
                              const char *symbol, const char *flags);

/* The full digest of our function is summed on the device, so that next to nothing crosses the bus.
   The first builds the kernel for that, or says why it is absent, and the second runs it. */
struct subject digest_subject(const struct function *f, const char *backend, const char *flags);
uint64_t device_digest(const struct subject *s, const struct function *f);

/* What each kind of device provides. */

struct kernel_source {
    const char *text;   /* defines lb_kernel(n, inputs..., outputs...); an operation has none */
    const char *header; /* <lastbit/device.h> */
    const char *flags;
    bool ours;
    int bits; /* of the widest float that it uses */
};

struct subject opencl_subject(const struct function *f, int index,
                              const struct kernel_source *source);
struct subject cuda_subject(const struct function *f, int index,
                            const struct kernel_source *source);

/* A subject's `run`, through its device. An OpenCL subject's state starts with its queue. */
void run_on_device(const struct subject *self, size_t n, char *const arrays[]);

/* One line for each device, or one that says why there is none. */
void list_opencl_devices(void);
void list_cuda_devices(void);
