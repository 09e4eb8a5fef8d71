// Plain CUDA with one thread for each element, CUB, cuBLAS and cuSPARSE.
#include "../peer.h"

#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <cusparse.h>

#define ELEMENT static __device__ inline
#define MIN fminf
#define RSQRT rsqrtf
#include "single.h"

#define DARTS_FUNCTION ELEMENT
#include "../../samples/darts.h"

// As C++03, the formatter would split the closing brackets.
// clang-format off
#define LAUNCH(kernel, grid, block) kernel<<<grid, block>>>
// clang-format on

static cublasHandle_t blas;
static void *workspace;
static float *device_total;
static const size_t WORKSPACE_BYTES = 512 << 20; // the sort keeps a copy of its keys there

static void check(int code)
{
    if (code == 0)
        return;
    std::fprintf(stderr, "bench: the CUDA peer failed with error %d\n", code);
    std::exit(EXIT_FAILURE);
}

static void finish()
{
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

static void *allocate(size_t bytes)
{
    void *memory;
    check(cudaMalloc(&memory, bytes));
    return memory;
}

static void release(void *memory)
{
    check(cudaFree(memory));
}
static void upload(void *memory, const void *host, size_t bytes)
{
    check(cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice));
}
static void download(void *host, void *memory, size_t bytes)
{
    check(cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost));
}

static bool open_peer(bool is_gpu, const char *)
{
    int count = 0;
    if (!is_gpu || cudaGetDeviceCount(&count) != cudaSuccess || !count)
        return false;
    workspace = allocate(WORKSPACE_BYTES);
    device_total = (float *)allocate(sizeof(float));
    check(cublasCreate(&blas));
    return true;
}

#define X(job)                                                                                     \
    static __global__ void job##_kernel(const void *a, const void *b, void *out, int w, int h,     \
                                        int k)                                                     \
    {                                                                                              \
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;  \
        if (x < w && y < h)                                                                        \
            job##_at(a, b, out, w, h, k, x, y);                                                    \
    }                                                                                              \
    static void start_##job(const void *a, const void *b, void *out, Size n)                       \
    {                                                                                              \
        dim3 block = n.h > 1 ? dim3(32, 8) : dim3(256);                                            \
        dim3 grid((n.w + block.x - 1) / block.x, (n.h + block.y - 1) / block.y);                   \
        LAUNCH(job##_kernel, grid, block)(a, b, out, n.w, n.h, n.k);                               \
    }
OBVIOUS_JOBS(X)
X(diffuse)
#undef X

#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        start_##job(a->in[0], a->in[1], a->out, a->size);                                          \
        finish();                                                                                  \
    }
OBVIOUS_JOBS(X)
#undef X

enum { BLOCK = 256 };

static unsigned blocks_for(int count)
{
    return (count + BLOCK - 1) / BLOCK;
}

static __global__ void saxpy_kernel(float a, const float *x, const float *y, float *result, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        result[i] = a * x[i] + y[i];
}

static void saxpy_step(float a, const float *x, const float *y, float *result, Size n)
{
    LAUNCH(saxpy_kernel, blocks_for(n.w * n.h), BLOCK)(a, x, y, result, n.w * n.h);
}

static void product_step(const float *a, const float *b, float *result, Size n)
{
    start_product_float(a, b, result, {n.w * n.h, 1, 1});
}

static void diffuse_step(const float *u, float *result, Size n)
{
    start_diffuse(u, NULL, result, n);
}

static float sum_step(const float *data, Size n)
{
    size_t bytes = WORKSPACE_BYTES;
    float total;
    check(cub::DeviceReduce::Sum(workspace, bytes, data, device_total, n.w * n.h));
    download(&total, device_total, sizeof total);
    return total;
}

#include "work_arrays.h"

#define X(job)                                                                                     \
    static void job(const Arguments *a)                                                            \
    {                                                                                              \
        job##_program(a, a->size);                                                                 \
        finish();                                                                                  \
    }
PROGRAM_JOBS(X)
#undef X

static void cub_sum(const Arguments *a)
{
    *(float *)a->host_out = sum_step((const float *)a->in[0], a->size);
}

static void cub_max(const Arguments *a)
{
    size_t bytes = WORKSPACE_BYTES;
    check(cub::DeviceReduce::Max(workspace, bytes, (const float *)a->in[0], (float *)a->out,
                                 a->size.w));
    download(a->host_out, a->out, sizeof(float));
}

static void copy(const Arguments *a)
{
    check(cudaMemcpyAsync(a->out, a->in[0], a->moved_bytes / 2, cudaMemcpyDeviceToDevice));
    finish();
}

static void upload_job(const Arguments *a)
{
    upload(a->out, a->host_in[0], a->in_bytes);
    finish();
}

static void download_job(const Arguments *a)
{
    download(a->host_out, a->in[0], a->in_bytes);
}

static void round_trip(const Arguments *a)
{
    Arguments flat = *a;
    flat.size = {a->size.w * a->size.h, 1, 1};
    upload(a->in[0], a->host_in[0], a->in_bytes);
    upload(a->in[1], a->host_in[1], a->in_bytes);
    product_float(&flat);
    download(a->host_out, a->out, a->in_bytes);
}

