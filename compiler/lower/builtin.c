/* The built-in functions of numbers and vectors. */
#include "lower/lowerer.h"

#include <float.h>
#include <math.h>

static Value *call1(Builder *b, const char *name, Value *x)
{
    return ir_math(b, name, &x, 1);
}

static Value *number_like(Builder *b, const Value *model, double value)
{
    return ir_number(b, model->type, value);
}

static Value *clamp(Builder *b, Value *x, Value *low, Value *high)
{
    return ir_binary(b, OP_MIN, ir_binary(b, OP_MAX, x, low), high);
}

static Value *saturate(Builder *b, Value *x)
{
    return clamp(b, x, number_like(b, x, 0), number_like(b, x, 1));
}

static Value *less(Builder *b, Value *x, Value *y)
{
    return ir_convert(b, x->type, ir_binary(b, OP_LT, x, y));
}

static Value *compare_magnitude(Builder *b, Operator op, Value *x)
{
    return ir_binary(b, op, call1(b, "fabs", x), number_like(b, x, INFINITY));
}

static Value *absolute(Builder *b, Value *x)
{
    if (is_float(x->type))
        return call1(b, "fabs", x);
    return is_signed(x->type) ? ir_binary(b, OP_MAX, x, ir_negate(b, x)) : x;
}

static Value *smoothstep(Lowerer *l, Value *const x[])
{
    Builder *b = l->b;
    Value *t = saturate(b, ir_binary(b, OP_DIV, ir_binary(b, OP_SUB, x[2], x[0]),
                                     ir_binary(b, OP_SUB, x[1], x[0])));
    return ir_binary(b, OP_MUL, ir_binary(b, OP_MUL, t, t),
                     multiply_add(l, number_like(b, t, -2), t, number_like(b, t, 3)));
}

static Value *scale_by_power(Builder *b, Value *x, Value *exponent)
{
    return ir_math(b, "ldexp", IR_OPERANDS(x, ir_convert(b, INT, exponent)));
}

/* As frexp gives it. */
static Value *exponent_of(Builder *b, Value *x)
{
    Value *zero = number_like(b, x, 0);
    Value *has_exponent =
        ir_binary(b, OP_AND, ir_binary(b, OP_NE, x, zero), compare_magnitude(b, OP_LT, x));
    return ir_select(b, has_exponent,
                     ir_binary(b, OP_ADD, call1(b, "logb", x), number_like(b, x, 1)), zero);
}

static Value *is_nan(Builder *b, Value *x)
{
    return ir_binary(b, OP_NE, x, x);
}

/* The sign and the low three bits, which is all that C asks of remquo. */
static Value *low_quotient(Builder *b, Value *x, Value *y)
{
    Value *divisor = call1(b, "fabs", y);
    Value *rest = ir_math(
        b, "fmod",
        IR_OPERANDS(call1(b, "fabs", x), ir_binary(b, OP_MUL, divisor, number_like(b, y, 8))));
    Value *last = ir_math(b, "remainder", IR_OPERANDS(rest, divisor));
    Value *whole = call1(b, "rint",
                         ir_binary(b, OP_SUB, ir_binary(b, OP_DIV, rest, divisor),
                                   ir_binary(b, OP_DIV, last, divisor)));
    return ir_math(b, "copysign", IR_OPERANDS(whole, ir_binary(b, OP_MUL, x, y)));
}

/* What frexp, modf and remquo store in their last argument. */
static Value *second_result(Builder *b, BuiltinId id, Value *const x[])
{
    return id == BUILTIN_MODF    ? call1(b, "trunc", x[0])
           : id == BUILTIN_FREXP ? exponent_of(b, x[0])
                                 : low_quotient(b, x[0], x[1]);
}

static Value *integer_where(Builder *b, Value *condition, int integer, Value *otherwise)
{
    return ir_select(b, condition, ir_integer(b, INT, integer), otherwise);
}

static Value *classify(Builder *b, Value *x)
{
    Value *is_tiny = ir_binary(b, OP_LT, call1(b, "fabs", x),
                               number_like(b, x, x->type == FLOAT ? FLT_MIN : DBL_MIN));
    Value *kind = integer_where(b, is_tiny, FP_SUBNORMAL, ir_integer(b, INT, FP_NORMAL));
    kind = integer_where(b, ir_binary(b, OP_EQ, x, number_like(b, x, 0)), FP_ZERO, kind);
    kind = integer_where(b, compare_magnitude(b, OP_EQ, x), FP_INFINITE, kind);
    return integer_where(b, is_nan(b, x), FP_NAN, kind);
}

