/* streamPrint. Programs' expected output depends on its format. */
#include "number.h"
#include "stream.h"
#include "transfer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_scalar(double value)
{
    if (isfinite(value))
        printf("%3.2f", fabs(value) < 1e-6 ? 0 : value);
    else
        fputs(isnan(value) ? "NaN" : "inf", stdout);
}

static void print_elements(const View *view, const void *data)
{
    brt_type type = view->storage->type;
    size_t width = BRT_SIZE_OF(type) / brt_scalar_size(type),
           count = (size_t)brt_volume(view->extent);
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            fputs(c ? ", " : width > 1 ? "{" : "", stdout);
            print_scalar(brt_scalar_at(type, data, i * width + c));
        }
        putchar(width > 1 ? '}' : ' ');
        if ((i + 1) % (size_t)view->extent[0] == 0)
            putchar('\n');
    }
}

brt_status brt_print(brt_stream *stream)
{
    void *data = NULL;
    brt_lock(brt_device_of(stream));
    brt_status status = brt_require_usable(stream, "stream");
    if (status == BRT_OK)
        status = brt_read_new(&stream->view, &data);
    brt_unlock(brt_device_of(stream));
    if (status == BRT_OK)
        print_elements(&stream->view, data);
    free(data);
    return brt_conclude(status, "print", NULL);
}
