#include "analyse/reuse.h"

#include "ir/builder.h"

#include <string.h>

static bool is_gather(const Value *value)
{
    return value->opcode == IR_LOAD && value->memory->guard == GUARD_CLAMP;
}

typedef struct {
    Arena *arena;
    const Variance *variance;
    const Value *positions[MAX_RANK];
    GatherLoop *found;
    bool has_effect, reads_scatter;
} Search;

static void consider(void *context, Value *value)
{
    enum { MOST_FIELDS = 4 };
    Search *s = context;
    const Value *counter = s->found->counter.phi;
    Variance variance = s->variance[value->id];
    s->has_effect |= ir_has_effect(value) && value->opcode != IR_PREMISE;
    s->found->work += varies_along_x(variance) && variance.along_y;
    if (!is_gather(value) || varies_along_x(variance) == variance.along_y ||
        value->memory->element->width > MOST_FIELDS)
        return;
    bool uses_counter = false;
    for (unsigned d = 0; d < value->count; d++) {
        if (!is_index_expression(value->operands[d], counter))
            return;
        uses_counter |= depends_on(value->operands[d], counter);
    }
    unsigned axis = variance.along_y;
    if (uses_counter)
        vec_push(s->arena, s->found->loads,
                 (SharedLoad){value, axis, walks_along_row(value, s->positions[axis]),
                              walks_along_row(value, counter)});
}

static void find_scatter_read(void *context, Value *value)
{
    Search *s = context;
    s->reads_scatter |=
        value->opcode == IR_LOAD && value->memory->guard == GUARD_FAULT && value->memory->writable;
}

static GatherLoop obstructed(const char *obstacle)
{
    return (GatherLoop){.obstacle = obstacle};
}

GatherLoop find_gather_loop(Arena *arena, const Routine *routine, const Variance *variance)
{
    GatherLoop found = {0};
    vec_each (value, routine->body->values) {
        if ((*value)->opcode == IR_LOOP && found.loop)
            return obstructed("it has several loops, one after another");
        if ((*value)->opcode == IR_LOOP)
            found.loop = *value;
    }
    if (!found.loop)
        return obstructed("its loop is under a condition that is more than a bounds check");
    Counter counter = found.counter = plain_counter(found.loop);
    if (!counter.bound || counter.step != 1 || counter.phi->type > UINT ||
        !is_launch_constant(counter.bound) || !is_launch_constant(counter.phi->operands[0]))
        return obstructed(
            "its loop does not count between bounds that all instances share, or can end early");

    Search s = {.arena = arena, .variance = variance, .found = &found};
    vec_each (leaf, routine->leaves)
        if ((*leaf)->opcode == IR_POSITION)
            s.positions[(*leaf)->index] = *leaf;
    ir_walk_block(found.loop->blocks[0], consider, &s);
    ir_walk_block(found.loop->blocks[1], consider, &s);
    ir_walk(routine, find_scatter_read, &s);
    if (s.has_effect || s.reads_scatter)
        return obstructed("it stores inside its loop, or reads an array that it writes");
    unsigned axes = 0;
    vec_each (shared, found.loads)
        axes |= 1U << shared->axis;
    if (axes != 3)
        return obstructed(
            "its loop does not have one gather that rows share and one that columns share");
    vec_each (phi, found.loop->phis)
        if (varies_along_x(variance[(*phi)->id]) && variance[(*phi)->id].along_y)
            found.carried += scalar_size((*phi)->type) > sizeof(float) ? 2 : 1;
    return found;
}

static bool is_bounds_check(const Value *condition, const Variance *variance, unsigned depth)
{
    if (!depth || (condition->opcode != IR_NOT && condition->opcode != IR_BINARY))
        return false;
    const Value *first = condition->operands[0], *last = condition->operands[condition->count - 1];
    if (first->type == BOOL)
        return is_bounds_check(first, variance, depth - 1) &&
               is_bounds_check(last, variance, depth - 1);
    const Value *index = is_launch_constant(first) ? last : is_launch_constant(last) ? first : NULL;
    return index && condition->op >= OP_LT && is_index_expression(index, NULL) &&
           (!variance[index->id].irregular || index->opcode == IR_CONVERT);
}

static void find_hazard(void *context, Value *value)
{
    *(bool *)context |=
        (ir_has_effect(value) && value->opcode != IR_PREMISE) ||
        (value->opcode == IR_LOAD && !is_gather(value)) ||
        (value->opcode == IR_LOOP &&
         !is_launch_constant(plain_counter(value).bound ? plain_counter(value).bound : value));
}

/* Moves what an arm does up to the end of its first loop out to `before`. */
static bool hoist_from(Arena *arena, Block *arm, Values *before)
{
    size_t length = 0;
    while (length < arm->values.count && arm->values.items[length]->opcode != IR_LOOP)
        length++;
    bool has_hazard = length++ == arm->values.count;
    Block prefix = {.values = {arm->values.items, has_hazard ? 0 : length, 0}};
    ir_walk_block(&prefix, find_hazard, &has_hazard);
    if (has_hazard)
        return false;
    vec_each (value, prefix.values)
        vec_push(arena, *before, *value);
    arm->values.items += length;
    arm->values.count -= length;
    return true;
}

