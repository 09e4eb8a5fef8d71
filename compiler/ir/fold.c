/* Simplifications that never change a result, not even the sign of a zero. Only a math function of
   constants may come out closer to the truth than the device's would. */
#include "ir/builder.h"

#include <math.h>

static bool is_constant(const Value *value)
{
    return value->opcode == IR_CONSTANT;
}

static Value *constant_like(Builder *b, const Value *shape, Number number)
{
    return ir_constant(b, shape->type, shape->lanes, number);
}

static Value *fold_real_identity(const Value *v, Value *left, double right)
{
    bool is_identity = (v->op == OP_ADD && right == 0 && signbit(right)) ||
                       ((v->op == OP_MUL || v->op == OP_DIV) && right == 1) ||
                       ((v->op == OP_MIN || v->op == OP_MAX) && isnan(right));
    return is_identity ? left : NULL;
}

static Value *fold_integer_identity(Builder *b, const Value *v, Value *left, Value *right)
{
    int64_t c = right->number.integer, ones = scalar_wrap(left->type, UINT64_MAX);
    switch (v->op) {
    case OP_SUB:
        return c == 0 || !is_signed(v->type) || c == scalar_min(v->type)
                   ? (c ? NULL : left)
                   : ir_add(b, &(Value){IR_BINARY, v->type, .op = OP_ADD, .exact = v->exact},
                            IR_OPERANDS(left, ir_integer(b, v->type, -c)));
    case OP_ADD:
        if (ir_is_binary(left, OP_ADD) && is_constant(left->operands[1]))
            return ir_add(
                b, &(Value){IR_BINARY, v->type, .exact = v->exact && left->exact},
                IR_OPERANDS(left->operands[0], ir_binary(b, OP_ADD, left->operands[1], right)));
        return c == 0 ? left : NULL;
    case OP_SHL:
    case OP_SHR: return c == 0 ? left : NULL;
    case OP_XOR: return c == 0 ? left : v->type == BOOL ? ir_not(b, left) : NULL;
    case OP_MUL: return c == 1 ? left : c == 0 ? right : NULL;
    case OP_DIV: return c == 1 ? left : NULL;
    case OP_REM: return c == 1 ? constant_like(b, v, (Number){0}) : NULL;
    case OP_AND: return c == ones ? left : c == 0 ? right : NULL;
    case OP_OR: return c == 0 ? left : c == ones ? right : NULL;
    case OP_MIN: return c == scalar_max(v->type) ? left : NULL;
    case OP_MAX: return c == scalar_min(v->type) ? left : NULL;
    default: return NULL;
    }
}

/* A stream's extent, give or take a little. */
static bool is_size(const Value *value)
{
    if (ir_is_binary(value, OP_ADD) && is_constant(value->operands[1]) &&
        value->operands[1]->number.integer >= INT16_MIN &&
        value->operands[1]->number.integer <= INT16_MAX)
        value = value->operands[0];
    return value->opcode == IR_UNIFORM &&
           (value->slot.kind == BRT_SLOT_EXTENT || value->slot.kind == BRT_SLOT_UNRESIZED ||
            value->slot.kind == BRT_SLOT_SHAPE);
}

/* Compares an int with a size as ints, so that `i < extent(a).x` bounds a loop's counter. */
static Value *narrow_comparison(Builder *b, const Value *v, Value *left, Value *right)
{
    if ((v->op != OP_LT && v->op != OP_LE) || left->opcode != IR_CONVERT ||
        left->operands[0]->type != INT || !is_size(right))
        return NULL;
    Value *last = ir_binary(b, OP_MIN, ir_offset(b, right, v->op == OP_LT ? -1 : 0),
                            ir_integer(b, LONG, INT32_MAX));
    return ir_binary(b, OP_LE, left->operands[0], ir_convert(b, INT, last));
}

static Value *fold_binary(Builder *b, const Value *v)
{
    Value *left = v->operands[0], *right = v->operands[1];
    if (is_constant(left) && is_constant(right))
        return constant_like(b, v, number_apply(v->op, left->type, left->number, right->number));
    if (is_constant(left) && operator_commutes(v->op))
        return ir_add(b, v, IR_OPERANDS(right, left));
    if (is_constant(right))
        return is_float(left->type) ? fold_real_identity(v, left, right->number.real)
                                    : fold_integer_identity(b, v, left, right);
    if (left != right || is_float(left->type))
        return narrow_comparison(b, v, left, right);
    if (is_comparison(v->op) || v->op == OP_SUB || v->op == OP_XOR)
        return constant_like(b, v, number_apply(v->op, left->type, (Number){0}, (Number){0}));
    return v->op == OP_AND || v->op == OP_OR || v->op == OP_MIN || v->op == OP_MAX ? left : NULL;
}

