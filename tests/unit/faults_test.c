/* Fails each call that libbrook makes, in turn. Whatever fails, a result is right or is an error
   that was reported, and nothing leaks. */
#include "kernels.h"
#include "run_suite.h"
#include "shim.h"

#include <brook/stub.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 6, LARGE = (1 << 20) + 3, NOT_REACHED = 3 };

static int reports;
static char last_report[512];

static void count_report(brt_status status, const char *message, void *context)
{
    (void)context;
    reports += status != BRT_OK;
    snprintf(last_report, sizeof last_report, "%s", message);
}

/* Counts the results that failed. One that is wrong and does not say so ends the test. */
static int judge(brt_status status, float got, float wanted)
{
    ck_assert_msg(status != BRT_OK || got == wanted, "%g for %g after %s failed", got, wanted,
                  shim.hit);
    ck_assert_msg(status == BRT_OK || reports, "%s failed without a word", shim.hit);
    return status != BRT_OK;
}

static int judge_sum(brt_stream *stream, float wanted)
{
    float total = wanted;
    brt_status status = sum(stream, &total);
    ck_assert(status == BRT_OK || isnan(total));
    return judge(status, total, wanted);
}

/* Each round has other numbers, so that a buffer left from the one before would show. */
static int first_steps(float round)
{
    static float data[LARGE];
    brt_stream *large = brt_stream_1d(BRT_FLOAT, LARGE);
    data[LARGE - 1] = round;
    brt_upload(large, data);
    scale(2, large, large);
    brt_status status = brt_download(large, data);
    brt_release(large);
    return judge(status, data[LARGE - 1], 2 * round);
}

static int further_steps(float round)
{
    const float table[] = {0, round}, zero = 0, end = SMALL;
    brt_stream *steps = brt_stream_1d(BRT_FLOAT, SMALL), *placed = brt_stream_1d(BRT_FLOAT, SMALL),
               *grid = brt_stream_2d(BRT_FLOAT, 3, 2 * (size_t)SMALL),
               *odd = brt_stream_1d(BRT_FLOAT, 1);
    brt_stream *part = brt_view(grid, brt_domain_2d(1, 0, 2, SMALL));
    brt_iterate(steps, &zero, &end);
    place(table, steps, placed);
    scale(2, placed, placed);
    scale(0.5F, placed, placed);
    while (!brt_is_finished(placed))
        shim.countdown += shim.countdown > 0;
    int failed = judge_sum(placed, 15 * round);
    scale(round, steps, placed);
    failed += judge_sum(placed, 15 * round);
    scale(round, steps, part);
    failed += judge_sum(part, 30 * round);
    keep_odd(steps, odd);
    failed += judge_sum(odd, 9);
    brt_scatter_op(placed, steps, steps, BRT_KERNEL(sum));
    brt_set_next_size(BRT_KERNEL(peek), brt_uint4(1, 1, 1, 1));
    peek(placed, placed);
    failed += judge_sum(placed, 16 * round + 16);
    brt_stream *const all[] = {steps, placed, grid, odd, part};
    for (size_t i = 0; i < sizeof all / sizeof(brt_stream *); i++)
        brt_release(all[i]);
    return failed;
}

static int all_steps(float round)
{
    reports = 0;
    int failed = first_steps(round) + further_steps(round);
    brt_finish_device(brt_current_device());
    return failed;
}

static void set_up(void)
{
    brt_set_error_handler(count_report, NULL);
}

START_TEST(each_call_of_a_running_program_fails)
{
    setenv("BRT_SCHEDULE", _i % 2 ? "gpu" : "cpu", 1);
    setenv("BRT_FUSE", _i / 2 ? "always" : "never", 1);
    ck_assert_int_eq(all_steps(1), 0);
    long blocks = shim.blocks, objects = shim.objects, call = 0, failed_rounds = 0;
    do {
        shim.hit = NULL;
        shim.countdown = ++call;
        failed_rounds += all_steps((float)(2 * call)) > 0;
        shim.countdown = 0;
        ck_assert_msg(all_steps((float)(2 * call + 1)) == 0, "no recovery after %s failed: %s",
                      shim.hit, last_report);
    } while (shim.hit);
    ck_assert_int_gt(failed_rounds, 100);
    /* The buffer pool, the pinned slots and the ring of markers may hold a few more than they did.
     */
    ck_assert_int_le(shim.blocks, blocks + 4);
    ck_assert_int_le(shim.objects, objects + 10);
}
END_TEST

/* Devices are found and kernels built once in a process, so each failure needs a new one. */
static int start_up_with_failure(long call, bool loses_device)
{
    pid_t child = fork();
    if (child == 0) {
        shim.skips_arguments = true;
        shim.loses_device = loses_device;
        shim.countdown = call;
        first_steps(1);
        if (!shim.hit)
            _exit(NOT_REACHED);
        bool recovers = !loses_device && brt_device_count();
        int failed = first_steps(2);
        _exit(recovers ? failed : loses_device && !failed);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "a crash when call %ld failed", call);
    return WEXITSTATUS(status);
}

START_TEST(each_call_at_start_up_fails)
{
    setenv("BRT_SCHEDULE", _i ? "gpu" : "cpu", 1);
    long call = 1;
    for (int status; (status = start_up_with_failure(call, _i)) != NOT_REACHED; call++)
        ck_assert_msg(status == 0, "status %d when call %ld failed", status, call);
    ck_assert_int_gt(call, 15);
}
END_TEST

START_TEST(a_first_platform_may_have_no_device)
{
    shim.adds_empty_platform = true;
    ck_assert_int_eq(first_steps(1), 0);
}
END_TEST

START_TEST(a_device_may_have_no_doubles)
{
    shim.hides_doubles = true;
    brt_stream *stream = brt_stream_1d(BRT_FLOAT, SMALL);
    ck_assert_int_eq(scale(2, stream, stream), BRT_OK);
    ck_assert_int_eq(in_doubles(stream, stream), BRT_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(last_report, "in_doubles: it uses doubles"));
    brt_release(stream);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("faults");
    TCase *tests = tcase_create("faults");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, each_call_of_a_running_program_fails, 0, 4);
    tcase_add_loop_test(tests, each_call_at_start_up_fails, 0, 2);
    tcase_add_test(tests, a_first_platform_may_have_no_device);
    tcase_add_test(tests, a_device_may_have_no_doubles);
    tcase_set_timeout(tests, 300);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
