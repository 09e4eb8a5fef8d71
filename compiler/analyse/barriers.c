#include "analyse/barriers.h"

typedef struct {
    Arena *arena;
    Kernel *kernel;
    bool *differs; /* within a group, by id */
    bool changed;
} Analysis;

static const Value *position_in(const Value *value)
{
    while (value->opcode == IR_CONVERT)
        value = value->operands[0];
    return value->opcode == IR_POSITION && value->index < 3 ? value : NULL;
}

/* instance().x / GROUP and instance().x - instanceInGroup().x name the group itself. */
static bool names_group(const Analysis *a, const Value *value)
{
    const Value *position = value->opcode == IR_BINARY ? position_in(value->operands[0]) : NULL;
    if (!position)
        return false;
    const Value *right = value->operands[1];
    int64_t size = a->kernel->group[position->index], amount = right->number.integer;
    if (right->opcode == IR_GROUP_POSITION)
        return value->op == OP_SUB && right->index == position->index;
    return right->opcode == IR_CONSTANT && is_integer(right->type) &&
           (value->op == OP_DIV
                ? amount % size == 0
                : value->op == OP_SHR && amount >= 0 && amount < 31 && (1 << amount) % size == 0);
}

static void visit(void *context, Value *value)
{
    Analysis *a = context;
    bool differs = value->opcode == IR_POSITION || value->opcode == IR_GROUP_POSITION ||
                   value->opcode == IR_UPDATE ||
                   (value->opcode == IR_LOAD && value->memory->space == SPACE_PRIVATE) ||
                   (value->owner && a->differs[value->owner->operands[0]->id]);
    for (unsigned i = 0; i < value->count; i++)
        differs |= a->differs[value->operands[i]->id];
    a->changed |= differs && !a->differs[value->id];
    a->differs[value->id] |= differs;
}

/* Returns the block's first barrier, if it has one. */
static const Value *mark(Analysis *a, const Block *block)
{
    const Value *first = NULL;
    vec_each (entry, block->values) {
        Value *value = *entry;
        const Value *barrier = value->opcode == IR_BARRIER ? value : NULL;
        for (int i = 2; i-- > 0 && ir_is_control(value);) {
            const Value *inner = mark(a, value->blocks[i]);
            barrier = inner ? inner : barrier;
        }
        if (barrier && barrier != value && a->differs[value->operands[0]->id])
            value->site = kernel_add_site(a->arena, a->kernel, barrier->span, NULL, false);
        first = first ? first : barrier;
    }
    return first;
}

static void visit_hopefully(void *context, Value *value)
{
    Analysis *a = context;
    bool is_row = value->opcode == IR_POSITION && value->index > 0 &&
                  (value->index == 3 || a->kernel->group[value->index] == 1);
    if (!is_row && !names_group(a, value))
        visit(a, value);
}

static void propagate(Analysis *a, IrVisitor *visitor)
{
    for (a->changed = true; a->changed;) {
        a->changed = false;
        ir_walk(a->kernel->routine, visitor, a);
    }
}

static void note_likely(void *context, Value *value)
{
    Analysis *a = context;
    if (ir_is_control(value) && value->site)
        a->kernel->sites.items[value->site->number]->is_suspicious =
            a->differs[value->operands[0]->id];
}

/* Whether groups line up with rows depends on the launch. So every doubt gets a vote, but a warning
   is only for what would differ even if they do. */
void find_doubtful_barriers(Arena *arena, Kernel *kernel)
{
    if (!(kernel->traits & BRT_TRAIT_SYNC))
        return;
    Analysis a = {arena, kernel, NEW_ARRAY(arena, bool, kernel->routine->value_count), false};
    propagate(&a, visit);
    mark(&a, kernel->routine->body);
    a.differs = NEW_ARRAY(arena, bool, kernel->routine->value_count);
    propagate(&a, visit_hopefully);
    ir_walk(kernel->routine, note_likely, &a);
}
