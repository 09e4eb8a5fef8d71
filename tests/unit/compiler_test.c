/* Parts of the compiler whose edges whole programs rarely reach. */
#include "analyse/variance.h"
#include "base/diag.h"
#include "ir/builder.h"
#include "range.h"
#include "run_suite.h"

static Arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

START_TEST(quoting_keeps_every_byte_text)
{
    ck_assert_str_eq(string_quote(&arena, "a\"b\\c?\?/\n\xE9"
                                          "1"),
                     "\"a\\\"b\\\\c?\\?/\\n\\3511\"");
}
END_TEST

START_TEST(suggestions_are_close_or_absent)
{
    Suggestion swapped = {.wanted = "lenght"}, far = {.wanted = "x"};
    const char *const names[] = {"height", "length", "y"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&swapped, names[i]);
        suggestion_offer(&far, names[i]);
    }
    ck_assert_str_eq(swapped.best, "length");
    ck_assert_ptr_null(far.best);
}
END_TEST

START_TEST(columns_count_characters_after_any_line_end)
{
    static const char TEXT[] = "\xEF\xBB\xBF"
                               "a\r\nb\r\xC3\xA9 c";
    const Source *source = source_new(&arena, "", TEXT, sizeof TEXT - 1);
    Span last = {source, source->length - 2, source->length - 1};
    ck_assert_str_eq(source->text, "a\nb\n\xC3\xA9 c\n");
    ck_assert_uint_eq(span_line(last), 3);
    ck_assert_uint_eq(span_column(last), 3);
}
END_TEST

START_TEST(folding_keeps_the_sign_of_zero)
{
    Builder b = ir_begin(&arena);
    Value *x = ir_leaf(&b, IR_ACCUMULATOR, FLOAT, 0);
    ck_assert_ptr_eq(ir_binary(&b, OP_ADD, x, ir_number(&b, FLOAT, -0.0)), x);
    ck_assert_ptr_ne(ir_binary(&b, OP_ADD, x, ir_number(&b, FLOAT, 0.0)), x);
    ck_assert_int_eq(ir_binary(&b, OP_MUL, x, ir_number(&b, FLOAT, 0))->opcode, IR_BINARY);
}
END_TEST

START_TEST(a_stride_survives_a_loop_but_not_widening)
{
    Builder b = ir_begin(&arena);
    Value *x = ir_convert(&b, INT, ir_position(&b)[0]), *one = ir_integer(&b, INT, 1);
    Variable *at = ir_variable(&b, "at", ir_binary(&b, OP_MUL, x, ir_integer(&b, INT, 3)));
    CountedLoop loop = ir_for(&b, "i", one, ir_integer(&b, INT, 9), one, one);
    ir_set(&b, at, ir_binary(&b, OP_ADD, ir_get(&b, at), loop.counter));
    ir_end_for(&b, loop);
    Value *narrow = ir_get(&b, at), *wide = ir_convert(&b, LONG, narrow);
    vec_push(&arena, b.routine->results, wide);
    const Variance *variance = analyse_variance(&arena, ir_finish(&b));
    ck_assert_int_eq(variance[narrow->id].stride, 3);
    ck_assert(!variance[narrow->id].irregular && !variance[narrow->id].along_y);
    ck_assert(variance[wide->id].irregular);
}
END_TEST

/* Every operator's bounds hold all that constant folding gives, also where it wraps. */
START_TEST(intervals_hold_every_result)
{
    static const int64_t STARTS[] = {INT32_MIN, -70000, -3, 0, 1, 30, 46339, INT32_MAX - 3};
    enum { SPAN = 4 };
    Operator op = (Operator)_i;
    for (size_t i = 0; i < 4 * COUNT_OF(STARTS) * COUNT_OF(STARTS); i++) {
        Scalar type = i & 1 ? UINT : INT;
        const brt_range_step steps[] = {
            {BRT_RANGE_POSITION, LONG, {0}, 0},
            {BRT_RANGE_POSITION, LONG, {0}, 1},
            {BRT_RANGE_CONVERT, (uint8_t)type, {0}, 0},
            {BRT_RANGE_CONVERT, (uint8_t)type, {1}, 0},
            {(uint8_t)op, (uint8_t)(is_comparison(op) ? BOOL : type), {2, 3}, 0}};
        RangeQuery query = {
            steps, COUNT_OF(steps), .knows_domain = true,
            .origin = {STARTS[i / 4 % COUNT_OF(STARTS)], STARTS[i / 4 / COUNT_OF(STARTS)]},
            .count = {SPAN, i & 2 ? 1 : SPAN, 1, 1}};
        Interval bounds[COUNT_OF(steps)] = {{0}};
        brt_bound_steps(&query, bounds);
        for (int64_t at = 0; at < SPAN * query.count[1]; at++) {
            Number a = {scalar_wrap(type, (uint64_t)(query.origin[0] + at % SPAN))};
            Number b = {scalar_wrap(type, (uint64_t)(query.origin[1] + at / SPAN))};
            int64_t result = number_apply(op, type, a, b).integer;
            /* Lowering never divides by zero. */
            ck_assert((op == OP_REM && b.integer == 0) ||
                      (bounds[4].low <= result && result <= bounds[4].high));
        }
    }
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("compiler");
    TCase *tests = tcase_create("compiler");
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, quoting_keeps_every_byte_text);
    tcase_add_test(tests, suggestions_are_close_or_absent);
    tcase_add_test(tests, columns_count_characters_after_any_line_end);
    tcase_add_test(tests, folding_keeps_the_sign_of_zero);
    tcase_add_test(tests, a_stride_survives_a_loop_but_not_widening);
    tcase_add_loop_test(tests, intervals_hold_every_result, 0, OPERATOR_COUNT);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
