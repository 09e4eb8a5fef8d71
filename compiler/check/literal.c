/* Literals, the constants of C's headers, and integer constant expressions. */
#include "check/checker.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static Expr *real_expr(Checker *c, Scalar scalar, double value, bool flexible, Span span)
{
    Expr *expr = new_expr(c, EXPR_NUMBER, numeric_type(scalar, 1), span, NULL, NULL);
    expr->number.real = value;
    expr->flexible = flexible;
    return expr;
}

static Expr *malformed(Checker *c, const Token *token)
{
    diag_error(c->diag, token->span, "%s is not a valid number", token->text);
    return invalid_expr(c, token->span);
}

static Expr *check_real(Checker *c, const Token *token)
{
    char *suffix;
    double value = strtod(token->text, &suffix);
    if (!*suffix)
        return real_expr(c, FLOAT, value, true, token->span);
    if (strcasecmp(suffix, "f") == 0)
        return real_expr(c, FLOAT, strtof(token->text, NULL), false, token->span);
    if (strcasecmp(suffix, "l") == 0)
        return real_expr(c, DOUBLE, value, false, token->span);
    return malformed(c, token);
}

static Expr *check_integer(Checker *c, const Token *token)
{
    char *suffix;
    errno = 0;
    uint64_t value = strtoull(token->text, &suffix, 0);
    if (errno == ERANGE) {
        diag_error(c->diag, token->span, "%s does not fit in 64 bits", token->text);
        return invalid_expr(c, token->span);
    }
    if (strcasecmp(suffix, "f") == 0)
        return check_real(c, token);
    if (suffix[strspn(suffix, "uUlL")] || strlen(suffix) > 3)
        return malformed(c, token);
    bool is_unsigned = strpbrk(suffix, "uU"), is_decimal = token->text[0] != '0';
    Scalar scalar = strpbrk(suffix, "lL") ? LONG : INT;
    while (scalar < ULONG && (value > (uint64_t)scalar_max(scalar) ||
                              (is_signed(scalar) ? is_unsigned : is_decimal && !is_unsigned)))
        scalar++;
    return integer_expr(c, scalar, (int64_t)value, token->span);
}

static Expr *check_character(Checker *c, const Token *token)
{
    static const char ESCAPES[] = "abfnrtv", MEANINGS[] = "\a\b\f\n\r\t\v";
    const char *at = token->text + 1;
    char *end = (char *)at + 1;
    long value = (unsigned char)*at;
    if (*at++ == '\\') {
        const char *escape = strchr(ESCAPES, *at);
        end++;
        if (*at == 'x' || isdigit((unsigned char)*at))
            value = strtol(at + (*at == 'x'), &end, *at == 'x' ? 16 : 8);
        else
            value = (unsigned char)(escape ? MEANINGS[escape - ESCAPES] : *at);
    }
    if (!string_equal(end, "'")) {
        diag_error(c->diag, token->span, "a character constant must be one byte");
        return invalid_expr(c, token->span);
    }
    return integer_expr(c, INT, scalar_wrap(CHAR, (uint64_t)value), token->span);
}

Expr *check_literal(Checker *c, const Token *token)
{
    if (token->kind == TOKEN_STRING) {
        diag_error(c->diag, token->span, "a kernel can use a string only in printf");
        return invalid_expr(c, token->span);
    }
    if (token->kind == TOKEN_CHARACTER)
        return check_character(c, token);
    bool is_hex = strncasecmp(token->text, "0x", 2) == 0;
    return strpbrk(token->text, is_hex ? ".pP" : ".eE") ? check_real(c, token)
                                                        : check_integer(c, token);
}

#define INTEGER(name, scalar)                                                                      \
    {                                                                                              \
#name, scalar, false,                                                                      \
        {                                                                                          \
            .integer = (int64_t)(name)                                                             \
        }                                                                                          \
    }
#define REAL(name, scalar)                                                                         \
    {                                                                                              \
#name, scalar, false,                                                                      \
        {                                                                                          \
            .real = (name)                                                                         \
        }                                                                                          \
    }
#define FLEXIBLE(name)                                                                             \
    {                                                                                              \
#name, FLOAT, true,                                                                        \
        {                                                                                          \
            .real = (name)                                                                         \
        }                                                                                          \
    }

