/* Values as OpenCL C expressions. */
#include "print/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How tightly an expression binds. Rarer operators are always given parentheses. */
typedef enum { LOOSEST, COMPARISON, SUM, PRODUCT, UNARY, PRIMARY } Binding;

static void print_within(Printer *p, const Value *value, Binding needed);

const char *opencl_type(Printer *p, Scalar scalar, unsigned lanes)
{
    if (lanes == 1)
        return scalar_name(scalar);
    return string_printf(p->arena, "%s%u", scalar_name(scalar == BOOL ? INT : scalar), lanes);
}

static void print_real(Text *out, Scalar scalar, double real)
{
    if (!isfinite(real)) {
        text_printf(out, "%s%s", scalar == DOUBLE ? "(double)" : "",
                    isnan(real) ? "NAN"
                    : real < 0  ? "-INFINITY"
                                : "INFINITY");
        return;
    }
    char digits[32];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if ((scalar == FLOAT ? strtof(digits, NULL) : strtod(digits, NULL)) == real)
            break;
    }
    text_printf(out, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
                scalar == FLOAT ? "f" : "");
}

void print_number(Text *out, Scalar scalar, Number number)
{
    if (is_float(scalar))
        print_real(out, scalar, number.real);
    else if (scalar == BOOL)
        text_add(out, number.integer ? "true" : "false");
    else if (scalar < INT)
        text_printf(out, "(%s)%" PRId64, scalar_name(scalar), number.integer);
    else if (is_signed(scalar) && number.integer == scalar_min(scalar))
        text_add(out, scalar == INT ? "INT_MIN" : "LONG_MIN");
    else if (is_signed(scalar))
        text_printf(out, "%" PRId64 "%s", number.integer, scalar == LONG ? "L" : "");
    else
        text_printf(out, "%" PRIu64 "%s", (uint64_t)number.integer, scalar == ULONG ? "UL" : "u");
}

static bool is_spelled_out(const Printer *p, const Value *value)
{
    return !p->usage[value->id].name;
}

/* Signed overflow is undefined in OpenCL C, so such arithmetic is done unsigned. */
static bool wraps(const Value *value)
{
    return value->opcode == IR_BINARY && is_signed(value->type) && !value->exact &&
           (value->op <= OP_MUL || value->op == OP_SHL);
}

static bool divides_lanes(const Value *value)
{
    return ir_is_true_division(value) && value->lanes > 1 &&
           (value->type == INT || value->type == UINT);
}

static Binding operator_binding(Operator op)
{
    return op <= OP_SUB ? SUM : op <= OP_REM ? PRODUCT : is_comparison(op) ? COMPARISON : LOOSEST;
}

static Binding binding_of(const Printer *p, const Value *value)
{
    if (!is_spelled_out(p, value))
        return PRIMARY;
    if (value->opcode == IR_SELECT && value->operands[0]->lanes == 1)
        return LOOSEST;
    bool is_call =
        ir_is_binary(value, OP_MIN) || ir_is_binary(value, OP_MAX) || divides_lanes(value);
    if (value->opcode == IR_BINARY && !wraps(value) && !is_call)
        return operator_binding(value->op);
    return value->type == BOOL && (value->opcode == IR_CONVERT || value->opcode == IR_LANE)
               ? COMPARISON
               : UNARY;
}

/* Closes a call that is open. */
static void print_arguments(Printer *p, Value *const operands[], unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        text_add(p->out, i ? ", " : "");
        print_operand(p, operands[i]);
    }
    text_add(p->out, ")");
}

static void print_call(Printer *p, const char *name, Value *const operands[], unsigned count)
{
    text_printf(p->out, "%s(", name);
    print_arguments(p, operands, count);
}

static void print_unsigned_arithmetic(Printer *p, const Value *value);

static void print_as_unsigned(Printer *p, const Value *value, Binding needed)
{
    Scalar type = unsigned_of(value->type);
    if (is_spelled_out(p, value) && wraps(value)) {
        bool enclose = operator_binding(value->op) < needed;
        text_add(p->out, enclose ? "(" : "");
        print_unsigned_arithmetic(p, value);
        text_add(p->out, enclose ? ")" : "");
    } else if (value->opcode == IR_CONSTANT && value->number.integer >= 0) {
        print_number(p->out, type, value->number);
    } else if (value->lanes == 1) {
        text_printf(p->out, "(%s)", scalar_name(type));
        print_within(p, value, UNARY);
    } else {
        print_call(p, string_printf(p->arena, "as_%s", opencl_type(p, type, value->lanes)),
                   (Value **)&value, 1);
    }
}

