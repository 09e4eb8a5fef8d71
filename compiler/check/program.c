/* The order of checking: all signatures, then bodies, then what only the whole can show. */
#include "check/checker.h"
#include "front/parse.h"

bool is_launchable(const Function *function)
{
    return function->is_kernel && function->result == &VOID_TYPE &&
           (function->group[0] || !function->uses_group.source);
}

int64_t symbol_length(const Symbol *symbol)
{
    int64_t length = 1;
    for (unsigned d = 0; d < symbol->rank; d++)
        length *= symbol->extents[d];
    return length;
}

static bool is_type_name(void *context, const char *name)
{
    const Checker *c = context;
    const Item *item = map_get(&c->outline->by_name, name);
    return (item && item->kind == ITEM_TYPEDEF) || builtin_type(name);
}

/* Calls of a kernel whose head did not parse need no errors of their own. */
static void declare_unparsed(Checker *c, const Item *item)
{
    const Token *name = item->first;
    while (name + 1 < item->end && !token_is(name + 1, "("))
        name = token_skip(name);
    if (name->kind == TOKEN_NAME && !map_get(&c->globals, name->text))
        declare(c, SYMBOL_GLOBAL, name->text, name->span, &INVALID_TYPE);
}

void check_item(Checker *c, const Item *item)
{
    enum { MAX_OPEN_ITEMS = 32 };
    if (c->item_seen[item->number])
        return;
    c->item_seen[item->number] = true;
    if (c->open_items == MAX_OPEN_ITEMS) {
        diag_error(c->diag, item->first->span,
                   "declarations depend on one another more than %d deep", MAX_OPEN_ITEMS);
        return;
    }
    Body body = c->body;
    const Item *outer = c->item;
    c->body = (Body){0};
    c->item = item;
    c->open_items++;

    const Node *node = parse_item(c->diag, item, is_type_name, c);
    if (!node && item->kind == ITEM_KERNEL)
        declare_unparsed(c, item);
    else if (node && node->kind == NODE_FUNCTION)
        declare_function(c, node);
    else if (node)
        check_declaration(c, node);

    c->open_items--;
    c->item = outer;
    c->body = body;
}

Program check_program(Diagnostics *diag, const Outline *outline, Files files)
{
    Checker c = {.diag = diag,
                 .arena = diag->arena,
                 .outline = outline,
                 .files = files,
                 .item_seen = NEW_ARRAY(diag->arena, bool, outline->items.count)};
    vec_each (item, outline->items)
        if ((*item)->kind == ITEM_KERNEL)
            check_item(&c, *item);
    /* A body may bring in further functions. */
    for (size_t i = 0; i < c.definitions.count; i++)
        check_body(&c, c.definitions.items[i]);
    check_call_graph(&c);
    c.program.outline = outline;
    return c.program;
}
