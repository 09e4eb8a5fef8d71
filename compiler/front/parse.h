/* Parses one top-level item. */
#ifndef BRCC_FRONT_PARSE_H
#define BRCC_FRONT_PARSE_H

#include "base/diag.h"
#include "front/ast.h"
#include "front/outline.h"

typedef bool IsTypeName(void *context, const char *name);

/* Returns a declaration or a function, in which bad statements are NODE_INVALID; or NULL. */
Node *parse_item(Diagnostics *diag, const Item *item, IsTypeName *is_type, void *context);

#endif