static Binding side_binding(Operator op, int side)
{
    Binding binding = operator_binding(op);
    return binding == LOOSEST ? UNARY : side || binding == COMPARISON ? binding + 1 : binding;
}

static void print_unsigned_arithmetic(Printer *p, const Value *value)
{
    /* A scalar cannot be shifted by a vector. */
    if (value->op == OP_SHL && value->lanes > 1 && value->operands[0]->opcode == IR_CONSTANT)
        text_printf(p->out, "(%s)", opencl_type(p, unsigned_of(value->type), value->lanes));
    print_as_unsigned(p, value->operands[0], side_binding(value->op, 0));
    text_printf(p->out, " %s ", operator_text(value->op));
    print_as_unsigned(p, value->operands[1], side_binding(value->op, 1));
}

/* Comparing vectors gives integers of the operands' size. */
static bool needs_mask_conversion(const Value *compared)
{
    return compared->lanes > 1 && scalar_size(compared->type) != sizeof(int32_t) &&
           compared->type != BOOL;
}

static void print_binary(Printer *p, const Value *value)
{
    const char *text = operator_text(value->op);
    if (value->op == OP_MIN || value->op == OP_MAX) {
        print_call(p, string_printf(p->arena, "%s%s", is_float(value->type) ? "f" : "", text),
                   value->operands, 2);
        return;
    }
    if (divides_lanes(value)) {
        text_printf(p->out, "BRT_%s(%s, %u, ", value->op == OP_DIV ? "QUOTIENT" : "REMAINDER",
                    scalar_name(value->type), value->lanes);
        print_arguments(p, value->operands, 2);
        return;
    }
    if (wraps(value)) {
        text_printf(p->out, value->lanes > 1 ? "as_%s(" : "(%s)(",
                    opencl_type(p, value->type, value->lanes));
        print_unsigned_arithmetic(p, value);
        text_add(p->out, ")");
        return;
    }
    bool is_logical = value->operands[0]->type == BOOL && value->lanes == 1;
    bool converts = is_comparison(value->op) && needs_mask_conversion(value->operands[0]);
    if (is_logical)
        text = value->op == OP_AND  ? "&&"
               : value->op == OP_OR ? "||"
               : value->op == OP_EQ ? "=="
                                    : "!=";
    if (converts)
        text_printf(p->out, "convert_int%u(", value->lanes);
    for (int side = 0; side < 2; side++) {
        text_printf(p->out, side ? " %s " : "%.0s", text);
        print_within(p, value->operands[side],
                     is_logical && text[0] == text[1] && text[0] != '='
                         ? COMPARISON
                         : side_binding(value->op, side));
    }
    text_add(p->out, converts ? ")" : "");
}

static void print_conversion(Printer *p, const Value *value)
{
    const Value *source = value->operands[0];
    const char *from = opencl_type(p, source->type, value->lanes),
               *to = opencl_type(p, value->type, value->lanes);
    if (value->type == BOOL) {
        text_printf(p->out, needs_mask_conversion(source) ? "convert_%s(" : "%.0s", to);
        print_within(p, source, SUM);
        text_printf(p->out, " != (%s)0%s", from, needs_mask_conversion(source) ? ")" : "");
    } else if (is_float(source->type) && is_integer(value->type)) {
        text_printf(p->out, "BRT_TO_INTEGER(%s, %s, ", to, from);
        print_operand(p, source);
        text_add(p->out, ")");
    } else if (value->lanes == 1) {
        text_printf(p->out, "(%s)", to);
        print_within(p, source, UNARY);
    } else {
        text_printf(p->out, "convert_%s(%s", to, source->type == BOOL ? "-" : "");
        print_within(p, source, source->type == BOOL ? PRIMARY : LOOSEST);
        text_add(p->out, ")");
    }
}

