#include "front/tidy.h"

#include "front/files.h"

#include <string.h>

static bool is_hint(Arena *arena, const char *name)
{
    size_t length = strlen(name);
    if (length > 4 && strncmp(name, "__", 2) == 0)
        name = arena_string(arena, name + 2, length - 4);
    return word_in(name, "always_inline artificial cold const deprecated fallthrough flatten hot "
                         "maybe_unused nodiscard noinline nothrow pure reproducible unsequenced "
                         "unused used warn_unused_result ");
}

/* The first bracket of the __attribute__(( or [[ that starts here; or NULL. */
static const Token *attributes_opener(const Token *token)
{
    if (token_is(token, "__attribute__") && token_is(token + 1, "(") && token_is(token + 2, "("))
        return token + 1;
    return token_opens_attributes(token) ? token : NULL;
}

/* Passes the attributes that start here, and notes one that is more than a hint. */
static const Token *skip_attributes(Arena *arena, const Token *token, const char **meaningful)
{
    for (const Token *open; (open = attributes_opener(token)); token = token_skip(open)) {
        const Token *close = token_closer(open + 1);
        for (const Token *name = open + 2; name < close; name = token_skip(name))
            if (name->kind == TOKEN_NAME && !token_is(name + 1, "::") &&
                !is_hint(arena, name->text))
                *meaningful = name->text;
    }
    return token;
}

/* The quotes stay, so that an escape still ends with its own string. Returns the last token. */
static const Token *join_strings(Arena *arena, const Token *string, Token *joined)
{
    Text text = text_new(arena);
    for (; string->kind == TOKEN_STRING; string++)
        text_add(&text, string->text);
    joined->text = text.data;
    joined->span = span_join(joined->span, string[-1].span);
    return string - 1;
}

static const char *without_separators(Arena *arena, const char *number)
{
    Text digits = text_new(arena);
    for (; *number; number++)
        if (*number != '\'')
            text_append(&digits, number, 1);
    return digits.data;
}

Tokens tidy_tokens(Arena *arena, Tokens tokens)
{
    size_t kept = 0;
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        const char *meaningful = NULL;
        Span start = token->span;
        token = skip_attributes(arena, token, &meaningful);
        Token tidied = *token;
        tidied.attribute = meaningful;
        /* The text of an item includes the attributes before it. */
        if (!kept || word_in(tokens.items[kept - 1].text, "; } "))
            tidied.span = span_join(start, token->span);
        if (token->kind == TOKEN_STRING)
            token = join_strings(arena, token, &tidied);
        else if (token->text[0] == '_' && word_in(token->text, "__inline __inline__ "))
            tidied.text = "inline";
        else if (token_is(token, EMBED_MARK))
            tidied.text = "#embed";
        else if (token->kind == TOKEN_NUMBER && strchr(token->text, '\''))
            tidied.text = without_separators(arena, token->text);
        tokens.items[kept++] = tidied;
    }
    tokens.count = kept;
    return tokens;
}
