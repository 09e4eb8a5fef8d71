/* The built-in functions. To add one that OpenCL has, add its name to ADDED in builtin.c. */
#ifndef BRCC_CHECK_BUILTIN_H
#define BRCC_CHECK_BUILTIN_H

#include "base/diag.h"
#include "check/type.h"

typedef enum {
    BUILTIN_NONE,
    BUILTIN_MATH, /* OpenCL's function of the same name */
    BUILTIN_ABS,
    BUILTIN_SIGN,
    BUILTIN_MIN,
    BUILTIN_MAX,
    BUILTIN_CLAMP,
    BUILTIN_SATURATE,
    BUILTIN_FMA,
    BUILTIN_LERP,
    BUILTIN_FRAC,
    BUILTIN_STEP,
    BUILTIN_SMOOTHSTEP,
    BUILTIN_DEGREES,
    BUILTIN_RADIANS,
    BUILTIN_ISNAN,
    BUILTIN_ISINF,
    BUILTIN_ISFINITE,
    BUILTIN_ISNORMAL,
    BUILTIN_FPCLASSIFY,
    BUILTIN_SIGNBIT,
    BUILTIN_ISGREATER,
    BUILTIN_ISGREATEREQUAL,
    BUILTIN_ISLESS,
    BUILTIN_ISLESSEQUAL,
    BUILTIN_ISLESSGREATER,
    BUILTIN_ISUNORDERED,
    BUILTIN_RINT,
    BUILTIN_ROUND,
    BUILTIN_ILOGB,
    BUILTIN_NAN,
    BUILTIN_REMQUO,
    BUILTIN_LDEXP,
    BUILTIN_FREXP,
    BUILTIN_MODF,
    BUILTIN_DOT,
    BUILTIN_CROSS,
    BUILTIN_LENGTH,
    BUILTIN_DISTANCE,
    BUILTIN_NORMALIZE,
    BUILTIN_ANY,
    BUILTIN_ALL,
    BUILTIN_PACK_BYTES,
    BUILTIN_UNPACK_BYTES,
    BUILTIN_MULHI,
    BUILTIN_ROTATE,
    BUILTIN_POPCOUNT,
    BUILTIN_CLZ,
    BUILTIN_BIT_CAST,
    BUILTIN_SATURATING_CAST,
    BUILTIN_SUFFIX, /* UINT64_C and its like */
    BUILTIN_ATOMIC_ADD,
    BUILTIN_ATOMIC_MIN,
    BUILTIN_ATOMIC_MAX,
    BUILTIN_ATOMIC_CAS,
    BUILTIN_INSTANCE,
    BUILTIN_LINEAR_INSTANCE,
    BUILTIN_GROUP_INDEX,
    BUILTIN_EXTENT,
    BUILTIN_INSTANCE_IN_GROUP,
    BUILTIN_INDEXOF,
    BUILTIN_SYNC_GROUP,
    BUILTIN_PUSH,
    BUILTIN_PRINTF,
} BuiltinId;

/* The arguments are converted to one common type, which is also the result's, except as noted. */
typedef enum {
    TAKES_FLOATS = 1, /* integers become floats */
    GIVES_SCALAR = 2,
    SETS_LAST = 4, /* the last argument is a place, which gets a second result */
    IRREGULAR = 8, /* checked case by case */
    ON_BITS = 16,  /* narrow types are not promoted */
    IS_ATOMIC = 32,
    GIVES_INT = 64,
    GIVES_LONG = 128,
    IS_SINGLE = 256, /* named with the suffix f, so doubles become floats */
    IS_ADDED = 512,  /* Brook lacked it, so a static function of that name hides it */
} BuiltinFlags;

typedef struct {
    BuiltinId id;
    unsigned arity, flags;
    const char *name;
    const Type *target; /* of a cast */
} Builtin;

/* The id is BUILTIN_NONE if there is no such function. `sqrtf` finds `sqrt`. */
Builtin builtin_named(Arena *arena, const char *name);
void builtin_suggest(Arena *arena, Suggestion *suggestion);

#endif
