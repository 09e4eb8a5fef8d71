/* Expressions, each to one value for each of its fields. Operands run from left to right. */
#include "lower/lowerer.h"

#include <assert.h>

Value *lower_condition(Lowerer *l, const Expr *expr)
{
    Values values = lower_expr(l, expr);
    assert(values.items);
    return values.items[0];
}

Values convert_values(Lowerer *l, Values values, const Type *type)
{
    Values result = {0};
    assert(values.items || !type->width);
    for (unsigned i = 0; i < type->width; i++)
        vec_push(l->arena, result,
                 ir_convert(l->b, scalar_in_registers(type->fields[i].scalar),
                            values.items[values.count == 1 ? 0 : i]));
    return result;
}

/* A reduction's sums stay apart, so that its operation can be told from what it maps. */
Value *multiply_add(Lowerer *l, Value *a, Value *b, Value *addend)
{
    if (is_float(a->type) && !(l->kernel->traits & BRT_TRAIT_REDUCES))
        return ir_math(l->b, "fma", IR_OPERANDS(a, b, addend));
    return ir_binary(l->b, OP_ADD, ir_binary(l->b, OP_MUL, a, b), addend);
}

/* x / 0 is 0, x % 0 is x, and the smallest value over -1 wraps. No device traps. */
static Value *divide(Builder *b, Operator op, Value *left, Value *right)
{
    Value *zero = ir_integer(b, left->type, 0), *by_zero = ir_binary(b, OP_EQ, right, zero);
    Value *negates = is_signed(left->type)
                         ? ir_binary(b, OP_EQ, right, ir_integer(b, left->type, -1))
                         : ir_integer(b, BOOL, false);
    Value *divisor =
        ir_select(b, ir_binary(b, OP_OR, by_zero, negates), ir_integer(b, left->type, 1), right);
    Value *result = ir_binary(b, op, left, divisor);
    if (op == OP_REM)
        return ir_select(b, by_zero, left, result);
    return ir_select(b, by_zero, zero, ir_select(b, negates, ir_negate(b, left), result));
}

static Value *fuse(Lowerer *l, Operator op, const Term terms[2], size_t i)
{
    Builder *b = l->b;
    bool product_is_left = terms[0].factors[0].count;
    const Term *product = &terms[!product_is_left];
    assert(product->factors[0].items && product->factors[1].items &&
           terms[product_is_left].value.items);
    Value *factor = product->factors[0].items[i], *addend = terms[product_is_left].value.items[i];
    if (op == OP_SUB && product_is_left)
        addend = ir_negate(b, addend);
    else if (op == OP_SUB)
        factor = ir_negate(b, factor);
    return multiply_add(l, factor, product->factors[1].items[i], addend);
}

static Term lower_binary(Lowerer *l, const Expr *expr)
{
    Term terms[2], result = {0};
    terms[expr->swapped] = lower_term(l, operand(expr, 0));
    terms[!expr->swapped] = lower_term(l, operand(expr, 1));
    Operator op = expr->op;
    bool is_real = is_float(operand(expr, 0)->type->scalar);
    bool fuses =
        (op == OP_ADD || op == OP_SUB) && (terms[0].factors[0].count || terms[1].factors[0].count);
    for (size_t i = 0; i < expr->type->width; i++) {
        Value *left = terms[0].value.items[i], *right = terms[1].value.items[i];
        vec_push(l->arena, result.value,
                 fuses                                        ? fuse(l, op, terms, i)
                 : !is_real && (op == OP_DIV || op == OP_REM) ? divide(l->b, op, left, right)
                                                              : ir_binary(l->b, op, left, right));
    }
    for (int side = 0; side < 2 && op == OP_MUL && is_real; side++)
        result.factors[side] = terms[side].value;
    return result;
}

Term lower_term(Lowerer *l, const Expr *expr)
{
    if (expr->kind == EXPR_OPERAND)
        return l->operand;
    return expr->kind == EXPR_BINARY ? lower_binary(l, expr) : (Term){.value = lower_expr(l, expr)};
}

