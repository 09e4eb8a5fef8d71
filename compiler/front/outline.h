/* Splits preprocessed tokens into top-level items without parsing them. Kernels are always parsed;
   anything else only when a kernel uses a name that it declares, so host code can be any C. */
#ifndef BRCC_FRONT_OUTLINE_H
#define BRCC_FRONT_OUTLINE_H

#include "base/map.h"
#include "front/token.h"

typedef enum { ITEM_KERNEL, ITEM_TYPEDEF, ITEM_FUNCTION, ITEM_OTHER } ItemKind;

typedef struct {
    ItemKind kind;
    const Token *first, *end;
    size_t number; /* its index in Outline.items */
} Item;

typedef struct {
    VEC(Item *) items;
    Map by_name; /* of typedefs, variables, enumerators and defined functions */
    Map by_tag;  /* of structs and enums */
} Outline;

/* Brackets must be balanced. */
Outline outline_of(Arena *arena, Tokens tokens);

/* Whether the declaration that starts here is a kernel. */
bool starts_kernel(const Token *first);

Span item_span(const Item *item);

#endif
