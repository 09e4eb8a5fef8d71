#include "schedule/profile.h"

#include "analyse/reuse.h"
#include "base/text.h"

static bool is_slow(const Value *value)
{
    return ir_is_true_division(value) || ir_is_approximate(value) ||
           (value->opcode == IR_MATH && string_equal(value->name, "sqrt"));
}

static void profile_value(void *context, Value *value)
{
    Profile *p = context;
    Variance variance = p->variance[value->id];
    Offset offsets[MAX_RANK];
    p->size += !ir_is_leaf(value);
    p->carried += value->owner && value->owner->opcode == IR_LOOP && variance.irregular;
    p->diverges |= value->opcode == IR_LOOP && varies_along_x(variance);
    p->is_uneven |= ir_is_control(value) && (varies_along_x(variance) || variance.along_y) &&
                    (value->opcode == IR_LOOP || ir_count(value->blocks[0], IR_LOOP) ||
                     ir_count(value->blocks[1], IR_LOOP));
    p->slow_steps += variance.irregular && is_slow(value);
    if (value->opcode == IR_LOOP)
        vec_each (step, value->blocks[1]->values)
            p->has_slow_rounds |= p->variance[(*step)->id].irregular && is_slow(*step);
    if (!value->site || !value->memory || !varies_along_x(variance) ||
        is_local_array(value->memory))
        return;
    p->has_varying_access = true;
    bool is_scattered = !is_mostly_consecutive(p->variance, value->operands[0]);
    for (unsigned d = 1; d < value->memory->rank; d++)
        is_scattered |= varies_along_x(p->variance[value->operands[d]->id]);
    if (is_neighbour_load(value, offsets) && variance.along_y) {
        p->neighbours++;
        p->transposes |= offsets[0].axis == 1;
    } else if (is_scattered && !p->scattered_count++) {
        p->scattered = value->site;
    }
}

Profile profile_of(const Instance *instance)
{
    Profile profile = {.variance = instance->variance};
    ir_walk(instance->routine, profile_value, &profile);
    return profile;
}
