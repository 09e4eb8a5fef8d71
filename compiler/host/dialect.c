/* Host code that the originals let through, and no C compiler does. */
#include "host/rewriter.h"

#include <string.h>

const char *unsigned_vector(const Token *token)
{
    const Type *type = token_is(token, "unsigned") && token[1].kind == TOKEN_NAME
                           ? builtin_type(token[1].text)
                           : NULL;
    return type && type->width > 1 ? numeric_type(unsigned_of(type->scalar), type->width)->name
                                   : NULL;
}

bool rewrite_dialect(Rewriter *r, const Token *token)
{
    const char *text = token->text, *vector = unsigned_vector(token);
    if (vector && !*declares(r, token)) {
        replace_token(r, token, "");
        replace_token(r, token + 1, "");
        *declares(r, token + 1) = true;
        bool constructs = token_is(token + 2, "(") && !token_is(token + 3, "*");
        insert_before(r, token, string_printf(r->arena, "%s%s", constructs ? "brt_" : "", vector));
        return true;
    }
    size_t octal = strspn(text, "01234567");
    if (token->kind != TOKEN_NUMBER || text[0] != '0' || !text[octal] ||
        text[strspn(text, "0123456789")])
        return false;
    diag_warning(r->host->diag, WARN_OCTAL, token->span,
                 "%s is not octal; like the originals, brcc reads it as %.*s", text, (int)octal,
                 text);
    replace_token(r, token, arena_string(r->arena, text, octal));
    return true;
}

/* Two kinds go. `void printf();` and `void streamRead();` clash with the true declarations.
   `__f_cpu_inner` stood in for a shader function in BrookGPU's CPU back end, and uses that back
   end's types. */
bool remove_dialect_function(Rewriter *r, const Token *first, const Token *name)
{
    static const char HOOK[] = "_cpu_inner";
    const Token *after = token_skip(name + 1), *end = token_skip(after);
    size_t length = strlen(name->text);
    bool is_hook = strncmp(name->text, "__", 2) == 0 && length > strlen(HOOK) &&
                   string_equal(name->text + length - strlen(HOOK), HOOK) && token_is(after, "{");
    bool is_bogus = token_is(name - 1, "void") && token_is(name + 2, ")") && token_is(after, ";") &&
                    (libc_header_of(name->text) || word_in(name->text, "streamRead streamWrite "));
    bool uses_back_end = false;
    for (const Token *token = first; is_hook && token < end; token++)
        uses_back_end |= strncmp(token->text, "__Brt", strlen("__Brt")) == 0;
    if (!is_bogus && !uses_back_end)
        return false;
    r->state->removed_until = end[-1].span.end;
    return true;
}
