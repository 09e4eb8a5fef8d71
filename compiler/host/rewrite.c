/* Walks the host code of a file: takes its kernels out, follows its directives, and hands each
   declaration and name to the rewriter. A header with Brook in it is rewritten and taken in. */
#include "base/limits.h"
#include "host/rewriter.h"

#include <stdlib.h>
#include <string.h>

/* A kernel's prototype or definition, as text of one file. */
typedef struct {
    Span span;
    const Function *function;
    bool is_first, is_last;
} KernelText;

typedef struct {
    Rewriter *r;
    const Include *include; /* the next */
    VEC(KernelText) kernels;
    size_t next_kernel;
    VEC(size_t) depth_at_if;
    VEC(const Token *) open_parentheses;
    const Token *previous, *last_head; /* the word before the last ( ) */
} Walk;

static Text rewrite_file(Rewriter *r, const File *file);

static int compare_kernels(const void *left, const void *right)
{
    const KernelText *a = left, *b = right;
    return a->span.begin < b->span.begin ? -1 : a->span.begin > b->span.begin;
}

static void find_kernels(Walk *walk, const File *file)
{
    vec_each (entry, walk->r->host->program->kernels) {
        const Function *function = *entry;
        vec_each (item, function->items)
            if (file_of((*item)->first->span) == file)
                vec_push(walk->r->arena, walk->kernels,
                         (KernelText){item_span(*item), function, item == function->items.items,
                                      item == &vec_last(function->items)});
    }
    if (walk->kernels.count)
        qsort(walk->kernels.items, walk->kernels.count, sizeof *walk->kernels.items,
              compare_kernels);
}

static bool starts_statement(const Walk *walk)
{
    const Token *previous = walk->previous;
    return !previous || word_in(previous->text, "; { } : ") ||
           (token_is(previous, "(") && token_is(token_before(walk->r, previous), "for"));
}

/* Host code need not call what kernels do. An item's first span includes its attributes. */
static bool starts_borrowed_function(const Rewriter *r, const Token *token)
{
    vec_each (function, r->host->program->borrowed)
        vec_each (item, (*function)->items)
            if ((*item)->first->span.source == token->span.source &&
                ((*item)->first->span.begin == token->span.begin ||
                 (*item)->first->span.end == token->span.end))
                return true;
    return false;
}

static void visit_code(Walk *walk, const Token *token)
{
    Rewriter *r = walk->r;
    if (token->kind == TOKEN_NAME) {
        bool at_start = starts_statement(walk);
        r->callee = walk->open_parentheses.count ? vec_last(walk->open_parentheses) : NULL;
        if (at_start && !r->scopes.count && starts_kernel(token))
            insert_before(r, token,
                          "\n#error \"brcc skipped this kernel, since to it the condition around "
                          "it was false; see -D\"\n");
        else if (at_start && starts_borrowed_function(r, token))
            insert_before(r, token, "__attribute__((unused)) ");
        if (at_start && (r->scopes.count || !starts_kernel(token)))
            rewrite_declaration(r, token);
        if (token->span.begin < r->state->removed_until) {
            replace_token(r, token, "");
            return;
        }
        note_jump(r, token, at_start);
        if (!rewrite_dialect(r, token))
            rewrite_name(r, token);
    } else if (token->kind == TOKEN_NUMBER) {
        rewrite_dialect(r, token);
    } else if (token_is(token, "(")) {
        vec_push(r->arena, walk->open_parentheses, token_before(r, token));
    } else if (token_is(token, ")") && walk->open_parentheses.count) {
        walk->last_head = walk->open_parentheses.items[--walk->open_parentheses.count];
    } else if (token_is(token, "{") && *declares(r, token)) {
        replace_token(r, token, string_printf(r->arena, "{%s", r->held.data));
        r->held = text_new(r->arena);
    } else if (token_is(token, "{")) {
        /* extern "C" { opens no scope; its } then finds none to close. */
        if (!walk->previous || walk->previous->kind != TOKEN_STRING)
            enter_scope(r, walk->previous && walk->last_head && token_is(walk->previous, ")") &&
                               token_is(walk->last_head, "switch"));
    } else if (token_is(token, "}")) {
        leave_scope(r);
    }
    walk->previous = token;
}

