/* Expressions in host code: methods and assignments of streams, constructors, and kernel calls. */
#include "host/rewriter.h"

#include <string.h>

const Token *expression_end(const Token *first)
{
    const Token *token = first;
    for (unsigned questions = 0; token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE_END;
         token = token_skip(token)) {
        questions += token_is(token, "?");
        if (token_closes(token) || token_is(token, ";") || (token_is(token, ",") && !questions) ||
            (token_is(token, ":") && !questions--))
            break;
    }
    return token;
}

/* The tokens [first, last] denote a stream, once `indirection` is used up. */
typedef struct {
    const Token *first, *last;
    unsigned indirection;
    bool is_variable;
} Operand;

/* Returns whether the result is a stream again. */
static bool rewrite_method(Rewriter *r, Operand *operand)
{
    const Token *dot = operand->last + 1, *method = dot + 1, *open = dot + 2;
    if (!word_in(method->text,
                 "domain execDomain read write assign error errorLog finish isSync ") ||
        !token_is(open, "("))
        return false;
    bool has_arguments = !token_is(open + 1, ")");
    insert_before(r, operand->first,
                  string_printf(r->arena, "BRT_METHOD%s(%s, %s", has_arguments ? "" : "0",
                                method->text, operand->indirection ? "*" : ""));
    replace_token(r, dot, "");
    replace_token(r, method, "");
    replace_token(r, open, has_arguments ? ", " : "");
    *operand = (Operand){operand->first, token_closer(open), 0, false};
    return word_in(method->text, "domain execDomain ") && token_is(operand->last, ")");
}

static bool is_parenthesized(const Rewriter *r, const Operand *operand)
{
    const Token *open = token_before(r, operand->first);
    if (!token_is(open, "(") || !token_is(operand->last + 1, ")"))
        return false;
    const Token *before = token_before(r, open);
    return before->kind != TOKEN_NAME || word_in(before->text, "return else do ");
}

static void rewrite_stream_use(Rewriter *r, const Token *name, unsigned indirection)
{
    Operand operand = {name, name, indirection, true};
    for (;;) {
        const Token *next = operand.last + 1;
        if (operand.indirection && token_is(next, "[") && token_closes(token_closer(next))) {
            operand.last = token_closer(next);
            operand.indirection--;
        } else if (token_is(next, ".") ? !operand.indirection
                                       : token_is(next, "->") && operand.indirection <= 1) {
            if (next[1].kind != TOKEN_NAME || !rewrite_method(r, &operand))
                return;
        } else if (operand.indirection && token_is(token_before(r, operand.first), "*")) {
            operand.first--;
            operand.indirection--;
        } else if (is_parenthesized(r, &operand)) {
            operand.first--;
            operand.last++;
        } else {
            break;
        }
    }
    const Token *equals = operand.last + 1;
    if (operand.indirection || !token_is(equals, "="))
        return;
    if (!operand.is_variable) {
        diag_error(r->host->diag, equals->span,
                   "a view cannot be assigned; use its assign() to copy elements");
        return;
    }
    insert_before(r, operand.first, "BRT_ASSIGN(");
    replace_token(r, equals, ",");
    insert_before(r, expression_end(equals + 1), ")");
}

/* float4 (*p)[2] and float4 (*)(int) are declarators. */
static bool is_constructor(const Rewriter *r, const Token *name)
{
    const Token *open = name + 1, *before = token_before(r, name);
    if (!token_is(open, "(") || word_in(before->text, "new :: ~ struct operator "))
        return false;
    return !token_is(open + 1, "*") || token_is(expression_end(open + 1), ",");
}

static const HostName *stream_at(const Rewriter *r, const Token *first)
{
    while (word_in(first->text, "( * "))
        first++;
    const HostName *name = find_name(r, first);
    return name && name->is_stream ? name : NULL;
}

