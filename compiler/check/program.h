/* The checked program: names resolved, every expression typed, every conversion explicit. */
#ifndef BRCC_CHECK_PROGRAM_H
#define BRCC_CHECK_PROGRAM_H

#include "base/operator.h"
#include "check/builtin.h"
#include "check/type.h"
#include "front/files.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;
typedef VEC(Expr *) Exprs;

typedef enum {
    SYMBOL_TYPE,
    SYMBOL_FUNCTION,
    SYMBOL_GLOBAL, /* a constant at file scope, or an enumerator */
    SYMBOL_LOCAL,
    SYMBOL_SHARED,
    /* parameters */
    SYMBOL_CONSTANT,
    SYMBOL_INPUT,
    SYMBOL_GATHER,
    SYMBOL_OUTPUT,
    SYMBOL_SCATTER,
    SYMBOL_REDUCE,
    SYMBOL_VOUT,
} SymbolKind;

typedef struct Symbol Symbol;
struct Symbol {
    SymbolKind kind;
    const char *name;
    Span span;
    const Type *type;          /* of an array's element */
    unsigned rank;             /* 0 unless an array */
    int64_t extents[MAX_RANK]; /* x first; 0 where the caller decides */
    bool is_const;
    Exprs initial;   /* one for each element; those missing or NULL are zero */
    unsigned number; /* among the variables of its function */
    Function *function;

    /* Used while checking. */
    Symbol *hidden;
    size_t scope;
    bool being_initialized, assigned;
    Span early_read; /* one that no assignment comes before */
};

/* Each comment lists the operands. */
typedef enum {
    EXPR_NUMBER,
    EXPR_STRING,
    EXPR_VARIABLE,  /* for an array, only as an argument */
    EXPR_ELEMENT,   /* subscripts as written: one for each dimension, or one vector */
    EXPR_PICK,      /* a value, of which `picks` selects fields */
    EXPR_CONVERT,   /* a value; a scalar is broadcast and a wider vector cut */
    EXPR_CONSTRUCT, /* values whose fields, in order, make the result; the rest are zero */
    EXPR_NEGATE,    /* a value */
    EXPR_BINARY,    /* two values of one type */
    EXPR_AND,       /* two bools; the second is evaluated only if needed */
    EXPR_OR,
    EXPR_SELECT, /* bools, two values; a vector of bools selects per component */
    EXPR_COMMA,
    EXPR_ASSIGN,  /* a place, a value */
    EXPR_UPDATE,  /* a place, a value, the new value in terms of the next two kinds */
    EXPR_OLD,     /* what the place held */
    EXPR_OPERAND, /* the update's value, which is its operand but is not evaluated again */
    EXPR_BUILTIN, /* arguments */
    EXPR_CALL,    /* arguments */
} ExprKind;

struct Expr {
    ExprKind kind;
    const Type *type;
    Span span;
    Exprs operands;
    bool flexible; /* a float made of literals such as 1.0, which becomes a double beside one */
    union {
        Number number;
        const char *string; /* with its quotes */
        Symbol *symbol;
        const unsigned *picks;
        struct {
            Operator op;
            bool swapped; /* a > b is b < a */
        };
        bool yields_old;
        Builtin builtin;
        Function *function;
    };
};

typedef enum {
    STMT_BLOCK,
    STMT_EXPR,
    STMT_DECLARE,
    STMT_IF,
    STMT_LOOP,
    STMT_SWITCH,
    STMT_CASE, /* a label, directly in the body of its switch */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD,
} StmtKind;

/* The ways in which control can leave a statement. */
enum { EXITS_BY_END = 1, EXITS_BY_BREAK = 2, EXITS_BY_CONTINUE = 4, EXITS_BY_RETURN = 8 };

struct Stmt {
    StmtKind kind;
    Span span;
    unsigned exits;
    Expr *expr, *step; /* `expr` is the condition, if any; NULL in a default label */
    Stmt *body, *otherwise;
    VEC(Stmt *) list;
    Symbol *symbol;
    bool tests_last;
};

typedef struct {
    Function *callee;
    Span span;
} CallSite;

struct Function {
    const char *name;
    Span span;
    bool is_kernel, is_reduce, is_static;
    const Type *result;
    VEC(Symbol *) parameters;
    unsigned variable_count;
    Stmt *body;
    unsigned group[3];       /* 0 without a GroupSize */
    VEC(const Item *) items; /* its prototypes and its definition */

    /* The first use of each, directly or through calls. */
    Span uses_position, uses_group, uses_sync, uses_shared, uses_discard, uses_printf;
    VEC(CallSite) calls;
    size_t size; /* in expressions and statements, helpers inlined; likewise the depth */
    unsigned depth;
    enum { CALLS_UNSEEN, CALLS_OPEN, CALLS_DONE } call_state;
};

typedef struct {
    VEC(Function *) kernels;   /* helpers too, in source order */
    VEC(const Type *) structs; /* those at file scope, each after the ones it holds */
    VEC(Function *) borrowed;  /* the static functions that kernels call */
    const Outline *outline;
} Program;

/* Parses and checks every kernel. After an error the program is not fit to lower. */
Program check_program(Diagnostics *diag, const Outline *outline, Files files);

/* Whether host code can call it. */
bool is_launchable(const Function *function);

/* The number of elements, or 0 if the caller decides. */
int64_t symbol_length(const Symbol *symbol);

/* The variable or array that an expression names part of; or NULL. */
Symbol *root_symbol(const Expr *place);

static inline Expr *operand(const Expr *expr, size_t index)
{
    return expr->operands.items[index];
}

#endif
