/* Stops for a debugger. Each takes the present values of the variables in scope, so nothing else in
   the compiler has to keep names or lines. */
#include "lower/lowerer.h"

/* Showing an output's old contents would make the kernel depend on them. */
static bool is_unassigned(const Value *value)
{
    while (value->same_as)
        value = value->same_as;
    /* A fixed-point element is converted and scaled. */
    while (value->opcode == IR_CONVERT ||
           (ir_is_binary(value, OP_DIV) && value->operands[1]->opcode == IR_CONSTANT))
        value = value->operands[0];
    const Memory *memory = value->opcode == IR_FIELD ? value->operands[0]->memory : NULL;
    return memory && memory->writable && memory->guard == GUARD_NONE;
}

static bool is_shown(const Stop *stop, const char *name)
{
    vec_each (shown, stop->shown)
        if (string_equal(shown->name, name))
            return true;
    return false;
}

static void show(Lowerer *l, Stop *stop, Values *operands, Shown shown, Values fields)
{
    if (is_shown(stop, shown.name))
        return;
    vec_push(l->arena, stop->shown, shown);
    vec_each (field, fields)
        vec_push(l->arena, *operands, *field);
}

static void show_symbol(Lowerer *l, Stop *stop, Values *operands, const Symbol *symbol)
{
    const Binding *binding = binding_of(l, symbol);
    Values fields =
        binding->memory ? (Values){0} : get_variables(l, binding->variables, symbol->type);
    bool has_value = symbol->kind != SYMBOL_REDUCE;
    vec_each (field, fields)
        has_value &= symbol->kind != SYMBOL_OUTPUT || !is_unassigned(*field);
    if (has_value)
        show(l, stop, operands, (Shown){symbol->name, symbol->type, binding->memory}, fields);
}

static bool repeats_last_stop(const Lowerer *l, Span span)
{
    const Value *last = l->last_stop;
    return last && last->block == l->b->block && last->stop->span.source == span.source &&
           span_line(last->stop->span) == span_line(span);
}

void add_stop(Lowerer *l, Span span)
{
    /* A stop in a branch, or a position, would change how a reduction's body is taken apart. */
    bool reduces = l->kernel->traits & BRT_TRAIT_REDUCES;
    if (!l->has_stops || (reduces && l->b->constructs.count) || repeats_last_stop(l, span))
        return;
    Stop *stop = NEW(l->arena, Stop);
    Values operands = {0};
    stop->span = span;
    for (size_t i = l->frame->visible.count; i-- > 0;)
        show_symbol(l, stop, &operands, l->frame->visible.items[i]);
    if (!reduces)
        show(l, stop, &operands, (Shown){"instance", numeric_type(LONG, MAX_RANK)},
             (Values){ir_position(l->b), MAX_RANK, MAX_RANK});
    l->last_stop =
        ir_add(l->b, &(Value){IR_STOP, .stop = stop}, operands.items, (unsigned)operands.count);
}
