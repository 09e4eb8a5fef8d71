/* The gather and scatter operators must act as if they ran serially. The runtime sorts the work by
   the element that it changes, so an instance is one such element, and takes its turns in order. */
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
    int is_gather = (int)apply->parameters.count;
    kernel_add_parameter(arena, apply, "is_gather", BRT_ROLE_CONSTANT, index, 0);

    Builder builder = ir_begin(arena), *b = &builder;
    Value **position = ir_position(b), *one = ir_integer(b, LONG, 1);
    CountedLoop turns = ir_for(b, "turn", load_long(b, starts, position[0]),
                               load_long(b, starts, ir_offset(b, position[0], 1)), one, one);
    Value *partner = load_long(b, order, turns.counter);
    Values current = ir_load_fields(b, target, position);
    ir_if(b, ir_convert(b, BOOL, ir_uniform(b, BRT_SLOT_VALUE, is_gather, 0)));
    ir_store(b, values, NULL, &partner, NULL, current);
    ir_end_if(b);
    ir_store(b, target, NULL, position, NULL,
             run_body(b, reduction, current, ir_load_fields(b, values, &partner)));
    ir_end_for(b, turns);
    apply->routine = ir_finish(b);
    return apply;
}