/* Nested checks open from the inside out. */
static bool hoist_within(Arena *arena, Block *block, const Variance *variance)
{
    enum { DEPTH = 4 };
    Values values = {0};
    bool hoisted = false;
    vec_each (entry, block->values) {
        Value *value = *entry;
        for (int arm = 0; arm < 2 && value->opcode == IR_IF &&
                          is_bounds_check(value->operands[0], variance, DEPTH);
             arm++) {
            hoist_within(arena, value->blocks[arm], variance);
            hoisted |= hoist_from(arena, value->blocks[arm], &values);
        }
        vec_push(arena, values, value);
    }
    block->values = values;
    return hoisted;
}

Routine *hoist_gather_loop(Arena *arena, const Routine *routine)
{
    Routine *hoisted = ir_copy(arena, routine, NULL, NULL);
    if (!hoist_within(arena, hoisted->body, analyse_variance(arena, hoisted)))
        return NULL;
    hoisted = ir_copy(arena, hoisted, NULL, NULL);
    return find_gather_loop(arena, hoisted, analyse_variance(arena, hoisted)).loop ? hoisted : NULL;
}

bool is_neighbour_load(const Value *load, Offset offsets[MAX_RANK])
{
    enum { FARTHEST = 64 };
    for (unsigned d = 0; is_gather(load) && d < load->count; d++) {
        const Value *base = load->operands[d];
        const Value *amount = ir_is_binary(base, OP_ADD)    ? base->operands[1]
                              : base->opcode == IR_CONSTANT ? base
                                                            : NULL;
        if (base->type != INT ||
            (amount && (amount->opcode != IR_CONSTANT || amount->number.integer > FARTHEST ||
                        amount->number.integer < -FARTHEST)))
            return false;
        base = amount == base ? NULL : amount ? base->operands[0] : base;
        if (base && (base->opcode != IR_CONVERT || !base->exact ||
                     base->operands[0]->opcode != IR_POSITION || base->index > 1))
            return false;
        offsets[d] = (Offset){base ? (int)base->index : -1, amount ? amount->number.integer : 0};
    }
    return is_gather(load);
}

typedef struct {
    size_t size;
    bool has_gather;
} Weight;

/* 0 unless it is a loop of constant length. */
static int64_t rounds_of(const Value *loop)
{
    Counter counter = plain_counter(loop);
    if (!counter.bound || counter.step != 1 || counter.phi->type != INT ||
        counter.bound->opcode != IR_CONSTANT || counter.phi->operands[0]->opcode != IR_CONSTANT)
        return 0;
    return counter.bound->number.integer - counter.phi->operands[0]->number.integer +
           counter.includes_bound;
}

enum { MOST_UNROLLED = 1500 };

static Weight unrolled_weight(const Block *block)
{
    Weight weight = {0};
    vec_each (entry, block->values) {
        const Value *value = *entry;
        int64_t rounds = value->opcode == IR_LOOP ? rounds_of(value) : 1;
        weight.size += rounds < 1 || rounds > MOST_UNROLLED ? MOST_UNROLLED : 1;
        weight.has_gather |= is_gather(value);
        for (int i = 0; i < 2 && ir_is_control(value) && weight.size < MOST_UNROLLED; i++) {
            Weight inner = unrolled_weight(value->blocks[i]);
            weight.size += inner.size * (size_t)rounds;
            weight.has_gather |= inner.has_gather;
        }
    }
    return weight;
}

static Value *unroll(Copier *c, const Value *loop)
{
    if (loop->opcode != IR_LOOP)
        return NULL;
    Weight weight = unrolled_weight(&(Block){.values = {(Value **)&loop, 1, 0}});
    if (!weight.has_gather || weight.size >= MOST_UNROLLED)
        return NULL;
    Value **next = NEW_ARRAY(c->b->arena, Value *, loop->phis.count);
    for (int64_t round = 0, rounds = rounds_of(loop); round <= rounds; round++) {
        for (size_t i = 0; i < loop->phis.count; i++)
            next[i] = ir_copy_of(c, loop->phis.items[i]->operands[round > 0]);
        for (size_t i = 0; i < loop->phis.count; i++)
            c->copies[loop->phis.items[i]->id] = next[i];
        for (int i = 0; i < 2 && round < rounds; i++)
            ir_copy_block(c, loop->blocks[i]);
    }
    return next[0];
}

Routine *unroll_short_loops(Arena *arena, const Routine *routine)
{
    return ir_copy(arena, routine, unroll, NULL);
}

static void mark_operands(void *context, Value *value)
{
    for (unsigned i = 0; i < value->count; i++)
        ((bool *)context)[value->operands[i]->id] = true;
}

/* An instance's own elements are stored last, so they can be loaded at any time before. */
static bool can_move(const Value *value)
{
    return value->opcode < IR_LOAD ||
           (value->opcode == IR_LOAD &&
            (!value->memory->writable || value->memory->guard == GUARD_NONE));
}

void sink_past_loop(Arena *arena, const Routine *routine, const Value *loop)
{
    Value **values = loop->block->values.items;
    bool *is_needed = NEW_ARRAY(arena, bool, routine->value_count);
    size_t at = 0;
    while (values[at] != loop)
        at++;
    Value **sunk = NEW_ARRAY(arena, Value *, at + 1);
    size_t end = at + 1, first_sunk = end, first_kept = end;
    for (size_t i = end; i-- > 0;) {
        Value *value = values[i];
        if (can_move(value) && !is_needed[value->id]) {
            sunk[--first_sunk] = value;
            continue;
        }
        ir_walk_block(&(Block){{&value, 1, 1}}, mark_operands, is_needed);
        values[--first_kept] = value;
    }
    memmove(values, values + first_kept, (end - first_kept) * sizeof *values);
    memcpy(values + first_sunk, sunk + first_sunk, (end - first_sunk) * sizeof *values);
}
