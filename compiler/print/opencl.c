/* Statements. A value that is used once, close by, is written where it is used; a phi is a
   variable. */
#include "print/printer.h"

const char OPENCL_PRELUDE[] = {
#embed "prelude.cl" suffix(, )
#embed "lane_math.cl" suffix(, 0)
};

static void print_block(Printer *p, const Block *block);

static bool is_periodic(const Value *value)
{
    return value->opcode == IR_MATH && value->lanes > 1 && word_in(value->name, "sin cos tan ");
}

static bool is_emulated_atomic(const Value *value)
{
    return value->opcode == IR_ATOMIC && (value->type < INT || is_float(value->type));
}

/* Macros repeat their arguments, or take their addresses. */
static bool needs_named_operand(const Value *user, unsigned index)
{
    return (user->opcode == IR_LANE && index == 0) || is_periodic(user) ||
           (user->opcode == IR_CONVERT && is_float(user->operands[0]->type) &&
            is_integer(user->type));
}

static void note_use(Printer *p, const Value *value, const Block *block)
{
    p->usage[value->id].uses++;
    p->usage[value->id].used_in = block;
}

static void count_uses(void *context, Value *value)
{
    Printer *p = context;
    bool in_loop = (value->owner ? value->owner : value)->opcode == IR_LOOP;
    for (unsigned i = 0; i < value->count; i++) {
        const Value *used = value->operands[i];
        if (value->owner)
            note_use(p, used, in_loop && i == 0 ? value->owner->block : value->owner->blocks[i]);
        else
            note_use(p, used, in_loop ? value->blocks[0] : value->block);
        p->usage[used->id].feeds_phi |= value->opcode == IR_PHI;
        p->usage[used->id].needs_name |= needs_named_operand(value, i);
    }
}

static void decide_inlining(void *context, Value *value)
{
    enum { LARGEST_EXPRESSION = 7 };
    Printer *p = context;
    Usage *usage = &p->usage[value->id];
    bool is_pure = (value->opcode <= IR_ANY && !is_periodic(value)) ||
                   (value->opcode == IR_READ && !value->memory->writable);
    usage->size = !ir_is_leaf(value) && value->opcode != IR_LANE && value->opcode != IR_CONVERT;
    for (unsigned i = 0; i < value->count; i++)
        usage->size += p->usage[value->operands[i]->id].size;
    usage->is_inlined =
        ir_is_leaf(value) ||
        (is_pure && usage->uses == 1 && usage->used_in == value->block && !usage->needs_name &&
         usage->size < LARGEST_EXPRESSION && (!value->hint || usage->feeds_phi));
    if (!usage->is_inlined)
        usage->size = 0;
    else if (value->opcode == IR_CONVERT && value->operands[0]->opcode == IR_CONVERT)
        usage->size++;
}

static void begin_line(Printer *p)
{
    text_printf(p->out, "%s%*s", p->has_stops ? GENERATED_LINE : "", (int)(4 * p->depth), "");
}

static void print_line(Printer *p, const char *line)
{
    begin_line(p);
    text_add(p->out, line);
}

static const char *begin_declaration(Printer *p, const Value *value, const char *qualifier)
{
    const char *name = fresh_name(p, value->hint);
    begin_line(p);
    text_printf(p->out, "%s%s %s", qualifier, opencl_type(p, value->type, value->lanes), name);
    return name;
}

static const char *declare(Printer *p, const Value *value, const char *qualifier,
                           const Value *initial)
{
    const char *name = begin_declaration(p, value, qualifier);
    if (initial) {
        text_add(p->out, " = ");
        print_operand(p, initial);
    }
    text_add(p->out, ";\n");
    return name;
}

static bool reads_other_phi(const Printer *p, const Value *value, const Value *phi)
{
    if (!p->usage[value->id].is_inlined)
        return value->owner == phi->owner && value != phi;
    for (unsigned i = 0; i < value->count; i++)
        if (reads_other_phi(p, value->operands[i], phi))
            return true;
    return false;
}

