/* Declarations in host code. Those of streams are rewritten; of the others only the names are
   noted, since they may hide a stream or a kernel. */
#include "host/rewriter.h"

typedef struct {
    const Token *first, *end; /* the specifiers */
    const char *type;         /* without qualifiers */
    const char *storage;      /* "static ", "extern " or "" */
    bool is_iterator, is_typedef, is_parameter;
} Specifiers;

typedef struct {
    const Token *first, *name;
    const Token *open, *close; /* the < and > of a stream */
    const Token *after;        /* an initializer's =, a parameter list, or what ends it */
    unsigned pointers, arrays;
} Declarator;

static const char QUALIFIERS[] =
    "const volatile register auto static extern typedef inline iter out ";

/* The > of a stream's sizes; or NULL if this < opens something else. */
static const Token *find_sizes_end(const Token *open)
{
    const Token *token = open + 1;
    while (token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE_END && !token_closes(token) &&
           !word_in(token->text, "> >= ; { < "))
        token = token_skip(token);
    bool is_end = token_is(token, ">=") ||
                  (token_is(token, ">") &&
                   (word_in(token[1].text, "; , ) = [ ") || token[1].kind == TOKEN_DIRECTIVE_END ||
                    token[1].kind == TOKEN_DIRECTIVE));
    return is_end ? token : NULL;
}

static bool read_declarator(const Token *token, Declarator *d)
{
    *d = (Declarator){.first = token};
    bool enclosed = token_is(token, "(") && token_is(token + 1, "*");
    for (token += enclosed; word_in(token->text, "* & const restrict "); token++)
        d->pointers += token_is(token, "*");
    if (token->kind == TOKEN_NAME)
        d->name = token++;
    for (; token_is(token, "["); token = token_skip(token))
        d->arrays++;
    /* f(*p) is a call. */
    if (enclosed && !(token_is(token++, ")") && word_in(token->text, "< [ ( ")))
        return false;
    for (; token_is(token, "["); token = token_skip(token))
        d->arrays++;
    if (token_is(token, "<")) {
        d->open = token;
        if (!(d->close = token = find_sizes_end(token)))
            return false;
        token += token_is(token, ">");
        for (; token_is(token, "["); token = token_skip(token))
            d->arrays++;
    }
    d->after = token;
    return d->open || (d->name && word_in(token->text, "; , ) = ( "));
}

static bool read_specifiers(Rewriter *r, const Token *first, bool is_parameter, Specifiers *s)
{
    const Token *end = first;
    while (end->kind == TOKEN_NAME)
        end++;
    if (end == first ||
        word_in(first->text,
                "return else case goto do sizeof new delete throw using template class namespace "))
        return false;
    bool ends_in_type =
        word_in(end->text, "* & ") || (token_is(end, "(") && token_is(end + 1, "*")) ||
        (is_parameter && token_is(end, "<") && token_is(end + 1, ">") && end - first == 1);
    *s = (Specifiers){first, end - !ends_in_type, .storage = "", .is_parameter = is_parameter};
    Text type = text_new(r->arena);
    for (const Token *token = first; token < s->end; token++) {
        if (word_in(token->text, "static extern "))
            s->storage = token_is(token, "static") ? "static " : "extern ";
        s->is_iterator |= token_is(token, "iter") && token + 1 < s->end;
        s->is_typedef |= token_is(token, "typedef");
        if (unsigned_vector(token))
            text_add(&type, unsigned_vector(token++));
        else if (!word_in(token->text, QUALIFIERS))
            text_printf(&type, "%s%s", type.length ? " " : "", token->text);
    }
    s->type = type.data;
    return type.length && !word_in(s->type, "struct union enum ");
}

static const Type *known_type(const Rewriter *r, const char *name)
{
    vec_each (type, r->host->program->structs)
        if (string_equal((*type)->name, name))
            return *type;
    return builtin_type(name);
}

