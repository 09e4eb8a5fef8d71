/* The gather and scatter operators must act as if they ran serially. An instance is an element
   that changes. In a scatter it has one partner; for a gather the runtime sorts the partners by
   element, and the instance takes its turns in order. */
#include "schedule/reduce.h"

static Value *load_long(Builder *b, const Memory *memory, Value *index)
{
    return ir_load_fields(b, memory, &index).items[0];
}

Kernel *apply_kernel(Arena *arena, const Kernel *kernel, const Reduction *reduction)
{
    Kernel *apply = kernel_companion(arena, kernel, "apply");
    const Type *index = numeric_type(LONG, 1), *type = reduction->type;
    const Memory *starts =
        kernel_add_parameter(arena, apply, "starts", BRT_ROLE_GATHER, index, 1)->memory;
    const Memory *order =
        kernel_add_parameter(arena, apply, "order", BRT_ROLE_GATHER, index, 1)->memory;
    const Memory *values =
        kernel_add_parameter(arena, apply, "values", BRT_ROLE_SCATTER, type, 1)->memory;
    const Memory *target =
        kernel_add_parameter(arena, apply, "target", BRT_ROLE_OUTPUT, type, 0)->memory;
    int mask_parameter = (int)apply->parameters.count;
    kernel_add_parameter(arena, apply, "partner_mask", BRT_ROLE_CONSTANT, index, 0);

    Builder builder = ir_begin(arena), *b = &builder;
    Value **position = ir_position(b), *one = ir_integer(b, LONG, 1);
    /* A gather's keys hold the element too. */
    Value *mask = ir_uniform(b, BRT_SLOT_VALUE, mask_parameter, 0);
    Value *is_gather = ir_binary(b, OP_LE, ir_integer(b, LONG, 0), mask);
    Variable *bounds[2];
    for (int side = 0; side < 2; side++) {
        bounds[side] = ir_variable(b, NULL, ir_offset(b, position[0], side));
        ir_if(b, is_gather);
        ir_set(b, bounds[side], load_long(b, starts, ir_get(b, bounds[side])));
        ir_end_if(b);
    }
    CountedLoop turns = ir_for(b, "turn", ir_get(b, bounds[0]), ir_get(b, bounds[1]), one, one);
    Value *partner = ir_binary(b, OP_AND, load_long(b, order, turns.counter), mask);
    Values current = ir_load_fields(b, target, position);
    ir_if(b, is_gather);
    ir_store(b, values, NULL, &partner, NULL, current);
    ir_end_if(b);
    ir_store(b, target, NULL, position, NULL,
             run_body(b, reduction, current, ir_load_fields(b, values, &partner)));
    ir_end_for(b, turns);
    apply->routine = ir_finish(b);
    return apply;
}
