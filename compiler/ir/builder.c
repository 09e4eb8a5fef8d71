/* Adding values. */
#include "ir/builder.h"

#include <string.h>

Builder ir_begin(Arena *arena)
{
    Routine *routine = NEW(arena, Routine);
    routine->body = NEW(arena, Block);
    routine->body->open = true;
    return (Builder){.arena = arena, .routine = routine, .block = routine->body};
}

Routine *ir_finish(Builder *b)
{
    ir_prune(b->arena, b->routine);
    return b->routine;
}

static size_t hash_value(const Value *value)
{
    uint64_t hash = (uint64_t)value->number.integer ^ value->opcode << 24 ^ value->op << 16 ^
                    value->type << 8 ^ (uint64_t)value->index << 32 ^
                    (uint64_t)value->slot.parameter << 40 ^ (uint64_t)value->slot.index << 52;
    for (unsigned i = 0; i < value->count && value->opcode != IR_PHI; i++)
        hash = hash * 0x9E3779B97F4A7C15 + value->operands[i]->id;
    hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;
    return (size_t)(hash ^ hash >> 32);
}

/* A loop's phi is known by its loop and variable alone, since its operands come later. */
static bool same_value(const Value *a, const Value *b)
{
    return a->opcode == b->opcode && a->type == b->type && a->lanes == b->lanes && a->op == b->op &&
           a->exact == b->exact && a->index == b->index && a->alignment == b->alignment &&
           a->number.integer == b->number.integer && a->memory == b->memory &&
           a->owner == b->owner && a->count == b->count && a->slot.kind == b->slot.kind &&
           a->slot.parameter == b->slot.parameter && a->slot.index == b->slot.index &&
           (a->name == b->name || (a->name && b->name && string_equal(a->name, b->name))) &&
           (a->opcode == IR_PHI || !a->count ||
            memcmp(a->operands, b->operands, a->count * sizeof(Value *)) == 0);
}

static bool is_reusable(const Value *value)
{
    if (value->opcode == IR_LOAD || value->opcode == IR_READ)
        return !value->memory->writable;
    return value->opcode < IR_LOAD || value->opcode == IR_PREMISE ||
           (value->opcode == IR_PHI && value->owner->opcode == IR_LOOP);
}

static void remember(Builder *b, Value *value)
{
    Value **bucket = &b->table[hash_value(value) & (b->table_size - 1)];
    value->next_in_table = *bucket;
    *bucket = value;
}

static void grow_table(Builder *b)
{
    Value **old = b->table;
    size_t old_size = b->table_size;
    b->table_size = old_size ? 4 * old_size : 256;
    b->table = NEW_ARRAY(b->arena, Value *, b->table_size);
    for (size_t i = 0; i < old_size; i++) {
        for (Value *value = old[i], *next; value; value = next) {
            next = value->next_in_table;
            remember(b, value);
        }
    }
}

static Value *recall(Builder *b, const Value *shape)
{
    if (b->table_count >= b->table_size)
        grow_table(b);
    Value **link = &b->table[hash_value(shape) & (b->table_size - 1)];
    while (*link) {
        Value *value = *link;
        if (value->block && !value->block->open)
            *link = value->next_in_table;
        else if (same_value(value, shape))
            return value;
        else
            link = &value->next_in_table;
    }
    return NULL;
}

Value *ir_intern(Builder *b, const Value *shape)
{
    bool reusable = is_reusable(shape);
    Value *value = reusable ? recall(b, shape) : NULL;
    if (value)
        return value;
    value = arena_copy(b->arena, shape, sizeof *shape);
    value->id = b->routine->value_count++;
    value->operands = arena_copy(b->arena, shape->operands, shape->count * sizeof(Value *));
    value->block = NULL;
    if (ir_is_leaf(value)) {
        vec_push(b->arena, b->routine->leaves, value);
    } else if (value->opcode == IR_PHI) {
        vec_push(b->arena, value->owner->phis, value);
    } else if (!ir_is_control(value)) {
        value->block = b->block;
        vec_push(b->arena, b->block->values, value);
    }
    if (reusable) {
        remember(b, value);
        b->table_count++;
    }
    return value;
}

