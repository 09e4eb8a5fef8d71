/* What the files of the host rewriter share. It does not parse C: it follows braces and the
   declarations that it recognizes, and records edits against the user's own text. */
#ifndef BRCC_HOST_REWRITER_H
#define BRCC_HOST_REWRITER_H

#include "host/interface.h"

typedef struct HostName HostName;
struct HostName {
    const Token *token;
    HostName *hidden;
    const HostName *outer_stream; /* the one whose scope this one's lies in */
    bool is_stream, is_vector_type, is_number;
    unsigned indirection;      /* pointers and arrays before the stream is reached */
    const Type *type;          /* of its elements, if known */
    unsigned rank;             /* 0 if unknown */
    int64_t extents[MAX_RANK]; /* 0 where unknown */
    bool may_change;           /* to another stream, with other sizes */
    bool has_value;            /* a macro for an integer */
    int64_t value;
};

typedef struct {
    size_t names;
    const HostName *stream; /* the innermost at its start */
    bool is_switch;
} Scope;

typedef struct {
    const Token *token;
    const HostName *stream;
} Jump;

typedef struct {
    uint32_t begin, end;
    size_t serial;
    const char *text;
} Edit;

typedef struct {
    const File *file;
    VEC(Edit) edits;
    bool *declares;         /* by token index */
    uint32_t removed_until; /* the offset where a kernel, or other text that must go, ends */
    bool has_brook;
} FileState;

typedef struct {
    const Function *kernel;
    const HostName **streams;
    KnownCall known;
    bool takes_domain;
} HostCall;

typedef struct {
    Host *host;
    Arena *arena;
    FileState *state;
    Map names;
    VEC(HostName *) declared;
    VEC(Scope) scopes;
    const HostName *stream; /* the innermost that a jump must not pass */
    Text held;              /* what the next function body starts with */
    VEC(Jump) gotos;
    Map labels;
    VEC(HostCall) calls;
    const Token *sized_call; /* follows a domainSize of constants, which are in `size` */
    int64_t size[MAX_RANK];
    Map offset_kernels;
    const Token *callee; /* the word before the innermost ( */
    bool in_macro;
    unsigned include_depth;
} Rewriter;

/* edit.c. Of two insertions at one place, the later comes first, so it can wrap the earlier. */
void replace_token(Rewriter *r, const Token *token, const char *text);
void insert_before(Rewriter *r, const Token *token, const char *text);

/* The replacement is followed by the newlines of what it replaces. */
void replace_span(Rewriter *r, uint32_t begin, uint32_t end, const char *text);
Text apply_edits(Arena *arena, FileState *state);

/* scope.c */
HostName *declare_name(Rewriter *r, const Token *token);
const HostName *find_name(const Rewriter *r, const Token *token);
void enter_scope(Rewriter *r, bool is_switch);
void leave_scope(Rewriter *r);

/* Checks that no goto or case passes the declaration of a stream. */
void note_jump(Rewriter *r, const Token *token, bool starts_statement);

/* declaration.c. Does nothing unless a declaration starts here. */
void rewrite_declaration(Rewriter *r, const Token *first);

/* expression.c. Rewrites what starts with, or centres on, this name. */
void rewrite_name(Rewriter *r, const Token *name);

/* calls.c */
bool read_constant(const Rewriter *r, const Token *first, const Token *end, int64_t *value);
void note_domain(Rewriter *r, const Token *name, const Function *kernel);
void check_host_call(Rewriter *r, const Token *name, const Function *kernel, bool takes_domain);
void publish_calls(Rewriter *r);

/* dialect.c. Each returns whether it applied. */
bool rewrite_dialect(Rewriter *r, const Token *token);
bool remove_dialect_function(Rewriter *r, const Token *first, const Token *name);

/* "uint4" for `unsigned int4`; else NULL. */
const char *unsigned_vector(const Token *token);

/* The end of an argument, an initializer or the right side of an assignment. */
const Token *expression_end(const Token *first);

static inline bool *declares(const Rewriter *r, const Token *token)
{
    return &r->state->declares[token - r->state->file->tokens.items];
}

/* The token before; the first of a file has the end token. */
static inline const Token *token_before(const Rewriter *r, const Token *token)
{
    return token > r->state->file->tokens.items ? token - 1 : &vec_last(r->state->file->tokens);
}

#endif
