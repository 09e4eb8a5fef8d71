/* What a call names; calls of helpers and of vector constructors. */
#include "check/checker.h"

void check_arguments(Checker *c, const Node *node, size_t count, Expr *call)
{
    for (size_t i = call->operands.count; i < count; i++)
        vec_push(c->arena, call->operands, check_expr(c, child(node, i)));
}

Expr *abandon_call(Checker *c, const Node *node)
{
    vec_each (argument, node->children) {
        Expr *expr = (*argument)->kind == NODE_NAME ? check_array_name(c, *argument)
                                                    : check_access(c, *argument);
        if (root_symbol(expr))
            root_symbol(expr)->assigned = true;
    }
    return invalid_expr(c, node->span);
}

bool has_arity(Checker *c, const Node *node, size_t arity)
{
    if (node->children.count != arity)
        diag_error(c->diag, node->token->span, "'%s' takes %zu argument%s, not %zu",
                   node->token->text, arity, arity == 1 ? "" : "s", node->children.count);
    return node->children.count == arity;
}

static Expr *check_constructor(Checker *c, const Node *node, const Type *type)
{
    Expr *expr = new_expr(c, EXPR_CONSTRUCT, type, node->span, NULL, NULL);
    check_arguments(c, node, node->children.count, expr);
    unsigned components = 0;
    vec_each (argument, expr->operands) {
        if (!require_numeric(c, *argument, type->name))
            return invalid_expr(c, node->span);
        components += (*argument)->type->width;
    }
    if (components != 1 && components != type->width) {
        diag_error(c->diag, node->span, "'%s' needs %u component%s, not %u", type->name,
                   type->width, type->width == 1 ? "" : "s", components);
        return invalid_expr(c, node->span);
    }
    vec_each (argument, expr->operands)
        *argument =
            convert(c, *argument,
                    components == 1 ? type : numeric_type(type->scalar, (*argument)->type->width));
    return expr;
}

static Expr *check_array_argument(Checker *c, const Node *node, const Function *callee,
                                  const Symbol *parameter)
{
    Expr *array = node->kind == NODE_NAME ? check_array_name(c, node) : check_expr(c, node);
    if (is_invalid(array) || parameter->type == &INVALID_TYPE)
        return array;
    Symbol *symbol = array->kind == EXPR_VARIABLE ? array->symbol : NULL;
    bool writes = parameter->kind != SYMBOL_GATHER;
    /* Whether a static function does write its array shows only once it is inlined. */
    if (symbol && (writes || (!callee->is_kernel && !parameter->is_const)))
        symbol->assigned = true;
    if (symbol && symbol->rank == parameter->rank && symbol->type == parameter->type &&
        (!writes || (symbol->kind != SYMBOL_GATHER && !symbol->is_const)) &&
        (parameter->kind == SYMBOL_VOUT) == (symbol->kind == SYMBOL_VOUT && !parameter->rank))
        return array;
    if (parameter->kind == SYMBOL_VOUT)
        diag_error(c->diag, node->span, "'%s' needs a 'vout' parameter of type '%s'",
                   parameter->name, parameter->type->name);
    else
        diag_error(c->diag, node->span, "'%s' needs %s array of '%s' with %u dimension%s",
                   parameter->name, writes ? "a writable" : "an", parameter->type->name,
                   parameter->rank, parameter->rank == 1 ? "" : "s");
    diag_note(c->diag, parameter->span, "the parameter is declared here");
    return array;
}

static Expr *check_argument(Checker *c, const Node *node, Expr *checked, const Function *callee,
                            const Symbol *parameter)
{
    if (parameter->rank || parameter->kind == SYMBOL_VOUT || parameter->type == &INVALID_TYPE)
        return check_array_argument(c, node, callee, parameter);
    if (parameter->kind != SYMBOL_OUTPUT)
        return convert_to_assign(c, checked ? checked : check_expr(c, node), parameter->type);
    Expr *place = check_place(c, node, "store an output in");
    bool converts = place->type->kind == TYPE_NUMERIC && parameter->type->kind == TYPE_NUMERIC &&
                    place->type->width == parameter->type->width;
    if (!is_invalid(place) && place->type != parameter->type && !converts) {
        diag_error(c->diag, node->span, "the output '%s' is '%s', but this is '%s'",
                   parameter->name, parameter->type->name, place->type->name);
        diag_note(c->diag, parameter->span, "the parameter is declared here");
    }
    return place;
}

