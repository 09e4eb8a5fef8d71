/* Calls of built-in functions. */
#include "check/checker.h"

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
    if (!is_string(argument)) {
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

Expr *check_builtin(Checker *c, const Node *node, Builtin builtin, Exprs checked)
{
    Expr *call = new_expr(c, EXPR_BUILTIN, &VOID_TYPE, node->span, NULL, NULL);
    call->builtin = builtin;
    call->operands = checked;
    if (builtin.flags & (IRREGULAR | IS_ATOMIC) && !c->body.function) {
        diag_error(c->diag, node->span, "'%s' has no meaning outside a kernel", builtin.name);
        return invalid_expr(c, node->span);
    }
    if (builtin.id == BUILTIN_PRINTF) {
        note_use(&c->body.function->uses_printf, node->span);
        return check_printf(c, node, call);
    }
    if (!has_arity(c, node, builtin.arity))
        return abandon_call(c, node);
    if (builtin.flags & IRREGULAR)
        return check_irregular(c, node, call);
    if (builtin.flags & IS_ATOMIC)
        return check_atomic(c, node, call);
    if (builtin.flags & ON_BITS)
        return check_bit_function(c, node, call);
    if (builtin.id == BUILTIN_NAN)
        return check_nan(c, node);

    bool sets_last = builtin.flags & SETS_LAST;
    check_arguments(c, node, builtin.arity - sets_last, call);
    if (builtin.id == BUILTIN_PACK_BYTES || builtin.id == BUILTIN_UNPACK_BYTES) {
        bool packs = builtin.id == BUILTIN_PACK_BYTES;
        call->operands.items[0] =
            convert_to_assign(c, operand(call, 0), numeric_type(FLOAT, packs ? 4 : 1));
        call->type = numeric_type(FLOAT, packs ? 1 : 4);
        return call;
    }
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