Value *ir_add(Builder *b, const Value *shape, Value *const operands[], unsigned count)
{
    Value value = *shape, *broadcast[3];
    value.operands = (Value **)operands;
    value.count = count;
    if (!value.lanes)
        value.lanes = 1;
    if (value.opcode >= IR_BINARY && value.opcode <= IR_MATH) {
        value.lanes = 1;
        for (unsigned i = 0; i < count; i++)
            if (operands[i]->lanes > 1)
                value.lanes = operands[i]->lanes;
        for (unsigned i = 0; i < count; i++)
            broadcast[i] = value.opcode == IR_SELECT && i == 0
                               ? operands[i]
                               : ir_splat(b, operands[i], value.lanes);
        value.operands = broadcast;
    }
    Value *simpler = ir_fold(b, &value);
    return simpler ? simpler : ir_intern(b, &value);
}

Value *ir_constant(Builder *b, Scalar type, unsigned lanes, Number number)
{
    return ir_intern(b, &(Value){IR_CONSTANT, type, lanes, .number = number});
}

Value *ir_number(Builder *b, Scalar type, double value)
{
    return ir_constant(b, type, 1, number_convert((Number){.real = value}, DOUBLE, type));
}

Value *ir_integer(Builder *b, Scalar type, int64_t value)
{
    return ir_constant(b, type, 1, number_convert((Number){value}, LONG, type));
}

Value *ir_leaf(Builder *b, Opcode opcode, Scalar type, unsigned index)
{
    return ir_intern(b, &(Value){opcode, type, 1, .index = index});
}

Value **ir_position(Builder *b)
{
    Value **position = NEW_ARRAY(b->arena, Value *, MAX_RANK);
    for (unsigned d = 0; d < MAX_RANK; d++)
        position[d] = ir_leaf(b, IR_POSITION, LONG, d);
    return position;
}

Value *ir_flag(Builder *b, brt_flag flag)
{
    return ir_leaf(b, IR_FLAG, BOOL, flag);
}

Value *ir_uniform(Builder *b, brt_slot_kind kind, int parameter, unsigned dimension)
{
    brt_slot slot = {(uint8_t)kind, sizeof(int64_t), (uint16_t)parameter, (uint16_t)dimension};
    return ir_intern(b, &(Value){IR_UNIFORM, LONG, 1, .slot = slot});
}

Value *ir_binary(Builder *b, Operator op, Value *left, Value *right)
{
    Value shape = {IR_BINARY, is_comparison(op) ? BOOL : left->type, .op = op};
    return ir_add(b, &shape, IR_OPERANDS(left, right));
}

Value *ir_exact(Builder *b, Operator op, Value *left, Value *right)
{
    Value shape = {IR_BINARY, left->type, .op = op, .exact = true};
    return ir_add(b, &shape, IR_OPERANDS(left, right));
}

Value *ir_offset(Builder *b, Value *value, int64_t amount)
{
    return ir_exact(b, OP_ADD, value, ir_integer(b, value->type, amount));
}

Value *ir_not(Builder *b, Value *condition)
{
    return ir_add(b, &(Value){.opcode = IR_NOT, .type = BOOL}, &condition, 1);
}

Value *ir_negate(Builder *b, Value *value)
{
    if (is_integer(value->type))
        return ir_binary(b, OP_SUB, ir_integer(b, value->type, 0), value);
    return ir_add(b, &(Value){.opcode = IR_NEGATE, .type = value->type}, &value, 1);
}

Value *ir_convert(Builder *b, Scalar type, Value *value)
{
    return ir_add(b, &(Value){.opcode = IR_CONVERT, .type = type}, &value, 1);
}

Value *ir_bitcast(Builder *b, Scalar type, Value *value)
{
    return ir_add(b, &(Value){.opcode = IR_BITCAST, .type = type}, &value, 1);
}

Value *ir_select(Builder *b, Value *condition, Value *yes, Value *no)
{
    Value shape = {.opcode = IR_SELECT, .type = yes->type};
    return ir_add(b, &shape, IR_OPERANDS(condition, yes, no));
}

