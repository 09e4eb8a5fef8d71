/* The syntax of kernels and of the declarations they use, exactly as parsed. */
#ifndef BRCC_FRONT_AST_H
#define BRCC_FRONT_AST_H

#include "front/token.h"

typedef struct Node Node;
typedef VEC(Node *) Nodes;

/* Each comment lists the node's token, then its children. A child in brackets may be NULL. */
typedef enum {
    NODE_LIST, /* children */

    NODE_LITERAL,     /* number, character or string */
    NODE_NAME,        /* name */
    NODE_PREFIX,      /* operator; operand */
    NODE_POSTFIX,     /* operator; operand */
    NODE_BINARY,      /* operator, which may be a comma; left, right */
    NODE_ASSIGN,      /* operator; target, value */
    NODE_CONDITIONAL, /* ?; condition, then, else */
    NODE_CALL,        /* name; arguments... */
    NODE_INDEX,       /* [; array, subscript */
    NODE_MEMBER,      /* name; object */
    NODE_CAST,        /* specifiers, operand */
    NODE_SIZEOF,      /* specifiers or operand */
    NODE_BRACES,      /* initializers... */
    NODE_DESIGNATOR,  /* [member]; [subscript], initializer or further designator */

    NODE_BLOCK,   /* statements... */
    NODE_IF,      /* condition, then, [else] */
    NODE_FOR,     /* [start], [condition], [step], body */
    NODE_DO,      /* body, condition */
    NODE_SWITCH,  /* value, body */
    NODE_CASE,    /* [value], which is NULL for default; statement */
    NODE_JUMP,    /* break, continue, return or discard; [value] */
    NODE_INVALID, /* a statement that had a syntax error */

    NODE_DECLARATION, /* specifiers, list of declarators */
    NODE_SPECIFIERS,  /* words, structs and enums... */
    NODE_WORD,        /* keyword or type name */
    NODE_STRUCT,      /* [tag]; [list of declarations] */
    NODE_ENUM,        /* [tag]; [list of enumerators] */
    NODE_ENUMERATOR,  /* name; [value] */
    NODE_DECLARATOR,  /* [name]; list of suffixes, [initializer] */
    NODE_ARRAY,       /* suffix: [size] */
    NODE_STREAM,      /* suffix */
    NODE_POINTER,     /* suffix, so that the checker can say why it is refused */
    NODE_FUNCTION,    /* name; [attribute], specifiers, list of declarations, [body] */
} NodeKind;

struct Node {
    NodeKind kind;
    unsigned depth;
    Span span;
    const Token *token;
    Nodes children;
};

static inline Node *child(const Node *node, size_t index)
{
    return node->children.items[index];
}

static inline bool is_string(const Node *node)
{
    return node->kind == NODE_LITERAL && node->token->kind == TOKEN_STRING;
}

#endif
