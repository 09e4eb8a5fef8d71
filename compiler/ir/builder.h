/* Builds IR. It folds constants, reuses equal values, and turns variables into SSA form. */
#ifndef BRCC_IR_BUILDER_H
#define BRCC_IR_BUILDER_H

#include "ir/ir.h"

typedef struct Variable Variable;
typedef struct Construct Construct;

typedef struct {
    Arena *arena;
    Routine *routine;
    Block *block;
    Value **table;
    size_t table_size, table_count;
    VEC(Construct *) constructs; /* the open ifs and loops */
    Values loops;
    unsigned serial;
} Builder;

Builder ir_begin(Arena *arena);

/* Prunes and returns the routine. Results may be added to it before. */
Routine *ir_finish(Builder *b);

/* Adds a value like `shape`, or returns a simpler or earlier one that equals it. Scalar operands
   of arithmetic are broadcast to the lanes of the others. */
Value *ir_add(Builder *b, const Value *shape, Value *const operands[], unsigned count);

/* Adds it as it is, unless an equal value is at hand. */
Value *ir_intern(Builder *b, const Value *shape);

#define IR_OPERANDS(...) (Value *[]){__VA_ARGS__}, (unsigned)COUNT_OF(((Value *[]){__VA_ARGS__}))

Value *ir_constant(Builder *b, Scalar type, unsigned lanes, Number number);
Value *ir_number(Builder *b, Scalar type, double value);
Value *ir_integer(Builder *b, Scalar type, int64_t value);
Value *ir_leaf(Builder *b, Opcode opcode, Scalar type, unsigned index);
Value **ir_position(Builder *b); /* along each dimension */
Value *ir_flag(Builder *b, brt_flag flag);

/* A `long` that the runtime passes. `parameter` counts only for the slots that belong to one. */
Value *ir_uniform(Builder *b, brt_slot_kind kind, int parameter, unsigned dimension);

Value *ir_binary(Builder *b, Operator op, Value *left, Value *right);

/* For arithmetic that cannot overflow. */
Value *ir_exact(Builder *b, Operator op, Value *left, Value *right);
Value *ir_offset(Builder *b, Value *value, int64_t amount);

Value *ir_not(Builder *b, Value *condition);
Value *ir_negate(Builder *b, Value *value);
Value *ir_convert(Builder *b, Scalar type, Value *value);
Value *ir_bitcast(Builder *b, Scalar type, Value *value);
Value *ir_select(Builder *b, Value *condition, Value *yes, Value *no);
Value *ir_math(Builder *b, const char *name, Value *const operands[], unsigned count);
Value *ir_splat(Builder *b, Value *value, unsigned lanes);
Value *ir_pack(Builder *b, Value *const scalars[], unsigned lanes);
Value *ir_lane_numbers(Builder *b, Scalar type, unsigned lanes); /* 0, 1, 2, ... */
Value *ir_lane(Builder *b, Value *vector, Value *lane);
Value *ir_any(Builder *b, Value *conditions);
Value *ir_all(Builder *b, Value *conditions);

/* These take and give scalars as a kernel computes with them, not as memory holds them. */
Value *ir_load(Builder *b, const Memory *memory, const Site *site, Value *const subscripts[]);
Value *ir_field(Builder *b, Value *load, unsigned field);
Values ir_load_fields(Builder *b, const Memory *memory, Value *const subscripts[]); /* unguarded */
void ir_store(Builder *b, const Memory *memory, const Site *site, Value *const subscripts[],
              const unsigned *fields, Values values);
Value *ir_barrier(Builder *b, Space ordered); /* local memory always is */
Value *ir_from_memory(Builder *b, Scalar declared, Value *stored);
Value *ir_to_memory(Builder *b, Scalar declared, Value *value);

/* control.c. A loop's head, up to ir_while, must not set variables. */
Variable *ir_variable(Builder *b, const char *name, Value *initial);
Value *ir_get(Builder *b, Variable *variable);
void ir_set(Builder *b, Variable *variable, Value *value);
void ir_if(Builder *b, Value *condition);
void ir_else(Builder *b);
void ir_end_if(Builder *b);
void ir_loop(Builder *b);
void ir_while(Builder *b, Value *condition);
void ir_end_loop(Builder *b);

/* Whether running a block needlessly is harmless, and faster than a branch around it. */
bool ir_is_cheap(const Block *block);

/* for (counter = start; counter + reach <= end; counter += step) */
typedef struct {
    Variable *variable;
    Value *counter, *step;
} CountedLoop;

CountedLoop ir_for(Builder *b, const char *name, Value *start, Value *end, Value *reach,
                   Value *step);

/* Returns the counter's final value. */
Value *ir_end_for(Builder *b, CountedLoop loop);

/* copy.c. `replace` sees each old value first and may return what stands for it, or NULL. For a
   branch or a loop, anything but NULL means that it has copied it and its phis. */
typedef struct Copier Copier;
typedef Value *IrReplacer(Copier *c, const Value *old);

struct Copier {
    Builder *b;
    Value **copies; /* by the old id */
    IrReplacer *replace;
    void *context;
};

Values ir_inline(Builder *b, const Routine *routine, IrReplacer *replace, void *context);
Routine *ir_copy(Arena *arena, const Routine *routine, IrReplacer *replace, void *context);

/* For replacers. */
Value *ir_copy_of(const Copier *c, const Value *old);
Value *ir_copy_as_it_is(Copier *c, const Value *old);
void ir_copy_block(Copier *c, const Block *block);

/* What a pure value of a loop will be in the coming round. */
Value *ir_copy_early(Copier *c, const Value *loop, const Value *old);

/* A variable for each phi of a branch or loop, and the moves between the two. */
Variable **ir_carry_phis(Copier *c, const Value *old);
void ir_get_phis(Copier *c, const Value *old, Variable **variables);
void ir_set_phis(Copier *c, const Value *old, Variable **variables, unsigned operand);
void ir_copy_loop(Copier *c, const Value *old, Variable **variables);

/* fold.c. Returns a simpler equal of `shape`, or NULL. */
Value *ir_fold(Builder *b, const Value *shape);

#endif
