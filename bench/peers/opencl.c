/* Plain OpenCL on Brook's own device: one work-item for each element, and no checks. */
#include "../peer.h"
#include "bare_opencl.h"

static const char OBVIOUS_SOURCE[] = {
#embed "../obvious.h" suffix(, 0)
};

static const char BEFORE[] =
    "typedef float real;\n#define ELEMENT static inline\n#define GLOBAL global\n"
    "#define STORE(T, index, value) (((global T *)out)[index] = (value))\n"
    "#define OLD(T) ((global T *)out)\n#define MIN fmin\n#define FABS fabs\n#define EXP exp\n"
    "#define LOG log\n#define SQRT sqrt\n#define RSQRT rsqrt\n";
static const char AFTER[] = "kernel void run(global const void *a, global const void *b, global "
                            "void *out, int w, int h, int k)\n"
                            "{ int x = get_global_id(0), y = get_global_id(1); if (x < w && y < h) "
                            "AT(a, b, out, w, h, k, x, y); }\n";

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

static cl_kernel build_job(const char *options)
{
    return build_kernel(3, (const char *[]){BEFORE, OBVIOUS_SOURCE, AFTER}, options);
}

static void set_array(cl_kernel kernel, cl_uint position, void *memory)
{
    check(clSetKernelArg(kernel, position, sizeof(cl_mem), &memory));
}

static void set_arguments(cl_kernel kernel, const Arguments *a)
{
    const int sizes[] = {a->size.w, a->size.h, a->size.k};
    void *const arrays[] = {a->in[0], a->in[1], a->out};
    for (cl_uint i = 0; i < 3; i++) {
        set_array(kernel, i, arrays[i]);
        check(clSetKernelArg(kernel, 3 + i, sizeof(int), &sizes[i]));
    }
}

static void start(cl_kernel kernel, Size n)
{
    const size_t local[] = {n.h > 1 ? 32 : 256, n.h > 1 ? 8 : 1};
    const size_t global[] = {((size_t)n.w + local[0] - 1) / local[0] * local[0],
                             ((size_t)n.h + local[1] - 1) / local[1] * local[1]};
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
}

#define OPTIONS_FOR(job) "-w -cl-fp32-correctly-rounded-divide-sqrt -DAT=" #job "_at"

#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        static cl_kernel kernel;                                                                   \
        kernel = kernel ? kernel : build_job(OPTIONS_FOR(job));                                    \
        set_arguments(kernel, a);                                                                  \
        start(kernel, a->size);                                                                    \
        check(clFinish(queue));                                                                    \
    }
OBVIOUS_JOBS(X)
#undef X

/* Each call sets only the two arguments that change. */
static void shifts(const Arguments *a)
{
    static cl_kernel kernel;
    kernel = kernel ? kernel : build_job(OPTIONS_FOR(shift));
    set_arguments(kernel, a);
    void *from = a->in[0];
    for (int left = a->size.k; left > 0; left--) {
        void *to = left % 2 ? a->out : a->work[0];
        set_array(kernel, 0, from);
        set_array(kernel, 2, to);
        start(kernel, a->size);
        from = to;
    }
    check(clFinish(queue));
}

#define X(job) {#job, "OpenCL", job},
const Peer bench_peer = {open_device, allocate, release,
                         upload,      download, (const Entry[]){OBVIOUS_JOBS(X) X(shifts){0}}};
