/* Prints a .br program of random kernels, each with a second rendering in plain C that spells out
   the language's rules. Usage: generate SEED COUNT */
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum { INT, UINT, LONG, FLOAT, TYPE_COUNT } Type;

static const char *const BROOK_TYPES[] = {"int", "uint", "long", "float"};
static const char *const C_TYPES[] = {"int", "unsigned", "int64_t", "float"};

typedef struct {
    const char *brook, *c;
    const char *factors[2]; /* in C, if it is a float product, which a sum around it fuses */
} Code;

typedef struct {
    Text brook, c;
    unsigned counters; /* i0, i1, ... are in scope */
    unsigned loops;
    bool uses_memory, uses_loops, uses_local;
} Generator;

enum { TILED_EVERY = 5 };

static Arena arena;
static unsigned short random_state[3];

#define PRINT(...) string_printf(&arena, __VA_ARGS__)
#define ONE_OF(...)                                                                                \
    ((const char *const[]){__VA_ARGS__})[below(COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static unsigned below(size_t limit)
{
    return (unsigned)((size_t)nrand48(random_state) % limit);
}

static Code same(const char *text)
{
    return (Code){text, text};
}

static Code parameter(const char *name)
{
    return (Code){name, PRINT("z->%s", name)};
}

static Code expression(Generator *g, Type type, unsigned depth);

static Code infix(Code left, const char *op, Code right)
{
    return (Code){PRINT("(%s %s %s)", left.brook, op, right.brook),
                  PRINT("(%s %s %s)", left.c, op, right.c)};
}

static Code simple_integer(const Generator *g)
{
    switch (below(6)) {
    case 0: return parameter(ONE_OF("k0", "k1"));
    case 1: return same(PRINT("%u", below(9)));
    case 2: return (Code){"instance().y", "z->y"};
    case 3: return g->counters ? same(PRINT("i%u", below(g->counters))) : parameter("k1");
    default:
        return g->counters && below(2) ? same(PRINT("i%u", g->counters - 1))
                                       : (Code){"instance().x", "z->x"};
    }
}

static Code call(Type type, const char *brook, const char *c, Code a, Code b)
{
    return (Code){PRINT("%s(%s, %s)", brook, a.brook, b.brook),
                  PRINT("(%s)%s(%s, %s)", C_TYPES[type], c, a.c, b.c)};
}

static Code integer_operation(Type type, Code a, Code b)
{
    const char *op = ONE_OF("+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "min", "max");
    Code code = infix(a, op, b);
    if (op[0] == 'm')
        return call(type, op, op[1] == 'i' ? "lesser" : "greater", a, b);
    if (op[0] == '/' || op[0] == '%')
        code.c = PRINT("%s_%s(%s, %s)", op[0] == '/' ? "divide" : "remainder", BROOK_TYPES[type],
                       a.c, b.c);
    if (op[1])
        code.c =
            PRINT("(%s)((%s)%s %s (%s & %d))", C_TYPES[type],
                  op[0] == '<' ? "uint64_t" : C_TYPES[type], a.c, op, b.c, type == LONG ? 63 : 31);
    return code;
}

/* Mostly of the forms that the range analysis follows. */
static Code subscript(Generator *g, unsigned depth)
{
    if (!depth || !below(3))
        return below(8) ? simple_integer(g) : expression(g, INT, 1);
    if (!below(8)) /* wrapped or clamped, as stencils are */
        return integer_operation(INT, infix((Code){"instance().x", "z->x"}, "+", simple_integer(g)),
                                 parameter(ONE_OF("k0", "k1")));
    Code a = subscript(g, depth - 1), b = subscript(g, depth - 1);
    return below(2) ? infix(a, ONE_OF("+", "+", "-"), b) : integer_operation(INT, a, b);
}

static Code condition(Generator *g, unsigned depth)
{
    if (depth && !below(4)) {
        Code first = condition(g, depth - 1);
        return infix(first, ONE_OF("&&", "||"), condition(g, depth - 1));
    }
    Type type = below(TYPE_COUNT);
    bool on_index = below(2);
    Code left = on_index ? subscript(g, 1) : expression(g, type, depth);
    Code right = on_index ? subscript(g, 1) : expression(g, type, depth);
    return infix(left, ONE_OF("<", "<", "<=", ">", ">=", "==", "!="), right);
}

static Code leaf(Generator *g, Type type)
{
    if (type == FLOAT)
        return below(2) ? same(ONE_OF("vf", "wf", "0.1f", "3.0f", "-2.5f"))
                        : parameter(ONE_OF("a", "a", "f0"));
    if (type != INT)
        return same(type == UINT ? ONE_OF("vu", "7u", "4000000000u")
                                 : ONE_OF("vl", "3L", "-5000000000L"));
    return below(3) ? (below(2) ? simple_integer(g) : parameter("b"))
                    : same(ONE_OF("vi", "wi", "(int)vc", "(int)vs", "2147483647"));
}

static Code conversion(Generator *g, Type to, unsigned depth)
{
    static const char *const LIMITS[] = {"INT_MIN, INT_MAX", "0, UINT_MAX", "INT64_MIN, INT64_MAX"};
    Type from = below(TYPE_COUNT);
    Code value = expression(g, from, depth);
    return (Code){PRINT("(%s)(%s)", BROOK_TYPES[to], value.brook),
                  from == FLOAT && to != FLOAT
                      ? PRINT("(%s)to_integer(%s, %s)", C_TYPES[to], value.c, LIMITS[to])
                      : PRINT("(%s)(%s)", C_TYPES[to], value.c)};
}

static Code float_sum(Code a, const char *op, Code b)
{
    Code code = infix(a, op, b);
    if (a.factors[0])
        code.c = PRINT("fmaf(%s, %s, %s(%s))", a.factors[0], a.factors[1], op, b.c);
    else if (b.factors[0])
        code.c = PRINT("fmaf(%s(%s), %s, %s)", op, b.factors[0], b.factors[1], a.c);
    return code;
}

static Code float_operation(Code a, Code b)
{
    const char *op = ONE_OF("+", "+", "-", "*", "*", "/", "min", "sqrt", "floor", "fabs");
    if (op[0] == '+' || op[0] == '-')
        return float_sum(a, op, b);
    /* Which zero min gives is open, and adding 0 settles it. */
    if (op[0] == 'm')
        return infix(call(FLOAT, "min", "fminf", a, b), "+", same("0.0f"));
    if (op[1])
        return (Code){PRINT("%s(%s)", op, a.brook), PRINT("%sf(%s)", op, a.c)};
    Code code = infix(a, op, b);
    return op[0] == '*' ? (Code){code.brook, code.c, {a.c, b.c}} : code;
}

static Code gather(Generator *g, Type type)
{
    Code x = subscript(g, 2), y = subscript(g, 1);
    if (type == INT)
        return (Code){PRINT("h[%s][%s]", y.brook, x.brook),
                      PRINT("z->h[to_edge(%s, H_ROWS)][to_edge(%s, H_COLUMNS)]", y.c, x.c)};
    if (below(3))
        return (Code){PRINT("g[%s]", x.brook), PRINT("z->g[to_edge(%s, G)]", x.c)};
    const char *offset = ONE_OF("1.0f", "0.5f", "-2.0f");
    return (Code){PRINT("g[(indexof o).x + %s]", offset),
                  PRINT("z->g[to_edge(floorf((float)z->x + %s), G)]", offset)};
}

static Code expression(Generator *g, Type type, unsigned depth)
{
    unsigned choice = depth ? below(10) : 0;
    if (choice == 0)
        return leaf(g, type);
    if (choice == 1)
        return conversion(g, type, depth - 1);
    if (choice <= 3 && g->uses_memory && (type == INT || type == FLOAT))
        return gather(g, type);
    Code a = expression(g, type, depth - 1), b = expression(g, type, depth - 1);
    if (type == UINT && choice > 7) {
        Code wide = infix((Code){PRINT("(ulong)%s", a.brook), PRINT("(uint64_t)%s", a.c)}, "*", b);
        wide = infix(wide, ">>", same(ONE_OF("0", "32")));
        return (Code){PRINT("(uint)%s", wide.brook), PRINT("(unsigned)%s", wide.c)};
    }
    if (choice > 4)
        return type == FLOAT ? float_operation(a, b) : integer_operation(type, a, b);
    Code test = condition(g, depth - 1);
    return (Code){PRINT("(%s ? %s : %s)", test.brook, a.brook, b.brook),
                  PRINT("(%s ? %s : %s)", test.c, a.c, b.c)};
}

/* The format has one %s. */
static void emit(Generator *g, const char *format, Code code)
{
    text_printf(&g->brook, format, code.brook);
    text_printf(&g->c, format, code.c);
}

static void assignment(Generator *g)
{
    static const struct {
        const char *name;
        Type type;
    } TARGETS[] = {{"vi", INT},  {"wi", INT},  {"vc", INT},   {"vs", INT},
                   {"vu", UINT}, {"vl", LONG}, {"vf", FLOAT}, {"wf", FLOAT}};
    size_t index = below(COUNT_OF(TARGETS));
    Code target = same(TARGETS[index].name),
         value = expression(g, TARGETS[index].type, 1 + below(3));
    if (below(2))
        emit(g, "%s;\n", infix(target, "=", value));
    else if (TARGETS[index].type == FLOAT)
        emit(g, "%s;\n",
             (Code){infix(target, "+=", value).brook,
                    PRINT("%s = %s", target.c, float_sum(target, "+", value).c)});
    else
        emit(g, "%s;\n", infix(target, ONE_OF("+=", "^=", "-="), value));
}

/* Colliding stores agree, and updates commute. k0 keeps the compiler from refusing the kernel. */
static void scatter(Generator *g)
{
    bool is_local = g->uses_local && below(2), is_update = !below(4);
    const char *array = is_local ? "l" : is_update ? "t" : "s", *size = is_local ? "4" : "41";
    Code index = infix(subscript(g, 2), "+", parameter("k0")),
         value = is_local || is_update ? expression(g, INT, 1) : same("j * 3 + 1");
    emit(g, "{ int j = %s;\n", index);
    if (below(4))
        emit(g, "if (%s)",
             same(PRINT("j %s %s %s", below(8) ? "<" : "<=", size, below(4) ? "&& j >= 0" : "")));
    text_printf(&g->brook, " %s[j] %s %s; }\n", array, is_update ? "+=" : "=", value.brook);
    text_printf(&g->c, " *element(z, %s%s, j, %s) %s %s; }\n", is_local ? "" : "z->", array, size,
                is_update ? "+=" : "=", value.c);
}

static void statements(Generator *g, unsigned depth);

/* Each instance reads along a row of its own. */
static void walk(Generator *g, const char *counter)
{
    Code row = infix((Code){"instance().x", "z->x"}, "%", same("6"));
    Code along = infix(same(counter), ONE_OF("+", "+", "-"),
                       below(2) ? same(ONE_OF("0", "1", "4")) : subscript(g, 1));
    emit(g, "wi = wi * 3 + %s;\n",
         (Code){PRINT("h[%s][%s]", row.brook, along.brook),
                PRINT("z->h[to_edge(%s, H_ROWS)][to_edge(%s, H_COLUMNS)]", row.c, along.c)});
}

static void loop(Generator *g, unsigned depth)
{
    Code bound = below(2) ? call(INT, "min", "lesser", parameter("k1"), same("40"))
                          : infix(subscript(g, 1), "&", same("7"));
    const char *counter = PRINT("i%u", g->counters), *step = ONE_OF("1", "1", "1", "2", "3");
    emit(g, PRINT("{ const int n%s = %%s;\n", counter), bound);
    if (below(4))
        emit(g, "%s {\n",
             same(PRINT("for (int %s = 0; %s %s n%s; %s += %s)", counter, counter,
                        ONE_OF("<", "<", "<="), counter, counter, step)));
    else
        emit(g, "%s {\n",
             same(PRINT("for (int %s = n%s; %s > 0; %s -= %s)", counter, counter, counter, counter,
                        step)));
    if (g->uses_memory && !below(3))
        walk(g, counter);
    g->counters++;
    g->loops++;
    if (below(2))
        assignment(g);
    else
        statements(g, depth);
    g->loops--;
    g->counters--;
    emit(g, "%s\n", same("} }"));
}

static void statement(Generator *g, unsigned depth)
{
    unsigned choice = depth ? below(12) : 11;
    if (choice < 2) {
        emit(g, "if (%s) {\n", condition(g, 1));
        statements(g, depth - 1);
        emit(g, "%s\n", same("} else {"));
        if (choice)
            statements(g, depth - 1);
        emit(g, "%s\n", same("}"));
    } else if (choice < 5 && g->uses_loops) {
        loop(g, depth - 1);
    } else if (choice == 5) {
        emit(g, "if (%s) ", condition(g, 0));
        emit(g, "%s;\n", same(g->loops ? ONE_OF("break", "continue", "return") : "return"));
    } else if (choice == 6 && g->uses_memory) {
        scatter(g);
    } else if (choice == 7) {
        emit(g, "%s;\n", infix(parameter("p"), "+=", expression(g, INT, 1)));
    } else {
        assignment(g);
    }
}

static void statements(Generator *g, unsigned depth)
{
    for (unsigned count = 1 + below(3); count > 0; count--)
        statement(g, depth);
}

/* A gather that varies with the counter and with one axis. Masked subscripts are provably inside.
 */
static Code shared_gather(const char *axis, bool is_inside)
{
    Code along = {PRINT("instance().%s", axis), PRINT("z->%s", axis)}, round = same("i0");
    bool swaps = below(2);
    Code y = swaps ? round : along,
         x = infix(swaps ? along : round, "+", same(ONE_OF("0", "0", "1", "-3")));
    if (is_inside) {
        y = infix(y, "&", same("3"));
        x = infix(x, "&", same("31"));
    }
    return (Code){PRINT("h[%s][%s]", y.brook, x.brook),
                  PRINT("z->h[to_edge(%s, H_ROWS)][to_edge(%s, H_COLUMNS)]", y.c, x.c)};
}

/* The form that gets register tiles, which chance alone seldom finds. */
static void gather_loop(Generator *g)
{
    bool is_inside = below(2);
    Code by_row = shared_gather("y", is_inside), by_column = shared_gather("x", is_inside);
    g->uses_memory = false;
    assignment(g);
    emit(g, "if (%s) {\n",
         below(3) ? same("1") : infix((Code){"instance().x", "z->x"}, "<", same("61")));
    emit(g,
         PRINT("const %s n0 = %%s;\n",
               ONE_OF("int", "int", "int", "long", "unsigned", "float", "unsigned long")),
         call(INT, "max", "greater", call(INT, "min", "lesser", parameter("k1"), same("40")),
              same("1")));
    emit(g, "%s {\n",
         same(PRINT("for (%s j0 = %d; j0 %s n0; j0++)", ONE_OF("int", "int", "long", "unsigned"),
                    (int)below(3) - 1, ONE_OF("<", "<", "<=", "!="))));
    emit(g, "%s\n", same("const int i0 = j0;"));
    emit(g, "vi += %s;\n", integer_operation(INT, by_row, by_column));
    g->counters++;
    if (below(2))
        assignment(g);
    g->counters--;
    emit(g, "%s\n", same("} }"));
    assignment(g);
}

static void maybe_assignment(Generator *g)
{
    if (!below(3))
        assignment(g);
}

/* A counted loop that instances also leave by a test of their own. */
static void escape_loop(Generator *g)
{
    const char *first = ONE_OF("0", "0", "-3", "2147483590", "(-2147483647 - 1)");
    bool uses_memory = g->uses_memory, tests_in_condition = !below(3);
    g->uses_memory &= below(2);
    emit(g, "{ int u = %s & 15;\n", parameter("b"));
    emit(g, PRINT("int i0 = %s; const int n0 = i0 + (%%s & 31); bool done = false;\n", first),
         subscript(g, 0));
    g->counters++;
    Code test = below(2) ? condition(g, 0) : same(ONE_OF("u > 99", "u >= 9000", "u == 63"));
    emit(g,
         PRINT("for (; i0 %s n0 && !%%s; i0 += %s) {\n", ONE_OF("<", "<="), ONE_OF("1", "1", "3")),
         tests_in_condition ? infix(test, "!=", same("0")) : same(ONE_OF("0", "0", "done")));
    bool grows_first = below(2);
    emit(g, "%s\n", same(grows_first ? "u += u + 1;" : ""));
    maybe_assignment(g);
    if (!tests_in_condition) {
        emit(g, "if (%s) {\n", test);
        maybe_assignment(g);
        emit(g, "%s }\n", same(ONE_OF("break;", "break;", "break;", "done = true;", "return;")));
    }
    emit(g, "%s\n", same(grows_first ? "" : "u += u + 1;"));
    g->loops++;
    if (below(2))
        statement(g, 1);
    g->loops--;
    g->counters--;
    emit(g, "} vi ^= %s; }\n", same(ONE_OF("i0", "i0", "u", "i0 + u", "done", "1")));
    g->uses_memory = uses_memory;
}

static void print_kernel(unsigned number)
{
    Generator g = {text_new(&arena), text_new(&arena)};
    g.uses_memory = below(5);
    g.uses_loops = below(4);
    g.uses_local = g.uses_memory && !below(3);
    emit(&g, "%s\n",
         same("int vi = 1, wi = -2; uchar vc = 3; short vs = 4; uint vu = 5; long vl = 6; float vf "
              "= 7, wf = 0.5f;"));
    if (g.uses_local)
        emit(&g, "%s\n", same("int l[4] = {1, 2};"));
    if (number % TILED_EVERY == 0) {
        gather_loop(&g);
    } else if (number % TILED_EVERY == 1) {
        escape_loop(&g);
    } else {
        statements(&g, 3);
        statements(&g, 2);
    }
    emit(&g, "%s = vf + wf;\n", parameter("o"));
    emit(&g,
         PRINT("%%s ^= vi + wi + vc + vs + vu + (int)(vl ^ vl >> 32)%s;\n",
               g.uses_local ? " + l[vi & 3]" : ""),
         parameter("p"));
    printf(
        "kernel void random%u(int k0, int k1, float f0, float a<>, int b<>, float g[], int h[][],\n"
        "out float o<>, out int p<>, out int s[], out int t[])\n{\n%s}\n\nstatic void "
        "reference%u(State *z)\n{\n%s}\n\n",
        number, g.brook.data, number, g.c.data);
}

int main(int argc, char *argv[])
{
    if (argc != 3) {
        fputs("Usage: generate SEED COUNT\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned long seed = strtoul(argv[1], NULL, 10), count = strtoul(argv[2], NULL, 10);
    random_state[0] = (unsigned short)(seed >> 16);
    random_state[1] = random_state[2] = (unsigned short)seed;
    puts("#include \"random/reference.h\"\n");
    for (unsigned i = 0; i < count; i++)
        print_kernel(i);
    printf("int main(void)\n{\n    capture_messages();\n    srand(%lu);\n", seed);
    for (unsigned i = 0; i < count; i++)
        printf("    try_kernel(\"random%u\", brk_random%u, reference%u, %d);\n", i, i, i,
               i % TILED_EVERY == 0);
    puts("    printf(\"%d clean, %d refused, %d faulted\\n\", clean_runs, refusals, faults);\n    "
         "return failures > 0;\n}");
    arena_free(&arena);
    return EXIT_SUCCESS;
}
