/* What the files of lowering share. */
#ifndef BRCC_LOWER_LOWERER_H
#define BRCC_LOWER_LOWERER_H

#include "ir/builder.h"
#include "lower/lower.h"

/* What a name stands for: a variable for each field, or memory. */
typedef struct {
    Variable **variables;
    const Memory *memory;
    const Parameter *stream; /* whose position `indexof` gives, if not the domain's */
    Variable *cursor;        /* where the next push goes */
    const Memory *pushed;
} Binding;

/* What can be assigned: some variables, or some fields of an element. */
typedef struct {
    const Type *type;
    Variable **variables;
    const Memory *memory;
    Value *subscripts[MAX_RANK];
    const unsigned *fields;
    Span span;
} Place;

/* One inlined call. Each flag is true once that jump has been taken. */
typedef struct {
    Binding *bindings;
    Variable **result;
    Variable *returned, *broke, *continued;
    VEC(const Symbol *) visible; /* the parameters, and the locals in scope */
} Frame;

/* A float product keeps its factors, so that the sum around it can fuse. */
typedef struct {
    Values value, factors[2];
} Term;

typedef struct {
    const Symbol *symbol;
    Binding *binding;
} Lasting;

typedef struct {
    Arena *arena;
    Diagnostics *diag;
    Builder *b;
    Kernel *kernel;
    bool counts_pushes; /* and stores nothing else */
    bool in_groups;     /* runs in real work-groups */
    bool has_stops;
    const Value *last_stop;
    Frame *frame;
    Variable *discarded;  /* NULL if the kernel has no discard */
    VEC(Lasting) lasting; /* shared and file-scope variables, which all calls have in common */
    Values old;           /* for EXPR_OLD */
    Term operand;         /* for EXPR_OPERAND */
    unsigned guard_depth;
    int64_t private_bytes;
} Lowerer;

/* variable.c */
Variable **new_variables(Lowerer *l, const char *name, Values initial);
Values get_variables(Lowerer *l, Variable **variables, const Type *type);
Values zero_values(Lowerer *l, const Type *type);
Binding *binding_of(Lowerer *l, const Symbol *symbol);

/* Binds a local ahead of its declaration, which a guard or a case label may skip. */
void prepare_declaration(Lowerer *l, const Symbol *symbol);
void lower_declaration(Lowerer *l, const Symbol *symbol);

/* statement.c */
void lower_body(Lowerer *l, const Function *function);

/* Opens an if around an effect that `discard` must suppress; close it with ir_end_if. */
void begin_effect(Lowerer *l);

/* stop.c. Does nothing without `has_stops`. */
void add_stop(Lowerer *l, Span span);

/* expression.c */
Values lower_expr(Lowerer *l, const Expr *expr);
Term lower_term(Lowerer *l, const Expr *expr);
Value *lower_condition(Lowerer *l, const Expr *expr);
Values convert_values(Lowerer *l, Values values, const Type *type);
Value *multiply_add(Lowerer *l, Value *a, Value *b, Value *addend);

/* place.c */
Place lower_place(Lowerer *l, const Expr *expr);
Values read_place(Lowerer *l, const Place *place);
void write_place(Lowerer *l, const Place *place, Values values);
const Site *new_site(Lowerer *l, const Place *place, bool writes);
unsigned field_of(const Place *place, unsigned index);
Values read_at(Lowerer *l, const Place *place, const Site *site);

/* Opens an if around a write to memory; close it with ir_end_if. */
void begin_write(Lowerer *l, const Place *place);

/* update.c */
Values lower_update(Lowerer *l, const Expr *update);
Values lower_exchange(Lowerer *l, const Expr *call);

/* For a routine that counts pushes: reports a count that depends on what an update found. */
void refuse_unsettled_counts(Lowerer *l, const Routine *routine);

/* call.c */
Values lower_call(Lowerer *l, const Expr *call);
Frame new_frame(Lowerer *l, const Function *function);

/* builtin.c */
Values lower_builtin(Lowerer *l, const Expr *call);

/* bits.c */
Values lower_bit_function(Lowerer *l, const Expr *call);

/* intrinsic.c: the built-in functions that concern the instance rather than their arguments. */
Values lower_intrinsic(Lowerer *l, const Expr *call);

#endif
