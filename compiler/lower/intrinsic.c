/* Positions, groups, push and printf. */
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

static Value *position_in_domain(Lowerer *l, unsigned d)
{
    return ir_exact(l->b, OP_SUB, ir_position(l->b)[d], ir_uniform(l->b, BRT_SLOT_ORIGIN, 0, d));
}

/* A group of one dimension is a run in row-major order; any other is a tile. */
static Value *position_in_group(Lowerer *l, unsigned d)
{
    Builder *b = l->b;
    const unsigned *group = l->kernel->group;
    if (d >= COUNT_OF(l->kernel->group) || group[d] == 1)
        return ir_integer(b, INT, 0);
    if (l->in_groups)
        return ir_leaf(b, IR_GROUP_POSITION, INT, d);
    bool is_run = group[1] == 1 && group[2] == 1;
    Value *place = position_in_domain(l, is_run ? MAX_RANK - 1 : d);
    for (unsigned inner = MAX_RANK - 1; is_run && inner-- > 0;)
        place =
            ir_exact(b, OP_ADD, ir_exact(b, OP_MUL, place, ir_uniform(b, BRT_SLOT_COUNT, 0, inner)),
                     position_in_domain(l, inner));
    return ir_convert(b, INT, ir_exact(b, OP_REM, place, ir_integer(b, LONG, group[d])));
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

Values lower_intrinsic(Lowerer *l, const Expr *call)
{
    BuiltinId id = call->builtin.id;
    if (id == BUILTIN_SYNC_GROUP)
        ir_barrier(l->b, SPACE_GLOBAL)->span = call->span;
    else if (id == BUILTIN_PUSH)
        lower_push(l, call);
    else if (id == BUILTIN_PRINTF)
        lower_printf(l, call);
    const Parameter *stream =
        id == BUILTIN_INDEXOF ? binding_of(l, operand(call, 0)->symbol)->stream : NULL;
    Values result = {0};
    for (unsigned d = 0; d < call->type->width; d++)
        vec_push(l->arena, result,
                 id == BUILTIN_INSTANCE_IN_GROUP
                     ? position_in_group(l, d)
                     : position_as(l->b, call->type->scalar, stream_position(l, stream, d), d));
    return result;
}