/* All at once: a loop's next values may be made of one another's present ones. */
static void assign_phis(Printer *p, const Value *construct, unsigned operand)
{
    const char **saved = NEW_ARRAY(p->arena, const char *, construct->phis.count);
    for (size_t i = 0; i < construct->phis.count; i++) {
        const Value *phi = construct->phis.items[i];
        if (reads_other_phi(p, phi->operands[operand], phi))
            saved[i] = declare(p, phi, "const ", phi->operands[operand]);
    }
    for (size_t i = 0; i < construct->phis.count; i++) {
        const Value *phi = construct->phis.items[i];
        if (phi->operands[operand] == phi)
            continue;
        begin_line(p);
        text_printf(p->out, "%s = %s", p->usage[phi->id].name, saved[i] ? saved[i] : "");
        if (!saved[i])
            print_operand(p, phi->operands[operand]);
        text_add(p->out, ";\n");
    }
}

static void print_arm(Printer *p, const Value *construct, unsigned arm)
{
    if (++p->depth > p->result->depth)
        p->result->depth = p->depth;
    print_block(p, construct->blocks[arm]);
    assign_phis(p, construct, arm);
    p->depth--;
}

static void open_with_condition(Printer *p, const char *before, const Value *condition,
                                const char *after)
{
    print_line(p, before);
    print_operand(p, condition);
    text_add(p->out, after);
}

static void print_if(Printer *p, const Value *branch)
{
    vec_each (phi, branch->phis)
        p->usage[(*phi)->id].name = declare(p, *phi, "", NULL);
    open_with_condition(p, "if (", branch->operands[0], ") {\n");
    print_arm(p, branch, 0);
    if (branch->blocks[1]->values.count || branch->phis.count) {
        print_line(p, "} else {\n");
        print_arm(p, branch, 1);
    }
    print_line(p, "}\n");
}

/* With &&, NVIDIA's compiler spends a branch on each part in every round. */
static void print_loop_test(Printer *p, const Value *test, const char *before, const char *after)
{
    text_add(p->out, before);
    if (ir_is_binary(test, OP_AND) && p->usage[test->id].is_inlined) {
        print_loop_test(p, test->operands[0], "(", ") & ");
        print_loop_test(p, test->operands[1], "(", ")");
    } else {
        print_operand(p, test);
    }
    text_add(p->out, after);
}

static void print_loop(Printer *p, const Value *loop)
{
    vec_each (phi, loop->phis)
        p->usage[(*phi)->id].name = declare(p, *phi, "", (*phi)->operands[0]);
    bool head_is_condition = true;
    vec_each (value, loop->blocks[0]->values)
        head_is_condition &= p->usage[(*value)->id].is_inlined;
    if (loop->unroll) {
        print_line(p, "#pragma unroll ");
        text_printf(p->out, "%u\n", loop->unroll);
    }
    if (head_is_condition) {
        begin_line(p);
        print_loop_test(p, loop->operands[0], "while (", ") {\n");
    } else {
        print_line(p, "for (;;) {\n");
        p->depth++;
        print_block(p, loop->blocks[0]);
        begin_line(p);
        print_loop_test(p, loop->operands[0], "if (!(", "))\n");
        print_line(p, "    break;\n");
        p->depth--;
    }
    print_arm(p, loop, 1);
    print_line(p, "}\n");
}

static void finish_macro(Printer *p, const Value *value, unsigned first_operand, const char *end)
{
    for (unsigned i = first_operand; i < value->count; i++) {
        text_add(p->out, ", ");
        print_operand(p, value->operands[i]);
    }
    text_add(p->out, end);
}

