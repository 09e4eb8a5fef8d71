/* Checks the kernel calls in host code as far as tokens can tell, and notes what they show of sizes
   and domains. Whatever is not plain to see is left to the runtime. */
#include "host/rewriter.h"

#include <stdlib.h>

/* Integers, macros for them, and their sums and products. */
static bool read_factor(const Rewriter *r, const Token *token, int64_t *value)
{
    const HostName *name = token->kind == TOKEN_NAME ? find_name(r, token) : NULL;
    char *end;
    if (token_is(token, "("))
        return read_constant(r, token + 1, token_closer(token), value);
    *value = name ? name->value : strtoll(token->text, &end, 0);
    return name ? name->has_value : token->kind == TOKEN_NUMBER && (!*end || word_in(end, "u U "));
}

bool read_constant(const Rewriter *r, const Token *first, const Token *end, int64_t *value)
{
    enum { LONGEST = 64 };
    int64_t product = 1, factor;
    *value = 0;
    for (const Token *token = first;
         token < end && end - first < LONGEST && read_factor(r, token, &factor); token++) {
        if (factor < 0 || factor > INT32_MAX || (product *= factor) > INT32_MAX)
            return false;
        token = token_skip(token);
        if (token >= end || token_is(token, "+")) {
            *value += product;
            product = 1;
        }
        if (token >= end || !word_in(token->text, "+ * "))
            return token >= end && *value <= INT32_MAX;
    }
    return false;
}

/* The arguments of the call whose ( this is, if all are constants. */
static bool read_constants(const Rewriter *r, const Token *open, int64_t *values, size_t count)
{
    const Token *first = open + 1;
    for (size_t i = 0; i < count && token_is(open, "("); i++) {
        const Token *end = expression_end(first);
        if (!read_constant(r, first, end, &values[i]) || !token_is(end, i + 1 < count ? "," : ")"))
            return false;
        first = end + 1;
    }
    return token_is(open, "(");
}

KnownUses *uses_of(Host *host, const Function *kernel)
{
    KnownUses *uses = map_get(&host->uses, kernel->name);
    if (!uses)
        map_put(host->arena, &host->uses, kernel->name, uses = NEW(host->arena, KnownUses));
    return uses;
}

