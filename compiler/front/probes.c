#include "front/probes.h"

#include "base/text.h"

#include <string.h>

static const char PROBES[] = "__has_include __has_embed ";

static bool is_condition(const Token *hash)
{
    return hash->kind == TOKEN_DIRECTIVE && word_in(hash[1].text, "if elif ");
}

static const char *folder_of(Arena *arena, const Token *token)
{
    return resolved_directory(arena, path_directory(arena, token->span.source->path));
}

const char *name_to_probe(Arena *arena, const Token *hash, const Token *probe)
{
    if (!is_condition(hash) || !word_in(probe->text, PROBES) || !token_is(probe + 1, "(") ||
        probe[2].kind != TOKEN_STRING || probe[2].text[1] == '/')
        return NULL;
    const char *name = arena_string(arena, probe[2].text + 1, strlen(probe[2].text) - 2);
    const char *beside = string_printf(arena, "%s%s", folder_of(arena, probe), name);
    return token_is(probe, "__has_embed") || file_identity(arena, beside)
               ? string_printf(arena, "\"%s\"", beside)
               : string_printf(arena, "<%s>", name);
}

/* The first token of a directive that may probe a folder in a way that name_to_probe cannot see. */
static const Token *find_hidden_probe(const Map *macros, const Token *hash)
{
    const Token *end = directive_end(hash);
    for (const Token *token = hash + (is_condition(hash) ? 2 : 3); token < end; token++) {
        bool is_probe = word_in(token->text, PROBES), is_called = token_is(token + 1, "(");
        if ((!is_probe && !map_get(macros, token->text)) || (is_called && token_is(token + 2, "<")))
            continue;
        if (!is_condition(hash))
            return token;
        bool only_exists = token_is(token - 1 - token_is(token - 1, "("), "defined");
        if (!only_exists && !(is_probe && is_called && token[2].kind == TOKEN_STRING))
            return token;
    }
    return NULL;
}

static Map find_probing_macros(Arena *arena, Files files)
{
    Map macros = {0};
    for (size_t known = SIZE_MAX; known != macros.count;) {
        known = macros.count;
        vec_each (file, files)
            vec_each (hash, (*file)->tokens)
                if (hash->kind == TOKEN_DIRECTIVE && token_is(hash + 1, "define") &&
                    find_hidden_probe(&macros, hash))
                    map_put(arena, &macros, hash[2].text, hash);
    }
    return macros;
}

const char *folder_to_probe(Diagnostics *diag, Files files)
{
    Arena *arena = diag->arena;
    const Map macros = find_probing_macros(arena, files);
    const Token *first = NULL;
    vec_each (file, files) {
        vec_each (hash, (*file)->tokens) {
            const Token *probe = is_condition(hash) ? find_hidden_probe(&macros, hash) : NULL;
            first = first ? first : probe;
            if (probe && !string_equal(folder_of(arena, probe), folder_of(arena, first))) {
                diag_error(diag, probe->span,
                           "brcc cannot probe for files through macros in two folders; write "
                           "__has_include(\"name\") or __has_embed(\"name\") out");
                diag_note(diag, first->span, "the other folder's probe is here");
                return NULL;
            }
        }
    }
    return folder_of(arena, first ? first : files.items[0]->tokens.items);
}
