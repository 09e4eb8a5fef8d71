#include "front/outline.h"

bool starts_kernel(const Token *first)
{
    if (token_is(first, "Attribute") && token_is(first + 1, "["))
        return true;
    for (const Token *token = first; token->kind == TOKEN_NAME; token++) {
        if (!token_is(token, "kernel") && !token_is(token, "reduce"))
            continue;
        /* A type and a name must go with it: C may call a function or a type `kernel`. */
        const Token *end = token + 1;
        while (end->kind == TOKEN_NAME)
            end++;
        return end > token + 1 && end - first > 2 && token_is(end, "(");
    }
    return false;
}

Span item_span(const Item *item)
{
    return span_join(item->first->span, item->end[-1].span);
}

static void find_end(Item *item)
{
    const Token *token = item->first;
    for (; token->kind != TOKEN_END && !token_is(token, ";"); token = token_skip(token)) {
        bool follows_head = token > item->first && token_is(token - 1, ")");
        /* A macro from an unread header may stand alone before a kernel. */
        if (follows_head && item->kind != ITEM_KERNEL && starts_kernel(token)) {
            item->end = token;
            return;
        }
        if (token_is(token, "{") && (follows_head || item->kind == ITEM_KERNEL)) {
            if (item->kind == ITEM_OTHER)
                item->kind = ITEM_FUNCTION;
            item->end = token_skip(token);
            return;
        }
    }
    item->end = token_skip(token);
}

static void index_name(Arena *arena, Map *map, const Token *name, const Item *item)
{
    if (name->kind == TOKEN_NAME)
        map_put(arena, map, name->text, item);
}

static void index_body(Arena *arena, Outline *outline, const Item *item, const Token *brace)
{
    const Token *keyword = brace - 1;
    if (keyword > item->first && word_in(keyword[-1].text, "struct enum union ")) {
        index_name(arena, &outline->by_tag, keyword, item);
        keyword--;
    }
    if (!token_is(keyword, "enum"))
        return;
    const Token *end = token_closer(brace);
    for (const Token *token = brace + 1; token < end; token = token_skip(token))
        if (token == brace + 1 || token_is(token - 1, ","))
            index_name(arena, &outline->by_name, token, item);
}

static void index_names(Arena *arena, Outline *outline, const Item *item)
{
    bool named = false; /* the current declarator */
    for (const Token *token = token_skip(item->first); token < item->end;
         token = token_skip(token)) {
        if (named) {
            named = !token_is(token, ",");
        } else if (token_is(token, "{")) {
            index_body(arena, outline, item, token);
        } else if (word_in(token->text, "; , = [ < ( ")) {
            bool is_tag = token - item->first > 1 && token_is(token - 2, "struct");
            if (!is_tag && (!token_is(token, "(") || item->kind == ITEM_FUNCTION))
                index_name(arena, &outline->by_name, token - 1, item);
            named = !token_is(token, ",");
        }
    }
}

Outline outline_of(Arena *arena, Tokens tokens)
{
    Outline outline = {0};
    for (const Token *token = tokens.items; token->kind != TOKEN_END;) {
        /* The items inside extern "C" { } are at the top level too. */
        if (token_is(token, "extern") && token[1].kind == TOKEN_STRING) {
            token += token_is(token + 2, "{") ? 3 : 2;
            continue;
        }
        if (token_is(token, "}")) {
            token++;
            continue;
        }
        Item *item = NEW(arena, Item);
        item->kind = starts_kernel(token)         ? ITEM_KERNEL
                     : token_is(token, "typedef") ? ITEM_TYPEDEF
                                                  : ITEM_OTHER;
        item->first = token;
        item->number = outline.items.count;
        find_end(item);
        if (item->kind != ITEM_KERNEL)
            index_names(arena, &outline, item);
        vec_push(arena, outline.items, item);
        token = item->end;
    }
    return outline;
}
