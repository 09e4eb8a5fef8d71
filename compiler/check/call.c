/* Calls: of helpers, of built-in functions and of vector constructors. */
#include "check/checker.h"

static void check_arguments(Checker *c, const Node *node, size_t count, Expr *call)
{
    for (size_t i = 0; i < count; i++)
        vec_push(c->arena, call->operands, check_expr(c, child(node, i)));
}

/* Looks for further errors in the arguments of a call that has failed. */
static Expr *give_up(Checker *c, const Node *node)
{
    vec_each (argument, node->children) {
        Expr *expr = (*argument)->kind == NODE_NAME ? check_array_name(c, *argument)
                                                    : check_access(c, *argument);
        if (root_symbol(expr))
            root_symbol(expr)->assigned = true;
    }
    return invalid_expr(c, node->span);
}

static bool has_arity(Checker *c, const Node *node, size_t arity)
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

static void note_use(Span *use, Span span)
{
    if (!use->source)
        *use = span;
}

static bool takes_symbol(BuiltinId id, const Symbol *symbol)
{
    if (id == BUILTIN_PUSH)
        return symbol->kind == SYMBOL_VOUT;
    return symbol->kind == SYMBOL_INPUT || symbol->kind == SYMBOL_OUTPUT ||
           (id == BUILTIN_EXTENT ? symbol->rank > 0 : symbol->kind == SYMBOL_VOUT);
}

static Expr *check_stream_argument(Checker *c, const Node *node, Expr *call)
{
    const Node *argument = child(node, 0);
    Expr *stream =
        argument->kind == NODE_NAME ? check_array_name(c, argument) : check_expr(c, argument);
    if (is_invalid(stream))
        return stream;
    BuiltinId id = call->builtin.id;
    if (stream->kind != EXPR_VARIABLE || !takes_symbol(id, stream->symbol)) {
        diag_error(c->diag, stream->span, "'%s' needs the name of %s", call->builtin.name,
                   id == BUILTIN_PUSH     ? "a 'vout' parameter"
                   : id == BUILTIN_EXTENT ? "an input, an output or an array"
                                          : "an input or output stream");
        return invalid_expr(c, node->span);
    }
    vec_push(c->arena, call->operands, stream);
    return call;
}

/* `type` is what the result would be without the flags. */
static const Type *result_type(unsigned flags, const Type *type)
{
    return numeric_type(flags & GIVES_LONG  ? LONG
                        : flags & GIVES_INT ? INT
                                            : type->scalar,
                        flags & GIVES_SCALAR ? 1 : type->width);
}

static Expr *check_irregular(Checker *c, const Node *node, Expr *call)
{
    Function *function = c->body.function;
    BuiltinId id = call->builtin.id;
    if (id == BUILTIN_SYNC_GROUP)
        note_use(&function->uses_sync, node->span);
    if (id == BUILTIN_SYNC_GROUP || id == BUILTIN_INSTANCE_IN_GROUP || id == BUILTIN_GROUP_INDEX)
        note_use(&function->uses_group, node->span);
    if (id == BUILTIN_INSTANCE || id == BUILTIN_INDEXOF || id == BUILTIN_LINEAR_INSTANCE)
        note_use(&function->uses_position, node->span);
    if (id != BUILTIN_SYNC_GROUP && id != BUILTIN_PUSH)
        call->type =
            result_type(call->builtin.flags, numeric_type(id == BUILTIN_INDEXOF ? FLOAT : INT, 4));
    return call->builtin.arity ? check_stream_argument(c, node, call) : call;
}

/* The string would choose the NaN's payload, which C leaves to the implementation. */
static Expr *check_nan(Checker *c, const Node *node)
{
    const Node *argument = child(node, 0);
    if (argument->kind != NODE_LITERAL || argument->token->kind != TOKEN_STRING) {
        diag_error(c->diag, argument->span, "'%s' needs a string; or write NAN", node->token->text);
        return invalid_expr(c, node->span);
    }
    return named_constant(c, "NAN", node->span);
}

static void keep_to_single(Checker *c, Expr *call)
{
    vec_each (argument, call->operands)
        if ((*argument)->type->kind == TYPE_NUMERIC)
            *argument = cast(c, *argument, numeric_type(FLOAT, (*argument)->type->width));
}