/* Clang spells ?: on vectors out in bit operations, and does not always find the blend again. */
static void print_blend(Printer *p, const Value *value)
{
    static const char *const MASKS[] = {[1] = "char", [2] = "short", [8] = "long"};
    text_add(p->out, "select(");
    for (unsigned arm = 2; arm >= 1; arm--) {
        print_operand(p, value->operands[arm]);
        text_add(p->out, ", ");
    }
    if (needs_mask_conversion(value))
        print_call(
            p,
            string_printf(p->arena, "convert_%s%u", MASKS[scalar_size(value->type)], value->lanes),
            value->operands, 1);
    else
        print_operand(p, value->operands[0]);
    text_add(p->out, ")");
}

static void print_select(Printer *p, const Value *value)
{
    bool is_narrow = value->lanes == 1 && value->type > BOOL && value->type < INT;
    if (is_narrow)
        text_printf(p->out, "(%s)(", scalar_name(value->type));
    print_within(p, value->operands[0], COMPARISON);
    for (unsigned arm = 1; arm <= 2; arm++) {
        text_add(p->out, arm == 1 ? " ? " : " : ");
        print_within(p, value->operands[arm], SUM);
    }
    text_add(p->out, is_narrow ? ")" : "");
}

static void print_pack(Printer *p, const Value *value)
{
    text_printf(p->out, "(%s)(", opencl_type(p, value->type, value->lanes));
    for (unsigned i = 0; i < value->count; i++) {
        text_add(p->out, i == 0 ? "" : i % 8 ? ", " : ",\n            ");
        text_add(p->out, value->type == BOOL ? "-(int)" : "");
        print_within(p, value->operands[i], value->type == BOOL ? UNARY : LOOSEST);
    }
    text_add(p->out, ")");
}

static void print_lane(Printer *p, const Value *value)
{
    const Value *lane = value->operands[1];
    const char *vector = p->usage[value->operands[0]->id].name;
    if (lane->opcode == IR_CONSTANT) {
        text_printf(p->out, "%s.s%" PRIx64, vector, (uint64_t)lane->number.integer);
    } else {
        text_printf(p->out, "BRT_LANE(%s, %s, ",
                    scalar_name(value->type == BOOL ? INT : value->type), vector);
        print_operand(p, lane);
        text_add(p->out, ")");
    }
    text_add(p->out, value->type == BOOL ? " != 0" : "");
}

static void print_offset(Printer *p, const Value *access)
{
    unsigned unit = scalar_size(pointee_of(access->memory));
    unsigned scale = access->memory->element->size / unit;
    print_within(p, access->operands[0], scale > 1 ? PRODUCT : SUM);
    if (scale > 1)
        text_printf(p->out, " * %u", scale);
    if (access->index)
        text_printf(p->out, " + %u", access->index / unit);
}

void print_address(Printer *p, const Value *access)
{
    const Memory *memory = access->memory;
    if (access->type != pointee_of(memory))
        text_printf(p->out, "(%s%s %s *)", memory->writable ? "" : "const ", space_name(memory),
                    scalar_name(access->type));
    text_printf(p->out, "&%s[", pointer_name(p, memory));
    print_offset(p, access);
    text_add(p->out, "]");
}

static bool is_macro(const Value *access)
{
    return access->lanes > 1 && access->memory->space == SPACE_GLOBAL;
}

/* An lvalue, or a macro call that is left open. */
static void print_access(Printer *p, const Value *access, const char *verb)
{
    static const char *const SUFFIXES[] = {"", "_ALIGNED", "_TILE", "_STREAM"};
    if (access->lanes > 1 && !is_macro(access)) {
        text_printf(p->out, "*(%s %s *)", space_name(access->memory),
                    opencl_type(p, access->type, access->lanes));
        print_address(p, access);
    } else if (access->lanes > 1) {
        text_printf(p->out, "BRT_%s%s(%s, %u, ", verb, SUFFIXES[access->alignment],
                    scalar_name(access->type), access->lanes);
        print_address(p, access);
        if (access->alignment >= ALIGNED_IF_FLAGGED)
            p->result->flags |= 1U
                                << (access->alignment == ALIGNED_IF_FLAGGED ? BRT_FLAG_ALIGNED
                                                                            : BRT_FLAG_STREAMING);
    } else if (access->type != pointee_of(access->memory)) {
        text_add(p->out, "*");
        print_address(p, access);
    } else {
        text_printf(p->out, "%s[", pointer_name(p, access->memory));
        print_offset(p, access);
        text_add(p->out, "]");
    }
}

