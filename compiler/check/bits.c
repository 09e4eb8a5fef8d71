/* The built-in functions that depend on their arguments' exact types. */
#include "check/checker.h"

static Scalar held_scalar(const Expr *expr)
{
    return scalar_in_registers(expr->type->scalar);
}

static Expr *check_bit_cast(Checker *c, Expr *call)
{
    const Type *target = call->builtin.target, *source = operand(call, 0)->type;
    Scalar scalar = held_scalar(operand(call, 0));
    /* as_ulong(1.0) can only mean a double. */
    if (operand(call, 0)->flexible && target->size == source->width * sizeof(double))
        scalar = DOUBLE;
    source = numeric_type(scalar, source->width);
    if (scalar == BOOL || source->size != target->size) {
        diag_error(c->diag, operand(call, 0)->span,
                   "'%s' needs a number or a vector of %u byte%s, not '%s'", call->builtin.name,
                   target->size, target->size == 1 ? "" : "s", source->name);
        return invalid_expr(c, call->span);
    }
    call->operands.items[0] = convert(c, operand(call, 0), source);
    call->type = target;
    return call;
}

static Expr *check_saturating_cast(Checker *c, Expr *call)
{
    const Type *target = call->builtin.target, *source = operand(call, 0)->type;
    if (source->width > 1 && source->width != target->width) {
        diag_error(c->diag, call->span, "'%s' cannot take '%s'; write convert_%s_sat",
                   call->builtin.name, source->name,
                   numeric_type(target->scalar, source->width)->name);
        return invalid_expr(c, call->span);
    }
    /* From a float every conversion saturates. */
    if (is_float(held_scalar(operand(call, 0))))
        return cast(c, operand(call, 0), target);
    call->operands.items[0] =
        convert(c, operand(call, 0), numeric_type(scalar_promoted(source->scalar), target->width));
    call->type = target;
    return call;
}

/* The result has the first argument's type; only mulhi of two different types promotes them. */
static Expr *check_integer_function(Checker *c, Expr *call)
{
    vec_each (argument, call->operands) {
        if (!is_integer((*argument)->type->scalar) || (*argument)->type->scalar == BOOL) {
            diag_error(c->diag, (*argument)->span, "'%s' needs integers, not '%s'",
                       call->builtin.name, (*argument)->type->name);
            return invalid_expr(c, call->span);
        }
    }
    Scalar first = operand(call, 0)->type->scalar, last = vec_last(call->operands)->type->scalar;
    if (!unify_operands(c, call, 0, INT, call->builtin.name) ||
        (call->builtin.id == BUILTIN_MULHI && first != last))
        return call;
    call->type = numeric_type(first, call->type->width);
    vec_each (argument, call->operands)
        *argument = convert(c, *argument, call->type);
    return call;
}

Expr *check_bit_function(Checker *c, const Node *node, Expr *call)
{
    bool is_numeric = true;
    vec_each (argument, node->children) {
        vec_push(c->arena, call->operands, check_expr(c, *argument));
        is_numeric &= require_numeric(c, vec_last(call->operands), call->builtin.name);
    }
    if (!is_numeric)
        return invalid_expr(c, node->span);
    switch (call->builtin.id) {
    case BUILTIN_BIT_CAST: return check_bit_cast(c, call);
    case BUILTIN_SATURATING_CAST: return check_saturating_cast(c, call);
    case BUILTIN_SUFFIX: return cast(c, operand(call, 0), call->builtin.target);
    default: return check_integer_function(c, call);
    }
}
