#include "front/token.h"

bool token_opens(const Token *token)
{
    char first = token->text[0];
    return token->kind == TOKEN_PUNCTUATOR && (first == '(' || first == '[' || first == '{');
}

bool token_closes(const Token *token)
{
    char first = token->text[0];
    return token->kind == TOKEN_PUNCTUATOR && (first == ')' || first == ']' || first == '}');
}

const Token *directive_end(const Token *hash)
{
    while (hash->kind != TOKEN_DIRECTIVE_END && hash->kind != TOKEN_END)
        hash++;
    return hash;
}

Conditional conditional_of(const Token *hash)
{
    const char *word = hash[1].text;
    return word_in(word, "if ifdef ifndef ")              ? CONDITIONAL_IF
           : word_in(word, "else elif elifdef elifndef ") ? CONDITIONAL_ELSE
           : string_equal(word, "endif")                  ? CONDITIONAL_END
                                                          : CONDITIONAL_NONE;
}

bool token_opens_attributes(const Token *token)
{
    if (!token_is(token, "[") || !token_is(token + 1, "["))
        return false;
    const Token *close = token_closer(token + 1);
    return token_is(close, "]") && token_is(close + 1, "]");
}

const Token *token_closer(const Token *opener)
{
    size_t depth = 0;
    const Token *token = opener;
    for (; token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE_END; token++) {
        if (token->kind == TOKEN_DIRECTIVE)
            token = directive_end(token);
        else if (token_opens(token))
            depth++;
        else if (token_closes(token) && --depth == 0)
            break;
    }
    return token;
}

const Token *token_skip(const Token *token)
{
    if (token_opens(token)) {
        token = token_closer(token);
        return token_closes(token) ? token + 1 : token;
    }
    if (token->kind == TOKEN_DIRECTIVE)
        token = directive_end(token);
    return token->kind == TOKEN_END ? token : token + 1;
}
