#include "base/scalar.h"

static const struct {
    const char *name, *id;
    unsigned size;
} SCALARS[SCALAR_COUNT] = {[BOOL] = {"bool", "BOOL", 1},
#define X(ID, name, host) [ID] = {#name, #ID, sizeof(host)},
                           BRT_SCALARS(X)
#undef X
};

const char *scalar_name(Scalar scalar)
{
    return SCALARS[scalar].name;
}

const char *scalar_id(Scalar scalar)
{
    return SCALARS[scalar].id;
}

unsigned scalar_size(Scalar scalar)
{
    return SCALARS[scalar].size;
}

Scalar scalar_in_registers(Scalar scalar)
{
    return scalar == FIXED || scalar == SHORTFIXED ? FLOAT : scalar;
}

Scalar scalar_in_memory(Scalar scalar)
{
    return scalar == FIXED || scalar == BOOL ? UCHAR : scalar == SHORTFIXED ? USHORT : scalar;
}

Scalar scalar_promoted(Scalar scalar)
{
    return scalar < INT ? INT : scalar_in_registers(scalar);
}

int64_t scalar_wrap(Scalar scalar, uint64_t bits)
{
    if (scalar == BOOL)
        return bits != 0;
    unsigned spare = 64 - 8 * scalar_size(scalar);
    return is_signed(scalar) ? (int64_t)(bits << spare) >> spare
                             : (int64_t)(bits << spare >> spare);
}

int64_t scalar_min(Scalar scalar)
{
    return is_signed(scalar) ? -scalar_max(scalar) - 1 : 0;
}

int64_t scalar_max(Scalar scalar)
{
    uint64_t ones = (uint64_t)scalar_wrap(unsigned_of(scalar), UINT64_MAX);
    return (int64_t)(is_signed(scalar) ? ones >> 1 : ones);
}
