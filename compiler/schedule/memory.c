#include "schedule/memory.h"

enum { GPU_VECTOR_BYTES = 16 };

Value *last_subscript(Builder *b, const Memory *memory, unsigned dimension, Scalar type)
{
    Value *last = ir_offset(b,
                            memory->space == SPACE_GLOBAL
                                ? ir_uniform(b, BRT_SLOT_EXTENT, memory->parameter, dimension)
                                : ir_integer(b, LONG, memory->extents[dimension]),
                            -1);
    if (type < LONG)
        last = ir_binary(b, OP_MIN, last, ir_integer(b, LONG, scalar_max(type)));
    return ir_convert(b, type, last);
}

Value *in_range(Builder *b, const Memory *memory, unsigned dimension, Value *subscript)
{
    Scalar type = unsigned_of(subscript->type);
    return ir_binary(b, OP_LE, ir_convert(b, type, subscript),
                     ir_convert(b, type, last_subscript(b, memory, dimension, subscript->type)));
}

Value *clamped(Builder *b, const Memory *memory, unsigned dimension, Value *subscript)
{
    return ir_binary(b, OP_MIN, ir_binary(b, OP_MAX, subscript, ir_integer(b, subscript->type, 0)),
                     last_subscript(b, memory, dimension, subscript->type));
}

Value *element_at(Builder *b, const Memory *memory, Value *const subscripts[])
{
    Scalar type = memory->space == SPACE_GLOBAL ? LONG : INT;
    Value *element = ir_integer(b, type, 0);
    for (unsigned d = memory->rank; d-- > 0;) {
        Value *term = ir_convert(b, type, subscripts[d]);
        if (memory->space != SPACE_GLOBAL)
            element = ir_exact(b, OP_MUL, element, ir_integer(b, INT, memory->extents[d]));
        else if (d > 0)
            term = ir_exact(b, OP_MUL, term, ir_uniform(b, BRT_SLOT_STRIDE, memory->parameter, d));
        element = ir_exact(b, OP_ADD, element, term);
    }
    return element;
}

/* How many scalars one access moves. */
static unsigned chunk_lanes(Run run)
{
    const Type *type = run.memory->element;
    if (!is_homogeneous(type) || (run.memory->space != SPACE_GLOBAL && run.lanes == 1))
        return 1;
    if (run.lanes > 1)
        return run.lanes;
    unsigned lanes = GPU_VECTOR_BYTES / scalar_size(type->fields[0].scalar);
    while (run.vectors * type->width % lanes)
        lanes /= 2;
    return lanes;
}

static Value shape_of_chunk(Run run, Opcode opcode, unsigned first_scalar, unsigned lanes)
{
    const Type *type = run.memory->element;
    Field field = type->fields[first_scalar % type->width];
    Value shape = {opcode, scalar_in_memory(field.scalar), lanes, .memory = run.memory,
                   .index = first_scalar / type->width * type->size + field.offset};
    if (run.lanes > 1)
        shape.alignment =
            opcode == IR_WRITE && run.is_whole_tile ? STREAMED_IF_FLAGGED : ALIGNED_TO_SCALAR;
    else if (type->width % lanes == 0)
        shape.alignment = ALIGNED_TO_VECTOR;
    else
        shape.alignment = run.is_whole_tile ? ALIGNED_IF_FLAGGED : ALIGNED_TO_SCALAR;
    return shape;
}

