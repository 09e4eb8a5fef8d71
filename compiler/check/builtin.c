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

static Builtin find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (word_in(name, BUILTINS[i].name))
            return (Builtin){BUILTINS[i].id, BUILTINS[i].arity, BUILTINS[i].flags, name};
    return (Builtin){0};
}

Builtin builtin_named(Arena *arena, const char *name)
{
    Builtin builtin = find(name);
    size_t length = strlen(name);
    if (builtin.id || name[length - 1] != 'f')
        return builtin;
    builtin = find(arena_string(arena, name, length - 1));
    return builtin.flags & TAKES_FLOATS ? builtin : (Builtin){0};
}

void builtin_suggest(Arena *arena, Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        for (const char *word = BUILTINS[i].name; *word; word = strchr(word, ' ') + 1)
            suggestion_offer(suggestion, arena_string(arena, word, strcspn(word, " ")));
}
