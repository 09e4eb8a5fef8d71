#include "analyse/facts.h"

#include "ir/builder.h"

#include <float.h>

typedef struct {
    Arena *arena;
    Kernel *kernel;
    Values updates;
} Updates;

static void collect_update(void *context, Value *value)
{
    Updates *u = context;
    if (value->opcode == IR_EXCLUSIVE)
        vec_push(u->arena, u->updates, value);
}

/* Bit set of the dimensions whose positions are among the subscripts, give or take a constant. */
static unsigned dimensions_covered(const Value *update, Opcode position)
{
    unsigned covered = 0;
    for (unsigned i = 0; i < update->count; i++) {
        const Value *subscript = update->operands[i];
        if (ir_is_binary(subscript, OP_ADD) && subscript->operands[1]->opcode == IR_CONSTANT)
            subscript = subscript->operands[0];
        while (subscript->opcode == IR_CONVERT && subscript->type >= INT &&
               subscript->type <= ULONG)
            subscript = subscript->operands[0];
        if (subscript->opcode == position)
            covered |= 1U << subscript->index;
    }
    return covered;
}

static Value *decide_update(Copier *c, const Value *update)
{
    Builder *b = c->b;
    Updates *u = c->context;
    Kernel *kernel = u->kernel;
    if (update->opcode != IR_EXCLUSIVE)
        return NULL;
    vec_each (other, u->updates)
        if ((*other)->memory == update->memory && !ir_same_form(update, *other))
            return ir_integer(b, BOOL, false);

    if (update->memory->space == SPACE_LOCAL) {
        unsigned covered = dimensions_covered(update, IR_GROUP_POSITION);
        bool own = true;
        for (unsigned d = 0; d < COUNT_OF(kernel->group); d++)
            own &= kernel->group[d] == 1 || covered >> d & 1;
        return ir_integer(b, BOOL, own);
    }
    unsigned rank = (unsigned)__builtin_ctz(~dimensions_covered(update, IR_POSITION));
    if (!rank)
        return ir_integer(b, BOOL, false);
    if (!kernel->exclusive_rank || rank < kernel->exclusive_rank)
        kernel->exclusive_rank = rank;
    return ir_flag(b, BRT_FLAG_EXCLUSIVE);
}

void resolve_updates(Arena *arena, Kernel *kernel)
{
    Updates u = {.arena = arena, .kernel = kernel};
    ir_walk(kernel->routine, collect_update, &u);
    if (u.updates.count)
        kernel->routine = ir_copy(arena, kernel->routine, decide_update, &u);
}

static void limit_position(Kernel *kernel, const Value *conversion)
{
    uint8_t bits = conversion->type == FLOAT ? FLT_MANT_DIG : 31;
    uint8_t *limit = &kernel->position_bits[conversion->index];
    if (!*limit || bits < *limit)
        *limit = bits;
}

static void note_facts(void *context, Value *value)
{
    Kernel *kernel = context;
    bool is_own_access = value->memory && value->memory->guard == GUARD_NONE;
    for (unsigned i = is_own_access ? MAX_RANK : 0; i < value->count; i++)
        if (value->operands[i]->opcode == IR_POSITION)
            kernel->traits |= BRT_TRAIT_POSITION | BRT_TRAIT_READS_POSITION;
    /* A fault names its instance, and groups are made of positions. */
    if (value->opcode == IR_GROUP_POSITION || value->site)
        kernel->traits |= BRT_TRAIT_POSITION;
    if (value->opcode == IR_CONVERT && value->exact)
        limit_position(kernel, value);
    if (value->memory && (value->opcode == IR_LOAD || value->opcode == IR_UPDATE) &&
        value->memory->writable && value->memory->space == SPACE_GLOBAL)
        kernel->parameters.items[value->memory->parameter].uses |= BRT_USE_READS;
    if (value->type == DOUBLE)
        kernel->traits |= BRT_TRAIT_DOUBLES;
    if (value->opcode == IR_LOOP)
        kernel->traits |= BRT_TRAIT_LOOPS;
}

void collect_facts(Kernel *kernel)
{
    ir_walk(kernel->routine, note_facts, kernel);
}
