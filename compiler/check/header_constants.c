/* The constants of C's headers. System headers are not read, so they are built in. */
#include "check/checker.h"

#include <float.h>
#include <math.h>

#define INTEGER(macro, type) #macro, type, .value.integer = (int64_t)(macro)
#define REAL(macro, type) #macro, type, .value.real = (macro)
#define FLEXIBLE(macro) #macro, FLOAT, true, .value.real = (macro)

static const struct {
    const char *name;
    Scalar scalar;
    bool flexible;
    Number value;
} NAMED_CONSTANTS[] = {
    {INTEGER(true, BOOL)},
    {INTEGER(false, BOOL)},
    {"CHAR_BIT", INT, false, {8}},
    {"CHAR_MIN", INT, false, {INT8_MIN}},
    {"CHAR_MAX", INT, false, {INT8_MAX}},
    {"SCHAR_MIN", INT, false, {INT8_MIN}},
    {"SCHAR_MAX", INT, false, {INT8_MAX}},
    {"UCHAR_MAX", INT, false, {UINT8_MAX}},
    {"SHRT_MIN", INT, false, {INT16_MIN}},
    {"SHRT_MAX", INT, false, {INT16_MAX}},
    {"USHRT_MAX", INT, false, {UINT16_MAX}},
    {"INT_MIN", INT, false, {INT32_MIN}},
    {"INT_MAX", INT, false, {INT32_MAX}},
    {"UINT_MAX", UINT, false, {UINT32_MAX}},
    {"LONG_MIN", LONG, false, {INT64_MIN}},
    {"LONG_MAX", LONG, false, {INT64_MAX}},
    {"LLONG_MIN", LONG, false, {INT64_MIN}},
    {"LLONG_MAX", LONG, false, {INT64_MAX}},
    {"ULONG_MAX", ULONG, false, {-1}},
    {"ULLONG_MAX", ULONG, false, {-1}},
    {"SIZE_MAX", ULONG, false, {-1}},
    {INTEGER(INT8_MIN, INT)},
    {INTEGER(INT8_MAX, INT)},
    {INTEGER(UINT8_MAX, INT)},
    {INTEGER(INT16_MIN, INT)},
    {INTEGER(INT16_MAX, INT)},
    {INTEGER(UINT16_MAX, INT)},
    {INTEGER(INT32_MIN, INT)},
    {INTEGER(INT32_MAX, INT)},
    {INTEGER(UINT32_MAX, UINT)},
    {INTEGER(INT64_MIN, LONG)},
    {INTEGER(INT64_MAX, LONG)},
    {INTEGER(UINT64_MAX, ULONG)},
    {INTEGER(INTMAX_MIN, LONG)},
    {INTEGER(INTMAX_MAX, LONG)},
    {INTEGER(UINTMAX_MAX, ULONG)},
    {"PTRDIFF_MIN", LONG, false, {INT64_MIN}},
    {"PTRDIFF_MAX", LONG, false, {INT64_MAX}},
    {INTEGER(FLT_RADIX, INT)},
    {INTEGER(FLT_MANT_DIG, INT)},
    {INTEGER(FLT_DIG, INT)},
    {INTEGER(FLT_MIN_EXP, INT)},
    {INTEGER(FLT_MAX_EXP, INT)},
    {INTEGER(FLT_MIN_10_EXP, INT)},
    {INTEGER(FLT_MAX_10_EXP, INT)},
    {INTEGER(DBL_MANT_DIG, INT)},
    {INTEGER(DBL_DIG, INT)},
    {INTEGER(DBL_MIN_EXP, INT)},
    {INTEGER(DBL_MAX_EXP, INT)},
    {INTEGER(DBL_MIN_10_EXP, INT)},
    {INTEGER(DBL_MAX_10_EXP, INT)},
    {INTEGER(FP_NAN, INT)},
    {INTEGER(FP_INFINITE, INT)},
    {INTEGER(FP_ZERO, INT)},
    {INTEGER(FP_SUBNORMAL, INT)},
    {INTEGER(FP_NORMAL, INT)},
    {INTEGER(FP_ILOGB0, INT)},
    {INTEGER(FP_ILOGBNAN, INT)},
    {REAL(FLT_TRUE_MIN, FLOAT)},
    {REAL(DBL_TRUE_MIN, DOUBLE)},
    {REAL(FLT_MIN, FLOAT)},
    {REAL(FLT_MAX, FLOAT)},
    {REAL(FLT_EPSILON, FLOAT)},
    {REAL(DBL_MIN, DOUBLE)},
    {REAL(DBL_MAX, DOUBLE)},
    {REAL(DBL_EPSILON, DOUBLE)},
    {REAL(INFINITY, FLOAT)},
    {REAL(NAN, FLOAT)},
    {REAL(HUGE_VALF, FLOAT)},
    {FLEXIBLE(HUGE_VAL)},
    {FLEXIBLE(M_E)},
    {FLEXIBLE(M_LOG2E)},
    {FLEXIBLE(M_LOG10E)},
    {FLEXIBLE(M_LN2)},
    {FLEXIBLE(M_LN10)},
    {FLEXIBLE(M_PI)},
    {FLEXIBLE(M_PI_2)},
    {FLEXIBLE(M_PI_4)},
    {FLEXIBLE(M_1_PI)},
    {FLEXIBLE(M_2_PI)},
    {FLEXIBLE(M_2_SQRTPI)},
    {FLEXIBLE(M_SQRT2)},
    {FLEXIBLE(M_SQRT1_2)},
};

Expr *named_constant(Checker *c, const char *name, Span span)
{
    for (size_t i = 0; i < COUNT_OF(NAMED_CONSTANTS); i++) {
        if (!string_equal(name, NAMED_CONSTANTS[i].name))
            continue;
        Expr *expr = real_expr(c, NAMED_CONSTANTS[i].scalar, 0, NAMED_CONSTANTS[i].flexible, span);
        expr->number = NAMED_CONSTANTS[i].value;
        return expr;
    }
    return NULL;
}