void print_write(Printer *p, const Value *write)
{
    print_access(p, write, "STORE");
    text_add(p->out, is_macro(write) ? ", " : " = ");
    print_operand(p, write->operands[1]);
    text_add(p->out, is_macro(write) ? ")" : "");
}

static void print_atomic(Printer *p, const Value *value)
{
    text_printf(p->out, "%s_%s(", value->type >= LONG ? "atom" : "atomic", value->name);
    print_address(p, value);
    for (unsigned i = 1; i < value->count; i++) {
        text_add(p->out, ", ");
        print_operand(p, value->operands[i]);
    }
    text_add(p->out, ")");
}

static void print_leaf(Printer *p, const Value *value)
{
    static const char *const FLAGS[] = {
#define X(name) "BRT_" #name,
        BRT_FLAGS(X)
#undef X
    };
    if (value->opcode == IR_FLAG) {
        text_add(p->out, FLAGS[value->index]);
        p->result->flags |= 1U << value->index;
    } else if (value->opcode == IR_WORK_ITEM) {
        text_printf(p->out, "(long)%s(%u)", value->name, value->index);
    } else if (value->opcode == IR_STRING) {
        text_add(p->out, value->name);
    } else if (value->lanes == 1) {
        print_number(p->out, value->type, value->number);
    } else {
        text_printf(p->out, "(%s)(", opencl_type(p, value->type, value->lanes));
        print_number(p->out, value->type == BOOL ? INT : value->type,
                     value->type == BOOL ? (Number){-value->number.integer} : value->number);
        text_add(p->out, ")");
    }
}

const char *math_name(const Printer *p, const Value *value)
{
    const char *ours = value->type == FLOAT  ? "exp log pow sin cos rsqrt "
                       : value->type == UINT ? "mul_hi "
                                             : "";
    bool is_ours = value->lanes >= BRT_CPU_LANES / 2 && word_in(value->name, ours);
    return is_ours ? string_printf(p->arena, "brt_%s%u", value->name, value->lanes) : value->name;
}

void print_expression(Printer *p, const Value *value)
{
    switch (value->opcode) {
    case IR_BINARY: print_binary(p, value); break;
    case IR_NOT:
    case IR_NEGATE:
        text_add(p->out, value->opcode == IR_NEGATE ? "-" : value->lanes > 1 ? "~" : "!");
        print_within(p, value->operands[0], PRIMARY);
        break;
    case IR_CONVERT: print_conversion(p, value); break;
    case IR_BITCAST:
        print_call(p, string_printf(p->arena, "as_%s", opencl_type(p, value->type, value->lanes)),
                   value->operands, 1);
        break;
    case IR_SELECT: (value->operands[0]->lanes > 1 ? print_blend : print_select)(p, value); break;
    case IR_MATH: print_call(p, math_name(p, value), value->operands, value->count); break;
    case IR_PACK: print_pack(p, value); break;
    case IR_LANE: print_lane(p, value); break;
    case IR_ANY: print_call(p, "BRT_ANY", value->operands, 1); break;
    case IR_READ:
        print_access(p, value, "LOAD");
        text_add(p->out, is_macro(value) ? ")" : "");
        break;
    case IR_ATOMIC: print_atomic(p, value); break;
    case IR_PRINT: print_call(p, "printf", value->operands, value->count); break;
    default: print_leaf(p, value); break;
    }
}

static void print_within(Printer *p, const Value *value, Binding needed)
{
    bool enclose = binding_of(p, value) < needed;
    text_add(p->out, enclose ? "(" : "");
    if (is_spelled_out(p, value))
        print_expression(p, value);
    else
        text_add(p->out, p->usage[value->id].name);
    text_add(p->out, enclose ? ")" : "");
}

void print_operand(Printer *p, const Value *value)
{
    print_within(p, value, LOOSEST);
}
