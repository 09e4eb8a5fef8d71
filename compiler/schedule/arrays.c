/* Local arrays in SIMD lanes. Each field becomes an array of vectors, so lanes that agree on a
   subscript share one access. */
#include "schedule/memory.h"
#include "schedule/widener.h"

bool is_array_in_lanes(const Widener *w, const Memory *memory)
{
    return w->tile.lanes > 1 && is_local_array(memory);
}

static const Memory *vectors_of(Widener *w, const Memory *array, unsigned field)
{
    vec_each (known, w->arrays)
        if (known->array == array && known->field == field)
            return known->vectors;
    const Type *scalar = numeric_type(scalar_in_memory(array->element->fields[field].scalar), 1);
    const Memory *vectors = scratch_memory(w->b, array->name, SPACE_PRIVATE, scalar,
                                           memory_length(array) * w->tile.lanes);
    vec_push(w->b->arena, w->arrays, (ArrayField){array, field, vectors});
    return vectors;
}

static Value *place_of(Widener *w, Value *element, Value *lane)
{
    Builder *b = w->b;
    return ir_exact(b, OP_ADD, ir_exact(b, OP_MUL, element, ir_integer(b, INT, w->tile.lanes)),
                    lane ? lane : ir_integer(b, INT, 0));
}

Value *read_array_field(Widener *w, const Memory *array, Value *element, unsigned field)
{
    Builder *b = w->b;
    const Memory *vectors = vectors_of(w, array, field);
    if (element->lanes == 1)
        return read_vector(b, vectors, place_of(w, element, NULL), w->tile.lanes,
                           ALIGNED_TO_VECTOR);
    Value *scalars[BRT_CPU_LANES];
    for (unsigned i = 0; i < w->tile.lanes; i++) {
        Value *lane = ir_integer(b, INT, i);
        scalars[i] = read_vector(b, vectors, place_of(w, ir_lane(b, element, lane), lane), 1,
                                 ALIGNED_TO_VECTOR);
    }
    return ir_pack(b, scalars, w->tile.lanes);
}

void write_array_field(Widener *w, const Memory *array, Value *element, Value *lane, unsigned field,
                       Value *value)
{
    write_vector(w->b, vectors_of(w, array, field), place_of(w, element, lane), value);
}