/* Turns <h, w> into a call that makes the stream; `before` and `after` go around that. */
static void rewrite_sizes(Rewriter *r, const Specifiers *s, const Declarator *d, HostName *name,
                          const char *before, const char *after)
{
    const Token *separators[MAX_RANK + 1];
    unsigned rank = 0;
    for (const Token *token = d->open; token < d->close;
         token = token == d->open ? token + 1 : token_skip(token)) {
        if (token != d->open && !token_is(token, ","))
            continue;
        if (rank < MAX_RANK)
            separators[rank] = token;
        if (rank++)
            replace_token(r, token, "), (long long)(");
        if (token + 1 == d->close || token_is(token + 1, ","))
            diag_error(r->host->diag, token[1].span, "the stream '%s' needs a size here",
                       d->name->text);
    }
    if (rank > MAX_RANK) {
        diag_error(r->host->diag, d->open->span, "the stream '%s' has more than %d dimensions",
                   d->name->text, MAX_RANK);
        return;
    }
    separators[rank] = d->close;
    name->rank = rank;
    for (unsigned i = 0; i < rank; i++) {
        int64_t size;
        bool is_known = read_constant(r, separators[i] + 1, separators[i + 1], &size);
        name->extents[rank - 1 - i] = is_known ? size : 0;
    }
    const Type *type = known_type(r, s->type);
    const char *element = type ? element_constant(r->arena, type)
                               : string_printf(r->arena, "BRT_TYPE_OF(%s)", s->type);
    replace_token(r, d->open,
                  string_printf(r->arena, "%sBRT_NEW(%s, %u, (long long)(", before, element, rank));
    replace_token(
        r, d->close,
        string_printf(r->arena, ")%.*s)%s", 3 * (MAX_RANK - (int)rank), ", 0, 0, 0", after));
}

static const char *how_to_initialize(Rewriter *r, const Specifiers *s, const Declarator *d)
{
    if (!r->scopes.count)
        return string_printf(r->arena, " BRT_AT_START(%s, ", d->name->text);
    return *s->storage ? string_printf(r->arena, " BRT_AT_FIRST_USE(%s, ", d->name->text)
                       : " BRT_SCOPED = (";
}

static void rewrite_variable(Rewriter *r, const Specifiers *s, const Declarator *d, HostName *name)
{
    const char *before = how_to_initialize(r, s, d);
    bool has_value = token_is(d->after, "=") || token_is(d->after, ">=");
    const Token *value = d->after + 1;
    if (has_value && token_is(value, "iter") && token_is(value + 1, "(")) {
        rewrite_sizes(r, s, d, name,
                      string_printf(r->arena, "%sBRT_ITERATOR(%s, ", before, s->type), ", ");
        replace_span(r, d->close->span.end, value[1].span.end, "");
        insert_before(r, token_closer(value + 1), ")");
    } else if (has_value && d->open + 1 == d->close) {
        replace_span(r, d->open->span.begin, d->after->span.end,
                     string_printf(r->arena, "%sBRT_SHARED(", before));
        insert_before(r, expression_end(value), "))");
    } else if (has_value || s->is_iterator) {
        diag_error(r->host->diag, d->name->span,
                   s->is_iterator ? "the iterator '%s' needs '= iter(first, end)'"
                                  : "the stream '%s' cannot have both sizes and an initializer; "
                                    "fill it with streamRead",
                   d->name->text);
    } else {
        rewrite_sizes(r, s, d, name, before, ")");
    }
    if (r->scopes.count && !*s->storage) {
        name->outer_stream = r->stream;
        r->stream = name;
    }
}

static void rewrite_stream(Rewriter *r, const Specifiers *s, const Declarator *d, bool has_body)
{
    HostName *name = d->name ? declare_name(r, d->name) : &(HostName){0};
    name->is_stream = true;
    name->indirection = d->pointers + d->arrays;
    name->type = known_type(r, s->type);
    name->may_change = !r->scopes.count;
    r->state->has_brook |= !r->in_macro;
    bool is_plain =
        d->name && !name->indirection && !s->is_parameter && !string_equal(s->storage, "extern ");
    if (s->is_typedef || (d->arrays && !d->pointers && !s->is_parameter))
        diag_error(r->host->diag, d->open->span,
                   s->is_typedef ? "a typedef cannot name a stream"
                                 : "streams cannot form an array");
    else if (is_plain)
        rewrite_variable(r, s, d, name);
    else
        replace_span(r, d->open->span.begin, d->close->span.begin + 1, "");
    /* A function may assign or swap its parameter, so it holds a reference of its own. */
    if (has_body && d->name && !name->indirection) {
        replace_token(r, d->name, string_printf(r->arena, "brt_given_%s", d->name->text));
        text_printf(&r->held, " brt_handle %s BRT_SCOPED = BRT_HELD(brt_given_%s);", d->name->text,
                    d->name->text);
    }
}

