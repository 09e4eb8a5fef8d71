#include "analyse/ranges.h"

#include "analyse/loops.h"
#include "base/map.h"

#include <string.h>

enum { MAX_STEPS = 1024, MAX_DEPTH = 48, MAX_FACTS = 64 };

/* smaller <= larger - gap */
typedef struct {
    const Value *smaller, *larger;
    int gap;
} Fact;

/* An arm or a loop body that the walk is in. */
typedef struct {
    const Value *construct;
    bool holds; /* whether its condition does */
} Region;

typedef struct {
    unsigned site; /* the translation is of this site's view of the value */
    uint16_t step;
} Memo;

typedef struct {
    Arena *arena;
    Kernel *kernel;
    Map steps;
    VEC(Fact) facts;
    VEC(Region) regions;
    Memo *memos;
    unsigned site, depth;
} Translator;

static uint16_t unknown(Scalar type)
{
    return (uint16_t)((is_integer(type) ? type : LONG) - BOOL);
}

static uint16_t add_step(Translator *t, brt_range_op op, Scalar type, uint16_t a, uint16_t b,
                         uint16_t c, int64_t value)
{
    char *key = string_printf(t->arena, "%d %d %u %u %u %lld", op, type, a, b, c, (long long)value);
    const uint16_t *known = map_get(&t->steps, key);
    if (known)
        return *known;
    if (t->kernel->steps.count == MAX_STEPS)
        return unknown(type);
    uint16_t index = (uint16_t)t->kernel->steps.count;
    vec_push(t->arena, t->kernel->steps,
             (brt_range_step){(uint8_t)op, (uint8_t)type, {a, b, c}, value});
    map_put(t->arena, &t->steps, key, arena_copy(t->arena, &index, sizeof index));
    return index;
}

static uint16_t constant(Translator *t, Scalar type, int64_t value)
{
    return add_step(t, BRT_RANGE_CONSTANT, type, 0, 0, 0, value);
}

static uint16_t translate(Translator *t, const Value *value);

static bool is_inside_body(const Translator *t, const Value *loop)
{
    vec_each (region, t->regions)
        if (region->construct == loop)
            return true;
    return false;
}

static uint16_t translate_loop_phi(Translator *t, const Value *phi)
{
    const Value *next = phi->operands[1];
    bool divides = (ir_is_binary(next, OP_DIV) || ir_is_binary(next, OP_SHR)) &&
                   next->operands[0] == phi && next->operands[1]->opcode == IR_CONSTANT &&
                   next->operands[1]->number.integer > 0;
    if (divides)
        return add_step(t, BRT_RANGE_SHRINKING, phi->type, translate(t, phi->operands[0]), 0, 0, 0);
    Counter counter = counter_of(phi);
    if (!counter.bound || !is_inside_body(t, phi->owner))
        return unknown(phi->type);
    uint16_t first = translate(t, phi->operands[0]), bound = translate(t, counter.bound);
    return add_step(t, BRT_RANGE_COUNTER, phi->type, first, bound,
                    constant(t, LONG,
                             counter.includes_bound ? 0
                             : counter.step > 0     ? -1
                                                    : 1),
                    counter.step);
}

static uint16_t translate_choice(Translator *t, Scalar type, const Value *condition,
                                 Value *const arms[2])
{
    uint16_t test = translate(t, condition), yes = translate(t, arms[0]),
             no = translate(t, arms[1]);
    return add_step(t, BRT_RANGE_SELECT, type, test, yes, no, 0);
}

