/* Functions of bits, and casts. Narrow integers are computed in 32 bits, as everywhere in the IR.
 */
#include "lower/lowerer.h"

static int64_t bits_in(Scalar scalar)
{
    return 8 * (int64_t)scalar_size(scalar);
}

static Value *with_integer(Builder *b, Operator op, Value *x, int64_t integer)
{
    return ir_binary(b, op, x, ir_integer(b, x->type, integer));
}

static Scalar word_for(Scalar scalar)
{
    return bits_in(scalar) > 32 ? ULONG : UINT;
}

/* Its bits as a uint or a ulong, with zeros above them. */
static Value *to_word(Builder *b, Value *x)
{
    if (is_float(x->type))
        return ir_bitcast(b, word_for(x->type), x);
    return ir_convert(b, word_for(x->type), ir_convert(b, unsigned_of(x->type), x));
}

static Value *from_word(Builder *b, Scalar type, Value *word)
{
    return is_float(type) ? ir_bitcast(b, type, ir_convert(b, word_for(type), word))
                          : ir_convert(b, type, word);
}

/* Where a wider type exists, the range analysis can follow the product. */
static Value *high_half(Builder *b, Value *x, Value *y)
{
    int64_t bits = bits_in(x->type);
    if (bits == 64)
        return ir_math(b, "mul_hi", IR_OPERANDS(x, y));
    Scalar wide = is_signed(x->type) ? (bits < 32 ? INT : LONG) : (bits < 32 ? UINT : ULONG);
    Value *product = ir_exact(b, OP_MUL, ir_convert(b, wide, x), ir_convert(b, wide, y));
    return with_integer(b, OP_SHR, product, bits);
}

static Value *rotate_left(Builder *b, Value *x, Value *count)
{
    Value *word = to_word(b, x), *left = to_word(b, count);
    int64_t mask = bits_in(x->type) - 1;
    return ir_binary(b, OP_OR, ir_binary(b, OP_SHL, word, with_integer(b, OP_AND, left, mask)),
                     ir_binary(b, OP_SHR, word, with_integer(b, OP_AND, ir_negate(b, left), mask)));
}

/* OpenCL C 1.2 does not say in so many words what clz(0) is. */
static Value *leading_zeros(Builder *b, Value *x)
{
    Value *word = to_word(b, x);
    Value *zeros = with_integer(b, OP_SUB, ir_math(b, "clz", &word, 1),
                                bits_in(word->type) - bits_in(x->type));
    return ir_select(b, with_integer(b, OP_EQ, word, 0),
                     ir_integer(b, word->type, bits_in(x->type)), zeros);
}

static Value *saturated(Builder *b, Scalar target, Value *x)
{
    if (scalar_min(target) > scalar_min(x->type))
        x = with_integer(b, OP_MAX, x, scalar_min(target));
    if ((uint64_t)scalar_max(target) < (uint64_t)scalar_max(x->type))
        x = with_integer(b, OP_MIN, x, scalar_max(target));
    return x;
}

/* Component `index` of the result. Among parts of a wider component, x is the lowest. */
static Value *reinterpreted(Builder *b, Scalar target, Values source, unsigned index)
{
    int64_t from = bits_in(source.items[0]->type), to = bits_in(target), first = index * to;
    if (to <= from)
        return from_word(
            b, target,
            with_integer(b, OP_SHR, to_word(b, source.items[first / from]), first % from));
    Value *word = ir_integer(b, word_for(target), 0);
    for (int64_t shift = 0; shift < to; shift += from) {
        Value *part = ir_convert(b, word->type, to_word(b, source.items[(first + shift) / from]));
        word = ir_binary(b, OP_OR, word, with_integer(b, OP_SHL, part, shift));
    }
    return from_word(b, target, word);
}

static Value *lower_component(Builder *b, const Expr *call, Values x, Values y, unsigned i)
{
    switch (call->builtin.id) {
    case BUILTIN_MULHI: return high_half(b, x.items[i], y.items[i]);
    case BUILTIN_ROTATE: return rotate_left(b, x.items[i], y.items[i]);
    case BUILTIN_POPCOUNT: return ir_math(b, "popcount", (Value *[]){to_word(b, x.items[i])}, 1);
    case BUILTIN_CLZ: return leading_zeros(b, x.items[i]);
    case BUILTIN_SATURATING_CAST: return saturated(b, call->type->scalar, x.items[i]);
    default: return reinterpreted(b, call->type->scalar, x, i);
    }
}

Values lower_bit_function(Lowerer *l, const Expr *call)
{
    Values x = lower_expr(l, operand(call, 0)), result = {0};
    Values y = call->operands.count > 1 ? lower_expr(l, operand(call, 1)) : x;
    for (unsigned i = 0; i < call->type->width; i++)
        vec_push(l->arena, result, lower_component(l->b, call, x, y, i));
    return convert_values(l, result, call->type);
}
