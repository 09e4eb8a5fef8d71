/* printf in kernels. The format is rewritten for OpenCL, whose length modifiers differ from C's
   and whose printf trusts them. */
#include "check/checker.h"

#include <string.h>

static Expr *string_expr(Checker *c, const char *quoted, Span span)
{
    Expr *expr = new_expr(c, EXPR_STRING, &VOID_TYPE, span, NULL, NULL);
    expr->string = quoted;
    return expr;
}

static Expr *check_conversion(Checker *c, char conversion, const Node *node)
{
    if (conversion == 's' && is_string(node))
        return string_expr(c, node->token->text, node->span);
    Expr *value = check_expr(c, node);
    if (is_invalid(value))
        return value;
    Scalar scalar = scalar_promoted(value->type->scalar);
    if (is_scalar_type(value->type) &&
        strchr(is_float(scalar) ? "aAeEfFgG" : "cdiouxX", conversion))
        return convert(c, value, numeric_type(conversion == 'c' ? INT : scalar, 1));
    diag_error(c->diag, node->span, "'%%%c' cannot print '%s'", conversion, value->type->name);
    return invalid_expr(c, node->span);
}

Expr *check_printf(Checker *c, const Node *node, Expr *call)
{
    if (!node->children.count || !is_string(child(node, 0))) {
        diag_error(c->diag, node->span, "'printf' needs a string literal as its format");
        return invalid_expr(c, node->span);
    }
    Text format = text_new(c->arena);
    vec_push(c->arena, call->operands, string_expr(c, NULL, node->span));
    const char *at = child(node, 0)->token->text, *percent;
    size_t next = 1;
    for (; (percent = strchr(at, '%')); at++) {
        const char *modifiers = percent + 1 + strspn(percent + 1, "-+ #0123456789.");
        text_append(&format, at, (size_t)(modifiers - at));
        at = modifiers + strspn(modifiers, "hljztL");
        if (*at != '%' && next++ < node->children.count) {
            Expr *value = check_conversion(c, *at, child(node, next - 1));
            if (is_invalid(value))
                return value;
            vec_push(c->arena, call->operands, value);
            if (value->type->scalar == LONG || value->type->scalar == ULONG)
                text_add(&format, "l");
        }
        text_append(&format, at, 1);
    }
    text_add(&format, at);
    operand(call, 0)->string = format.data;
    if (next == node->children.count)
        return call;
    diag_error(c->diag, node->span, "this format needs %zu value%s, not %zu", next - 1,
               next == 2 ? "" : "s", node->children.count - 1);
    return invalid_expr(c, node->span);
}