/* System headers are not read, so their constants are built in. */
static const struct {
    const char *name;
    Scalar scalar;
    bool flexible;
    Number value;
} NAMED_CONSTANTS[] = {
    INTEGER(true, BOOL),
    INTEGER(false, BOOL),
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
    INTEGER(INT8_MIN, INT),
    INTEGER(INT8_MAX, INT),
    INTEGER(UINT8_MAX, INT),
    INTEGER(INT16_MIN, INT),
    INTEGER(INT16_MAX, INT),
    INTEGER(UINT16_MAX, INT),
    INTEGER(INT32_MIN, INT),
    INTEGER(INT32_MAX, INT),
    INTEGER(UINT32_MAX, UINT),
    INTEGER(INT64_MIN, LONG),
    INTEGER(INT64_MAX, LONG),
    INTEGER(UINT64_MAX, ULONG),
    INTEGER(INTMAX_MIN, LONG),
    INTEGER(INTMAX_MAX, LONG),
    INTEGER(UINTMAX_MAX, ULONG),
    {"PTRDIFF_MIN", LONG, false, {INT64_MIN}},
    {"PTRDIFF_MAX", LONG, false, {INT64_MAX}},
    INTEGER(FLT_RADIX, INT),
    INTEGER(FLT_MANT_DIG, INT),
    INTEGER(FLT_DIG, INT),
    INTEGER(FLT_MIN_EXP, INT),
    INTEGER(FLT_MAX_EXP, INT),
    INTEGER(FLT_MIN_10_EXP, INT),
    INTEGER(FLT_MAX_10_EXP, INT),
    INTEGER(DBL_MANT_DIG, INT),
    INTEGER(DBL_DIG, INT),
    INTEGER(DBL_MIN_EXP, INT),
    INTEGER(DBL_MAX_EXP, INT),
    INTEGER(DBL_MIN_10_EXP, INT),
    INTEGER(DBL_MAX_10_EXP, INT),
    INTEGER(FP_NAN, INT),
    INTEGER(FP_INFINITE, INT),
    INTEGER(FP_ZERO, INT),
    INTEGER(FP_SUBNORMAL, INT),
    INTEGER(FP_NORMAL, INT),
    INTEGER(FP_ILOGB0, INT),
    INTEGER(FP_ILOGBNAN, INT),
    REAL(FLT_TRUE_MIN, FLOAT),
    REAL(DBL_TRUE_MIN, DOUBLE),
    REAL(FLT_MIN, FLOAT),
    REAL(FLT_MAX, FLOAT),
    REAL(FLT_EPSILON, FLOAT),
    REAL(DBL_MIN, DOUBLE),
    REAL(DBL_MAX, DOUBLE),
    REAL(DBL_EPSILON, DOUBLE),
    REAL(INFINITY, FLOAT),
    REAL(NAN, FLOAT),
    REAL(HUGE_VALF, FLOAT),
    FLEXIBLE(HUGE_VAL),
    FLEXIBLE(M_E),
    FLEXIBLE(M_LOG2E),
    FLEXIBLE(M_LOG10E),
    FLEXIBLE(M_LN2),
    FLEXIBLE(M_LN10),
    FLEXIBLE(M_PI),
    FLEXIBLE(M_PI_2),
    FLEXIBLE(M_PI_4),
    FLEXIBLE(M_1_PI),
    FLEXIBLE(M_2_PI),
    FLEXIBLE(M_2_SQRTPI),
    FLEXIBLE(M_SQRT2),
    FLEXIBLE(M_SQRT1_2),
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

/* `budget` ends constants that are defined in terms of themselves, or double at each step. */
static bool evaluate(const Expr *expr, Number *value, unsigned *budget)
{
    Number inner[3] = {0};
    if (!is_scalar_type(expr->type) || expr->operands.count > COUNT_OF(inner) || !*budget)
        return false;
    --*budget;
    for (size_t i = 0; i < expr->operands.count; i++)
        if (!evaluate(operand(expr, i), &inner[i], budget))
            return false;
    Scalar scalar = scalar_in_registers(expr->type->scalar);
    switch (expr->kind) {
    case EXPR_NUMBER: *value = number_convert(expr->number, scalar, scalar); return true;
    case EXPR_VARIABLE:
        return expr->symbol->is_const && expr->symbol->initial.count == 1 && !expr->symbol->rank &&
               evaluate(expr->symbol->initial.items[0], value, budget);
    case EXPR_CONVERT:
        *value =
            number_convert(inner[0], scalar_in_registers(operand(expr, 0)->type->scalar), scalar);
        return true;
    case EXPR_NEGATE: *value = number_apply(OP_SUB, scalar, (Number){0}, inner[0]); return true;
    case EXPR_BINARY:
        *value = number_apply(expr->op, operand(expr, 0)->type->scalar, inner[expr->swapped],
                              inner[!expr->swapped]);
        return true;
    case EXPR_AND: value->integer = inner[0].integer && inner[1].integer; return true;
    case EXPR_OR: value->integer = inner[0].integer || inner[1].integer; return true;
    case EXPR_SELECT: *value = inner[inner[0].integer ? 1 : 2]; return true;
    default: return false;
    }
}

bool constant_integer(Checker *c, const Expr *expr, const char *what, int64_t *value)
{
    Number number;
    unsigned budget = 4096;
    if (is_integer(expr->type->scalar) && evaluate(expr, &number, &budget)) {
        *value = number.integer;
        return true;
    }
    if (!is_invalid(expr))
        diag_error(c->diag, expr->span, "%s must be an integer constant", what);
    return false;
}
