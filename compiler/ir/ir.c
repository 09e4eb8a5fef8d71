/* Walking and pruning the IR. */
#include "ir/ir.h"

#include "base/text.h"

int64_t memory_length(const Memory *memory)
{
    int64_t length = 1;
    for (unsigned d = 0; d < memory->rank; d++)
        length *= memory->extents[d];
    return length;
}

bool ir_precedes_loop(const Value *value, const Value *loop)
{
    /* Ids are in the order of building, and a loop gets its own before anything in it. */
    return ir_is_leaf(value) || (value->owner ? value->owner->id : value->id) < loop->id;
}

bool ir_has_effect(const Value *value)
{
    return value->opcode >= IR_STORE && value->opcode <= IR_FAULT && value->opcode != IR_READ;
}

bool ir_is_true_division(const Value *value)
{
    return (ir_is_binary(value, OP_DIV) || ir_is_binary(value, OP_REM)) &&
           (is_float(value->type) || value->operands[1]->opcode != IR_CONSTANT);
}

bool ir_is_approximate(const Value *value)
{
    return value->opcode == IR_MATH && is_float(value->type) &&
           !word_in(value->name, "fma fabs floor ceil round trunc rint sqrt copysign fmod fdim "
                                 "remainder nextafter ldexp logb ");
}

static bool same_form(const Value *a, const Value *b, unsigned depth)
{
    bool same =
        a == b || (depth && !ir_is_leaf(a) && a->opcode == b->opcode && a->op == b->op &&
                   (a->opcode <= IR_EXCLUSIVE || (a->opcode == IR_LOAD && !a->memory->writable)) &&
                   a->memory == b->memory && a->type == b->type && a->count == b->count &&
                   a->index == b->index && (!a->name || string_equal(a->name, b->name)));
    for (unsigned i = 0; same && a != b && i < a->count; i++)
        same = same_form(a->operands[i], b->operands[i], depth - 1);
    return same;
}

bool ir_same_form(const Value *a, const Value *b)
{
    enum { FORM_DEPTH = 8 };
    return same_form(a, b, FORM_DEPTH);
}

void ir_walk_block(const Block *block, IrVisitor *visit, void *context)
{
    vec_each (entry, block->values) {
        Value *value = *entry;
        if (value->opcode == IR_LOOP)
            vec_each (phi, value->phis)
                visit(context, *phi);
        visit(context, value);
        for (int i = 0; i < 2 && ir_is_control(value); i++)
            ir_walk_block(value->blocks[i], visit, context);
        if (value->opcode == IR_IF)
            vec_each (phi, value->phis)
                visit(context, *phi);
    }
}

void ir_walk(const Routine *routine, IrVisitor *visit, void *context)
{
    vec_each (leaf, routine->leaves)
        visit(context, *leaf);
    ir_walk_block(routine->body, visit, context);
}

typedef struct {
    Opcode opcode;
    size_t count;
} Counter;

static void count_one(void *context, Value *value)
{
    Counter *counter = context;
    counter->count += value->opcode == counter->opcode;
}

size_t ir_count(const Block *block, Opcode opcode)
{
    Counter counter = {opcode, 0};
    ir_walk_block(block, count_one, &counter);
    return counter.count;
}

bool ir_only_computes(const Block *block)
{
    vec_each (value, block->values)
        if ((*value)->opcode > IR_MATH)
            return false;
    return true;
}

static void check_purity(void *context, Value *value)
{
    *(bool *)context &=
        !ir_has_effect(value) && !(value->memory && value->memory->guard == GUARD_FAULT);
}

bool ir_is_pure(const Block *block)
{
    bool is_pure = true;
    ir_walk_block(block, check_purity, &is_pure);
    return is_pure;
}

typedef struct {
    Arena *arena;
    bool *live;
    Value **parent;
    Values pending;
} Pruner;

static void keep(Pruner *pruner, Value *value)
{
    if (value && !pruner->live[value->id]) {
        pruner->live[value->id] = true;
        vec_push(pruner->arena, pruner->pending, value);
    }
}

static void find_effects(Pruner *pruner, const Block *block, Value *parent)
{
    vec_each (entry, block->values) {
        Value *value = *entry;
        pruner->parent[value->id] = parent;
        if (ir_has_effect(value))
            keep(pruner, value);
        for (int i = 0; i < 2 && ir_is_control(value); i++)
            find_effects(pruner, value->blocks[i], value);
    }
}

static void sweep(const Pruner *pruner, Values *values)
{
    size_t kept = 0;
    vec_each (entry, *values) {
        Value *value = *entry;
        if (!pruner->live[value->id])
            continue;
        values->items[kept++] = value;
        sweep(pruner, &value->phis);
        for (int i = 0; i < 2 && ir_is_control(value); i++)
            sweep(pruner, &value->blocks[i]->values);
    }
    values->count = kept;
}

void ir_prune(Arena *arena, Routine *routine)
{
    Pruner pruner = {.arena = arena,
                     .live = NEW_ARRAY(arena, bool, routine->value_count),
                     .parent = NEW_ARRAY(arena, Value *, routine->value_count)};
    find_effects(&pruner, routine->body, NULL);
    vec_each (result, routine->results)
        keep(&pruner, *result);
    while (pruner.pending.count) {
        const Value *value = pruner.pending.items[--pruner.pending.count];
        for (unsigned i = 0; i < value->count; i++)
            keep(&pruner, value->operands[i]);
        keep(&pruner, value->owner);
        keep(&pruner, pruner.parent[value->id]);
    }
    sweep(&pruner, &routine->leaves);
    sweep(&pruner, &routine->body->values);
}
