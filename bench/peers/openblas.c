/* OpenBLAS's SGEMM. */
#include "../peer.h"

#include <cblas.h>

static void matmul(const Arguments *a)
{
    Size n = a->size;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n.h, n.w, n.k, 1, a->in[0], n.k,
                a->in[1], n.w, 0, a->out, n.w);
}

static bool open_peer(bool is_gpu, const char *device_name)
{
    (void)device_name;
    return !is_gpu;
}

const Peer bench_peer = {.open = open_peer,
                         .entries = (const Entry[]){{"matmul", "OpenBLAS", matmul}, {0}}};
