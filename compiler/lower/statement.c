/* Statements. A jump sets a flag, and what the jump would skip runs under that flag. */
#include "lower/lowerer.h"

static void lower_stmt(Lowerer *l, const Stmt *stmt);

static Value *truth(Lowerer *l, bool value)
{
    return ir_integer(l->b, BOOL, value);
}

/* Whether none of the jumps among `exits` has been taken. */
static Value *still_running(Lowerer *l, unsigned exits)
{
    Variable *const flags[] = {exits & EXITS_BY_BREAK ? l->frame->broke : NULL,
                               exits & EXITS_BY_CONTINUE ? l->frame->continued : NULL,
                               exits & EXITS_BY_RETURN ? l->frame->returned : NULL};
    Value *running = truth(l, true);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i])
            running = ir_binary(l->b, OP_AND, running, ir_not(l->b, ir_get(l->b, flags[i])));
    return running;
}

static Value *not_discarded(Lowerer *l)
{
    return l->discarded ? ir_not(l->b, ir_get(l->b, l->discarded)) : truth(l, true);
}

void begin_effect(Lowerer *l)
{
    ir_if(l->b, l->counts_pushes ? truth(l, false) : not_discarded(l));
}

/* Under a guard a variable is made inside an `if`, but later guards need it too. */
static void hoist_declarations(Lowerer *l, Stmt *const *first, Stmt *const *end)
{
    for (; first < end; first++) {
        if ((*first)->kind != STMT_BLOCK)
            continue;
        vec_each (inner, (*first)->list)
            if ((*inner)->kind == STMT_DECLARE)
                prepare_declaration(l, (*inner)->symbol);
    }
}

static void lower_sequence(Lowerer *l, Stmt *const *first, Stmt *const *end);

/* In `if (c) return; rest`, the rest is the else. */
static void lower_if(Lowerer *l, const Stmt *stmt, Stmt *const *rest, Stmt *const *end)
{
    add_stop(l, stmt->span);
    ir_if(l->b, lower_condition(l, stmt->expr));
    size_t visible = l->frame->visible.count;
    for (int arm = 0; arm < 2; arm++) {
        const Stmt *body = arm ? stmt->otherwise : stmt->body;
        if (arm)
            ir_else(l->b);
        lower_stmt(l, body);
        if (body->exits & EXITS_BY_END)
            lower_sequence(l, rest, end);
        l->frame->visible.count = visible;
    }
    ir_end_if(l->b);
}

static bool has_one_way_on(const Stmt *stmt)
{
    unsigned yes = stmt->body->exits, no = stmt->otherwise->exits;
    return (yes == EXITS_BY_END && !(no & EXITS_BY_END)) ||
           (no == EXITS_BY_END && !(yes & EXITS_BY_END));
}

/* Side by side, the guards stay shallow however many jumps there are. With `selected`, case
   labels switch it on. */
static void lower_flat(Lowerer *l, Stmt *const *first, Stmt *const *end, unsigned exits,
                       Variable *selected, Value *const *labels)
{
    hoist_declarations(l, first, end);
    while (first < end) {
        for (; labels && first < end && (*first)->kind == STMT_CASE; first++)
            ir_set(l->b, selected, ir_binary(l->b, OP_OR, ir_get(l->b, selected), *labels++));
        Value *running = still_running(l, exits);
        ir_if(l->b, selected ? ir_binary(l->b, OP_AND, ir_get(l->b, selected), running) : running);
        for (bool jumps = false; first < end && (*first)->kind != STMT_CASE && !jumps; first++) {
            lower_stmt(l, *first);
            jumps = (*first)->exits != EXITS_BY_END;
            exits |= (*first)->exits;
        }
        ir_end_if(l->b);
    }
}

static void lower_sequence(Lowerer *l, Stmt *const *first, Stmt *const *end)
{
    enum { MOST_NESTED_GUARDS = 32 };
    for (; first < end && (*first)->exits == EXITS_BY_END; first++)
        lower_stmt(l, *first);
    if (first == end)
        return;
    const Stmt *jumper = *first++;
    if (first == end || !(jumper->exits & EXITS_BY_END)) {
        lower_stmt(l, jumper);
    } else if (l->guard_depth == MOST_NESTED_GUARDS) {
        lower_flat(l, first - 1, end, 0, NULL, NULL);
    } else if (jumper->kind == STMT_IF && has_one_way_on(jumper)) {
        l->guard_depth++;
        lower_if(l, jumper, first, end);
        l->guard_depth--;
    } else {
        lower_stmt(l, jumper);
        l->guard_depth++;
        ir_if(l->b, still_running(l, jumper->exits));
        lower_sequence(l, first, end);
        ir_end_if(l->b);
        l->guard_depth--;
    }
}