static void visit_definition(Walk *walk, const Token *name, const Token *end)
{
    Rewriter *r = walk->r;
    const Token *body = name + 1;
    if (token_is(body, "(") && body->span.begin == name->span.end)
        body = token_skip(body);
    for (const Token *token = body; token < end; token++)
        if (word_in(token->text, "kernel reduce out "))
            return;
    const Type *type = body + 1 == end ? builtin_type(body->text) : NULL;
    int64_t value;
    bool has_value =
        body == name + 1 && token_skip(body) == end && read_constant(r, body, end, &value);
    if (((type && type->width > 1) || has_value || find_name(r, name)) && !r->scopes.count) {
        HostName *macro = declare_name(r, name);
        macro->is_vector_type = type && type->width > 1;
        /* Whether a definition under a condition holds is not known here. */
        macro->has_value = has_value && !walk->depth_at_if.count;
        macro->value = has_value ? value : 0;
    }

    Walk inner = {.r = r};
    size_t depth = r->scopes.count;
    enter_scope(r, false);
    r->in_macro = true;
    for (const Token *token = body; token < end; token++)
        if (!token_is(token, "}") || r->scopes.count > depth + 1)
            visit_code(&inner, token);
        else
            inner.previous = token;
    while (r->scopes.count > depth)
        leave_scope(r);
    r->in_macro = false;
}

static void visit_include(Walk *walk, const Token *hash, const Token *end)
{
    Rewriter *r = walk->r;
    Host *host = r->host;
    while (walk->include->hash != hash)
        walk->include++;
    const Include *include = walk->include;
    const File *header = include->file;
    if (!header)
        return;
    Text text = text_new(r->arena);
    if (include->entered && r->include_depth < MAX_INCLUDE_DEPTH) {
        write_line_directive(host, &text, header, 1);
        text_add(&text, rewrite_file(r, header).data);
        write_line_directive(host, &text, r->state->file, span_line(hash->span));
    }
    if (host->inlined[header->number]) {
        r->state->has_brook = true;
        replace_span(r, hash->span.begin, end->span.begin, text.data);
    } else if (include->beside) {
        replace_token(r, hash + 2,
                      string_printf(r->arena, "\"%s\"", path_from_output(host, header)));
    }
}

/* Returns the last token that it has dealt with. */
static const Token *skip_disabled(const Token *token)
{
    for (unsigned depth = 0; token[1].kind != TOKEN_END; token++) {
        if (token[1].kind != TOKEN_DIRECTIVE)
            continue;
        Conditional conditional = conditional_of(token + 1);
        if (conditional == CONDITIONAL_IF)
            depth++;
        else if (conditional != CONDITIONAL_NONE && !depth)
            break;
        else if (conditional == CONDITIONAL_END)
            depth--;
    }
    return token;
}

/* Each branch of a conditional starts at the same depth, even if each opens a brace. */
static const Token *visit_directive(Walk *walk, const Token *hash)
{
    Rewriter *r = walk->r;
    const Token *word = hash + 1, *end = directive_end(hash);
    bool in_kernel = hash->span.begin < r->state->removed_until;
    if (word_in(word->text, "define undef ") && find_name(r, word + 1))
        ((HostName *)find_name(r, word + 1))->has_value = false;
    if (is_line_directive(hash) ||
        (token_is(word, "pragma") && (in_kernel || token_is(word + 1, "once")))) {
        replace_span(r, hash->span.begin, end->span.begin, "");
    } else if (token_is(word, "include")) {
        visit_include(walk, hash, end);
    } else if (token_is(word, "define") && word[1].kind == TOKEN_NAME) {
        visit_definition(walk, word + 1, end);
    } else if (conditional_of(hash) == CONDITIONAL_IF) {
        vec_push(r->arena, walk->depth_at_if, r->scopes.count);
        if (token_is(word, "if") && token_is(word + 1, "0") && word + 2 == end)
            return skip_disabled(end);
    } else if (conditional_of(hash) == CONDITIONAL_ELSE && walk->depth_at_if.count) {
        while (r->scopes.count > vec_last(walk->depth_at_if))
            leave_scope(r);
        while (r->scopes.count < vec_last(walk->depth_at_if))
            enter_scope(r, false);
    } else if (conditional_of(hash) == CONDITIONAL_END && walk->depth_at_if.count) {
        walk->depth_at_if.count--;
    }
    return end;
}