/* The target may be a stream, a variable or, as in the C API, a pointer. */
static bool rewrite_target(Rewriter *r, const Symbol *target, const Token *first, const Token *end)
{
    if (stream_at(r, first))
        return true;
    for (const Token *token = first; token < end; token = token_skip(token))
        if (word_in(token->text, "& + - NULL "))
            return false;
    replace_span(r, first[-1].span.end, first[-1].span.end,
                 string_printf(r->arena, " BRT_ADDRESS(%s,", host_type(r->arena, target->type)));
    insert_before(r, end, ")");
    return false;
}

static void rewrite_call(Rewriter *r, const Token *name, const Function *kernel)
{
    bool into_stream = false;
    const Token *first = name + 2;
    for (size_t i = 0; i < kernel->parameters.count && !token_is(first, ")"); i++) {
        const Symbol *parameter = kernel->parameters.items[i];
        const Token *end = expression_end(first);
        if (parameter->kind == SYMBOL_REDUCE)
            into_stream = rewrite_target(r, parameter, first, end);
        if (!token_is(end, ","))
            break;
        first = end + 1;
    }
    replace_token(r, name,
                  string_printf(r->arena, into_stream ? "%s_into" : "BRT_CALL(%s)", name->text));
}

static void rewrite_kernel_use(Rewriter *r, const Token *name, const Function *kernel)
{
    if (token_is(name + 1, "(")) {
        check_host_call(r, name, kernel, false);
        rewrite_call(r, name, kernel);
    } else if (token_is(name + 1, ".") && word_in(name[2].text, "domainOffset domainSize ") &&
               token_is(name + 3, "(")) {
        note_domain(r, name, kernel);
        replace_span(r, name->span.begin, name[3].span.end,
                     string_printf(r->arena, "brt_set_next_%s(BRT_KERNEL(%s), ",
                                   token_is(name + 2, "domainSize") ? "size" : "offset",
                                   name->text));
    }
}

/* The kernel k, for the name k_on. */
static const Function *kernel_with_domain(const Rewriter *r, const Token *name)
{
    size_t length = strlen(name->text), stem = length - strlen("_on");
    bool has_suffix = length > strlen("_on") && string_equal(name->text + stem, "_on");
    return has_suffix ? map_get(&r->host->kernels, arena_string(r->arena, name->text, stem)) : NULL;
}

/* Any use but a method, or an argument of a kernel or a transfer, might replace the stream. */
static bool may_rebind(const Rewriter *r, const Token *name)
{
    const Token *callee = r->callee;
    bool is_harmless =
        callee && (word_in(callee->text, "streamRead streamWrite streamPrint streamSize ") ||
                   map_get(&r->host->kernels, callee->text) || kernel_with_domain(r, callee));
    return !token_is(name + 1, ".") && !(is_harmless && word_in(name[1].text, ", ) "));
}

void rewrite_name(Rewriter *r, const Token *name)
{
    map_put(r->arena, &r->host->mentioned, name->text, name);
    if (*declares(r, name) || word_in(token_before(r, name)->text, ". -> :: ## # ") ||
        token_is(name + 1, "##"))
        return;
    const HostName *known = find_name(r, name);
    const Type *type = known || !token_is(name + 1, "(") ? NULL : builtin_type(name->text);
    const Function *kernel = known ? NULL : map_get(&r->host->kernels, name->text);
    /* A macro's parameter has no declaration, but only a stream has a domain. */
    bool has_domain = r->in_macro && token_is(name + 1, ".") && token_is(name + 2, "domain");
    if (known ? known->is_stream : has_domain) {
        if (known && may_rebind(r, name))
            ((HostName *)known)->may_change = true;
        rewrite_stream_use(r, name, known ? known->indirection : 0);
    } else if (kernel) {
        rewrite_kernel_use(r, name, kernel);
    } else if (!known && token_is(name + 1, "(") && kernel_with_domain(r, name)) {
        check_host_call(r, name, kernel_with_domain(r, name), true);
    } else if ((known ? known->is_vector_type : type && type->width > 1) &&
               is_constructor(r, name)) {
        replace_token(r, name, string_printf(r->arena, "BRT_VECTOR(%s", name->text));
        replace_token(r, name + 1, token_is(name + 2, ")") ? ", 0" : ", ");
    }
}