static Expr *check_helper_call(Checker *c, const Node *node, Function *callee, Exprs checked)
{
    if (callee->is_reduce || !c->body.function) {
        diag_error(c->diag, node->token->span,
                   callee->is_reduce ? "only host code can call the reduction '%s'"
                                     : "a constant cannot call '%s'",
                   callee->name);
        return abandon_call(c, node);
    }
    if (!has_arity(c, node, callee->parameters.count)) {
        diag_note(c->diag, callee->span, "it is declared here");
        return abandon_call(c, node);
    }
    Expr *call = new_expr(c, EXPR_CALL, callee->result, node->span, NULL, NULL);
    call->function = callee;
    for (size_t i = 0; i < node->children.count; i++)
        vec_push(c->arena, call->operands,
                 check_argument(c, child(node, i), i < checked.count ? checked.items[i] : NULL,
                                callee, callee->parameters.items[i]));
    vec_push(c->arena, c->body.function->calls, (CallSite){callee, node->token->span});
    return call;
}

static bool is_static_function(const Item *item)
{
    const Token *token = item->first;
    while (token->kind == TOKEN_NAME && !token_is(token, "static"))
        token++;
    return item->kind == ITEM_FUNCTION && token->kind == TOKEN_NAME;
}

/* Whether the built-in function could take the call. Arguments that had to be checked to tell are
   added to `checked`. */
static bool fits_builtin(Checker *c, const Node *node, Builtin builtin, Exprs *checked)
{
    if (node->children.count != builtin.arity && builtin.id != BUILTIN_PRINTF)
        return false;
    vec_each (argument, node->children) {
        const Symbol *named =
            (*argument)->kind == NODE_NAME ? lookup(c, (*argument)->token->text) : NULL;
        if (named && named->rank)
            return false;
    }
    while (!(builtin.flags & (IRREGULAR | SETS_LAST)) && checked->count < builtin.arity) {
        Expr *argument = check_expr(c, child(node, checked->count));
        vec_push(c->arena, *checked, argument);
        if (argument->type->kind == TYPE_STRUCT)
            return false;
    }
    return true;
}

/* Old hosts define their own min or lerp, and their kernels mean Brook's. So a function of the host
   hides a built-in one only for a call that no old program could hold. */
static bool hides_builtin(Checker *c, const Node *node, const Item *item, Builtin builtin,
                          Exprs *checked)
{
    if (item->kind == ITEM_FUNCTION && is_in_plain_c(c))
        return true;
    if (!is_static_function(item))
        return false;
    if (builtin.flags & IS_ADDED || !fits_builtin(c, node, builtin, checked))
        return true;
    diag_warning(c->diag, WARN_BUILTIN_NAME, node->token->span,
                 "in a kernel this is the built-in '%s', not the static function",
                 node->token->text);
    diag_note(c->diag, item->first->span, "rename that function to call it from a kernel");
    return false;
}

/* A kernel hides a built-in function, and a variable does not. */
Expr *check_call(Checker *c, const Node *node)
{
    const char *name = node->token->text;
    Exprs checked = {0};
    const Symbol *symbol = map_get(&c->globals, name);
    if (symbol && symbol->function && symbol->function->is_kernel)
        return check_helper_call(c, node, symbol->function, checked);
    Builtin builtin = builtin_named(c->arena, name);
    const Item *item = map_get(&c->outline->by_name, name);
    if (builtin.id && !(item && hides_builtin(c, node, item, builtin, &checked)))
        return check_builtin(c, node, builtin, checked);
    const Type *type = type_named(c, name);
    if (type && type->kind == TYPE_NUMERIC)
        return check_constructor(c, node, type);

    if (item && item->kind == ITEM_FUNCTION && !is_static_function(item)) {
        diag_error(c->diag, node->token->span, "a kernel cannot call the host function '%s'", name);
        diag_note(c->diag, item->first->span, "mark it 'kernel' or 'static' to use it in kernels");
        return abandon_call(c, node);
    }
    symbol = lookup(c, name);
    if (symbol && symbol->function)
        return check_helper_call(c, node, symbol->function, checked);
    if (!symbol)
        report_unknown(c, node->token->span, "function", name);
    else if (symbol->type != &INVALID_TYPE)
        diag_error(c->diag, node->token->span, "%s '%s' is not a function", describe_symbol(symbol),
                   name);
    return abandon_call(c, node);
}
