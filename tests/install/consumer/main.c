/* Prints GAIN * 10 + BIAS, as the kernel has them. */
#include "amplify.h"

#include <stdio.h>

int main(void)
{
    int value = 10;
    brt_stream *stream = brt_stream_1d(BRT_INT, 1);
    brt_upload(stream, &value);
    brt_status status = amplify(stream, stream);
    if (status == BRT_OK)
        status = brt_download(stream, &value);
    brt_release(stream);
    printf("%d\n", value);
    return status != BRT_OK;
}
