/* streamPrint. Programs' expected output depends on its format. */
#include "data/transfer.h"
#include "fusion/backlog.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double scalar_at(brt_type type, const void *data, size_t index)
{
    switch (BRT_SCALAR_OF(type)) {
    case BRT_SCALAR_CHAR: return ((const int8_t *)data)[index];
    case BRT_SCALAR_BOOL:
    case BRT_SCALAR_UCHAR: return ((const uint8_t *)data)[index];
    case BRT_SCALAR_SHORT: return ((const int16_t *)data)[index];
    case BRT_SCALAR_USHORT: return ((const uint16_t *)data)[index];
    case BRT_SCALAR_INT: return ((const int32_t *)data)[index];
    case BRT_SCALAR_UINT: return ((const uint32_t *)data)[index];
    case BRT_SCALAR_LONG: return (double)((const int64_t *)data)[index];
    case BRT_SCALAR_ULONG: return (double)((const uint64_t *)data)[index];
    case BRT_SCALAR_DOUBLE: return ((const double *)data)[index];
    case BRT_SCALAR_FIXED: return ((const uint8_t *)data)[index] / (double)UINT8_MAX;
    case BRT_SCALAR_SHORTFIXED: return ((const uint16_t *)data)[index] / (double)UINT16_MAX;
    default: return ((const float *)data)[index];
    }
}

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
    size_t width = brt_width_of(type), count = (size_t)brt_volume(view->extent);
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            fputs(c ? ", " : width > 1 ? "{" : "", stdout);
            print_scalar(scalar_at(type, data, i * width + c));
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
    if (status == BRT_OK) {
        brt_catch_up_for(stream->view.storage, ACCESS_READ);
        status = brt_read_new(&stream->view, &data);
    }
    brt_unlock(brt_device_of(stream));
    if (status == BRT_OK)
        print_elements(&stream->view, data);
    free(data);
    return brt_conclude(status, "print", NULL);
}
