/* Expressions by kind; conditions, casts and `?:`. */
#include "check/checker.h"

Expr *check_condition(Checker *c, const Node *node)
{
    Expr *value = check_expr(c, node);
    if (is_scalar_type(value->type) || is_invalid(value))
        return convert(c, value, numeric_type(BOOL, 1));
    diag_error(c->diag, value->span, "a condition must be a scalar, not '%s'%s", value->type->name,
               value->type->kind == TYPE_NUMERIC ? "; use any() or all()" : "");
    return invalid_expr(c, value->span);
}

static Expr *check_conditional(Checker *c, const Node *node)
{
    Expr *condition = check_expr(c, child(node, 0)), *yes = check_expr(c, child(node, 1)),
         *no = check_expr(c, child(node, 2));
    if (!require_numeric(c, condition, "?:") || is_invalid(yes) || is_invalid(no))
        return invalid_expr(c, node->span);
    unsigned width = condition->type->width;
    Expr *expr = new_expr(c, EXPR_SELECT, yes->type, node->span,
                          convert(c, condition, numeric_type(BOOL, width)), yes);
    vec_push(c->arena, expr->operands, no);
    if (width == 1 && yes->type == no->type && yes->type->kind != TYPE_NUMERIC)
        return expr;
    if (!unify_operands(c, expr, 1, INT, "?:") || width == 1 || width == expr->type->width)
        return expr;
    if (expr->type->width > 1) {
        diag_error(c->diag, node->span, "a condition of type '%s' cannot select from '%s'",
                   condition->type->name, expr->type->name);
        return invalid_expr(c, node->span);
    }
    expr->type = numeric_type(expr->type->scalar, width);
    for (size_t i = 1; i <= 2; i++) {
        expr->operands.items[i] = convert(c, operand(expr, i), expr->type);
        operand(expr, i)->flexible = expr->flexible;
    }
    return expr;
}

static Expr *check_cast(Checker *c, const Node *node)
{
    const Type *type = check_specifiers(c, child(node, 0), IS_CONST, "a cast").type;
    if (child(node, 1)->kind == NODE_BRACES)
        return check_braces(c, type, child(node, 1));
    Expr *value = check_expr(c, child(node, 1));
    if (type != &VOID_TYPE)
        value = convert(c, value, type);
    /* The new node fixes the precision, and is not a place. */
    return is_invalid(value) ? value : new_expr(c, EXPR_CONVERT, type, node->span, value, NULL);
}

/* The size of a variable, an array or a row of one; 0 for anything else. */
static int64_t size_of_named(Checker *c, const Node *node)
{
    const Node *base = node;
    unsigned subscripts = 0;
    for (; base->kind == NODE_INDEX; base = child(base, 0))
        subscripts++;
    const Symbol *symbol = base->kind == NODE_NAME ? lookup(c, base->token->text) : NULL;
    if (!symbol || symbol->kind == SYMBOL_FUNCTION || (subscripts && subscripts >= symbol->rank))
        return 0;
    int64_t size = symbol->type->size;
    for (unsigned d = 0; d < symbol->rank - subscripts; d++)
        size *= symbol->extents[d];
    for (; size && node != base; node = child(node, 0))
        if (!is_scalar_type(check_expr(c, child(node, 1))->type))
            return 0;
    return size;
}

static Expr *check_sizeof(Checker *c, const Node *node)
{
    const Node *inner = child(node, 0);
    int64_t size = size_of_named(c, inner);
    if (size)
        return integer_expr(c, ULONG, size, node->span);
    const Type *type = inner->kind == NODE_SPECIFIERS
                           ? check_specifiers(c, inner, IS_CONST, "sizeof").type
                           : check_expr(c, inner)->type;
    return type == &INVALID_TYPE ? invalid_expr(c, node->span)
                                 : integer_expr(c, ULONG, type->size, node->span);
}

Expr *check_expr(Checker *c, const Node *node)
{
    switch (node->kind) {
    case NODE_LITERAL: return check_literal(c, node->token);
    case NODE_CONDITIONAL: return check_conditional(c, node);
    case NODE_CAST: return check_cast(c, node);
    case NODE_SIZEOF: return check_sizeof(c, node);
    case NODE_CALL: return check_call(c, node);
    case NODE_NAME:
    case NODE_INDEX:
    case NODE_MEMBER: {
        Expr *expr = check_access(c, node);
        note_read(expr);
        return expr;
    }
    default: return check_operator(c, node);
    }
}
