/* Unary, binary and assignment operators. */
#include "check/checker.h"

#include <string.h>

static Operator operator_named(const char *text, size_t length, bool *swapped)
{
    *swapped = text[0] == '>' && text[1] != '>';
    if (*swapped)
        return length == 2 ? OP_LE : OP_LT;
    Operator op = OP_ADD;
    while (strncmp(operator_text(op), text, length) != 0 || operator_text(op)[length])
        op++;
    return op;
}

static Expr *binary_expr(Checker *c, Operator op, Span span, Expr *left, Expr *right)
{
    Expr *expr = new_expr(c, EXPR_BINARY, left->type, span, left, right);
    expr->op = op;
    return expr;
}

/* A comparison gives an int, or for vectors 1 or 0 per component in the operands' type. */
static Expr *truth_as_number(Checker *c, Expr *truth, const Type *compared)
{
    return convert(c, truth, compared->width == 1 ? numeric_type(INT, 1) : compared);
}

/* The first `length` characters of the token name the operator. */
static Expr *arithmetic(Checker *c, const Node *node, size_t length, Expr *left, Expr *right)
{
    const char *text = node->token->text;
    bool swapped;
    Operator op = operator_named(text, length, &swapped);
    if (!require_numeric(c, left, text) || !require_numeric(c, right, text))
        return invalid_expr(c, node->span);
    const Expr *real = is_integer(left->type->scalar) ? right : left;
    if (op >= OP_REM && op <= OP_SHR && !is_integer(real->type->scalar)) {
        diag_error(c->diag, node->token->span, "'%s' needs integers, not '%s'%s", text,
                   real->type->name, op == OP_REM ? "; use fmod()" : "");
        return invalid_expr(c, node->span);
    }
    if (op == OP_SHL || op == OP_SHR)
        right = convert(c, right,
                        numeric_type(scalar_promoted(left->type->scalar), right->type->width));
    Expr *expr = binary_expr(c, op, node->span, left, right);
    expr->swapped = swapped;
    if (!unify_operands(c, expr, 0, INT, text) || !is_comparison(op))
        return expr;
    const Type *compared = expr->type;
    expr->type = numeric_type(BOOL, compared->width);
    expr->flexible = false;
    return truth_as_number(c, expr, compared);
}

static Expr *check_logical(Checker *c, const Node *node, Expr *left, Expr *right)
{
    bool is_and = token_is(node->token, "&&");
    Expr *common = binary_expr(c, OP_AND, node->span, left, right);
    if (!unify_operands(c, common, 0, INT, node->token->text))
        return common;
    const Type *bools = numeric_type(BOOL, common->type->width);
    Expr *expr = binary_expr(c, is_and ? OP_AND : OP_OR, node->span, convert(c, left, bools),
                             convert(c, right, bools));
    if (bools->width == 1)
        expr->kind = is_and ? EXPR_AND : EXPR_OR;
    return truth_as_number(c, expr, common->type);
}

static Expr *check_binary(Checker *c, const Node *node)
{
    Expr *left = check_expr(c, child(node, 0)), *right = check_expr(c, child(node, 1));
    if (token_is(node->token, ","))
        return new_expr(c, EXPR_COMMA, right->type, node->span, left, right);
    if (word_in(node->token->text, "&& || "))
        return check_logical(c, node, left, right);
    return arithmetic(c, node, strlen(node->token->text), left, right);
}

static Expr *update(Checker *c, const Node *node, size_t length, Expr *value)
{
    /* It reads the place before it assigns it. */
    const Node *target = child(node, 0);
    const Symbol *named = target->kind == NODE_NAME ? lookup(c, target->token->text) : NULL;
    if (named && named->kind == SYMBOL_LOCAL && !named->rank)
        check_expr(c, target);
    Expr *place = check_place(c, target, "assign to");
    if (is_invalid(place) || is_invalid(value))
        return invalid_expr(c, node->span);
    Expr *old = new_expr(c, EXPR_OLD, place->type, place->span, NULL, NULL);
    Expr *stand_in = new_expr(c, EXPR_OPERAND, value->type, value->span, value, NULL);
    stand_in->flexible = value->flexible;
    Expr *result = convert_to_assign(c, arithmetic(c, node, length, old, stand_in), place->type);
    Expr *expr = new_expr(c, EXPR_UPDATE, result->type, node->span, place, value);
    vec_push(c->arena, expr->operands, result);
    expr->yields_old = node->kind == NODE_POSTFIX;
    return expr;
}

static Expr *check_assignment(Checker *c, const Node *node)
{
    Expr *value = check_expr(c, child(node, 1));
    if (!token_is(node->token, "="))
        return update(c, node, strlen(node->token->text) - 1, value);
    Expr *place = check_place(c, child(node, 0), "assign to");
    value = convert_to_assign(c, value, place->type);
    return new_expr(c, EXPR_ASSIGN, value->type, node->span, place, value);
}

static Expr *check_unary(Checker *c, const Node *node)
{
    const char *text = node->token->text;
    if (word_in(text, "++ -- "))
        return update(c, node, 1, integer_expr(c, INT, 1, node->span));
    if (word_in(text, "* & ")) {
        diag_error(c->diag, node->token->span,
                   "a kernel has no pointers, so it cannot use unary '%s'", text);
        return invalid_expr(c, node->span);
    }
    Expr *expr = new_expr(c, EXPR_NEGATE, NULL, node->span, check_expr(c, child(node, 0)), NULL);
    if (!unify_operands(c, expr, 0, INT, text) || text[0] == '-')
        return expr;
    Expr *value = operand(expr, 0);
    if (text[0] == '+') {
        expr->kind = EXPR_CONVERT;
        return expr;
    }
    if (text[0] == '~' && !is_integer(value->type->scalar)) {
        diag_error(c->diag, node->token->span, "'~' needs integers, not '%s'", value->type->name);
        return invalid_expr(c, node->span);
    }
    if (text[0] == '!')
        value = convert(c, value, numeric_type(BOOL, value->type->width));
    Expr *ones = convert(c, integer_expr(c, INT, -1, node->span), value->type);
    Expr *flipped = binary_expr(c, OP_XOR, node->span, value, ones);
    return text[0] == '~' ? flipped : truth_as_number(c, flipped, expr->type);
}

Expr *check_operator(Checker *c, const Node *node)
{
    return node->kind == NODE_BINARY   ? check_binary(c, node)
           : node->kind == NODE_ASSIGN ? check_assignment(c, node)
                                       : check_unary(c, node);
}
