/* What the files of the checker share. */
#ifndef BRCC_CHECK_CHECKER_H
#define BRCC_CHECK_CHECKER_H

#include "check/program.h"
#include "front/ast.h"

/* The function whose body is being checked; all zero at file scope. */
typedef struct {
    Function *function;
    Map names;
    VEC(Symbol *) declared;
    size_t scope;
    unsigned loops, switches;
    bool had_syntax_error; /* so a missing name may be our doing */
} Body;

typedef struct {
    Function *function;
    const Node *syntax;
} Definition;

typedef struct {
    Diagnostics *diag;
    Arena *arena;
    const Outline *outline;
    Files files;
    Program program;
    Map globals;
    bool *item_seen;
    const Item *item;
    unsigned open_items;
    VEC(Definition) definitions;
    Body body;
} Checker;

/* scope.c. The tag of a struct or enum is the name "struct TAG". */
Symbol *lookup(Checker *c, const char *name);
Symbol *declare(Checker *c, SymbolKind kind, const char *name, Span span, const Type *type);
size_t open_scope(Checker *c);
void close_scope(Checker *c, size_t outer);
void report_unknown(Checker *c, Span span, const char *what, const char *name);
const Type *type_named(Checker *c, const char *name);

/* program.c */
void check_item(Checker *c, const Item *item);

/* specifiers.c */
enum {
    IS_CONST = 1,
    IS_STATIC = 2,
    IS_TYPEDEF = 4,
    IS_KERNEL = 8,
    IS_REDUCE = 16,
    IS_OUT = 32,
    IS_VOUT = 64,
    IS_ITER = 128,
    IS_SHARED = 256,
    IS_EXTERN = 512,
};

typedef struct {
    const Type *type;
    unsigned qualifiers;
} Specifiers;

/* Reports qualifiers other than `allowed` as out of place on `what`. */
Specifiers check_specifiers(Checker *c, const Node *node, unsigned allowed, const char *what);

/* declaration.c. Sets the rank and extents; returns whether the declarator has <>. */
bool check_suffixes(Checker *c, const Node *declarator, Symbol *symbol);
Stmt *check_declaration(Checker *c, const Node *node);

/* initializer.c */
void check_initializer(Checker *c, Symbol *symbol, const Node *node);
Expr *check_braces(Checker *c, const Type *type, const Node *braces);

/* function.c */
void declare_function(Checker *c, const Node *node);
void check_body(Checker *c, Definition definition);

/* call_graph.c */
void check_call_graph(Checker *c);

/* statement.c */
Stmt *new_stmt(Checker *c, StmtKind kind, Span span);
Stmt *check_block(Checker *c, const Node *node);

/* expression.c */
Expr *check_expr(Checker *c, const Node *node);
Expr *check_condition(Checker *c, const Node *node);

/* operator.c */
Expr *check_operator(Checker *c, const Node *node);

/* place.c. A place is what can be assigned; `doing` completes "cannot ... 'x'". */
Expr *check_access(Checker *c, const Node *node);
Expr *check_place(Checker *c, const Node *node, const char *doing);
Expr *check_pointed_place(Checker *c, const Node *node, const char *doing); /* x, or &x as in C */
Expr *check_array_name(Checker *c, const Node *node);
void note_read(const Expr *place);
const char *describe_symbol(const Symbol *symbol);

/* call.c */
Expr *check_call(Checker *c, const Node *node);
void check_arguments(Checker *c, const Node *node, size_t count, Expr *call);
bool has_arity(Checker *c, const Node *node, size_t arity);

/* Looks for further errors in the arguments of a call that has failed. */
Expr *abandon_call(Checker *c, const Node *node);

/* builtin_call.c. `checked` holds the first arguments, if they have been checked already. */
Expr *check_builtin(Checker *c, const Node *node, Builtin builtin, Exprs checked);

/* bits.c and atomic.c. Both complete `call`, whose arguments are the right number. */
Expr *check_bit_function(Checker *c, const Node *node, Expr *call);
Expr *check_atomic(Checker *c, const Node *node, Expr *call);

/* format.c */
Expr *check_printf(Checker *c, const Node *node, Expr *call);

/* literal.c */
Expr *check_literal(Checker *c, const Token *token);
Text string_bytes(Checker *c, const Token *token);

/* header_constants.c. NULL if there is none of that name. */
Expr *named_constant(Checker *c, const char *name, Span span);

/* constant.c */
bool constant_value(const Expr *expr, Number *value);
bool constant_integer(Checker *c, const Expr *expr, const char *what, int64_t *value);

/* convert.c */
Expr *new_expr(Checker *c, ExprKind kind, const Type *type, Span span, Expr *first, Expr *second);
Expr *invalid_expr(Checker *c, Span span);
Expr *integer_expr(Checker *c, Scalar scalar, int64_t value, Span span);
Expr *real_expr(Checker *c, Scalar scalar, double value, bool flexible, Span span);
Expr *convert(Checker *c, Expr *expr, const Type *type);
Expr *convert_to_assign(Checker *c, Expr *expr, const Type *type);
/* Converts it, and the result neither adapts its precision nor fuses with a sum around it. */
Expr *cast(Checker *c, Expr *expr, const Type *type);
bool require_numeric(Checker *c, const Expr *expr, const char *user);

/* Converts the operands from `first` on to their common type, at least `least`, and gives the
   expression that type. Reports against `user` and returns false if there is none. */
bool unify_operands(Checker *c, Expr *expr, size_t first, Scalar least, const char *user);

/* Whether the code is a static function's, which the host compiler reads too. */
static inline bool is_in_plain_c(const Checker *c)
{
    return c->body.function && !c->body.function->is_kernel;
}

/* Keeps the first use. */
static inline void note_use(Span *use, Span span)
{
    if (!use->source)
        *use = span;
}

static inline bool is_invalid(const Expr *expr)
{
    return expr->type->kind == TYPE_INVALID;
}

#endif