static uint16_t translate_operation(Translator *t, const Value *value)
{
    Scalar type = value->type;
    bool is_truncated = value->opcode == IR_CONVERT && (type == INT || type == LONG) &&
                        value->operands[0]->type == FLOAT;
    const Value *source = is_truncated ? value->operands[0] : value;
    if (source->opcode == IR_UNIFORM)
        return add_step(t, source->type == FLOAT ? BRT_RANGE_WHOLE_FLOAT : BRT_RANGE_UNIFORM, type,
                        source->slot.kind, source->slot.parameter, source->slot.index,
                        source->slot.size);
    if (value->count && value->opcode != IR_SELECT && !is_integer(value->operands[0]->type))
        return unknown(type);
    switch (value->opcode) {
    case IR_CONSTANT: return constant(t, type, value->number.integer);
    case IR_POSITION: return add_step(t, BRT_RANGE_POSITION, type, 0, 0, 0, value->index);
    case IR_GROUP_POSITION:
        return add_step(t, BRT_RANGE_GROUP_POSITION, type, 0, 0, 0, value->index);
    case IR_NOT:
        return add_step(t, BRT_RANGE_XOR, type, translate(t, value->operands[0]), ALWAYS_STEP, 0,
                        0);
    case IR_CONVERT:
        return add_step(t, BRT_RANGE_CONVERT, type, translate(t, value->operands[0]), 0, 0, 0);
    case IR_SELECT: return translate_choice(t, type, value->operands[0], value->operands + 1);
    case IR_PHI:
        return value->owner->opcode == IR_LOOP
                   ? translate_loop_phi(t, value)
                   : translate_choice(t, type, value->owner->operands[0], value->operands);
    case IR_BINARY: {
        /* NOLINTNEXTLINE(readability-redundant-casting): GCC warns when two enums are compared. */
        static_assert((int)BRT_RANGE_ADD == OP_ADD && (int)BRT_RANGE_LE == OP_LE, "one order");
        uint16_t left = translate(t, value->operands[0]), right = translate(t, value->operands[1]);
        return add_step(t, (brt_range_op)value->op, type, left, right, 0, 0);
    }
    default: return unknown(type);
    }
}

static uint16_t translate(Translator *t, const Value *value)
{
    Memo *memo = &t->memos[value->id];
    if (memo->site == t->site)
        return memo->step;
    if (!is_integer(value->type) || t->depth == MAX_DEPTH)
        return unknown(value->type);
    t->depth++;
    /* Whatever refers back to this value meanwhile gets what is known so far. */
    *memo = (Memo){t->site, unknown(value->type)};
    memo->step = translate_operation(t, value);
    for (size_t i = 0; i < t->facts.count && i < MAX_FACTS && value->opcode != IR_CONSTANT; i++) {
        Fact fact = t->facts.items[i];
        if (fact.smaller != value && fact.larger != value)
            continue;
        uint16_t other = translate(t, fact.smaller == value ? fact.larger : fact.smaller);
        memo->step = add_step(t, fact.smaller == value ? BRT_RANGE_AT_MOST : BRT_RANGE_AT_LEAST,
                              value->type, memo->step, other, 0, fact.gap);
    }
    t->depth--;
    return memo->step;
}

/* What holds of a widened integer holds of the narrow one, which is often the subscript. */
static const Value *unwidened(const Value *value)
{
    if (value->opcode != IR_CONVERT || !is_integer(value->type))
        return value;
    Scalar from = value->operands[0]->type;
    bool keeps_value = is_integer(from) && from != BOOL &&
                       scalar_size(from) < scalar_size(value->type) &&
                       (is_signed(value->type) || !is_signed(from));
    return keeps_value ? value->operands[0] : value;
}

static void add_fact(Translator *t, const Value *smaller, const Value *larger, int gap)
{
    vec_push(t->arena, t->facts, (Fact){unwidened(smaller), unwidened(larger), gap});
}

static void assume(Translator *t, const Value *condition, bool holds)
{
    if (t->facts.count >= MAX_FACTS || t->depth == MAX_DEPTH ||
        (condition->opcode != IR_NOT && condition->opcode != IR_BINARY))
        return;
    const Value *left = condition->operands[0], *right = condition->operands[condition->count - 1];
    Operator op = condition->op;
    t->depth++;
    if (condition->opcode == IR_NOT) {
        assume(t, left, !holds);
    } else if (op == (holds ? OP_AND : OP_OR)) {
        assume(t, left, holds);
        assume(t, right, holds);
    } else if (is_integer(left->type) && op == (holds ? OP_EQ : OP_NE)) {
        add_fact(t, left, right, 0);
        add_fact(t, right, left, 0);
    } else if (is_integer(left->type) && (op == OP_LT || op == OP_LE)) {
        add_fact(t, holds ? left : right, holds ? right : left, op == (holds ? OP_LT : OP_LE));
    }
    t->depth--;
}

static uint16_t condition_of(Translator *t, Region region)
{
    uint16_t step = translate(t, region.construct->operands[0]);
    if (!region.holds)
        return add_step(t, BRT_RANGE_XOR, BOOL, step, ALWAYS_STEP, 0, 0);
    /* A loop that may stop for another reason need not reach its counter's last value. */
    bool is_certain = region.construct->opcode == IR_IF || plain_counter(region.construct).bound;
    return is_certain ? step : add_step(t, BRT_RANGE_AND, BOOL, step, unknown(BOOL), 0, 0);
}

