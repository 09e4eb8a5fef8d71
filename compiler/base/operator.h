/* Brook's binary operators, and what each gives for constants. The checker's constant expressions
   and the IR's folding both use this, so they cannot disagree. */
#ifndef BRCC_BASE_OPERATOR_H
#define BRCC_BASE_OPERATOR_H

#include "base/scalar.h"

typedef enum {
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_REM,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHL,
    OP_SHR,
    OP_MIN,
    OP_MAX,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OPERATOR_COUNT
} Operator;

typedef union {
    int64_t integer; /* see scalar_wrap */
    double real;     /* already rounded, for a float */
} Number;

static inline bool is_comparison(Operator op)
{
    return op >= OP_EQ;
}

/* As C writes it; "min" and "max" for those two. */
const char *operator_text(Operator op);
bool operator_commutes(Operator op);

/* `scalar` is the type of both operands. A comparison gives the integer 1 or 0. */
Number number_apply(Operator op, Scalar scalar, Number a, Number b);
Number number_convert(Number value, Scalar from, Scalar to);

#endif
