/* Inlines calls of helpers. Values are copied in, arrays are shared, and outputs are copied in
   and back out. */
#include "lower/lowerer.h"

Frame new_frame(Lowerer *l, const Function *function)
{
    return (Frame){
        .bindings = NEW_ARRAY(l->arena, Binding, function->variable_count),
        .result = new_variables(l, function->name, zero_values(l, function->result)),
        .returned = ir_variable(l->b, "returned", ir_integer(l->b, BOOL, false)),
    };
}

Values lower_call(Lowerer *l, const Expr *call)
{
    const Function *callee = call->function;
    size_t count = callee->parameters.count;
    Frame frame = new_frame(l, callee), *caller = l->frame;
    Place *outputs = NEW_ARRAY(l->arena, Place, count);
    for (size_t i = 0; i < count; i++) {
        const Symbol *parameter = callee->parameters.items[i];
        const Expr *argument = operand(call, i);
        Binding *binding = &frame.bindings[parameter->number];
        if (argument->kind == EXPR_VARIABLE)
            *binding = *binding_of(l, argument->symbol);
        if (parameter->rank || parameter->kind == SYMBOL_VOUT)
            continue;
        bool is_output = parameter->kind == SYMBOL_OUTPUT;
        if (is_output)
            outputs[i] = lower_place(l, argument);
        Values values = is_output ? convert_values(l, read_place(l, &outputs[i]), parameter->type)
                                  : lower_expr(l, argument);
        binding->variables = new_variables(l, parameter->name, values);
        binding->memory = NULL;
    }

    l->frame = &frame;
    lower_body(l, callee);
    l->frame = caller;

    for (size_t i = 0; i < count; i++) {
        const Symbol *parameter = callee->parameters.items[i];
        if (parameter->kind != SYMBOL_OUTPUT)
            continue;
        Values values =
            get_variables(l, frame.bindings[parameter->number].variables, parameter->type);
        write_place(l, &outputs[i], convert_values(l, values, outputs[i].type));
    }
    return get_variables(l, frame.result, callee->result);
}
