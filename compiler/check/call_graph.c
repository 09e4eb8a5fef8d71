/* What only the calls between functions show: recursion, size once inlined, and features that a
   kernel uses through its helpers. */
#include "base/limits.h"
#include "check/checker.h"

static void absorb(Function *caller, const Function *callee, unsigned own_depth)
{
    caller->size += callee->size;
    if (own_depth + callee->depth > caller->depth)
        caller->depth = own_depth + callee->depth;
    note_use(&caller->uses_position, callee->uses_position);
    note_use(&caller->uses_group, callee->uses_group);
    note_use(&caller->uses_sync, callee->uses_sync);
    note_use(&caller->uses_shared, callee->uses_shared);
    note_use(&caller->uses_discard, callee->uses_discard);
    note_use(&caller->uses_printf, callee->uses_printf);
}

static void visit(Checker *c, Function *function, unsigned callers)
{
    unsigned own_depth = function->depth;
    function->call_state = CALLS_OPEN;
    vec_each (call, function->calls) {
        Function *callee = call->callee;
        if (callee->call_state == CALLS_OPEN) {
            diag_error(c->diag, call->span,
                       "this call of '%s' is recursive, which a kernel cannot be", callee->name);
            continue;
        }
        if (callee->call_state == CALLS_UNSEEN && callers < MAX_SYNTAX_DEPTH)
            visit(c, callee, callers + 1);
        absorb(function, callee, own_depth);
    }
    if (function->size > MAX_KERNEL_SIZE || function->depth > MAX_SYNTAX_DEPTH) {
        diag_error(c->diag, function->span,
                   "'%s' is too large once its helpers are inlined; the limits are %d operations, "
                   "nested %d deep",
                   function->name, MAX_KERNEL_SIZE, MAX_SYNTAX_DEPTH);
        function->size = function->depth = 0;
    }
    function->call_state = CALLS_DONE;
}

static void refuse_in_reduction(Checker *c, const Function *kernel, Span use, const char *what)
{
    if (kernel->is_reduce && use.source)
        diag_error(c->diag, use, "the reduction '%s' cannot use %s", kernel->name, what);
}

void check_call_graph(Checker *c)
{
    Map called = {0};
    vec_each (definition, c->definitions) {
        if (definition->function->call_state == CALLS_UNSEEN)
            visit(c, definition->function, 0);
        vec_each (call, definition->function->calls) {
            map_put(c->arena, &called, call->callee->name, call->callee);
            if (!call->callee->body)
                diag_error(
                    c->diag, call->span,
                    "'%s' is declared but not defined; a kernel needs the source of its helpers",
                    call->callee->name);
        }
    }
    vec_each (entry, c->program.kernels) {
        const Function *kernel = *entry;
        refuse_in_reduction(c, kernel, kernel->uses_group, "groups");
        refuse_in_reduction(c, kernel, kernel->uses_discard, "'discard'");
        refuse_in_reduction(c, kernel, kernel->uses_printf, "'printf'");
        if (kernel->uses_group.source && !kernel->group[0] && !kernel->is_reduce &&
            kernel->result == &VOID_TYPE && !map_get(&called, kernel->name)) {
            diag_error(c->diag, kernel->uses_group, "'%s' uses groups but has no group size",
                       kernel->name);
            diag_note(c->diag, kernel->span, "write Attribute[GroupSize(64, 1, 1)] before it");
        }
    }
}