Value **read_run(Builder *b, Run run)
{
    unsigned width = run.memory->element->width, lanes = chunk_lanes(run);
    unsigned chunk_count = run.vectors * run.lanes * width / lanes;
    Value **chunks = NEW_ARRAY(b->arena, Value *, chunk_count);
    for (unsigned i = 0; i < chunk_count; i++) {
        Value shape = shape_of_chunk(run, IR_READ, i * lanes, lanes);
        chunks[i] = ir_add(b, &shape, &run.first, 1);
    }
    if (width == 1 && lanes == run.lanes)
        return chunks;
    Value **values = NEW_ARRAY(b->arena, Value *, (size_t)run.vectors * width),
          *scalars[BRT_CPU_LANES];
    for (unsigned i = 0; i < run.vectors * width; i++) {
        for (unsigned lane = 0; lane < run.lanes; lane++) {
            unsigned at = (i / width * run.lanes + lane) * width + i % width;
            scalars[lane] = ir_lane(b, chunks[at / lanes], ir_integer(b, INT, at % lanes));
        }
        values[i] = ir_pack(b, scalars, run.lanes);
    }
    return values;
}

/* The scalars from `first` on, in the order of memory. */
static Value *interleave(Builder *b, Run run, Value *const values[], unsigned first, unsigned lanes)
{
    unsigned width = run.memory->element->width;
    if (width == 1 && lanes == run.lanes)
        return ir_splat(b, values[first / lanes], lanes);
    Value *scalars[BRT_CPU_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        unsigned element = (first + i) / width, field = (first + i) % width;
        scalars[i] = ir_lane(b, values[element / run.lanes * width + field],
                             ir_integer(b, INT, element % run.lanes));
    }
    return ir_pack(b, scalars, lanes);
}

void write_run(Builder *b, Run run, Value *const values[])
{
    unsigned lanes = chunk_lanes(run);
    for (unsigned at = 0; at < run.vectors * run.lanes * run.memory->element->width; at += lanes) {
        Value shape = shape_of_chunk(run, IR_WRITE, at, lanes);
        ir_add(b, &shape, IR_OPERANDS(run.first, interleave(b, run, values, at, lanes)));
    }
}

void write_field(Builder *b, const Memory *memory, Value *element, unsigned field, Value *value)
{
    Value shape = shape_of_chunk((Run){memory, element, 1, 1, false}, IR_WRITE, field, 1);
    ir_add(b, &shape, IR_OPERANDS(element, value));
}

Value *run_fits(Builder *b, const Memory *memory, Value *subscript, int64_t length)
{
    Scalar type = subscript->type == INT ? INT : LONG;
    Value *first = ir_convert(b, type, subscript),
          *last = ir_convert(b, type, last_subscript(b, memory, 0, subscript->type));
    return ir_binary(b, OP_AND, ir_binary(b, OP_LE, ir_integer(b, type, 0), first),
                     ir_binary(b, OP_LE, first, ir_offset(b, last, 1 - length)));
}

Value **pack_elements(Builder *b, const Memory *memory, Value **const elements[], unsigned lanes)
{
    Value **fields = NEW_ARRAY(b->arena, Value *, memory->element->width), *scalars[BRT_CPU_LANES];
    for (unsigned f = 0; f < memory->element->width; f++) {
        for (unsigned lane = 0; lane < lanes; lane++)
            scalars[lane] = elements[lane][f];
        fields[f] = ir_pack(b, scalars, lanes);
    }
    return fields;
}

Value *read_vector(Builder *b, const Memory *memory, Value *first, unsigned lanes,
                   Alignment alignment)
{
    Value shape = {IR_READ, scalar_in_memory(memory->element->fields[0].scalar), lanes,
                   .alignment = alignment, .memory = memory};
    return ir_add(b, &shape, &first, 1);
}

void write_vector(Builder *b, const Memory *memory, Value *first, Value *vector)
{
    Value shape = {IR_WRITE, vector->type, vector->lanes, .alignment = ALIGNED_TO_VECTOR,
                   .memory = memory};
    ir_add(b, &shape, IR_OPERANDS(first, vector));
}

const Memory *scratch_memory(Builder *b, const char *name, Space space, const Type *element,
                             int64_t length)
{
    Memory memory = {name,      space,           .writable = true,   .element = element,
                     .rank = 1, .parameter = -1, .extents = {length}};
    return arena_copy(b->arena, &memory, sizeof memory);
}