static void translate_site(Translator *t, const Value *access)
{
    Site *site = t->kernel->sites.items[access->site->number];
    t->site++;
    uint16_t guard = ALWAYS_STEP;
    for (size_t i = 0; i < t->regions.count && i < MAX_FACTS; i++) {
        uint16_t condition = condition_of(t, t->regions.items[i]);
        guard = i ? add_step(t, BRT_RANGE_AND, BOOL, guard, condition, 0, 0) : condition;
    }
    site->shown.check = BRT_CHECK_ALWAYS;
    site->shown.guard = t->regions.count > MAX_FACTS ? unknown(BOOL) : guard;
    for (unsigned d = 0; d < site->shown.rank; d++)
        site->shown.subscripts[d] = translate(t, access->operands[d]);
    if (ir_is_control(access))
        site->shown.subscripts[0] = translate(t, access->operands[0]);
}

static void walk(Translator *t, const Block *block)
{
    vec_each (entry, block->values) {
        const Value *value = *entry;
        if (value->site)
            translate_site(t, value);
        if (value->opcode == IR_LOOP)
            walk(t, value->blocks[0]);
        for (int arm = value->opcode == IR_LOOP; arm < 2 && ir_is_control(value); arm++) {
            size_t facts = t->facts.count;
            Region region = {value, value->opcode == IR_LOOP || arm == 0};
            assume(t, value->operands[0], region.holds);
            vec_push(t->arena, t->regions, region);
            walk(t, value->blocks[arm]);
            t->regions.count--;
            t->facts.count = facts;
        }
    }
}

static bool read_nothing(const void *context, brt_slot slot, int64_t *bits)
{
    (void)context;
    (void)slot;
    *bits = 0;
    return false;
}

RangeQuery range_query(const Kernel *kernel)
{
    return (RangeQuery){.steps = kernel->steps.items,
                        .step_count = (unsigned)kernel->steps.count,
                        .group = kernel->group,
                        .has_whole_groups = kernel->traits & BRT_TRAIT_SYNC,
                        .read_slot = read_nothing};
}

enum { TYPICAL = 16 };

static bool read_typical(const void *context, brt_slot slot, int64_t *bits)
{
    const Kernel *kernel = context;
    const float real = TYPICAL;
    *bits = slot.kind == BRT_SLOT_ORIGIN ? 0 : TYPICAL;
    const Type *type =
        slot.kind == BRT_SLOT_VALUE ? kernel->parameters.items[slot.parameter].type : &VOID_TYPE;
    for (unsigned i = 0; i < type->width; i++)
        if (type->fields[i].offset == slot.index && type->fields[i].scalar == FLOAT)
            memcpy(bits, &real, sizeof real);
    return true;
}

/* A site counts for BRT_FLAG_INSIDE only if some launch could prove it; one that depends on the
   data would otherwise keep the guards on all the rest. */
static void classify_sites(Arena *arena, Kernel *kernel)
{
    Interval *always = NEW_ARRAY(arena, Interval, kernel->steps.count),
             *typical = NEW_ARRAY(arena, Interval, kernel->steps.count);
    RangeQuery query = range_query(kernel);
    brt_bound_steps(&query, always);
    query.knows_domain = true;
    query.read_slot = read_typical;
    query.context = kernel;
    for (int d = 0; d < MAX_RANK; d++)
        query.count[d] = TYPICAL;
    brt_bound_steps(&query, typical);

    vec_each (entry, kernel->sites) {
        Site *site = *entry;
        brt_site *shown = &site->shown;
        if (shown->check == BRT_CHECK_NEVER || !shown->rank)
            continue;
        bool is_safe =
            shown->parameter < 0 && brt_doubtful_dimension(shown, always, shown->extents) < 0;
        bool is_bounded = true;
        for (unsigned d = 0; d < shown->rank; d++)
            is_bounded &= typical[shown->subscripts[d]].low > -(1 << 30) &&
                          typical[shown->subscripts[d]].high < 1 << 30;
        shown->check = is_safe      ? BRT_CHECK_NEVER
                       : is_bounded ? BRT_CHECK_UNLESS_INSIDE
                                    : BRT_CHECK_ALWAYS;
    }
}

void analyse_ranges(Arena *arena, Kernel *kernel)
{
    if (!kernel->sites.count)
        return;
    Translator t = {.arena = arena,
                    .kernel = kernel,
                    .memos = NEW_ARRAY(arena, Memo, kernel->routine->value_count)};
    for (Scalar type = BOOL; type <= ULONG; type++)
        add_step(&t, BRT_RANGE_UNKNOWN, type, 0, 0, 0, 0);
    constant(&t, BOOL, true);
    walk(&t, kernel->routine->body);
    classify_sites(arena, kernel);
}
