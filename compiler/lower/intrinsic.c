/* Positions, sizes, groups, push and printf. */
#include "lower/lowerer.h"

/* The launch is refused if the position does not fit. */
static Value *position_as(Builder *b, Scalar type, Value *position, unsigned dimension)
{
    return ir_add(b, &(Value){IR_CONVERT, type, .exact = true, .index = dimension}, &position, 1);
}

static Value *stream_position(Lowerer *l, const Parameter *stream, unsigned d)
{
    Builder *b = l->b;
    Value *position = ir_position(l->b)[d];
    if (!stream || l->kernel->traits & BRT_TRAIT_REDUCES)
        return position;
    Value *scaled = ir_exact(b, OP_MUL, position,
                             ir_uniform(b, BRT_SLOT_UNRESIZED, stream->memory->parameter, d));
    return ir_select(b, ir_flag(b, BRT_FLAG_RESIZED),
                     ir_exact(b, OP_DIV, scaled, ir_uniform(b, BRT_SLOT_SHAPE, 0, d)), position);
}

static Value *position_in_domain(Builder *b, Value *const position[], unsigned d)
{
    return ir_exact(b, OP_SUB, position[d], ir_uniform(b, BRT_SLOT_ORIGIN, 0, d));
}

/* What a group's size along `d` divides. A group of one dimension is a run in row-major order; any
   other is a tile. */
static Value *place_among_groups(Lowerer *l, Value *const position[], unsigned d)
{
    Builder *b = l->b;
    if (l->kernel->group[1] > 1 || l->kernel->group[2] > 1)
        return position_in_domain(b, position, d);
    Value *place = ir_integer(b, LONG, 0);
    for (unsigned inner = MAX_RANK; d == 0 && inner-- > 0;)
        place =
            ir_exact(b, OP_ADD, ir_exact(b, OP_MUL, place, ir_uniform(b, BRT_SLOT_COUNT, 0, inner)),
                     position_in_domain(b, position, inner));
    return place;
}

static unsigned group_size(const Lowerer *l, unsigned d)
{
    return d < COUNT_OF(l->kernel->group) ? l->kernel->group[d] : 1;
}

static Value *position_in_group(Lowerer *l, unsigned d)
{
    Builder *b = l->b;
    if (group_size(l, d) == 1)
        return ir_integer(b, INT, 0);
    if (l->in_groups)
        return ir_leaf(b, IR_GROUP_POSITION, INT, d);
    Value *place = place_among_groups(l, ir_position(b), d);
    return ir_convert(b, INT, ir_exact(b, OP_REM, place, ir_integer(b, LONG, group_size(l, d))));
}

static Value *group_index(Lowerer *l, unsigned d)
{
    Builder *b = l->b;
    Value **position = ir_position(b);
    /* From the group's first instance, a branch on the result is seen not to split the group. */
    if (l->kernel->traits & BRT_TRAIT_SYNC && group_size(l, d) > 1)
        position[d] = ir_convert(
            b, LONG,
            ir_exact(b, OP_SUB, position_as(b, INT, position[d], d), position_in_group(l, d)));
    return ir_exact(b, OP_DIV, place_among_groups(l, position, d),
                    ir_integer(b, LONG, group_size(l, d)));
}

/* Without an input or an output to give the rows a length, they end where the domain does. */
static Value *linear_position(Lowerer *l)
{
    Builder *b = l->b;
    bool has_shape =
        kernel_parameter(l->kernel, BRT_ROLE_OUTPUT) || kernel_parameter(l->kernel, BRT_ROLE_INPUT);
    Value *place = ir_integer(b, LONG, 0);
    for (unsigned d = MAX_RANK; d-- > 0;) {
        Value *length = has_shape ? ir_uniform(b, BRT_SLOT_SHAPE, 0, d)
                                  : ir_exact(b, OP_ADD, ir_uniform(b, BRT_SLOT_ORIGIN, 0, d),
                                             ir_uniform(b, BRT_SLOT_COUNT, 0, d));
        place = ir_binary(b, OP_ADD, ir_binary(b, OP_MUL, place, length), ir_position(b)[d]);
    }
    return place;
}

static Value *extent_of(Lowerer *l, const Symbol *symbol, unsigned d)
{
    const Binding *binding = binding_of(l, symbol);
    const Memory *memory = binding->stream ? binding->stream->memory : binding->memory;
    if (memory && memory->space != SPACE_GLOBAL)
        return ir_integer(l->b, LONG, d < memory->rank ? memory->extents[d] : 1);
    /* The shape shows, so the runtime must leave it as it is. */
    l->kernel->traits |= BRT_TRAIT_POSITION;
    return memory ? ir_uniform(l->b, BRT_SLOT_UNRESIZED, memory->parameter, d)
                  : ir_uniform(l->b, BRT_SLOT_SHAPE, 0, d);
}

static void lower_push(Lowerer *l, const Expr *call)
{
    Builder *b = l->b;
    const Expr *stream = operand(call, 0);
    const Binding *binding = binding_of(l, stream->symbol);
    Value *cursor = ir_get(b, binding->cursor);
    if (!l->counts_pushes) {
        Place place = {.type = stream->type,
                       .memory = binding->pushed,
                       .subscripts = {cursor},
                       .span = call->span};
        write_place(l, &place, lower_expr(l, stream));
    }
    Value *next = ir_offset(b, cursor, 1);
    ir_set(b, binding->cursor,
           l->discarded ? ir_select(b, ir_get(b, l->discarded), cursor, next) : next);
}

static void lower_printf(Lowerer *l, const Expr *call)
{
    Values operands = {0};
    vec_each (argument, call->operands)
        vec_push(l->arena, operands, lower_expr(l, *argument).items[0]);
    begin_effect(l);
    ir_add(l->b, &(Value){.opcode = IR_PRINT}, operands.items, (unsigned)operands.count);
    ir_end_if(l->b);
}

static Value *component(Lowerer *l, const Expr *call, unsigned d)
{
    const Parameter *stream = NULL;
    switch (call->builtin.id) {
    case BUILTIN_INSTANCE_IN_GROUP: return position_in_group(l, d);
    case BUILTIN_GROUP_INDEX: return group_index(l, d);
    case BUILTIN_LINEAR_INSTANCE: return linear_position(l);
    case BUILTIN_EXTENT: return extent_of(l, operand(call, 0)->symbol, d);
    case BUILTIN_INDEXOF: stream = binding_of(l, operand(call, 0)->symbol)->stream; break;
    default: break;
    }
    return position_as(l->b, call->type->scalar, stream_position(l, stream, d), d);
}

Values lower_intrinsic(Lowerer *l, const Expr *call)
{
    BuiltinId id = call->builtin.id;
    if (id == BUILTIN_SYNC_GROUP)
        ir_barrier(l->b, SPACE_GLOBAL)->span = call->span;
    else if (id == BUILTIN_PUSH)
        lower_push(l, call);
    else if (id == BUILTIN_PRINTF)
        lower_printf(l, call);
    Values result = {0};
    for (unsigned d = 0; d < call->type->width; d++)
        vec_push(l->arena, result, component(l, call, d));
    return result;
}
