#include "base/operator.h"

#include <math.h>

const char *operator_text(Operator op)
{
    static const char *const TEXTS[OPERATOR_COUNT] = {
        "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "min", "max", "==", "!=", "<", "<="};
    return TEXTS[op];
}

bool operator_commutes(Operator op)
{
    return op == OP_ADD || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) ||
           (op >= OP_MIN && op <= OP_NE);
}

/* Rounding a double result again to float is exact for these operations. */
static Number apply_to_reals(Operator op, double a, double b)
{
    switch (op) {
    case OP_ADD: return (Number){.real = a + b};
    case OP_SUB: return (Number){.real = a - b};
    case OP_MUL: return (Number){.real = a * b};
    case OP_DIV: return (Number){.real = a / b};
    case OP_MIN: return (Number){.real = fmin(a, b)};
    case OP_MAX: return (Number){.real = fmax(a, b)};
    case OP_EQ: return (Number){a == b};
    case OP_NE: return (Number){a != b};
    case OP_LT: return (Number){a < b};
    case OP_LE: return (Number){a <= b};
    default: return (Number){.real = fmod(a, b)};
    }
}

static uint64_t quotient(Scalar scalar, uint64_t a, uint64_t b)
{
    if (b == 0)
        return 0;
    if (!is_signed(scalar))
        return a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t apply_to_integers(Operator op, Scalar scalar, uint64_t a, uint64_t b)
{
    bool less = is_signed(scalar) ? (int64_t)a < (int64_t)b : a < b;
    unsigned count = (unsigned)b & (8 * scalar_size(scalar) - 1);
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV: return quotient(scalar, a, b);
    case OP_REM: return a - quotient(scalar, a, b) * b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return a << count;
    case OP_SHR: return is_signed(scalar) ? (uint64_t)((int64_t)a >> count) : a >> count;
    case OP_MIN: return less ? a : b;
    case OP_MAX: return less ? b : a;
    case OP_EQ: return a == b;
    case OP_NE: return a != b;
    case OP_LT: return less;
    default: return less || a == b;
    }
}

Number number_apply(Operator op, Scalar scalar, Number a, Number b)
{
    if (!is_float(scalar))
        return (Number){scalar_wrap(
            scalar, apply_to_integers(op, scalar, (uint64_t)a.integer, (uint64_t)b.integer))};
    Number result = apply_to_reals(op, a.real, b.real);
    return is_comparison(op) ? result : number_convert(result, DOUBLE, scalar);
}

static int64_t saturate(double real, Scalar to)
{
    if (isnan(real))
        return 0;
    if (real <= (double)scalar_min(to))
        return scalar_min(to);
    if (real >= (double)(uint64_t)scalar_max(to))
        return scalar_max(to);
    return to == ULONG ? (int64_t)(uint64_t)real : (int64_t)real;
}

Number number_convert(Number value, Scalar from, Scalar to)
{
    if (is_float(from) && is_float(to))
        return (Number){.real = to == FLOAT ? (float)value.real : value.real};
    if (is_float(from))
        return (Number){to == BOOL ? value.real != 0 : saturate(value.real, to)};
    uint64_t bits = (uint64_t)value.integer;
    if (to == FLOAT)
        return (Number){.real = from == ULONG ? (float)bits : (float)value.integer};
    if (to == DOUBLE)
        return (Number){.real = from == ULONG ? (double)bits : (double)value.integer};
    return (Number){scalar_wrap(to, bits)};
}
