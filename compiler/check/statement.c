/* Statements, and the ways in which control leaves each. */
#include "check/checker.h"

static Stmt *check_stmt(Checker *c, const Node *node);

Stmt *new_stmt(Checker *c, StmtKind kind, Span span)
{
    Stmt *stmt = NEW(c->arena, Stmt);
    *stmt = (Stmt){.kind = kind, .span = span, .exits = EXITS_BY_END};
    if (c->body.function)
        c->body.function->size++;
    return stmt;
}

static void append(Checker *c, Stmt *block, Stmt *stmt)
{
    vec_push(c->arena, block->list, stmt);
    if (stmt->kind == STMT_CASE)
        block->exits |= EXITS_BY_END;
    else if (block->exits & EXITS_BY_END)
        block->exits = (block->exits & ~(unsigned)EXITS_BY_END) | stmt->exits;
}

Stmt *check_block(Checker *c, const Node *node)
{
    Stmt *block = new_stmt(c, STMT_BLOCK, node->span);
    size_t outer = open_scope(c);
    vec_each (entry, node->children)
        append(c, block, check_stmt(c, *entry));
    close_scope(c, outer);
    return block;
}

static Stmt *check_if(Checker *c, const Node *node)
{
    Stmt *stmt = new_stmt(c, STMT_IF, node->span);
    stmt->expr = check_condition(c, child(node, 0));
    stmt->body = check_stmt(c, child(node, 1));
    stmt->otherwise =
        child(node, 2) ? check_stmt(c, child(node, 2)) : new_stmt(c, STMT_BLOCK, node->span);
    stmt->exits = stmt->body->exits | stmt->otherwise->exits;
    return stmt;
}

/* A variable that a loop reads and then sets may have been set by an earlier round. */
static void forgive_early_reads(Checker *c, Span loop)
{
    vec_each (entry, c->body.declared) {
        Symbol *symbol = *entry;
        if (symbol->assigned && symbol->early_read.begin >= loop.begin)
            symbol->early_read = NOWHERE;
    }
}

static bool is_always_true(const Expr *condition)
{
    while (condition && condition->kind == EXPR_CONVERT)
        condition = operand(condition, 0);
    return !condition || (condition->kind == EXPR_NUMBER && condition->number.integer == 1);
}

static Stmt *check_loop(Checker *c, const Node *node)
{
    bool is_do = node->kind == NODE_DO;
    Stmt *block = new_stmt(c, STMT_BLOCK, node->span), *loop = new_stmt(c, STMT_LOOP, node->span);
    size_t outer = open_scope(c);
    if (!is_do && child(node, 0))
        append(c, block, check_stmt(c, child(node, 0)));
    if (!is_do && child(node, 1))
        loop->expr = check_condition(c, child(node, 1));
    c->body.loops++;
    loop->body = check_stmt(c, child(node, is_do ? 0 : 3));
    c->body.loops--;
    if (is_do)
        loop->expr = check_condition(c, child(node, 1));
    else if (child(node, 2))
        loop->step = check_expr(c, child(node, 2));
    loop->tests_last = is_do;
    loop->exits = loop->body->exits & EXITS_BY_RETURN;
    if (!loop->exits || loop->body->exits & EXITS_BY_BREAK || !is_always_true(loop->expr))
        loop->exits |= EXITS_BY_END;
    forgive_early_reads(c, node->span);
    append(c, block, loop);
    close_scope(c, outer);
    return block;
}

static Stmt *check_label(Checker *c, const Node *node, const Type *type, Map *seen)
{
    Stmt *label = new_stmt(c, STMT_CASE, node->span);
    const char *name = "default";
    if (child(node, 0)) {
        int64_t value;
        if (!constant_integer(c, check_expr(c, child(node, 0)), "a case label", &value) ||
            !is_integer(type->scalar))
            return label;
        label->expr = integer_expr(c, type->scalar, value, node->span);
        name = string_printf(c->arena, "case %lld", (long long)label->expr->number.integer);
    }
    const Stmt *twin = map_get(seen, name);
    if (twin) {
        diag_error(c->diag, node->span, "this switch has '%s' twice", name);
        diag_note(c->diag, twin->span, "the first is here");
    }
    map_put(c->arena, seen, name, label);
    return label;
}

