/* What widening shares with its accesses, and with the schedules that take part in it. */
#ifndef BRCC_SCHEDULE_WIDENER_H
#define BRCC_SCHEDULE_WIDENER_H

#include "schedule/widen.h"

typedef union {
    Value *value; /* for a value with a stride, that of the copy's first lane */
    Value **fields;
} Slot;

typedef struct {
    const Memory *array;
    unsigned field;
    const Memory *vectors;
} ArrayField;

struct Widener {
    Builder *b;
    const Instance *instance;
    Tile tile;
    Value *const *origin;
    Slot **slots; /* by id, then by copy */
    VEC(ArrayField) arrays;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `copy` is declared. */
#define region_each(copy, region)                                                                  \
    for (Copy copy = (region).first; copy.y < (region).end.y;                                      \
         copy = copy.x + 1 < (region).end.x ? (Copy){copy.x + 1, copy.y}                           \
                                            : (Copy){(region).first.x, copy.y + 1})
/* NOLINTEND(bugprone-macro-parentheses) */

static inline Variance variance_of(const Widener *w, const Value *old)
{
    return w->instance->variance[old->id];
}

Slot *slot_of(Widener *w, const Value *old, Copy copy);

/* The part of a region over which a value differs. */
Region distinct_copies(const Widener *w, const Value *old, Region region);

/* A vector if the value varies across lanes, else a scalar. */
Value *widened(Widener *w, const Value *old, Copy copy);

/* One lane of it. */
Value *widened_lane(Widener *w, const Value *old, Copy copy, Value *lane);

/* An operand in the form that its user's slot holds. */
Value *operand_for(Widener *w, const Value *user, const Value *old, Copy copy);

Value *position_of(Widener *w, unsigned dimension, Copy copy);

void widen_values(Widener *w, Values values, Region region);
void widen_block(Widener *w, const Block *block, Region region);

/* flow.c. A variable for each distinct copy of each phi of a construct. */
typedef struct {
    const Value *phi;
    Copy copy;
    Variable *variable;
} Carried;

typedef VEC(Carried) CarriedList;

CarriedList carry_phis(Widener *w, const Value *construct, Region region);
void read_carried(Widener *w, CarriedList list);

/* With `only`, the other lanes keep what they have. Those of a loop need to only if it escapes. */
void write_carried(Widener *w, CarriedList list, unsigned operand, Value *only);

void widen_control(Widener *w, const Value *construct, Region region);

/* loads.c, stores.c and access.c */
void widen_load(Widener *w, const Value *load, Region region);
void widen_store(Widener *w, const Value *store, Region region);
void widen_update(Widener *w, const Value *update, Region region);
Value *agreed_condition(Widener *w, const Value *construct, Value *condition);

/* arrays.c. `element` may differ by lane. Without a lane, a write sets them all. */
bool is_array_in_lanes(const Widener *w, const Memory *memory);
Value *read_array_field(Widener *w, const Memory *array, Value *element, unsigned field);
void write_array_field(Widener *w, const Memory *array, Value *element, Value *lane, unsigned field,
                       Value *value);

#endif
