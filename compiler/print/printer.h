/* What the files of the OpenCL printer share. A vector of bools is an int vector of 0 and -1. */
#ifndef BRCC_PRINT_PRINTER_H
#define BRCC_PRINT_PRINTER_H

#include "base/map.h"
#include "print/opencl.h"

typedef struct {
    unsigned uses;
    const Block *used_in;
    bool feeds_phi, needs_name, is_inlined;
    unsigned size; /* of its expression, with all that is inlined into it */
    const char *name;
} Usage;

typedef struct {
    const Memory *memory;
    const char *name;
} Pointer;

typedef struct {
    Arena *arena;
    const Kernel *kernel;
    OpenclKernel *result;
    Text *out;
    Usage *usage; /* by id */
    VEC(Pointer) pointers;
    Map names;
    unsigned next_number, depth;
    Text arguments, sizes; /* of the signature: its list, and the members of its struct */
    bool is_piece, has_stops;
    bool is_fed; /* by fused calls, for which the runtime defines macros */
} Printer;

/* signature.c */
void print_signature(Printer *p, const Schedule *schedule);
const char *fresh_name(Printer *p, const char *hint);
const char *pointer_name(const Printer *p, const Memory *memory);
const char *space_name(const Memory *memory);
Scalar pointee_of(const Memory *memory);

/* stop.c */
#define GENERATED_LINE "#line 1 \"(brcc)\"\n"
void print_stop(Printer *p, const Value *value);

/* expression.c */
const char *opencl_type(Printer *p, Scalar scalar, unsigned lanes);
void print_number(Text *out, Scalar scalar, Number number);

/* A value by its name, or else its expression. */
void print_operand(Printer *p, const Value *value);

/* Ours if lane_math.cl has one, else `value->name` itself. */
const char *math_name(const Printer *p, const Value *value);
void print_expression(Printer *p, const Value *value);
void print_address(Printer *p, const Value *access);
void print_write(Printer *p, const Value *write);

#endif
