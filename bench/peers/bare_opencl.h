/* The least that an OpenCL program needs: a queue on a device, and a kernel. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(cl_int code)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "bench: the OpenCL peer failed with error %d\n", code);
    exit(EXIT_FAILURE);
}

static bool open_device(bool is_gpu, const char *device_name)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_int code;
    check(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8; i++) {
        char name[1024] = "";
        if (clGetDeviceIDs(platforms[i], is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1,
                           &device, NULL) != CL_SUCCESS)
            continue;
        check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
        if (strcmp(name, device_name) != 0)
            continue;
        context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
        check(code);
        queue = clCreateCommandQueue(context, device, 0, &code);
        return code == CL_SUCCESS;
    }
    return false;
}

/* The kernel is called `run`. */
static cl_kernel build_kernel(cl_uint count, const char **sources, const char *options)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(context, count, sources, NULL, &code);
    check(code);
    check(clBuildProgram(program, 1, &device, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "run", &code);
    check(code);
    return kernel;
}
