/* Preloaded, it makes an OpenCL device worse than it is. FLIP_F32 and FLIP_F64 are the bits of its
   cl_device_fp_config to turn over, or "all" to clear. Its compiler takes SECRET_OPTIONS too, and
   with SECRETLY_FUSES it ignores our pragma against contraction. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real = (__typeof__(real))dlsym(RTLD_NEXT, "clGetDeviceInfo");
    cl_int code = real(device, param_name, param_value_size, param_value, param_value_size_ret);
    const char *flip = param_name == CL_DEVICE_SINGLE_FP_CONFIG   ? getenv("FLIP_F32")
                       : param_name == CL_DEVICE_DOUBLE_FP_CONFIG ? getenv("FLIP_F64")
                                                                  : NULL;
    cl_device_fp_config *config = param_value;
    if (flip && config)
        *config ^= strcmp(flip, "all") == 0 ? *config : strtoul(flip, NULL, 0);
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    __typeof__(clBuildProgram) *real = (__typeof__(real))dlsym(RTLD_NEXT, "clBuildProgram");
    const char *secret = getenv("SECRET_OPTIONS");
    char all[1024];
    snprintf(all, sizeof all, "%s %s %s", options ? options : "", secret ? secret : "",
             getenv("SECRETLY_FUSES") ? "-D_Pragma(text)=" : "");
    return real(program, num_devices, device_list, all, pfn_notify, user_data);
}
