/* Building expressions, and conversions: C99's, with scalars broadcast to vectors. */
#include "check/checker.h"

Expr *new_expr(Checker *c, ExprKind kind, const Type *type, Span span, Expr *first, Expr *second)
{
    Expr *expr = NEW(c->arena, Expr);
    *expr = (Expr){.kind = kind, .type = type, .span = span};
    if (first)
        vec_push(c->arena, expr->operands, first);
    if (second)
        vec_push(c->arena, expr->operands, second);
    if (c->body.function)
        c->body.function->size++;
    return expr;
}

Expr *invalid_expr(Checker *c, Span span)
{
    return new_expr(c, EXPR_NUMBER, &INVALID_TYPE, span, NULL, NULL);
}

Expr *integer_expr(Checker *c, Scalar scalar, int64_t value, Span span)
{
    Expr *expr = new_expr(c, EXPR_NUMBER, numeric_type(scalar, 1), span, NULL, NULL);
    expr->number.integer = scalar_wrap(scalar, (uint64_t)value);
    return expr;
}

Expr *real_expr(Checker *c, Scalar scalar, double value, bool flexible, Span span)
{
    Expr *expr = new_expr(c, EXPR_NUMBER, numeric_type(scalar, 1), span, NULL, NULL);
    expr->number.real = value;
    expr->flexible = flexible;
    return expr;
}

static void settle_as_double(Expr *expr)
{
    if (!expr->flexible)
        return;
    expr->flexible = false;
    expr->type = numeric_type(DOUBLE, expr->type->width);
    vec_each (inner, expr->operands)
        settle_as_double(*inner);
}

static bool is_made_of_literals(const Expr *expr)
{
    vec_each (inner, expr->operands)
        if (!is_made_of_literals(*inner))
            return false;
    return expr->kind == EXPR_NUMBER || expr->kind == EXPR_BINARY || expr->kind == EXPR_NEGATE ||
           expr->kind == EXPR_CONVERT;
}

Expr *convert(Checker *c, Expr *expr, const Type *type)
{
    if (is_invalid(expr) || type == &INVALID_TYPE)
        return invalid_expr(c, expr->span);
    /* (int)1e9 is worked out here, exactly, and needs no doubles on the device. */
    if (type->scalar == DOUBLE ||
        (expr->flexible && is_integer(type->scalar) && is_made_of_literals(expr)))
        settle_as_double(expr);
    if (expr->type == type)
        return expr;
    if (expr->type->kind != TYPE_NUMERIC || type->kind != TYPE_NUMERIC ||
        (expr->type->width > 1 && expr->type->width < type->width)) {
        diag_error(c->diag, expr->span, "cannot convert '%s' to '%s'", expr->type->name,
                   type->name);
        return invalid_expr(c, expr->span);
    }
    return new_expr(c, EXPR_CONVERT, type, expr->span, expr, NULL);
}

Expr *convert_to_assign(Checker *c, Expr *expr, const Type *type)
{
    if (expr->type->kind == TYPE_NUMERIC && type->kind == TYPE_NUMERIC &&
        expr->type->width > type->width)
        diag_warning(c->diag, WARN_VECTOR_TRUNCATION, expr->span,
                     "'%s' is cut to '%s'; write .%.*s to say so", expr->type->name, type->name,
                     (int)type->width, "xyz");
    return convert(c, expr, type);
}

Expr *cast(Checker *c, Expr *expr, const Type *type)
{
    expr = convert(c, expr, type);
    return is_invalid(expr) ? expr : new_expr(c, EXPR_CONVERT, type, expr->span, expr, NULL);
}

bool require_numeric(Checker *c, const Expr *expr, const char *user)
{
    if (expr->type->kind != TYPE_NUMERIC && !is_invalid(expr))
        diag_error(c->diag, expr->span, "'%s' needs a number or a vector, not '%s'", user,
                   expr->type->name);
    return expr->type->kind == TYPE_NUMERIC;
}

static bool has_variable_integer(const Expr *expr, size_t first)
{
    for (size_t i = first; i < expr->operands.count; i++)
        if (is_integer(operand(expr, i)->type->scalar) &&
            !constant_value(operand(expr, i), &(Number){0}))
            return true;
    return false;
}

bool unify_operands(Checker *c, Expr *expr, size_t first, Scalar least, const char *user)
{
    Scalar scalar = least;
    const Type *widest = numeric_type(least, 1);
    bool any_flexible = false, any_firm_float = false;
    expr->type = &INVALID_TYPE;
    for (size_t i = first; i < expr->operands.count; i++) {
        const Expr *inner = operand(expr, i);
        if (!require_numeric(c, inner, user))
            return false;
        if (inner->type->width > 1 && widest->width > 1 && inner->type->width != widest->width) {
            diag_error(c->diag, expr->span, "'%s' cannot combine '%s' and '%s'", user, widest->name,
                       inner->type->name);
            return false;
        }
        if (inner->type->width > 1)
            widest = inner->type;
        Scalar promoted = scalar_promoted(inner->type->scalar);
        if (promoted > scalar)
            scalar = promoted;
        any_flexible |= inner->flexible;
        any_firm_float |= is_float(promoted) && !inner->flexible;
    }
    /* sqrt(2) is as open to its context as sqrt(2.0). */
    expr->flexible = !any_firm_float && (any_flexible || least == FLOAT);
    /* A float would drop digits of n in n / 10.0, and the host's copy of the function does not. */
    if (expr->flexible && is_in_plain_c(c) && has_variable_integer(expr, first)) {
        expr->flexible = false;
        scalar = DOUBLE;
    }
    expr->type = numeric_type(scalar, widest->width);
    for (size_t i = first; i < expr->operands.count; i++) {
        expr->operands.items[i] = convert(c, operand(expr, i), expr->type);
        operand(expr, i)->flexible = expr->flexible;
    }
    return true;
}