/* These macros are statements, which set a variable. */
static void print_statement_macro(Printer *p, const Value *value)
{
    const char *name = p->usage[value->id].name = declare(p, value, "", NULL);
    begin_line(p);
    if (is_periodic(value)) {
        const char *function = math_name(p, value);
        text_printf(p->out, "BRT_PERIODIC(%s, %s, %s, %s, %s", value->name, function,
                    function == value->name ? "1e4f" : "BRT_LANE_ANGLE", scalar_name(value->type),
                    name);
    } else if (is_float(value->type)) {
        text_printf(p->out, "BRT_FLOAT_ADD(%s, %s, %s, ", space_name(value->memory),
                    value->type == FLOAT ? "float, uint, atomic_cmpxchg"
                                         : "double, ulong, atom_cmpxchg",
                    name);
        print_address(p, value);
    } else {
        text_printf(p->out, "BRT_NARROW_CMPXCHG(%s, %s, %s, ", space_name(value->memory),
                    scalar_name(value->type), name);
        print_address(p, value);
    }
    finish_macro(p, value, !is_periodic(value), ");\n");
}

static void print_statement(Printer *p, const Value *value)
{
    if (value->opcode == IR_IF) {
        print_if(p, value);
    } else if (value->opcode == IR_LOOP) {
        print_loop(p, value);
    } else if (value->opcode == IR_BARRIER) {
        print_line(p, value->index == SPACE_LOCAL
                          ? "barrier(CLK_LOCAL_MEM_FENCE);\n"
                          : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n");
    } else if (value->opcode == IR_STOP) {
        print_stop(p, value);
    } else if (value->opcode == IR_FEED) {
        open_with_condition(p, value->index > 1 ? "BRT_FEED_TILE(" : "BRT_FEED_ONE(",
                            value->operands[0], ");\n");
    } else if (value->opcode == IR_FAULT) {
        begin_line(p);
        text_printf(p->out, "BRT_FAULT(%u, (long8)(", value->site->number);
        print_operand(p, value->operands[0]);
        finish_macro(p, value, 1, "));\n");
    } else if (is_periodic(value) || is_emulated_atomic(value)) {
        print_statement_macro(p, value);
    } else if (p->usage[value->id].uses) {
        p->usage[value->id].name = declare(p, value, "const ", value);
    } else {
        begin_line(p);
        (value->opcode == IR_WRITE ? print_write : print_expression)(p, value);
        text_add(p->out, ";\n");
    }
}

static void print_block(Printer *p, const Block *block)
{
    vec_each (value, block->values)
        if (!p->usage[(*value)->id].is_inlined)
            print_statement(p, *value);
}

OpenclKernel print_opencl(Arena *arena, const Kernel *kernel, const Schedule *schedule)
{
    static const char *const PLANS[] = {
#define X(name, spelling) spelling,
        BRT_PLANS(X)
#undef X
    };
    const Routine *routine = schedule->routine;
    bool is_fed = ir_count(routine->body, IR_FEED);
    OpenclKernel result = {.entry = string_printf(arena, "%s%s%ux%u_%s", is_fed ? "fed_" : "",
                                                  PLANS[schedule->plan], schedule->block[0],
                                                  schedule->block[1], kernel->label),
                           .source = text_new(arena)};
    Printer p = {.arena = arena,
                 .kernel = kernel,
                 .result = &result,
                 .out = &result.source,
                 .usage = NEW_ARRAY(arena, Usage, routine->value_count),
                 .depth = 1,
                 .has_stops = ir_count(routine->body, IR_STOP),
                 .is_fed = is_fed};
    ir_walk(routine, count_uses, &p);
    ir_walk(routine, decide_inlining, &p);
    text_printf(p.out, "\n/* %s: the %s schedule, in tiles of %ux%u */\n", kernel->name,
                PLANS[schedule->plan], schedule->block[0], schedule->block[1]);
    text_add(p.out, is_fed ? "#ifdef BRT_FEED_ONE\n" : "");
    print_signature(&p, schedule);
    if (p.has_stops)
        print_line(&p, "volatile uint brt_stop;\n");
    vec_each (leaf, routine->leaves)
        if (p.usage[(*leaf)->id].needs_name && (*leaf)->lanes > 1)
            p.usage[(*leaf)->id].name = declare(&p, *leaf, "const ", *leaf);
    print_block(&p, routine->body);
    text_add(p.out, is_fed ? "}\n#endif\n" : "}\n");
    return result;
}