static Value *integer_exponent(Builder *b, Value *x)
{
    Value *exponent =
        integer_where(b, is_nan(b, x), FP_ILOGBNAN, ir_convert(b, INT, call1(b, "logb", x)));
    return integer_where(b, ir_binary(b, OP_EQ, x, number_like(b, x, 0)), FP_ILOGB0, exponent);
}

static Value *sign_bit(Builder *b, Value *x)
{
    Value *bits = ir_bitcast(b, x->type == FLOAT ? INT : LONG, x);
    return ir_binary(b, OP_LT, bits, number_like(b, bits, 0));
}

static Value *fraction(Builder *b, Value *x)
{
    Value *rest = ir_select(b, compare_magnitude(b, OP_EQ, x), number_like(b, x, 0),
                            ir_binary(b, OP_SUB, x, call1(b, "trunc", x)));
    return ir_math(b, "copysign", IR_OPERANDS(rest, x));
}

/* The caller converts the result to the type of the call. */
static Value *lower_component(Lowerer *l, const Builtin *builtin, Value *const x[])
{
    Builder *b = l->b;
    Value *zero = number_like(b, x[0], 0);
    Scalar type = x[0]->type;
    switch (builtin->id) {
    case BUILTIN_ABS: return absolute(b, x[0]);
    case BUILTIN_SIGN: return ir_binary(b, OP_SUB, less(b, zero, x[0]), less(b, x[0], zero));
    case BUILTIN_MIN: return ir_binary(b, OP_MIN, x[0], x[1]);
    case BUILTIN_MAX: return ir_binary(b, OP_MAX, x[0], x[1]);
    case BUILTIN_CLAMP: return clamp(b, x[0], x[1], x[2]);
    case BUILTIN_SATURATE: return saturate(b, x[0]);
    case BUILTIN_FMA: return ir_math(b, "fma", x, 3);
    case BUILTIN_LERP: return multiply_add(l, x[2], ir_binary(b, OP_SUB, x[1], x[0]), x[0]);
    case BUILTIN_FRAC: return ir_binary(b, OP_SUB, x[0], call1(b, "floor", x[0]));
    case BUILTIN_STEP: return ir_binary(b, OP_LE, x[0], x[1]);
    case BUILTIN_SMOOTHSTEP: return smoothstep(l, x);
    case BUILTIN_DEGREES: return ir_binary(b, OP_MUL, x[0], ir_number(b, type, 180 / M_PI));
    case BUILTIN_RADIANS: return ir_binary(b, OP_MUL, x[0], ir_number(b, type, M_PI / 180));
    case BUILTIN_ISNAN: return is_nan(b, x[0]);
    case BUILTIN_ISINF: return compare_magnitude(b, OP_EQ, x[0]);
    case BUILTIN_ISFINITE: return compare_magnitude(b, OP_LT, x[0]);
    case BUILTIN_ISNORMAL:
        return ir_binary(b, OP_EQ, classify(b, x[0]), ir_integer(b, INT, FP_NORMAL));
    case BUILTIN_FPCLASSIFY: return classify(b, x[0]);
    case BUILTIN_SIGNBIT: return sign_bit(b, x[0]);
    case BUILTIN_ISGREATER: return less(b, x[1], x[0]);
    case BUILTIN_ISGREATEREQUAL: return ir_binary(b, OP_LE, x[1], x[0]);
    case BUILTIN_ISLESS: return less(b, x[0], x[1]);
    case BUILTIN_ISLESSEQUAL: return ir_binary(b, OP_LE, x[0], x[1]);
    case BUILTIN_ISLESSGREATER:
        return ir_binary(b, OP_ADD, less(b, x[0], x[1]), less(b, x[1], x[0]));
    case BUILTIN_ISUNORDERED: return ir_binary(b, OP_OR, is_nan(b, x[0]), is_nan(b, x[1]));
    case BUILTIN_RINT: return call1(b, "rint", x[0]);
    case BUILTIN_ROUND: return call1(b, "round", x[0]);
    case BUILTIN_ILOGB: return integer_exponent(b, x[0]);
    case BUILTIN_REMQUO: return ir_math(b, "remainder", x, 2);
    case BUILTIN_LDEXP: return scale_by_power(b, x[0], x[1]);
    case BUILTIN_FREXP: return scale_by_power(b, x[0], ir_negate(b, exponent_of(b, x[0])));
    case BUILTIN_MODF: return fraction(b, x[0]);
    default: return ir_math(b, builtin->name, x, builtin->arity);
    }
}