static Value *fold_not(Builder *b, const Value *v)
{
    Value *inner = v->operands[0];
    if (is_constant(inner))
        return constant_like(b, v, (Number){!inner->number.integer});
    if (inner->opcode == IR_NOT)
        return inner->operands[0];
    if (inner->opcode != IR_BINARY || !is_comparison(inner->op))
        return NULL;
    Value *left = inner->operands[0], *right = inner->operands[1];
    if (inner->op == OP_EQ || inner->op == OP_NE)
        return ir_binary(b, inner->op == OP_EQ ? OP_NE : OP_EQ, left, right);
    return is_float(left->type) ? NULL
                                : ir_binary(b, inner->op == OP_LT ? OP_LE : OP_LT, right, left);
}

static bool holds_every(Scalar wide, Scalar narrow)
{
    if (narrow == BOOL || wide == BOOL)
        return narrow == BOOL;
    if (is_float(narrow))
        return wide == DOUBLE;
    return scalar_size(wide) > scalar_size(narrow) &&
           (is_float(wide) || is_signed(wide) || !is_signed(narrow));
}

/* A 64-bit value as the uint that it was, or NULL. */
static Value *as_narrow(Builder *b, Value *wide)
{
    const Value *scalar = wide->opcode == IR_PACK && wide->count == 1 ? wide->operands[0] : wide;
    if (is_constant(scalar))
        return (uint64_t)scalar->number.integer <= UINT32_MAX ? ir_convert(b, UINT, wide) : NULL;
    return scalar->opcode == IR_CONVERT && scalar->operands[0]->type == UINT ? scalar->operands[0]
                                                                             : NULL;
}

/* Either half of the long product of two uints. Widening lanes and narrowing them again costs more
   than multiplying. */
static Value *fold_half_product(Builder *b, const Value *wide)
{
    bool is_high = ir_is_binary(wide, OP_SHR) && ir_is_integer(wide->operands[1], 32);
    const Value *product = is_high ? wide->operands[0] : wide;
    if (!ir_is_binary(product, OP_MUL))
        return NULL;
    Value *left = as_narrow(b, product->operands[0]), *right = as_narrow(b, product->operands[1]);
    if (!left || !right)
        return NULL;
    left = ir_splat(b, left, wide->lanes);
    return is_high ? ir_math(b, "mul_hi", IR_OPERANDS(left, right))
                   : ir_binary(b, OP_MUL, left, right);
}

static Value *fold_convert(Builder *b, const Value *v)
{
    Value *inner = v->operands[0];
    if (inner->type == v->type)
        return inner;
    if (is_constant(inner))
        return constant_like(b, v, number_convert(inner->number, inner->type, v->type));
    if (inner->opcode != IR_CONVERT)
        return v->lanes > 1 && v->type == UINT && inner->type == ULONG ? fold_half_product(b, inner)
                                                                       : NULL;
    Value *source = inner->operands[0];
    /* A position that goes back to an integer never has to fit in a float. */
    if (inner->exact && inner->type == FLOAT && (v->type == INT || v->type == LONG))
        return ir_add(b, &(Value){IR_CONVERT, v->type, .exact = true, .index = inner->index},
                      &source, 1);
    /* From a float the second conversion saturates, which from an integer it would not. */
    bool saturates = is_float(inner->type) && is_integer(v->type) && v->type != BOOL &&
                     v->type != source->type && is_integer(source->type) &&
                     !holds_every(v->type, source->type);
    return holds_every(inner->type, source->type) && !saturates ? ir_convert(b, v->type, source)
                                                                : NULL;
}

