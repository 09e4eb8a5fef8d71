#include "check/builtin.h"

#include <string.h>

static const Builtin BUILTINS[] = {
    {BUILTIN_MATH, 1, TAKES_FLOATS,
     "sqrt rsqrt cbrt floor ceil round trunc rint fabs exp exp2 exp10 expm1 log log2 log10 log1p "
     "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma logb "},
    {BUILTIN_MATH, 2, TAKES_FLOATS, "pow fmod atan2 hypot copysign fdim remainder nextafter "},
    {BUILTIN_ABS, 1, 0, "abs "},
    {BUILTIN_SIGN, 1, 0, "sign "},
    {BUILTIN_MIN, 2, 0, "min "},
    {BUILTIN_MAX, 2, 0, "max "},
    {BUILTIN_MIN, 2, TAKES_FLOATS, "fmin "},
    {BUILTIN_MAX, 2, TAKES_FLOATS, "fmax "},
    {BUILTIN_CLAMP, 3, 0, "clamp "},
    {BUILTIN_SATURATE, 1, TAKES_FLOATS, "saturate "},
    {BUILTIN_FMA, 3, TAKES_FLOATS, "fma mad "},
    {BUILTIN_LERP, 3, TAKES_FLOATS, "lerp "},
    {BUILTIN_FRAC, 1, TAKES_FLOATS, "frac frc "},
    {BUILTIN_STEP, 2, TAKES_FLOATS, "step "},
    {BUILTIN_SMOOTHSTEP, 3, TAKES_FLOATS, "smoothstep "},
    {BUILTIN_DEGREES, 1, TAKES_FLOATS, "degrees "},
    {BUILTIN_RADIANS, 1, TAKES_FLOATS, "radians "},
    {BUILTIN_ISNAN, 1, TAKES_FLOATS, "isnan "},
    {BUILTIN_ISINF, 1, TAKES_FLOATS, "isinf "},
    {BUILTIN_ISFINITE, 1, TAKES_FLOATS, "isfinite "},
    {BUILTIN_LDEXP, 2, TAKES_FLOATS, "ldexp "},
    {BUILTIN_FREXP, 2, TAKES_FLOATS | SETS_LAST, "frexp "},
    {BUILTIN_MODF, 2, TAKES_FLOATS | SETS_LAST, "modf "},
    {BUILTIN_DOT, 2, GIVES_SCALAR, "dot "},
    {BUILTIN_CROSS, 2, 0, "cross "},
    {BUILTIN_LENGTH, 1, TAKES_FLOATS | GIVES_SCALAR, "length len "},
    {BUILTIN_DISTANCE, 2, TAKES_FLOATS | GIVES_SCALAR, "distance "},
    {BUILTIN_NORMALIZE, 1, TAKES_FLOATS, "normalize "},
    {BUILTIN_ANY, 1, GIVES_SCALAR, "any "},
    {BUILTIN_ALL, 1, GIVES_SCALAR, "all "},
    {BUILTIN_PACK_BYTES, 1, 0, "pack_4ubyte "},
    {BUILTIN_UNPACK_BYTES, 1, 0, "unpack_4ubyte "},
    {BUILTIN_INSTANCE, 0, IRREGULAR, "instance "},
    {BUILTIN_INSTANCE_IN_GROUP, 0, IRREGULAR, "instanceInGroup "},
    {BUILTIN_INDEXOF, 1, IRREGULAR, "indexof "},
    {BUILTIN_SYNC_GROUP, 0, IRREGULAR, "syncGroup "},
    {BUILTIN_PUSH, 1, IRREGULAR, "push "},
    {BUILTIN_PRINTF, 1, IRREGULAR, "printf "},
};

