/* The IR: scalar SSA values in structured blocks. There are no calls and no jumps, only `if` and
   `loop`. Lowering describes one instance; a schedule describes one work-item, and only there do
   values have lanes and accesses have addresses. */
#ifndef BRCC_IR_IR_H
#define BRCC_IR_IR_H

#include "base/operator.h"
#include "base/source.h"
#include "check/type.h"

#include <brook/descriptor.h>

typedef struct Value Value;
typedef VEC(Value *) Values;

/* Each comment lists the operands; then, after a semicolon, the other members that count. */
typedef enum {
    /* Leaves, which belong to no block. */
    IR_CONSTANT,       /* ; number, in every lane */
    IR_STRING,         /* ; name */
    IR_UNIFORM,        /* ; slot */
    IR_FLAG,           /* ; index is a brt_flag */
    IR_POSITION,       /* ; index is a dimension */
    IR_GROUP_POSITION, /* ; likewise */
    IR_ACCUMULATOR,    /* ; index is a field of a reduction's target */
    IR_GIVEN,          /* ; index of a value that the schedule supplies to a tile */
    IR_WORK_ITEM,      /* ; name, such as get_local_id, and index */

    /* Pure operations. */
    IR_BINARY,    /* left, right; op, exact if it cannot overflow. A divisor is never 0 or -1 */
    IR_NOT,       /* bool */
    IR_NEGATE,    /* float */
    IR_CONVERT,   /* value; exact for the position along `index`, which must fit */
    IR_BITCAST,   /* value */
    IR_SELECT,    /* condition, then, else */
    IR_MATH,      /* arguments; name of an OpenCL function */
    IR_PACK,      /* a scalar for each lane, or one for all */
    IR_LANE,      /* vector, lane */
    IR_ANY,       /* bool vector */
    IR_FIELD,     /* load; index */
    IR_EXCLUSIVE, /* subscripts; memory. Whether no other instance updates that element */

    /* One instance's accesses, guarded as their memory demands. Subscripts come first, x first. */
    IR_LOAD,   /* subscripts; memory, site. IR_FIELD gives the scalars */
    IR_STORE,  /* subscripts, values; memory, site, fields */
    IR_UPDATE, /* subscripts, arguments; memory, site, field `index`, name of an atomic function */

    /* A work-item's accesses, unguarded. Lanes are consecutive scalars. */
    IR_READ,   /* element; memory, byte offset `index`, alignment */
    IR_WRITE,  /* element, value; likewise */
    IR_ATOMIC, /* element, arguments; memory, byte offset `index`, name */

    IR_PREMISE, /* long; site. The launch must show that a float holds it exactly */
    IR_BARRIER, /* ; index is a Space */
    IR_FEED,    /* element; fused calls fill the tiles with `index` elements from there on */
    IR_PRINT,   /* format, arguments */
    IR_STOP,    /* the fields of each variable shown; stop */
    IR_FAULT,   /* position, subscripts, four of each; site */

    IR_IF,   /* condition; blocks are then and else */
    IR_LOOP, /* condition; blocks are the head, which computes it, and the body */
    IR_PHI,  /* then, else; or first, next. A loop's phis are all that it leaves behind */
} Opcode;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE, SPACE_CONSTANT } Space;

typedef enum {
    GUARD_NONE,  /* an instance's own element */
    GUARD_CLAMP, /* to the edge */
    GUARD_FAULT, /* the access is dropped and reported */
} Guard;

typedef struct {
    const char *name;
    Space space;
    Guard guard;
    bool writable;
    const Type *element;
    unsigned rank;
    int parameter;             /* -1 unless global */
    int64_t extents[MAX_RANK]; /* unless global */
    const Number *contents;    /* of constant memory, field by field */
} Memory;

typedef struct {
    Span span;
    const Memory *memory; /* NULL for a barrier */
    unsigned number;
    brt_site shown;     /* to the runtime */
    bool is_suspicious; /* a barrier that deserves a warning */
} Site;

/* What a debugger shows under a name: an array, or else some operands of the IR_STOP. */
typedef struct {
    const char *name;
    const Type *type;
    const Memory *array;
} Shown;

/* A place in the source where a debugger can stop. */
typedef struct {
    Span span;
    VEC(Shown) shown;
} Stop;

typedef enum {
    ALIGNED_TO_SCALAR,
    ALIGNED_TO_VECTOR,
    ALIGNED_IF_FLAGGED, /* BRT_FLAG_ALIGNED */
    STREAMED_IF_FLAGGED,
} Alignment;

typedef struct {
    Values values;
    bool open; /* still being built, so what it holds may be reused */
} Block;

struct Value {
    Opcode opcode;
    Scalar type; /* NO_SCALAR if it yields nothing */
    unsigned lanes;
    unsigned id;
    Value **operands;
    unsigned count;

    Operator op;
    bool exact;
    Alignment alignment;
    unsigned index;
    Number number;
    brt_slot slot;
    const char *name;
    const Memory *memory;
    const Site *site; /* NULL if an access needs no guard, or a branch or loop no vote */
    const unsigned *fields;
    const Stop *stop;

    Block *blocks[2];
    Values phis;
    unsigned unroll; /* of a loop, if the driver should */
    Value *owner;    /* of a phi */
    Value *same_as;  /* a loop's phi that never changes; copying drops it */

    Block *block;
    const char *hint; /* a name from the source */
    Span span;        /* of a barrier */
    Value *next_in_table;
};

typedef struct {
    Block *body;
    Values results;
    unsigned value_count; /* ids are below this */
    Values leaves;
} Routine;

static inline bool ir_is_leaf(const Value *value)
{
    return value->opcode <= IR_WORK_ITEM;
}

static inline bool ir_is_control(const Value *value)
{
    return value->opcode == IR_IF || value->opcode == IR_LOOP;
}

static inline bool ir_is_binary(const Value *value, Operator op)
{
    return value->opcode == IR_BINARY && value->op == op;
}

static inline bool ir_is_integer(const Value *value, int64_t integer)
{
    return value->opcode == IR_CONSTANT && is_integer(value->type) &&
           value->number.integer == integer;
}

static inline bool is_local_array(const Memory *memory)
{
    return memory && memory->space == SPACE_PRIVATE && memory->writable;
}

bool ir_precedes_loop(const Value *value, const Value *loop);

/* Whether it must run even if nothing uses its result. Blocks within it are not considered. */
bool ir_has_effect(const Value *value);

/* A quotient or remainder that no compiler turns into a product, as it does for an integer
 * constant. */
bool ir_is_true_division(const Value *value);

/* Whether it is a math function whose last bits are the driver's to choose. */
bool ir_is_approximate(const Value *value);

/* Whether two values are computed alike. Two blocks each have their own copy of a value. */
bool ir_same_form(const Value *a, const Value *b);

/* Visits every value in order: a loop's phis before its blocks, an if's after. Leaves come first.
 */
typedef void IrVisitor(void *context, Value *value);
void ir_walk(const Routine *routine, IrVisitor *visit, void *context);
void ir_walk_block(const Block *block, IrVisitor *visit, void *context);

/* How many values of that opcode there are. */
size_t ir_count(const Block *block, Opcode opcode);

/* Whether nothing in it, at any depth, has an effect or can report a fault. */
bool ir_is_pure(const Block *block);

/* Whether it holds no access, branch or loop. */
bool ir_only_computes(const Block *block);

/* Removes all that no effect or result needs. */
void ir_prune(Arena *arena, Routine *routine);

int64_t memory_length(const Memory *memory);

#endif
