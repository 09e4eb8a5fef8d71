/* Plain OpenCL on Brook's own device: one work-item for each element, and no checks. */
#include "../peer.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char OBVIOUS_SOURCE[];

static const char BEFORE[] = "typedef float real;\n#define ELEMENT static inline\n#define GLOBAL global\n"
                             "#define STORE(T, index, value) (((global T *)out)[index] = (value))\n"
                             "#define OLD(T) ((global T *)out)\n#define MIN fmin\n#define FABS fabs\n#define EXP exp\n"
                             "#define LOG log\n#define SQRT sqrt\n#define RSQRT rsqrt\n";
static const char AFTER[] = "kernel void run(global const void *a, global const void *b, global void *out, int w, int h, int k)\n"
                            "{ int x = get_global_id(0), y = get_global_id(1); if (x < w && y < h) AT(a, b, out, w, h, k, x, y); }\n";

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

static bool open_peer(bool is_gpu, const char *device_name)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_int code;
    check(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8; i++) {
        char name[1024] = "";
        if (clGetDeviceIDs(platforms[i], is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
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

static void *allocate(size_t bytes)
{
    cl_int code;
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    check(code);
    return memory;
}

static void release(void *memory)
{
    check(clReleaseMemObject(memory));
}

static void upload(void *memory, const void *host, size_t bytes)
{
    check(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static void download(void *host, void *memory, size_t bytes)
{
    check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static void launch(cl_kernel *kernel, const char *options, const Arguments *a)
{
    cl_int code;
    if (!*kernel) {
        cl_program program = clCreateProgramWithSource(context, 3, (const char *[]){BEFORE, OBVIOUS_SOURCE, AFTER}, NULL, &code);
        check(code);
        check(clBuildProgram(program, 1, &device, options, NULL, NULL));
        *kernel = clCreateKernel(program, "run", &code);
        check(code);
    }
    const void *const values[] = {&a->in[0], &a->in[1], &a->out, &a->size.w, &a->size.h, &a->size.k};
    for (cl_uint i = 0; i < 6; i++)
        check(clSetKernelArg(*kernel, i, i < 3 ? sizeof(cl_mem) : sizeof(int), values[i]));
    const size_t local[] = {a->size.h > 1 ? 32 : 256, a->size.h > 1 ? 8 : 1};
    const size_t global[] = {((size_t)a->size.w + local[0] - 1) / local[0] * local[0], ((size_t)a->size.h + local[1] - 1) / local[1] * local[1]};
    check(clEnqueueNDRangeKernel(queue, *kernel, 2, NULL, global, local, 0, NULL, NULL));
    check(clFinish(queue));
}

#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        static cl_kernel kernel;                                                                   \
        launch(&kernel, "-w -cl-fp32-correctly-rounded-divide-sqrt -DAT=" #job "_at", a);          \
    }
OBVIOUS_JOBS(X)
#undef X

#define X(job) {#job, "OpenCL", job},
const Peer bench_peer = {open_peer, allocate, release, upload, download, (const Entry[]){OBVIOUS_JOBS(X){0}}};
