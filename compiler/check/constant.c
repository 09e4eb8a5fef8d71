/* Constant expressions, worked out while checking. */
#include "check/checker.h"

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

bool constant_value(const Expr *expr, Number *value)
{
    unsigned budget = 4096;
    return evaluate(expr, value, &budget);
}

bool constant_integer(Checker *c, const Expr *expr, const char *what, int64_t *value)
{
    Number number;
    if (is_integer(expr->type->scalar) && constant_value(expr, &number)) {
        *value = number.integer;
        return true;
    }
    if (!is_invalid(expr))
        diag_error(c->diag, expr->span, "%s must be an integer constant", what);
    return false;
}
