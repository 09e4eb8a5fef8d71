/* Numbers, characters and strings as the source spells them. */
#include "check/checker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static Expr *malformed(Checker *c, const Token *token)
{
    diag_error(c->diag, token->span, "%s is not a valid number", token->text);
    return invalid_expr(c, token->span);
}

static Expr *check_real(Checker *c, const Token *token)
{
    char *suffix;
    double value = strtod(token->text, &suffix);
    if (!*suffix)
        return real_expr(c, FLOAT, value, true, token->span);
    if (strcasecmp(suffix, "f") == 0)
        return real_expr(c, FLOAT, strtof(token->text, NULL), false, token->span);
    if (strcasecmp(suffix, "l") == 0)
        return real_expr(c, DOUBLE, value, false, token->span);
    return malformed(c, token);
}

static Expr *check_integer(Checker *c, const Token *token)
{
    char *suffix;
    errno = 0;
    bool is_binary = strncasecmp(token->text, "0b", 2) == 0 && strspn(token->text + 2, "01");
    uint64_t value = strtoull(token->text + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    if (errno == ERANGE) {
        diag_error(c->diag, token->span, "%s does not fit in 64 bits", token->text);
        return invalid_expr(c, token->span);
    }
    if (strcasecmp(suffix, "f") == 0)
        return check_real(c, token);
    if (suffix[strspn(suffix, "uUlL")] || strlen(suffix) > 3)
        return malformed(c, token);
    bool is_unsigned = strpbrk(suffix, "uU"), is_decimal = token->text[0] != '0';
    Scalar scalar = strpbrk(suffix, "lL") ? LONG : INT;
    while (scalar < ULONG && (value > (uint64_t)scalar_max(scalar) ||
                              (is_signed(scalar) ? is_unsigned : is_decimal && !is_unsigned)))
        scalar++;
    return integer_expr(c, scalar, (int64_t)value, token->span);
}

/* Reads one character or escape. */
static char read_byte(Arena *arena, const char **cursor)
{
    static const char ESCAPES[] = "abefnrtv", MEANINGS[] = "\a\b\033\f\n\r\t\v";
    const char *at = (*cursor)++;
    if (*at++ != '\\')
        return at[-1];
    bool is_hex = *at == 'x';
    size_t length = strspn(at + is_hex, is_hex ? "0123456789abcdefABCDEF" : "01234567");
    if (length) {
        length = is_hex || length < 3 ? length : 3;
        *cursor += is_hex + length;
        return (char)strtoul(arena_string(arena, at + is_hex, length), NULL, is_hex ? 16 : 8);
    }
    const char *escape = strchr(ESCAPES, *(*cursor)++);
    return *(escape ? &MEANINGS[escape - ESCAPES] : at);
}

Text string_bytes(Checker *c, const Token *token)
{
    Text bytes = text_new(c->arena);
    for (const char *at = token->text; *at;) {
        if (strncasecmp(at, "\\u", 2) == 0)
            diag_error(c->diag, token->span,
                       "a kernel cannot use '%.2s'; write the character itself", at);
        if (*at == '"')
            at++;
        else
            text_append(&bytes, (const char[]){read_byte(c->arena, &at)}, 1);
    }
    return bytes;
}

static Expr *check_character(Checker *c, const Token *token)
{
    const char *end = token->text + 1;
    char value = read_byte(c->arena, &end);
    if (!string_equal(end, "'")) {
        diag_error(c->diag, token->span, "a character constant must be one byte");
        return invalid_expr(c, token->span);
    }
    return integer_expr(c, INT, scalar_wrap(CHAR, (uint64_t)value), token->span);
}

Expr *check_literal(Checker *c, const Token *token)
{
    if (token->kind == TOKEN_STRING) {
        diag_error(c->diag, token->span,
                   "a kernel can use a string only in printf, or to initialize an array of char");
        return invalid_expr(c, token->span);
    }
    if (token->kind == TOKEN_CHARACTER)
        return check_character(c, token);
    bool is_hex = strncasecmp(token->text, "0x", 2) == 0;
    return strpbrk(token->text, is_hex ? ".pP" : ".eE") ? check_real(c, token)
                                                        : check_integer(c, token);
}
