/* What the program from startup_source.sh does, in bare OpenCL with only the kernel that it calls.
   Usage: startup_opencl gpu|cpu DEVICE_NAME */
#include "bare_opencl.h"

#include <time.h>

static const char SOURCE[] = "kernel void run(float k, global const float *a, global float *o)\n"
                             "{ size_t i = get_global_id(0); o[i] = k * a[i] + 100.0f; }\n";

int main(int argc, char *argv[])
{
    enum { COUNT = 1024 };
    if (argc != 3 || !open_device(strcmp(argv[1], "gpu") == 0, argv[2])) {
        fputs("startup_opencl: name a class of device, gpu or cpu, and a device\n", stderr);
        return EXIT_FAILURE;
    }
    float data[COUNT], factor = 2;
    for (int i = 0; i < COUNT; i++)
        data[i] = (float)i;
    cl_int code;
    cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, &code);
    check(code);
    cl_mem o = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof data, NULL, &code);
    check(code);
    cl_kernel kernel = build_kernel(1, (const char *[]){SOURCE}, "");
    check(clSetKernelArg(kernel, 0, sizeof factor, &factor));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &a));
    check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &o));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, o, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));

    struct timespec done;
    clock_gettime(CLOCK_REALTIME, &done);
    for (int i = 0; i < COUNT; i++)
        if (data[i] != (float)(2 * i + 100))
            return EXIT_FAILURE;
    printf("%lld%09ld\n", (long long)done.tv_sec, done.tv_nsec);
    return EXIT_SUCCESS;
}