/* Stubs that need a struct go where the kernel was, since by then the struct is defined. */
static void write_stubs_in_place(Rewriter *r, const KernelText *kernel)
{
    const Host *host = r->host;
    if (!map_get(&host->kernels, kernel->function->name) || !takes_struct_value(kernel->function))
        return;
    map_put(r->arena, &r->host->mentioned, kernel->function->name, kernel->function);
    Text text = text_new(r->arena);
    if (kernel->is_first)
        declare_kernel(host, &text, kernel->function, host->options.is_header);
    if (kernel->is_last)
        define_kernel(host, &text, kernel->function);
    write_line_directive(host, &text, r->state->file, span_line(kernel->span));
    replace_span(r, kernel->span.begin, kernel->span.begin,
                 string_printf(r->arena, "\n%s", text.data));
}

/* Removes the tokens from here to `end` or the next directive, and returns the last. */
static const Token *remove_text(Walk *walk, const Token *first, uint32_t end)
{
    const Token *last = first;
    while (last[1].span.end <= end && last[1].kind != TOKEN_DIRECTIVE && last[1].kind != TOKEN_END)
        last++;
    replace_span(walk->r, first->span.begin, last->span.end, "");
    walk->previous = NULL;
    return last;
}

static Text rewrite_file(Rewriter *r, const File *file)
{
    FileState state = {.file = file, .declares = NEW_ARRAY(r->arena, bool, file->tokens.count)},
              *outer = r->state;
    Walk walk = {.r = r, .include = file->includes.items};
    r->state = &state;
    r->include_depth++;
    find_kernels(&walk, file);
    for (const Token *token = file->tokens.items; token->kind != TOKEN_END; token++) {
        for (; walk.next_kernel < walk.kernels.count &&
               walk.kernels.items[walk.next_kernel].span.begin <= token->span.begin;
             walk.next_kernel++) {
            const KernelText *kernel = &walk.kernels.items[walk.next_kernel];
            write_stubs_in_place(r, kernel);
            state.has_brook = true;
            if (kernel->span.end > state.removed_until)
                state.removed_until = kernel->span.end;
        }
        if (token->kind == TOKEN_DIRECTIVE)
            token = visit_directive(&walk, token);
        else if (token->span.begin < state.removed_until)
            token = remove_text(&walk, token, state.removed_until);
        else if (!walk.previous && token_is(token, ";") && !r->scopes.count)
            replace_token(r, token, "");
        else if (token_opens_attributes(token))
            token = token_skip(token) - 1;
        else
            visit_code(&walk, token);
    }
    r->host->inlined[file->number] |= state.has_brook;
    r->include_depth--;
    r->state = outer;
    return apply_edits(r->arena, &state);
}

/* Macros such as _GNU_SOURCE count only if they come before every header, ours included. */
static unsigned lines_of_feature_macros(const File *file)
{
    unsigned lines = 0, depth = 0;
    bool has_feature = false;
    for (const Token *hash = file->tokens.items; hash->kind == TOKEN_DIRECTIVE;
         hash = token_skip(hash)) {
        bool is_feature = word_in(hash[1].text, "define undef ") && hash[2].text[0] == '_';
        depth += conditional_of(hash) == CONDITIONAL_IF;
        depth -= depth && conditional_of(hash) == CONDITIONAL_END;
        if (token_is(hash + 1, "include"))
            break;
        has_feature |= is_feature;
        if (has_feature && !depth) {
            lines = span_line(directive_end(hash)->span);
            has_feature = false;
        }
    }
    return lines;
}

HostCode rewrite_host_code(Host *host)
{
    Rewriter r = {.host = host, .arena = host->arena, .held = text_new(host->arena)};
    const File *input = host->files.items[0];
    HostCode code = {.text = rewrite_file(&r, input),
                     .prologue_line = lines_of_feature_macros(input) + 1};
    publish_calls(&r);
    for (unsigned line = 1; line < code.prologue_line; line++)
        code.prologue_at += strcspn(code.text.data + code.prologue_at, "\n") + 1;
    return code;
}