static Expr *check_builtin(Checker *c, const Node *node, Builtin builtin)
{
    Expr *call = new_expr(c, EXPR_BUILTIN, &VOID_TYPE, node->span, NULL, NULL);
    call->builtin = builtin;
    if (builtin.flags & (IRREGULAR | IS_ATOMIC) && !c->body.function) {
        diag_error(c->diag, node->span, "'%s' has no meaning outside a kernel", builtin.name);
        return invalid_expr(c, node->span);
    }
    if (builtin.id == BUILTIN_PRINTF) {
        note_use(&c->body.function->uses_printf, node->span);
        return check_printf(c, node, call);
    }
    if (!has_arity(c, node, builtin.arity))
        return give_up(c, node);
    if (builtin.flags & IRREGULAR)
        return check_irregular(c, node, call);
    if (builtin.flags & IS_ATOMIC)
        return check_atomic(c, node, call);
    if (builtin.flags & ON_BITS)
        return check_bit_function(c, node, call);
    if (builtin.id == BUILTIN_NAN)
        return check_nan(c, node);

    if (builtin.id == BUILTIN_PACK_BYTES || builtin.id == BUILTIN_UNPACK_BYTES) {
        bool packs = builtin.id == BUILTIN_PACK_BYTES;
        vec_push(c->arena, call->operands,
                 convert_to_assign(c, check_expr(c, child(node, 0)),
                                   numeric_type(FLOAT, packs ? 4 : 1)));
        call->type = numeric_type(FLOAT, packs ? 1 : 4);
        return call;
    }
    bool sets_last = builtin.flags & SETS_LAST;
    check_arguments(c, node, builtin.arity - sets_last, call);
    if (builtin.flags & IS_SINGLE)
        keep_to_single(c, call);
    Scalar least = builtin.flags & TAKES_FLOATS ? FLOAT : builtin.flags & GIVES_LONG ? LONG : INT;
    if (!unify_operands(c, call, 0, least, builtin.name))
        return call;
    if (sets_last) {
        Expr *place = check_pointed_place(c, child(node, builtin.arity - 1), "store a result in");
        if (!require_numeric(c, place, builtin.name) ||
            is_invalid(convert(c, operand(call, 0), place->type)))
            return invalid_expr(c, node->span);
        vec_push(c->arena, call->operands, place);
    }
    if (builtin.id == BUILTIN_CROSS && call->type->width != 3) {
        diag_error(c->diag, node->span, "'cross' needs three components, not '%s'",
                   call->type->name);
        return invalid_expr(c, node->span);
    }
    call->type = result_type(builtin.flags, call->type);
    call->flexible &= is_float(call->type->scalar);
    return call;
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

static Expr *check_argument(Checker *c, const Node *node, const Function *callee,
                            const Symbol *parameter)
{
    if (parameter->rank || parameter->kind == SYMBOL_VOUT || parameter->type == &INVALID_TYPE)
        return check_array_argument(c, node, callee, parameter);
    if (parameter->kind != SYMBOL_OUTPUT)
        return convert_to_assign(c, check_expr(c, node), parameter->type);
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

static Expr *check_helper_call(Checker *c, const Node *node, Function *callee)
{
    if (callee->is_reduce || !c->body.function) {
        diag_error(c->diag, node->token->span,
                   callee->is_reduce ? "only host code can call the reduction '%s'"
                                     : "a constant cannot call '%s'",
                   callee->name);
        return give_up(c, node);
    }
    if (!has_arity(c, node, callee->parameters.count)) {
        diag_note(c->diag, callee->span, "it is declared here");
        return give_up(c, node);
    }
    Expr *call = new_expr(c, EXPR_CALL, callee->result, node->span, NULL, NULL);
    call->function = callee;
    for (size_t i = 0; i < node->children.count; i++)
        vec_push(c->arena, call->operands,
                 check_argument(c, child(node, i), callee, callee->parameters.items[i]));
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

/* A kernel hides a built-in function. A static function hides only one that Brook lacked, since
   old hosts define their own min or lerp. A variable hides none. */
Expr *check_call(Checker *c, const Node *node)
{
    const char *name = node->token->text;
    const Symbol *symbol = map_get(&c->globals, name);
    if (symbol && symbol->function && symbol->function->is_kernel)
        return check_helper_call(c, node, symbol->function);
    Builtin builtin = builtin_named(c->arena, name);
    const Item *item = map_get(&c->outline->by_name, name);
    if (builtin.id && !(builtin.flags & IS_ADDED && item && is_static_function(item)))
        return check_builtin(c, node, builtin);
    const Type *type = type_named(c, name);
    if (type && type->kind == TYPE_NUMERIC)
        return check_constructor(c, node, type);

    if (item && item->kind == ITEM_FUNCTION && !is_static_function(item)) {
        diag_error(c->diag, node->token->span, "a kernel cannot call the host function '%s'", name);
        diag_note(c->diag, item->first->span, "mark it 'kernel' or 'static' to use it in kernels");
        return give_up(c, node);
    }
    symbol = lookup(c, name);
    if (symbol && symbol->function)
        return check_helper_call(c, node, symbol->function);
    if (!symbol)
        report_unknown(c, node->token->span, "function", name);
    else if (symbol->type != &INVALID_TYPE)
        diag_error(c->diag, node->token->span, "%s '%s' is not a function", describe_symbol(symbol),
                   name);
    return give_up(c, node);
}
