/* Has the driver build one kernel. */
#include "base/clock.h"
#include "device/profile.h"

#include <stdio.h>
#include <stdlib.h>

const char *const brt_flag_names[] = {
#define X(name) #name,
    BRT_FLAGS(X)
#undef X
};

static brt_status build_failure(const brt_device *device, cl_program program, cl_int code)
{
    size_t size = 0;
    char *log = NULL;
    if (code != CL_BUILD_PROGRAM_FAILURE)
        return brt_check_opencl(code, "clBuildProgram");
    bool has_log = clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                         &size) == CL_SUCCESS &&
                   (log = calloc(size + 1, 1)) &&
                   clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                         NULL) == CL_SUCCESS;
    brt_status status = brt_fail(BRT_ERROR_DEVICE, "the driver of %s could not build it\n%s",
                                 device->name, has_log ? log : "");
    free(log);
    return status;
}

brt_status brt_build(brt_device *device, const char *prelude, const char *source, unsigned flags,
                     const char *entry, cl_kernel *kernel)
{
    char options[512];
    size_t length =
        (size_t)snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s%s",
                         device->rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                         flags & FLAG(DEBUG) ? " -g -cl-opt-disable" : "");
    for (unsigned flag = 0; flag < BRT_FLAG_COUNT; flag++)
        length += (size_t)snprintf(options + length, sizeof options - length, " -DBRT_%s=%u",
                                   brt_flag_names[flag], flags >> flag & 1);
    cl_int code;
    double began = brt_seconds();
    cl_program program = clCreateProgramWithSource(device->context, 2,
                                                   (const char *[]){prelude, source}, NULL, &code);
    TRY(brt_check_opencl(code, "clCreateProgramWithSource"));
    code = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    brt_status status = code == CL_SUCCESS ? BRT_OK : build_failure(device, program, code);
    if (status == BRT_OK) {
        *kernel = clCreateKernel(program, entry, &code);
        status = brt_check_opencl(code, "clCreateKernel");
    }
    /* The kernel keeps its program. */
    RELEASE(clReleaseProgram, program);
    brt_finish_at_exit();
    brt_time_host(device, (Activity){"(builds)"}, began);
    return status;
}