static void declare_other(Rewriter *r, const Specifiers *s, const Declarator *d)
{
    const Type *type = d->pointers || d->arrays ? NULL : builtin_type(s->type);
    HostName *name = declare_name(r, d->name);
    name->is_number = type && !s->is_typedef;
    name->is_vector_type = type && s->is_typedef && type->width > 1;
}

static void replace_specifiers(Rewriter *r, const Specifiers *s)
{
    for (const Token *token = s->first; token < s->end; token++)
        *declares(r, token) = true;
    replace_span(r, s->first->span.begin, s->end[-1].span.end,
                 string_printf(r->arena, "%sbrt_handle", s->storage));
}

static void rewrite_parameters(Rewriter *r, const Token *open)
{
    const Token *close = token_closer(open);
    bool has_body = token_is(close, ")") && token_is(close + 1, "{") && !r->scopes.count;
    enter_scope(r, false);
    for (const Token *token = open + 1; token < close; token++) {
        while (token->kind == TOKEN_DIRECTIVE)
            token = token_skip(token);
        Specifiers s;
        Declarator d;
        if (read_specifiers(r, token, true, &s) && read_declarator(s.end, &d)) {
            if (d.open) {
                replace_specifiers(r, &s);
                rewrite_stream(r, &s, &d, has_body);
            } else {
                declare_other(r, &s, &d);
            }
            token = d.after;
        }
        while (token < close && !token_is(token, ","))
            token = token_skip(token);
    }
    /* The body's braces take the scope over. */
    if (has_body)
        *declares(r, close + 1) = true;
    else
        leave_scope(r);
}

static void rewrite_function(Rewriter *r, const Specifiers *s, const Declarator *d)
{
    *declares(r, d->name) = true;
    if (d->first == s->end && !r->in_macro && remove_dialect_function(r, s->first, d->name))
        return;
    if (r->host->options.uses_c_linkage && !r->scopes.count && !token_is(d->name, "main") &&
        d->first == s->end) {
        if (token_is(s->first, "extern"))
            replace_token(r, s->first, "BRT_C_LINKAGE");
        else if (!*s->storage && !s->is_typedef)
            insert_before(r, s->first, "BRT_C_LINKAGE ");
    }
    rewrite_parameters(r, d->after);
}

static const char *specifiers_text(Rewriter *r, const Specifiers *s)
{
    Text text = text_new(r->arena);
    for (const Token *token = s->first; token < s->end; token++)
        text_printf(&text, "%s ", unsigned_vector(token) ? unsigned_vector(token++) : token->text);
    return text.data;
}

void rewrite_declaration(Rewriter *r, const Token *first)
{
    Specifiers s;
    Declarator d;
    if (!read_specifiers(r, first, false, &s))
        return;
    const Token *comma = NULL;
    for (bool after_stream = false; read_declarator(comma ? comma + 1 : s.end, &d);
         after_stream = d.open) {
        /* A stream is declared apart from its neighbours. */
        if (comma && (d.open || after_stream))
            replace_token(r, comma,
                          string_printf(r->arena, "; %s%s",
                                        d.open ? s.storage : specifiers_text(r, &s),
                                        d.open ? "brt_handle " : ""));
        else if (d.open)
            replace_specifiers(r, &s);

        if (d.open) {
            rewrite_stream(r, &s, &d, false);
        } else if (token_is(d.after, "(") && d.after == d.name + 1) {
            rewrite_function(r, &s, &d);
        } else {
            declare_other(r, &s, &d);
        }
        comma = token_is(d.after, "(") ? token_skip(d.after) : d.after;
        if (!token_is(comma, "{"))
            comma = expression_end(comma);
        if (!token_is(comma, ","))
            return;
    }
}