// cuBLAS is column-major, so the factors swap places. Its default math is true FP32.
static void sgemm(const Arguments *a, cublasOperation_t op_x, const void *along_x, int pitch_x,
                  cublasOperation_t op_y, int pitch_y)
{
    const float one = 1, zero = 0;
    check(cublasSgemm(blas, op_x, op_y, a->size.w, a->size.h, a->size.k, &one,
                      (const float *)along_x, pitch_x, (const float *)a->in[0], pitch_y, &zero,
                      (float *)a->out, a->size.w));
    finish();
}

static void blas_matmul(const Arguments *a)
{
    sgemm(a, CUBLAS_OP_N, a->in[1], a->size.w, CUBLAS_OP_N, a->size.k);
}
static void blas_gram(const Arguments *a)
{
    sgemm(a, CUBLAS_OP_T, a->in[0], a->size.k, CUBLAS_OP_N, a->size.k);
}
static void blas_flat_gram(const Arguments *a)
{
    sgemm(a, CUBLAS_OP_N, a->in[0], a->size.w, CUBLAS_OP_T, a->size.w);
}

static __global__ void histogram_kernel(const uint8_t *data, uint32_t *bins, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[data[i]], 1);
}

static void histogram(const Arguments *a)
{
    check(cudaMemsetAsync(a->out, 0, BYTE_VALUES * sizeof(uint32_t)));
    LAUNCH(histogram_kernel, blocks_for(a->size.w), BLOCK)
    ((const uint8_t *)a->in[0], (uint32_t *)a->out, a->size.w);
    finish();
}

static void cub_histogram(const Arguments *a)
{
    const int bins = BYTE_VALUES;
    size_t bytes = WORKSPACE_BYTES;
    check(cub::DeviceHistogram::HistogramEven(workspace, bytes, (const uint8_t *)a->in[0],
                                              (uint32_t *)a->out, bins + 1, 0, bins, a->size.w));
    finish();
}

static void cub_argmin(const Arguments *a)
{
    size_t bytes = WORKSPACE_BYTES;
    check(cub::DeviceReduce::ArgMin(workspace, bytes, (const float *)a->in[0], device_total,
                                    (int *)a->out, a->size.w));
    download(a->host_out, a->out, sizeof(int));
}

static void cub_scan(const Arguments *a)
{
    size_t bytes = WORKSPACE_BYTES;
    check(cub::DeviceScan::InclusiveSum(workspace, bytes, (const uint32_t *)a->in[0],
                                        (uint32_t *)a->out, a->size.w));
    finish();
}

static void cub_sort(const Arguments *a)
{
    size_t bytes = WORKSPACE_BYTES;
    check(cub::DeviceRadixSort::SortKeys(workspace, bytes, (const uint32_t *)a->in[0],
                                         (uint32_t *)a->out, a->size.w));
    finish();
}

// The first run is not timed, so it sets up what a program would keep between products.
static void sparse(const Arguments *a)
{
    static cusparseHandle_t handle;
    static cusparseSpMatDescr_t matrix;
    static cusparseDnVecDescr_t x, y;
    static void *buffer;
    const float one = 1, zero = 0;
    const cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
    if (!handle) {
        const int64_t rows = a->size.w;
        size_t bytes = 0;
        check(cusparseCreate(&handle));
        check(cusparseCreateCsr(&matrix, rows, rows, rows * a->size.k, a->in[0], a->in[1], a->in[2],
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                CUDA_R_32F));
        check(cusparseCreateDnVec(&x, rows, a->in[3], CUDA_R_32F));
        check(cusparseCreateDnVec(&y, rows, a->out, CUDA_R_32F));
        check(cusparseSpMV_bufferSize(handle, as_it_is, &one, matrix, x, &zero, y, CUDA_R_32F,
                                      algorithm, &bytes));
        buffer = allocate(bytes + 1);
        check(cusparseSpMV_preprocess(handle, as_it_is, &one, matrix, x, &zero, y, CUDA_R_32F,
                                      algorithm, buffer));
        // The output starts as NaNs, which a factor of zero need not remove.
        check(cudaMemset(a->out, 0, rows * sizeof(float)));
    }
    check(cusparseSpMV(handle, as_it_is, &one, matrix, x, &zero, y, CUDA_R_32F, algorithm, buffer));
    finish();
}

static __global__ void darts_kernel(uint32_t blocks, uint32_t *hits, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        hits[i] = hits_of(i, blocks);
}

static void darts(const Arguments *a)
{
    LAUNCH(darts_kernel, blocks_for(a->size.w), BLOCK)(a->size.k, (uint32_t *)a->out, a->size.w);
    finish();
}

static const Entry ENTRIES[] = {
#define X(job) {#job, "CUDA", job},
    OBVIOUS_JOBS(X) PROGRAM_JOBS(X)
#undef X
        {"sum", "CUB", cub_sum},
    {"max", "CUB", cub_max},
    {COPY_JOB, "copy", copy},
    {"upload", "CUDA", upload_job},
    {"download", "CUDA", download_job},
    {"round_trip", "CUDA", round_trip},
    {"matmul", "cuBLAS", blas_matmul},
    {"gram", "cuBLAS", blas_gram},
    {"flat_gram", "cuBLAS", blas_flat_gram},
    {"histogram", "CUB", cub_histogram},
    {"histogram", "CUDA", histogram},
    {"argmin", "CUB", cub_argmin},
    {"scan", "CUB", cub_scan},
    {"sort", "CUB", cub_sort},
    {"sparse", "cuSPARSE", sparse},
    {"darts", "CUDA", darts},
    {},
};

extern "C" const Peer bench_peer = {open_peer, allocate, release, upload, download, ENTRIES};
