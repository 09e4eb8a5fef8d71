/* Calls the kernels of saxpy.br from plain C. */
#include "saxpy.h"

#include <stdio.h>

enum { N = 1000 };

int main(void)
{
    float data[N], total;
    for (int i = 0; i < N; i++)
        data[i] = (float)i;

    brt_stream *x = brt_stream_1d(BRT_FLOAT, N), *y = brt_stream_1d(BRT_FLOAT, N);
    brt_upload(x, data);
    saxpy(2.0f, x, x, y);
    brt_status status = sum(y, &total); /* an earlier error would show here too */
    brt_release(x);
    brt_release(y);

    printf("the sum of 2i + i below %d is %.0f, on %s\n", N, total,
           brt_device_name(brt_current_device()));
    return status != BRT_OK || total != 1.5f * N * (N - 1);
}