static const Builtin ADDED[] = {
    {BUILTIN_ABS, 1, GIVES_LONG, "labs llabs "},
    {BUILTIN_RINT, 1, TAKES_FLOATS, "nearbyint "},
    {BUILTIN_RINT, 1, TAKES_FLOATS | GIVES_LONG, "lrint llrint "},
    {BUILTIN_ROUND, 1, TAKES_FLOATS | GIVES_LONG, "lround llround "},
    {BUILTIN_ILOGB, 1, TAKES_FLOATS | GIVES_INT, "ilogb "},
    {BUILTIN_LDEXP, 2, TAKES_FLOATS, "scalbn scalbln "},
    {BUILTIN_REMQUO, 3, TAKES_FLOATS | SETS_LAST, "remquo "},
    {BUILTIN_NAN, 1, TAKES_FLOATS, "nan "},
    {BUILTIN_ISNORMAL, 1, TAKES_FLOATS | GIVES_INT, "isnormal "},
    {BUILTIN_FPCLASSIFY, 1, TAKES_FLOATS | GIVES_INT, "fpclassify "},
    {BUILTIN_SIGNBIT, 1, TAKES_FLOATS | GIVES_INT, "signbit "},
    {BUILTIN_ISGREATER, 2, TAKES_FLOATS | GIVES_INT, "isgreater "},
    {BUILTIN_ISGREATEREQUAL, 2, TAKES_FLOATS | GIVES_INT, "isgreaterequal "},
    {BUILTIN_ISLESS, 2, TAKES_FLOATS | GIVES_INT, "isless "},
    {BUILTIN_ISLESSEQUAL, 2, TAKES_FLOATS | GIVES_INT, "islessequal "},
    {BUILTIN_ISLESSGREATER, 2, TAKES_FLOATS | GIVES_INT, "islessgreater "},
    {BUILTIN_ISUNORDERED, 2, TAKES_FLOATS | GIVES_INT, "isunordered "},
    {BUILTIN_MULHI, 2, ON_BITS, "mulhi "},
    {BUILTIN_ROTATE, 2, ON_BITS, "rotate "},
    {BUILTIN_POPCOUNT, 1, ON_BITS, "popcount "},
    {BUILTIN_CLZ, 1, ON_BITS, "clz "},
    {BUILTIN_ATOMIC_ADD, 2, IS_ATOMIC, "atomicAdd "},
    {BUILTIN_ATOMIC_MIN, 2, IS_ATOMIC, "atomicMin "},
    {BUILTIN_ATOMIC_MAX, 2, IS_ATOMIC, "atomicMax "},
    {BUILTIN_ATOMIC_CAS, 3, IS_ATOMIC, "atomicCAS "},
    {BUILTIN_LINEAR_INSTANCE, 0, IRREGULAR | GIVES_LONG | GIVES_SCALAR, "linearInstance "},
    {BUILTIN_GROUP_INDEX, 0, IRREGULAR | GIVES_LONG, "groupIndex "},
    {BUILTIN_EXTENT, 1, IRREGULAR | GIVES_LONG, "extent "},
};

static Builtin find_in(const Builtin *table, size_t count, const char *name, unsigned flags)
{
    for (size_t i = 0; i < count; i++)
        if (word_in(name, table[i].name))
            return (Builtin){table[i].id, table[i].arity, table[i].flags | flags, name};
    return (Builtin){0};
}

static Builtin find(const char *name)
{
    Builtin builtin = find_in(BUILTINS, COUNT_OF(BUILTINS), name, 0);
    return builtin.id ? builtin : find_in(ADDED, COUNT_OF(ADDED), name, IS_ADDED);
}

/* The number or vector type that the name holds between the two; or NULL. */
static const Type *type_between(Arena *arena, const char *name, const char *prefix,
                                const char *suffix)
{
    size_t length = strlen(name), before = strlen(prefix), after = strlen(suffix);
    if (length <= before + after || strncmp(name, prefix, before) != 0 ||
        !string_equal(name + length - after, suffix))
        return NULL;
    const Type *type = builtin_type(arena_string(arena, name + before, length - before - after));
    return type && type->scalar > BOOL && type->scalar <= DOUBLE ? type : NULL;
}

static Builtin find_cast(Arena *arena, const char *name)
{
    const Type *target = type_between(arena, name, "as_", "");
    if (target)
        return (Builtin){BUILTIN_BIT_CAST, 1, ON_BITS | IS_ADDED, name, target};
    target = type_between(arena, name, "convert_", "_sat");
    if (target && is_integer(target->scalar))
        return (Builtin){BUILTIN_SATURATING_CAST, 1, ON_BITS | IS_ADDED, name, target};
    Scalar scalar = word_in(name, "INT8_C UINT8_C INT16_C UINT16_C INT32_C ") ? INT
                    : word_in(name, "UINT32_C ")                              ? UINT
                    : word_in(name, "INT64_C INTMAX_C ")                      ? LONG
                    : word_in(name, "UINT64_C UINTMAX_C ")                    ? ULONG
                                                                              : NO_SCALAR;
    return scalar ? (Builtin){BUILTIN_SUFFIX, 1, ON_BITS | IS_ADDED, name, numeric_type(scalar, 1)}
                  : (Builtin){0};
}

Builtin builtin_named(Arena *arena, const char *name)
{
    Builtin builtin = find(name);
    size_t length = strlen(name);
    if (builtin.id || name[length - 1] != 'f')
        return builtin.id ? builtin : find_cast(arena, name);
    builtin = find(arena_string(arena, name, length - 1));
    builtin.flags |= IS_SINGLE;
    return builtin.flags & TAKES_FLOATS ? builtin : (Builtin){0};
}

static void offer_names(Arena *arena, Suggestion *suggestion, const Builtin *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (const char *word = table[i].name; *word; word = strchr(word, ' ') + 1)
            suggestion_offer(suggestion, arena_string(arena, word, strcspn(word, " ")));
}

void builtin_suggest(Arena *arena, Suggestion *suggestion)
{
    offer_names(arena, suggestion, BUILTINS, COUNT_OF(BUILTINS));
    offer_names(arena, suggestion, ADDED, COUNT_OF(ADDED));
}