Value *ir_math(Builder *b, const char *name, Value *const operands[], unsigned count)
{
    return ir_add(b, &(Value){IR_MATH, operands[0]->type, .name = name}, operands, count);
}

Value *ir_splat(Builder *b, Value *value, unsigned lanes)
{
    if (value->lanes == lanes)
        return value;
    return ir_add(b, &(Value){.opcode = IR_PACK, .type = value->type, .lanes = lanes}, &value, 1);
}

Value *ir_pack(Builder *b, Value *const scalars[], unsigned lanes)
{
    Value shape = {.opcode = IR_PACK, .type = scalars[0]->type, .lanes = lanes};
    return lanes == 1 ? scalars[0] : ir_add(b, &shape, scalars, lanes);
}

Value *ir_lane_numbers(Builder *b, Scalar type, unsigned lanes)
{
    Value *numbers[BRT_CPU_LANES] = {ir_integer(b, type, 0)};
    for (unsigned i = 1; i < lanes; i++)
        numbers[i] = ir_integer(b, type, i);
    return ir_pack(b, numbers, lanes);
}

Value *ir_lane(Builder *b, Value *vector, Value *lane)
{
    Value shape = {.opcode = IR_LANE, .type = vector->type};
    return vector->lanes == 1 ? vector : ir_add(b, &shape, IR_OPERANDS(vector, lane));
}

Value *ir_any(Builder *b, Value *conditions)
{
    Value shape = {.opcode = IR_ANY, .type = BOOL};
    return conditions->lanes == 1 ? conditions : ir_add(b, &shape, &conditions, 1);
}

Value *ir_all(Builder *b, Value *conditions)
{
    return ir_not(b, ir_any(b, ir_not(b, conditions)));
}

Value *ir_from_memory(Builder *b, Scalar declared, Value *stored)
{
    Value *value = ir_convert(b, scalar_in_registers(declared), stored);
    if (declared == value->type)
        return value;
    return ir_binary(b, OP_DIV, value, ir_integer(b, FLOAT, scalar_max(stored->type)));
}

Value *ir_to_memory(Builder *b, Scalar declared, Value *value)
{
    Scalar stored = scalar_in_memory(declared);
    if (declared != value->type) {
        value = ir_binary(b, OP_MUL, value, ir_integer(b, FLOAT, scalar_max(stored)));
        value = ir_math(b, "rint", &value, 1);
    }
    return ir_convert(b, stored, value);
}

Value *ir_load(Builder *b, const Memory *memory, const Site *site, Value *const subscripts[])
{
    return ir_add(b, &(Value){IR_LOAD, .memory = memory, .site = site}, subscripts, memory->rank);
}

Value *ir_field(Builder *b, Value *load, unsigned field)
{
    Scalar declared = load->memory->element->fields[field].scalar;
    Value shape = {IR_FIELD, scalar_in_memory(declared), .index = field};
    return ir_from_memory(b, declared, ir_add(b, &shape, &load, 1));
}

Values ir_load_fields(Builder *b, const Memory *memory, Value *const subscripts[])
{
    Value *load = ir_load(b, memory, NULL, subscripts);
    Values values = {0};
    for (unsigned i = 0; i < memory->element->width; i++)
        vec_push(b->arena, values, ir_field(b, load, i));
    return values;
}

/* NULL `fields` means all of them, in order. */
void ir_store(Builder *b, const Memory *memory, const Site *site, Value *const subscripts[],
              const unsigned *fields, Values values)
{
    unsigned *targets = NEW_ARRAY(b->arena, unsigned, values.count), count = 0;
    Value **operands = NEW_ARRAY(b->arena, Value *, memory->rank + values.count);
    for (; count < memory->rank; count++)
        operands[count] = subscripts[count];
    for (unsigned i = 0; i < values.count; i++) {
        targets[i] = fields ? fields[i] : i;
        operands[count++] =
            ir_to_memory(b, memory->element->fields[targets[i]].scalar, values.items[i]);
    }
    ir_add(b, &(Value){IR_STORE, .memory = memory, .site = site, .fields = targets}, operands,
           count);
}

Value *ir_barrier(Builder *b, Space ordered)
{
    return ir_add(b, &(Value){IR_BARRIER, .index = ordered}, NULL, 0);
}