static Stmt *check_switch(Checker *c, const Node *node)
{
    Stmt *stmt = new_stmt(c, STMT_SWITCH, node->span);
    Expr *value = check_expr(c, child(node, 0));
    if (is_scalar_type(value->type) && is_integer(value->type->scalar))
        value = convert(c, value, numeric_type(scalar_promoted(value->type->scalar), 1));
    else if (!is_invalid(value))
        diag_error(c->diag, value->span, "a switch needs an integer, not '%s'", value->type->name);
    stmt->expr = value;
    stmt->body = new_stmt(c, STMT_BLOCK, node->span);

    Map seen = {0};
    size_t outer = open_scope(c);
    c->body.switches++;
    vec_each (entry, child(node, 1)->children) {
        const Node *inner = *entry;
        for (; inner->kind == NODE_CASE; inner = child(inner, 1))
            append(c, stmt->body, check_label(c, inner, value->type, &seen));
        append(c, stmt->body, check_stmt(c, inner));
    }
    c->body.switches--;
    close_scope(c, outer);
    stmt->exits = stmt->body->exits & ~(unsigned)EXITS_BY_BREAK;
    if (stmt->body->exits & EXITS_BY_BREAK || !map_get(&seen, "default"))
        stmt->exits |= EXITS_BY_END;
    return stmt;
}

static Stmt *check_return(Checker *c, const Node *node)
{
    const Function *function = c->body.function;
    Stmt *stmt = new_stmt(c, STMT_RETURN, node->span);
    stmt->exits = EXITS_BY_RETURN;
    Expr *value = child(node, 0) ? check_expr(c, child(node, 0)) : NULL;
    if (value && function->result == &VOID_TYPE && value->type->width)
        diag_error(c->diag, value->span, "'%s' is void, so it cannot return a value",
                   function->name);
    else if (value)
        stmt->expr = convert_to_assign(c, value, function->result);
    else if (function->result->width)
        diag_error(c->diag, node->span, "'%s' must return a value of type '%s'", function->name,
                   function->result->name);
    return stmt;
}

static Stmt *check_jump(Checker *c, const Node *node)
{
    if (token_is(node->token, "return"))
        return check_return(c, node);
    bool is_break = token_is(node->token, "break"), is_discard = token_is(node->token, "discard");
    Stmt *stmt = new_stmt(c,
                          is_discard ? STMT_DISCARD
                          : is_break ? STMT_BREAK
                                     : STMT_CONTINUE,
                          node->span);
    stmt->exits = is_discard ? EXITS_BY_RETURN : is_break ? EXITS_BY_BREAK : EXITS_BY_CONTINUE;
    if (is_discard)
        c->body.function->uses_discard = node->span;
    else if (!c->body.loops && !(is_break && c->body.switches))
        diag_error(c->diag, node->span, "'%s' is not inside a loop%s", node->token->text,
                   is_break ? " or a switch" : "");
    return stmt;
}

static Stmt *check_stmt(Checker *c, const Node *node)
{
    switch (node->kind) {
    case NODE_BLOCK: return check_block(c, node);
    case NODE_DECLARATION: return check_declaration(c, node);
    case NODE_IF: return check_if(c, node);
    case NODE_FOR:
    case NODE_DO: return check_loop(c, node);
    case NODE_SWITCH: return check_switch(c, node);
    case NODE_JUMP: return check_jump(c, node);
    case NODE_CASE:
        diag_error(c->diag, node->span, "a label must stand directly in the braces of a switch");
        return check_stmt(c, child(node, 1));
    case NODE_INVALID: c->body.had_syntax_error = true; return new_stmt(c, STMT_BLOCK, node->span);
    default: {
        Stmt *stmt = new_stmt(c, STMT_EXPR, node->span);
        stmt->expr = check_expr(c, node);
        return stmt;
    }
    }
}