static void lower_switch(Lowerer *l, const Stmt *stmt)
{
    Builder *b = l->b;
    Value *value = lower_expr(l, stmt->expr).items[0], *unmatched = truth(l, true);
    Values labels = {0};
    vec_each (entry, stmt->body->list) {
        if ((*entry)->kind != STMT_CASE)
            continue;
        const Expr *label = (*entry)->expr;
        Value *matches = label ? ir_binary(b, OP_EQ, value, lower_expr(l, label).items[0]) : NULL;
        if (matches)
            unmatched = ir_binary(b, OP_AND, unmatched, ir_not(b, matches));
        vec_push(l->arena, labels, matches);
    }
    vec_each (label, labels)
        if (!*label)
            *label = unmatched;

    Variable *outer = l->frame->broke;
    l->frame->broke = ir_variable(b, "broke", truth(l, false));
    if (labels.count)
        lower_flat(l, stmt->body->list.items, &vec_last(stmt->body->list) + 1, 0,
                   ir_variable(b, "selected", truth(l, false)), labels.items);
    l->frame->broke = outer;
}

static bool sets_variables(const Expr *expr)
{
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE || expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_BUILTIN && (expr->builtin.flags & SETS_LAST || !expr->type->width)))
        return true;
    vec_each (inner, expr->operands)
        if (sets_variables(*inner))
            return true;
    return false;
}

static void break_unless(Lowerer *l, const Expr *condition)
{
    ir_set(l->b, l->frame->broke, ir_not(l->b, lower_condition(l, condition)));
}

static void lower_loop(Lowerer *l, const Stmt *loop)
{
    Builder *b = l->b;
    Frame outer = *l->frame;
    bool tests_in_body = loop->expr && (loop->tests_last || sets_variables(loop->expr));
    unsigned stops = loop->body->exits & (EXITS_BY_BREAK | EXITS_BY_RETURN);
    l->frame->broke = ir_variable(b, "broke", truth(l, false));
    ir_loop(b);

    Value *running = still_running(l, stops | (tests_in_body ? EXITS_BY_BREAK : 0));
    Variable *goes_on = ir_variable(b, NULL, truth(l, false));
    ir_if(b, ir_binary(b, OP_AND, running, not_discarded(l)));
    ir_set(b, goes_on,
           loop->expr && !tests_in_body ? lower_condition(l, loop->expr) : truth(l, true));
    ir_end_if(b);
    ir_while(b, ir_get(b, goes_on));

    /* The head has shown these flags to be clear. */
    if (stops & EXITS_BY_BREAK || tests_in_body)
        ir_set(b, l->frame->broke, truth(l, false));
    if (stops & EXITS_BY_RETURN)
        ir_set(b, l->frame->returned, truth(l, false));
    l->frame->continued = ir_variable(b, "continued", truth(l, false));
    if (tests_in_body && !loop->tests_last)
        break_unless(l, loop->expr);
    ir_if(b, still_running(l, tests_in_body ? EXITS_BY_BREAK : 0));
    lower_stmt(l, loop->body);
    ir_if(b, still_running(l, stops));
    if (loop->step)
        lower_expr(l, loop->step);
    if (loop->tests_last)
        break_unless(l, loop->expr);
    ir_end_if(b);
    ir_end_if(b);
    ir_end_loop(b);
    *l->frame = outer;
}

static void lower_return(Lowerer *l, const Stmt *stmt)
{
    Values values = stmt->expr ? lower_expr(l, stmt->expr) : (Values){0};
    for (size_t i = 0; i < values.count; i++)
        ir_set(l->b, l->frame->result[i], values.items[i]);
    if (stmt->kind == STMT_DISCARD)
        ir_set(l->b, l->discarded, truth(l, true));
    ir_set(l->b, l->frame->returned, truth(l, true));
}

static void lower_list(Lowerer *l, const Stmt *block)
{
    if (block->list.count)
        lower_sequence(l, block->list.items, &vec_last(block->list) + 1);
}

/* A declaration is a block of its declarators, whose names outlast it. */
static bool is_declaration(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE ||
           (stmt->list.count && stmt->list.items[0]->kind == STMT_DECLARE);
}

static void lower_stmt(Lowerer *l, const Stmt *stmt)
{
    size_t visible = l->frame->visible.count;
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_IF)
        add_stop(l, stmt->span);
    switch (stmt->kind) {
    case STMT_BLOCK: lower_list(l, stmt); break;
    case STMT_EXPR: lower_expr(l, stmt->expr); break;
    case STMT_DECLARE:
        lower_declaration(l, stmt->symbol);
        vec_push(l->arena, l->frame->visible, stmt->symbol);
        break;
    case STMT_IF: lower_if(l, stmt, NULL, NULL); break;
    case STMT_LOOP: lower_loop(l, stmt); break;
    case STMT_SWITCH: lower_switch(l, stmt); break;
    case STMT_CASE: break;
    case STMT_BREAK: ir_set(l->b, l->frame->broke, truth(l, true)); break;
    case STMT_CONTINUE: ir_set(l->b, l->frame->continued, truth(l, true)); break;
    case STMT_RETURN:
    case STMT_DISCARD: lower_return(l, stmt); break;
    }
    if (!is_declaration(stmt))
        l->frame->visible.count = visible;
}

void lower_body(Lowerer *l, const Function *function)
{
    Span span = function->body->span;
    vec_each (parameter, function->parameters)
        vec_push(l->arena, l->frame->visible, *parameter);
    lower_stmt(l, function->body);
    add_stop(l, (Span){span.source, span.end - 1, span.end});
}