/* An arm that is NULL gives what the condition is. */
static Values lower_branches(Lowerer *l, const Expr *expr, const Expr *yes, const Expr *no)
{
    Value *condition = lower_condition(l, operand(expr, 0));
    Variable **result = new_variables(l, NULL, zero_values(l, expr->type));
    ir_if(l->b, condition);
    for (int arm = 0; arm < 2; arm++) {
        const Expr *chosen = arm ? no : yes;
        if (arm)
            ir_else(l->b);
        Values values = chosen ? lower_expr(l, chosen) : (Values){0};
        for (unsigned i = 0; i < expr->type->width; i++)
            ir_set(l->b, result[i], chosen ? values.items[i] : ir_integer(l->b, BOOL, !arm));
    }
    ir_end_if(l->b);
    return get_variables(l, result, expr->type);
}

static Values lower_select(Lowerer *l, const Expr *expr)
{
    if (operand(expr, 0)->type->width == 1)
        return lower_branches(l, expr, operand(expr, 1), operand(expr, 2));
    Values conditions = lower_expr(l, operand(expr, 0)), yes = lower_expr(l, operand(expr, 1)),
           no = lower_expr(l, operand(expr, 2)), result = {0};
    for (size_t i = 0; i < conditions.count; i++)
        vec_push(l->arena, result, ir_select(l->b, conditions.items[i], yes.items[i], no.items[i]));
    return result;
}

/* Operands that leave fields out are themselves constructs, so each gives all its fields. */
static Values lower_construct(Lowerer *l, const Expr *expr)
{
    Values result = zero_values(l, expr->type);
    size_t filled = 0;
    vec_each (part, expr->operands) {
        Values values = lower_expr(l, *part);
        vec_each (value, values)
            result.items[filled++] = *value;
    }
    return result;
}

static Values lower_assignment(Lowerer *l, const Expr *expr)
{
    Place place = lower_place(l, operand(expr, 0));
    Values values = lower_expr(l, operand(expr, 1));
    write_place(l, &place, values);
    if (root_symbol(operand(expr, 0))->kind == SYMBOL_REDUCE)
        l->kernel->only_updates_target = false;
    return values;
}

static Values lower_fields(Lowerer *l, const Expr *expr)
{
    Values whole = lower_expr(l, operand(expr, 0)), result = {0};
    for (unsigned i = 0; i < expr->type->width; i++)
        vec_push(l->arena, result,
                 expr->kind == EXPR_PICK ? whole.items[expr->picks[i]]
                                         : ir_negate(l->b, whole.items[i]));
    return result;
}

static Values lower_literal(Lowerer *l, const Expr *expr)
{
    Scalar scalar = expr->type->scalar;
    Values result = {0};
    vec_push(l->arena, result,
             expr->kind == EXPR_STRING
                 ? ir_intern(l->b, &(Value){IR_STRING, .lanes = 1, .name = expr->string})
                 : ir_constant(l->b, scalar, 1, number_convert(expr->number, scalar, scalar)));
    return result;
}

Values lower_expr(Lowerer *l, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
    case EXPR_STRING: return lower_literal(l, expr);
    case EXPR_VARIABLE:
    case EXPR_ELEMENT: {
        Place place = lower_place(l, expr);
        return read_place(l, &place);
    }
    case EXPR_PICK:
    case EXPR_NEGATE: return lower_fields(l, expr);
    case EXPR_CONVERT: return convert_values(l, lower_expr(l, operand(expr, 0)), expr->type);
    case EXPR_CONSTRUCT: return lower_construct(l, expr);
    case EXPR_BINARY:
    case EXPR_OPERAND: return lower_term(l, expr).value;
    case EXPR_AND: return lower_branches(l, expr, operand(expr, 1), NULL);
    case EXPR_OR: return lower_branches(l, expr, NULL, operand(expr, 1));
    case EXPR_SELECT: return lower_select(l, expr);
    case EXPR_COMMA: lower_expr(l, operand(expr, 0)); return lower_expr(l, operand(expr, 1));
    case EXPR_ASSIGN: return lower_assignment(l, expr);
    case EXPR_UPDATE: return lower_update(l, expr);
    case EXPR_OLD: return l->old;
    case EXPR_BUILTIN: return lower_builtin(l, expr);
    case EXPR_CALL: break;
    }
    return lower_call(l, expr);
}