static Value *fold_select(Builder *b, const Value *v)
{
    Value *condition = v->operands[0], *yes = v->operands[1], *no = v->operands[2];
    if (is_constant(condition))
        return condition->number.integer ? yes : no;
    if (yes == no)
        return yes;
    if (condition->opcode == IR_NOT)
        return ir_select(b, condition->operands[0], no, yes);
    if (v->type == BOOL && is_constant(yes))
        return yes->number.integer ? ir_binary(b, OP_OR, condition, no)
                                   : ir_binary(b, OP_AND, ir_not(b, condition), no);
    if (v->type == BOOL && is_constant(no))
        return no->number.integer ? ir_binary(b, OP_OR, ir_not(b, condition), yes)
                                  : ir_binary(b, OP_AND, condition, yes);
    if (is_integer(v->type) && (ir_is_binary(condition, OP_LT) || ir_is_binary(condition, OP_LE))) {
        if (condition->operands[0] == yes && condition->operands[1] == no)
            return ir_binary(b, OP_MIN, yes, no);
        if (condition->operands[0] == no && condition->operands[1] == yes)
            return ir_binary(b, OP_MAX, yes, no);
    }
    return NULL;
}

static bool call_host_math(const char *name, double x, double y, double *result)
{
    static const struct {
        const char *name;
        double (*unary)(double), (*binary)(double, double);
    } FUNCTIONS[] = {
        {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"round", round, NULL},
        {"trunc", trunc, NULL}, {"rint", rint, NULL}, {"fabs", fabs, NULL},
        {"sqrt", sqrt, NULL},   {"exp", exp, NULL},   {"log", log, NULL},
        {"log1p", log1p, NULL}, {"sin", sin, NULL},   {"cos", cos, NULL},
        {"hypot", NULL, hypot}, {"fmod", NULL, fmod}, {"pow", NULL, pow},
    };
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (string_equal(name, FUNCTIONS[i].name)) {
            *result = FUNCTIONS[i].unary ? FUNCTIONS[i].unary(x) : FUNCTIONS[i].binary(x, y);
            return true;
        }
    }
    return false;
}

static Value *fold_math(Builder *b, const Value *v)
{
    Value *const *x = v->operands;
    bool rounds = word_in(v->name, "floor ceil round trunc rint ");
    if (rounds && x[0]->opcode == IR_CONVERT && is_integer(x[0]->operands[0]->type))
        return x[0];
    for (unsigned i = 0; i < v->count; i++)
        if (!is_constant(x[i]))
            return NULL;
    double first = x[0]->number.real, result;
    if (string_equal(v->name, "fma"))
        result = v->type == FLOAT
                     ? fmaf((float)first, (float)x[1]->number.real, (float)x[2]->number.real)
                     : fma(first, x[1]->number.real, x[2]->number.real);
    else if (!call_host_math(v->name, first, x[v->count - 1]->number.real, &result))
        return NULL;
    return constant_like(b, v, number_convert((Number){.real = result}, DOUBLE, v->type));
}

static Value *fold_pack(Builder *b, const Value *v)
{
    Value *first = v->operands[0];
    bool same = true, whole = first->opcode == IR_LANE && first->operands[0]->lanes == v->count;
    for (unsigned i = 0; i < v->count; i++) {
        const Value *lane = v->operands[i];
        same &= lane == first;
        whole = whole && lane->opcode == IR_LANE && lane->operands[0] == first->operands[0] &&
                ir_is_integer(lane->operands[1], i);
    }
    if (same && is_constant(first))
        return constant_like(b, v, first->number);
    if (same && v->count > 1)
        return ir_splat(b, first, v->lanes);
    return whole ? first->operands[0] : NULL;
}

static Value *fold_lane(Builder *b, const Value *v)
{
    const Value *vector = v->operands[0];
    if (is_constant(vector))
        return constant_like(b, v, vector->number);
    if (vector->opcode == IR_PACK && vector->count == 1)
        return vector->operands[0];
    if (vector->opcode == IR_PACK && v->opcode == IR_LANE && is_constant(v->operands[1]))
        return vector->operands[v->operands[1]->number.integer];
    return NULL;
}

Value *ir_fold(Builder *b, const Value *shape)
{
    switch (shape->opcode) {
    case IR_BINARY: return fold_binary(b, shape);
    case IR_NOT: return fold_not(b, shape);
    case IR_NEGATE:
        return is_constant(shape->operands[0])
                   ? constant_like(b, shape, (Number){.real = -shape->operands[0]->number.real})
                   : NULL;
    case IR_CONVERT: return fold_convert(b, shape);
    case IR_BITCAST: return shape->operands[0]->type == shape->type ? shape->operands[0] : NULL;
    case IR_SELECT: return fold_select(b, shape);
    case IR_MATH: return fold_math(b, shape);
    case IR_PACK: return fold_pack(b, shape);
    case IR_LANE:
    case IR_ANY: return fold_lane(b, shape);
    default: return NULL;
    }
}
