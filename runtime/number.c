#include "number.h"

size_t brt_scalar_size(brt_type type)
{
    static const size_t SIZES[BRT_SCALAR_COUNT] = {[BRT_SCALAR_NONE] = sizeof(float),
                                                   [BRT_SCALAR_BOOL] = 1,
#define X(ID, name, host) [BRT_SCALAR_##ID] = sizeof(host),
                                                   BRT_SCALARS(X)
#undef X
    };
    return SIZES[BRT_SCALAR_OF(type)];
}

double brt_scalar_at(brt_type type, const void *data, size_t index)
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
