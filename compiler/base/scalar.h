/* The scalar types, which the language, the IR and the runtime share. */
#ifndef BRCC_BASE_SCALAR_H
#define BRCC_BASE_SCALAR_H

#include <brook/element.h>

/* The integers and floats are in the order of C's usual arithmetic conversions. */
typedef enum {
    NO_SCALAR = BRT_SCALAR_NONE,
    BOOL = BRT_SCALAR_BOOL,
#define X(ID, name, host) ID = BRT_SCALAR_##ID,
    BRT_SCALARS(X)
#undef X
        SCALAR_COUNT
} Scalar;

const char *scalar_name(Scalar scalar);
const char *scalar_id(Scalar scalar); /* as in BRT_FLOAT */
unsigned scalar_size(Scalar scalar);

static inline bool is_float(Scalar scalar)
{
    return scalar == FLOAT || scalar == DOUBLE;
}

static inline bool is_integer(Scalar scalar)
{
    return scalar >= BOOL && scalar <= ULONG;
}

static inline bool is_signed(Scalar scalar)
{
    return scalar == CHAR || scalar == SHORT || scalar == INT || scalar == LONG;
}

static inline Scalar unsigned_of(Scalar scalar)
{
    return is_signed(scalar) ? scalar + 1 : scalar;
}

/* What a kernel computes with: `fixed` is a float everywhere but in a stream. */
Scalar scalar_in_registers(Scalar scalar);

/* What a stream holds. */
Scalar scalar_in_memory(Scalar scalar);

Scalar scalar_promoted(Scalar scalar);

/* Integers are kept in 64 bits, extended according to their type. */
int64_t scalar_wrap(Scalar scalar, uint64_t bits);
int64_t scalar_min(Scalar scalar);
int64_t scalar_max(Scalar scalar);

#endif
