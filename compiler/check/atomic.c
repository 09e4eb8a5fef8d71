/* The atomic functions. All but atomicCAS are compound assignments that yield the old value. */
#include "check/checker.h"

static bool can_be_atomic(Checker *c, const Expr *call, const Expr *place)
{
    const char *name = call->builtin.name;
    if (!require_numeric(c, place, name))
        return false;
    const Symbol *symbol = root_symbol(place);
    if (symbol->kind != SYMBOL_SCATTER && symbol->kind != SYMBOL_SHARED) {
        diag_error(c->diag, place->span,
                   "'%s' needs a scatter's element or a shared one, not %s '%s'", name,
                   describe_symbol(symbol), symbol->name);
        return false;
    }
    if (place->type->scalar == BOOL ||
        (call->builtin.id == BUILTIN_ATOMIC_CAS && place->type->width > 1)) {
        diag_error(c->diag, place->span, "'%s' needs an integer or a float, not '%s'", name,
                   place->type->name);
        return false;
    }
    return true;
}

static Expr *as_update(Checker *c, Expr *call)
{
    BuiltinId id = call->builtin.id;
    Expr *place = operand(call, 0), *value = operand(call, 1);
    Expr *result = new_expr(c, EXPR_BINARY, place->type, call->span,
                            new_expr(c, EXPR_OLD, place->type, place->span, NULL, NULL),
                            new_expr(c, EXPR_OPERAND, value->type, value->span, value, NULL));
    result->op = id == BUILTIN_ATOMIC_ADD ? OP_ADD : id == BUILTIN_ATOMIC_MIN ? OP_MIN : OP_MAX;
    unify_operands(c, result, 0, INT, call->builtin.name);
    Expr *update = new_expr(c, EXPR_UPDATE, place->type, call->span, place, value);
    vec_push(c->arena, update->operands, convert(c, result, place->type));
    update->yields_old = true;
    return update;
}

Expr *check_atomic(Checker *c, const Node *node, Expr *call)
{
    Expr *place = check_pointed_place(c, child(node, 0), "update");
    bool is_valid = can_be_atomic(c, call, place);
    call->type = is_valid ? place->type : &INVALID_TYPE;
    vec_push(c->arena, call->operands, place);
    for (size_t i = 1; i < node->children.count; i++) {
        Expr *value = convert_to_assign(c, check_expr(c, child(node, i)), call->type);
        vec_push(c->arena, call->operands, cast(c, value, call->type));
        is_valid &= !is_invalid(value);
    }
    if (!is_valid)
        return invalid_expr(c, node->span);
    return call->builtin.id == BUILTIN_ATOMIC_CAS ? call : as_update(c, call);
}