void note_domain(Rewriter *r, const Token *name, const Function *kernel)
{
    const Token *vector = name + 4, *end = token_skip(name + 3);
    bool stands_alone = word_in(token_before(r, name)->text, "; { } ") && token_is(end, ";");
    uses_of(r->host, kernel)->sets_domain = true;
    r->sized_call = NULL;
    if (token_is(name + 2, "domainOffset"))
        map_put(r->arena, &r->offset_kernels, kernel->name, kernel);
    else if (stands_alone && word_in(vector->text, "uint4 brt_uint4 ") &&
             read_constants(r, vector + 1, r->size, MAX_RANK))
        r->sized_call = end + 1;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void check_stream(Rewriter *r, const Token *token, const HostName *stream,
                         const Symbol *parameter)
{
    Diagnostics *diag = r->host->diag;
    const Type *type = stream->type;
    bool same_type = !type || type == parameter->type ||
                     (type->kind == TYPE_NUMERIC && type->width == parameter->type->width &&
                      scalar_in_memory(type->scalar) == scalar_in_memory(parameter->type->scalar));
    bool same_rank = true, is_lower = stream->rank && stream->rank < parameter->rank;
    for (unsigned d = parameter->rank; d > 0 && d < stream->rank; d++)
        same_rank &= stream->extents[d] == 1;
    if (parameter->kind == SYMBOL_CONSTANT)
        diag_error(diag, token->span, "'%s' is a stream, but '%s' is a constant", token->text,
                   parameter->name);
    else if (!same_type)
        diag_error(diag, token->span, "'%s' holds '%s', but '%s' needs '%s'", token->text,
                   type->name, parameter->name, parameter->type->name);
    else if (is_lower && parameter->kind == SYMBOL_GATHER)
        diag_warning(
            diag, WARN_GATHER_RANK, token->span,
            "'%s' has %u dimension%s and '%s' has %u, so the slower subscripts all read as 0",
            token->text, stream->rank, plural(stream->rank), parameter->name, parameter->rank);
    else if (!same_rank || is_lower)
        diag_error(diag, token->span, "'%s' has %u dimension%s, but '%s' needs %u", token->text,
                   stream->rank, plural(stream->rank), parameter->name, parameter->rank);
    else
        return;
    diag_note(diag, parameter->span, "the parameter is declared here");
}

static void check_argument(Rewriter *r, const Token *first, const Token *end,
                           const Symbol *parameter)
{
    const HostName *name = first + 1 == end ? find_name(r, first) : NULL;
    bool is_number = first + 1 == end && (first->kind == TOKEN_NUMBER || (name && name->is_number));
    bool takes_number =
        parameter->kind == SYMBOL_CONSTANT || (parameter->kind == SYMBOL_REDUCE && name);
    if (name && name->is_stream && !name->indirection) {
        check_stream(r, first, name, parameter);
    } else if (is_number && !takes_number) {
        diag_error(r->host->diag, first->span, "'%s' is not a stream, but '%s' needs one",
                   first->text, parameter->name);
        diag_note(r->host->diag, parameter->span, "the parameter is declared here");
    }
}

/* A name that is not declared may be a macro for any number of arguments. */
static bool may_hide_commas(const Rewriter *r, const Token *first)
{
    return first->kind == TOKEN_NAME && !find_name(r, first) && !builtin_type(first->text);
}

static bool read_domain(const Rewriter *r, const Token *domain, KnownCall *call)
{
    int64_t numbers[4] = {0};
    size_t rank = token_is(domain, "brt_domain_1d") ? 1 : token_is(domain, "brt_domain_2d") ? 2 : 0;
    if (!rank || !read_constants(r, domain + 1, numbers, 2 * rank))
        return false;
    for (size_t d = 0; d < MAX_RANK; d++) {
        call->origin[d] = d < rank ? numbers[rank - 1 - d] : 0;
        call->count[d] = d < rank ? numbers[2 * rank - 1 - d] : 1;
    }
    return call->count[0] && call->count[1];
}

void check_host_call(Rewriter *r, const Token *name, const Function *kernel, bool takes_domain)
{
    size_t expected = kernel->parameters.count, count = 0;
    uses_of(r->host, kernel)->sets_domain |= takes_domain;
    if (r->in_macro || r->host->options.skips_call_checks ||
        !file_line_is_active(r->state->file, span_line(name->span)))
        return;
    HostCall call = {
        kernel,
        NEW_ARRAY(r->arena, const HostName *, expected),
        {.span = name->span, .arguments = NEW_ARRAY(r->arena, KnownArgument, expected + 1)},
        takes_domain};
    const Token *first = name + 2;
    if (takes_domain) {
        call.known.has_domain = read_domain(r, first, &call.known);
        first = token_skip(expression_end(first));
    } else if (name == r->sized_call && r->size[0] && !map_get(&r->offset_kernels, kernel->name)) {
        call.known.has_domain = true;
        for (unsigned d = 0; d < MAX_RANK; d++)
            call.known.count[d] = r->size[d] ? r->size[d] : 1;
    }

    VEC(const Token *) starts = {0};
    bool is_certain = true;
    for (const Token *close = token_closer(name + 1); first < close;
         first = expression_end(first) + 1, count++) {
        vec_push(r->arena, starts, first);
        is_certain &= !may_hide_commas(r, first);
    }
    for (const Token *token = name; token < first && token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_DIRECTIVE)
            return;
    if (count > expected || (count < expected && is_certain)) {
        diag_error(r->host->diag, name->span, "'%s' takes %zu argument%s, not %zu", kernel->name,
                   expected, plural(expected), count);
        diag_note(r->host->diag, kernel->span, "it is declared here");
    }
    for (size_t i = 0; i < count && count == expected; i++) {
        const Symbol *parameter = kernel->parameters.items[i];
        const Token *start = starts.items[i], *end = expression_end(start);
        KnownArgument *known = &call.known.arguments[i];
        check_argument(r, start, end, parameter);
        if (parameter->kind == SYMBOL_CONSTANT)
            known->is_known =
                is_scalar_type(parameter->type) && is_integer(parameter->type->scalar) &&
                parameter->type->scalar != BOOL && read_constant(r, start, end, &known->value);
        else if (start + 1 == end)
            call.streams[i] = find_name(r, start);
        if (call.streams[i] && parameter->kind == SYMBOL_VOUT)
            ((HostName *)call.streams[i])->may_change = true;
    }
    if (count == expected)
        vec_push(r->arena, r->calls, call);
}

/* Only at the end is it known which streams keep their sizes, and which kernels get a domain. */
void publish_calls(Rewriter *r)
{
    vec_each (call, r->calls) {
        KnownUses *uses = uses_of(r->host, call->kernel);
        for (size_t i = 0; i < call->kernel->parameters.count; i++) {
            const HostName *stream = call->streams[i];
            if (!stream || !stream->is_stream || stream->may_change || !stream->rank)
                continue;
            KnownArgument *known = &call->known.arguments[i];
            known->is_known = true;
            for (unsigned d = 0; d < MAX_RANK; d++)
                known->is_known &=
                    (known->extents[d] = d < stream->rank ? stream->extents[d] : 1) > 0;
        }
        if (call->known.has_domain || (!call->takes_domain && !uses->sets_domain))
            vec_push(r->arena, uses->calls, call->known);
    }
}