static Value *dot(Lowerer *l, Values u, Values v)
{
    Value *sum = ir_binary(l->b, OP_MUL, u.items[0], v.items[0]);
    for (size_t i = 1; i < u.count; i++)
        sum = multiply_add(l, u.items[i], v.items[i], sum);
    return sum;
}

static Value *length(Lowerer *l, Values v)
{
    return v.count == 1 ? absolute(l->b, v.items[0]) : call1(l->b, "sqrt", dot(l, v, v));
}

static Value *lower_to_scalar(Lowerer *l, BuiltinId id, Values u, Values v)
{
    Builder *b = l->b;
    if (id == BUILTIN_DOT)
        return dot(l, u, v);
    if (id == BUILTIN_LENGTH)
        return length(l, u);
    Values differences = {0};
    Value *truth = ir_integer(b, BOOL, id == BUILTIN_ALL);
    for (size_t i = 0; i < u.count; i++) {
        if (id == BUILTIN_DISTANCE)
            vec_push(l->arena, differences, ir_binary(b, OP_SUB, u.items[i], v.items[i]));
        else
            truth = ir_binary(b, id == BUILTIN_ALL ? OP_AND : OP_OR, truth,
                              ir_convert(b, BOOL, u.items[i]));
    }
    return differences.count ? length(l, differences) : ir_convert(b, u.items[0]->type, truth);
}

/* Unfused, so that the cross product of a vector with itself is exactly zero. */
static Value *cross(Builder *b, Values u, Values v, size_t i)
{
    size_t j = (i + 1) % 3, k = (i + 2) % 3;
    return ir_binary(b, OP_SUB, ir_binary(b, OP_MUL, u.items[j], v.items[k]),
                     ir_binary(b, OP_MUL, u.items[k], v.items[j]));
}

/* Cg's way of keeping four `fixed` values in the bits of a float, x lowest. */
static Values repack_bytes(Builder *b, Values given)
{
    Values result = {0};
    Value *bits = given.count == 1 ? ir_bitcast(b, UINT, given.items[0]) : ir_integer(b, UINT, 0);
    for (size_t i = 0; i < sizeof(float); i++) {
        Value *shift = ir_integer(b, UINT, 8 * (int64_t)i);
        if (given.count == 1)
            vec_push(
                b->arena, result,
                ir_from_memory(b, FIXED, ir_convert(b, UCHAR, ir_binary(b, OP_SHR, bits, shift))));
        else
            bits = ir_binary(b, OP_OR, bits,
                             ir_binary(b, OP_SHL,
                                       ir_convert(b, UINT, ir_to_memory(b, FIXED, given.items[i])),
                                       shift));
    }
    if (given.count > 1)
        vec_push(b->arena, result, ir_bitcast(b, FLOAT, bits));
    return result;
}

Values lower_builtin(Lowerer *l, const Expr *call)
{
    const Builtin *builtin = &call->builtin;
    if (builtin->flags & IRREGULAR)
        return lower_intrinsic(l, call);
    if (builtin->flags & ON_BITS)
        return lower_bit_function(l, call);
    if (builtin->id == BUILTIN_ATOMIC_CAS)
        return lower_exchange(l, call);
    bool sets_last = builtin->flags & SETS_LAST;
    Values arguments[3] = {{0}}, result = {0}, second = {0};
    arguments[0] = lower_expr(l, operand(call, 0));
    for (size_t i = 1; i < builtin->arity - sets_last; i++)
        arguments[i] = lower_expr(l, operand(call, i));
    if (builtin->id == BUILTIN_PACK_BYTES || builtin->id == BUILTIN_UNPACK_BYTES)
        return repack_bytes(l->b, arguments[0]);
    if (builtin->flags & GIVES_SCALAR) {
        vec_push(l->arena, result, lower_to_scalar(l, builtin->id, arguments[0], arguments[1]));
        return result;
    }
    for (size_t i = 0; i < call->type->width; i++) {
        Value *x[3];
        for (size_t a = 0; a < COUNT_OF(x); a++)
            x[a] = arguments[arguments[a].count ? a : 0].items[i];
        vec_push(l->arena, result,
                 builtin->id == BUILTIN_CROSS ? cross(l->b, arguments[0], arguments[1], i)
                 : builtin->id == BUILTIN_NORMALIZE
                     ? ir_binary(l->b, OP_DIV, x[0], length(l, arguments[0]))
                     : lower_component(l, builtin, x));
        if (sets_last)
            vec_push(l->arena, second, second_result(l->b, builtin->id, x));
    }
    if (sets_last) {
        Place place = lower_place(l, operand(call, builtin->arity - 1));
        write_place(l, &place, convert_values(l, second, place.type));
    }
    return convert_values(l, result, call->type);
}
