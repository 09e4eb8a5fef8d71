/* Names. One declared outside kernels is parsed and checked when a kernel first asks for it. */
#include "base/limits.h"
#include "check/checker.h"

#include <string.h>

Symbol *lookup(Checker *c, const char *name)
{
    Symbol *symbol = map_get(&c->body.names, name);
    if (symbol || (symbol = map_get(&c->globals, name)))
        return symbol;
    const char *space = strchr(name, ' ');
    const Item *item =
        space ? map_get(&c->outline->by_tag, space + 1) : map_get(&c->outline->by_name, name);
    if (!item)
        return NULL;
    check_item(c, item);
    return map_get(&c->globals, name);
}

Symbol *declare(Checker *c, SymbolKind kind, const char *name, Span span, const Type *type)
{
    Body *body = &c->body;
    Map *names = body->function ? &body->names : &c->globals;
    Symbol *symbol = NEW(c->arena, Symbol);
    *symbol = (Symbol){.kind = kind,
                       .name = name,
                       .span = span,
                       .type = type,
                       .hidden = map_get(names, name),
                       .scope = body->scope};
    const Symbol *twin = symbol->hidden;
    if (twin && twin->scope == body->scope && twin->type != &INVALID_TYPE &&
        !(kind == SYMBOL_TYPE && twin->kind == kind && twin->type == type)) {
        diag_error(c->diag, span, "'%s' is declared twice", name);
        diag_note(c->diag, twin->span, "the first declaration is here");
    }
    map_put(c->arena, names, name, symbol);
    if (body->function) {
        symbol->number = body->function->variable_count++;
        vec_push(c->arena, body->declared, symbol);
    }
    return symbol;
}

size_t open_scope(Checker *c)
{
    c->body.scope++;
    return c->body.declared.count;
}

void close_scope(Checker *c, size_t outer)
{
    Body *body = &c->body;
    while (body->declared.count > outer) {
        const Symbol *symbol = body->declared.items[--body->declared.count];
        map_put(c->arena, &body->names, symbol->name, symbol->hidden);
        if (symbol->early_read.source && !body->had_syntax_error) {
            diag_warning(c->diag, WARN_UNINITIALIZED, symbol->early_read,
                         "'%s' is read before it is set, and counts as zero", symbol->name);
            diag_note(c->diag, symbol->span, "it is declared here");
        }
    }
    body->scope--;
}

const Type *type_named(Checker *c, const char *name)
{
    /* A host may define uint or float4 for itself; in kernels ours hold. */
    const Symbol *local = map_get(&c->body.names, name);
    const Type *builtin = local && local->kind == SYMBOL_TYPE ? NULL : builtin_type(name);
    if (builtin)
        return builtin;
    const Item *item = map_get(&c->outline->by_name, name);
    const Symbol *symbol = local || !item || item->kind == ITEM_TYPEDEF ? lookup(c, name) : NULL;
    return symbol && symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
}

static void offer_keys(Suggestion *suggestion, const Map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            suggestion_offer(suggestion, map->entries[i].key);
}

static void note_missing_headers(Checker *c)
{
    enum { MOST_NOTES = 3 };
    unsigned notes = 0;
    vec_each (file, c->files)
        vec_each (include, (*file)->includes)
            if (!include->file && !token_is(include->hash + 2, "<") && notes++ < MOST_NOTES)
                diag_note(c->diag, include->hash[2].span,
                          "'%s' was not found, so it counts as empty; name its folder with -I",
                          include->name);
}

void report_unknown(Checker *c, Span span, const char *what, const char *name)
{
    bool is_type = string_equal(what, "type");
    const Item *item = map_get(&c->outline->by_name, name);
    bool failed_to_parse = item && c->item_seen[item->number] && !map_get(&c->globals, name) &&
                           item != c->item && c->diag->errors;
    if (failed_to_parse || c->body.had_syntax_error)
        return;
    Suggestion suggestion = {.wanted = name};
    if (c->diag->errors < MAX_ERRORS) {
        offer_keys(&suggestion, &c->body.names);
        offer_keys(&suggestion, &c->globals);
        offer_keys(&suggestion, &c->outline->by_name);
    }
    for (Scalar scalar = BOOL; scalar < SCALAR_COUNT; scalar++)
        for (unsigned width = 1; width <= MAX_WIDTH; width++)
            suggestion_offer(&suggestion, numeric_type(scalar, width)->name);
    if (string_equal(what, "function"))
        builtin_suggest(c->arena, &suggestion);
    diag_error(c->diag, span, "unknown %s '%s'%s", what, name,
               suggestion_text(c->arena, &suggestion));
    if (!suggestion.best)
        note_missing_headers(c);
    /* One report for each name is enough. */
    if (!map_get(&c->body.names, name) && !map_get(&c->globals, name))
        declare(c, is_type ? SYMBOL_TYPE : SYMBOL_GLOBAL, name, span, &INVALID_TYPE);
}
