/* The C API: sizes, accuracy, errors, settings and threads. */
#include "kernels.h"
#include "run_suite.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static char message[1024];
static int message_count;

static void keep_message(brt_status status, const char *text, void *context)
{
    (void)status;
    (void)context;
    snprintf(message, sizeof message, "%s", text);
    message_count++;
}

static void set_up(void)
{
    brt_set_error_handler(keep_message, NULL);
}

#define assert_message(part) ck_assert_msg(strstr(message, part), "'%s' lacks '%s'", message, part)

/* Looped tests run once with each class of device's schedules and transfers. */
static void use_schedules(int index)
{
    setenv("BRT_SCHEDULE", index ? "gpu" : "cpu", 1);
}

START_TEST(large_transfers_keep_every_byte)
{
    enum { BYTES = 41000003 };
    use_schedules(_i);
    unsigned char *data = malloc(BYTES + 1);
    brt_stream *stream = brt_stream_1d(BRT_UCHAR, BYTES);
    for (size_t i = 0; i < BYTES; i++)
        data[i + 1] = (unsigned char)(i % 251);
    ck_assert_int_eq(brt_upload(stream, data + 1), BRT_OK);
    memset(data, 0, BYTES + 1);
    increment(stream, stream);
    ck_assert_int_eq(brt_download(stream, data + 1), BRT_OK);
    size_t wrong = data[0];
    for (size_t i = 0; i < BYTES; i++)
        wrong += data[i + 1] != i % 251 + 1;
    ck_assert_uint_eq(wrong, 0);
    brt_release(stream);
    free(data);
}
END_TEST

static void assert_sums(brt_stream *all, const float *data, size_t side)
{
    brt_stream *rows = brt_stream_2d(BRT_FLOAT, side, 1),
               *columns = brt_stream_2d(BRT_FLOAT, 1, side);
    float total, again, *got = malloc(2 * side * sizeof *got);
    double exact = 0, *wanted = calloc(2 * side, sizeof *wanted);
    for (size_t i = 0; i < side * side; i++) {
        exact += data[i];
        wanted[i / side] += data[i];
        wanted[side + i % side] += data[i];
    }
    brt_upload(all, data);
    sum(all, &total);
    sum(all, &again);
    sum_into(all, rows);
    sum_into(all, columns);
    brt_download(rows, got);
    brt_download(columns, got + side);
    ck_assert_double_eq_tol(total, exact, 1e-6 * exact);
    ck_assert_float_eq(total, again);
    for (size_t i = 0; i < 2 * side; i++)
        ck_assert_double_eq_tol(got[i], wanted[i], 1e-6 * wanted[i]);
    brt_release(rows);
    brt_release(columns);
    free(got);
    free(wanted);
}

START_TEST(long_sums_are_accurate)
{
    const size_t side = 8192;
    use_schedules(_i);
    float *data = malloc(side * side * sizeof *data);
    brt_stream *all = brt_stream_2d(BRT_FLOAT, side, side);
    for (int is_random = 0; is_random < 2; is_random++) {
        for (size_t i = 0; i < side * side; i++)
            data[i] = is_random ? (float)drand48() : 0.1f;
        assert_sums(all, data, side);
    }
    brt_release(all);
    free(data);
}
END_TEST

START_TEST(streams_go_past_two_to_the_31)
{
    const size_t length = ((size_t)1 << 31) + 1001;
    brt_stream *stream = brt_stream_1d(BRT_UCHAR, length);
    if (brt_error(stream) == BRT_ERROR_SIZE) {
        assert_message("need 2147484649 bytes, but the largest allocation");
        brt_release(stream);
        return;
    }
    brt_stream *tail = brt_view(stream, brt_domain_1d(length - 2, 2));
    unsigned char last[2] = {5, 9};
    uint64_t total;
    brt_upload(tail, last);
    increment(stream, stream);
    count(stream, &total);
    brt_download(tail, last);
    ck_assert_uint_eq(total, length + 14);
    ck_assert(last[0] == 6 && last[1] == 10);
    ck_assert_int_eq(position(stream), BRT_ERROR_DOMAIN);
    assert_message("instance() is exact only up to 2147483646");
    ck_assert_int_eq(float_position_on(brt_domain_1d(1 << 24, 2), stream), BRT_ERROR_DOMAIN);
    assert_message("indexof is exact only up to 16777216");
    brt_release(tail);
    brt_release(stream);
}
END_TEST

START_TEST(impossible_sizes_are_named)
{
    static const struct {
        size_t height, width;
        const char *message;
    } CASES[] = {{0, 4, "at least 1, but the sizes are 0x4"},
                 {3, (size_t)-2, "at least 1, but the sizes are 3x-2"},
                 {(size_t)1 << 32, (size_t)1 << 32,
                  "4294967296x4294967296 elements of float need 73786976294838206464 bytes"},
                 {1 << 20, 1 << 20, "need 4398046511104 bytes, but the largest allocation on "}};
    brt_stream *bad = brt_stream_2d(BRT_FLOAT, CASES[_i].height, CASES[_i].width),
               *good = brt_stream_1d(BRT_FLOAT, 1);
    float value = 1;
    assert_message(CASES[_i].message);
    ck_assert_int_eq(brt_upload(bad, &value), BRT_ERROR_SIZE);
    ck_assert_int_eq(scale(2, bad, good), BRT_ERROR_SIZE);
    ck_assert_int_eq(sum(good, &value), BRT_ERROR_SIZE);
    ck_assert(isnan(value));
    ck_assert_ptr_nonnull(strstr(brt_error_log(good), CASES[_i].message));
    ck_assert_int_eq(message_count, 1);
    brt_release(bad);
    brt_release(good);
}
END_TEST

START_TEST(null_arguments_are_errors)
{
    brt_stream *stream = brt_stream_1d(BRT_FLOAT, 4);
    float data[4] = {1, 1, 1, 1};
    ck_assert_int_eq(brt_download(stream, NULL), BRT_ERROR_ARGUMENT);
    assert_message("download: the data pointer is null");
    ck_assert_int_eq(brt_download(stream, data), BRT_OK);
    ck_assert_float_eq(data[3], 0);
    ck_assert_int_eq(sum(stream, NULL), BRT_ERROR_ARGUMENT);
    assert_message("sum: the target 'r' is null");
    ck_assert_int_eq(scale(2, NULL, stream), BRT_ERROR_ARGUMENT);
    assert_message("scale: 'a' is a null stream");
    ck_assert_int_eq(brt_upload(NULL, data), BRT_ERROR_ARGUMENT);
    ck_assert_int_eq(brt_download(stream, data), BRT_ERROR_ARGUMENT);
    brt_release(stream);
}
END_TEST

START_TEST(struct_layouts_are_checked)
{
    brt_stream *right = brt_stream_1d(BRT_TYPE(Tagged), 1),
               *wrong = brt_stream_1d(BRT_STRUCT(sizeof(Tagged), 1), 1);
    Tagged element = {2.5f, 7};
    brt_upload(right, &element);
    retag(right, right);
    brt_download(right, &element);
    ck_assert(element.value == 2.5f && element.tag == 8);
    ck_assert_int_eq(retag(wrong, right), BRT_ERROR_ARGUMENT);
    assert_message(
        "needs a stream of Tagged, but was given one of a struct of 8 bytes with other members");
    brt_release(right);
    brt_release(wrong);
}
END_TEST

START_TEST(settings_are_checked)
{
    static const char *const CASES[][3] = {
        {"BRT_RUNTIME", "fpga", "BRT_RUNTIME is 'fpga', but must be cpu or gpu"},
        {"BRT_ADAPTER", "99", "BRT_ADAPTER is 99, but the last device is number"},
        {"OCL_ICD_VENDORS", "/dev/null", "apt install pocl-opencl-icd"}};
    unsetenv("OCL_ICD_FILENAMES");
    setenv(CASES[_i][0], CASES[_i][1], 1);
    brt_stream *stream = brt_stream_1d(BRT_FLOAT, 4);
    ck_assert_int_ne(scale(2, stream, stream), BRT_OK);
    assert_message(CASES[_i][2]);
    ck_assert_int_eq(message_count, 1);
    brt_release(stream);
}
END_TEST

START_TEST(gathers_can_be_checked)
{
    setenv("BRT_CHECK", "gather", 1);
    brt_stream *a = brt_stream_1d(BRT_FLOAT, 40), *fits = brt_stream_1d(BRT_FLOAT, 39);
    peek(a, fits);
    ck_assert_int_eq(brt_finish(fits), BRT_OK);
    peek(a, a);
    ck_assert_int_eq(brt_finish(a), BRT_ERROR_RANGE);
    assert_message("instance (x=39) reads a[40], but 'a' has 40 elements");
    brt_release(a);
    brt_release(fits);
}
END_TEST

typedef struct {
    int calls;
    double last;
} Progress;

static void follow(const char *kernel, double fraction, void *context)
{
    Progress *progress = context;
    ck_assert_str_eq(kernel, "churn");
    ck_assert_double_gt(fraction, progress->last);
    *progress = (Progress){progress->calls + 1, fraction};
}

START_TEST(slices_cover_the_domain_and_report_progress)
{
    enum { SIDE = 301, ROUNDS = 300 };
    static uint32_t got[SIDE][SIDE];
    use_schedules(_i);
    setenv("BRT_SLICE_MS", "1", 1);
    Progress progress = {0};
    brt_set_progress_handler(follow, &progress);
    brt_stream *stream = brt_stream_2d(BRT_UINT, SIDE, SIDE);
    churn(ROUNDS, stream);
    ck_assert(progress.calls > 1 && progress.last == 1);
    brt_download(stream, got);
    size_t wrong = 0;
    for (uint32_t at = 0; at < SIDE * SIDE; at++) {
        uint32_t h = at % SIDE + 1000 * (at / SIDE);
        for (uint32_t i = 0; i < ROUNDS; i++)
            h = (h ^ h >> 15) * 0x846ca68bU + i;
        wrong += got[at / SIDE][at % SIDE] != h;
    }
    ck_assert_uint_eq(wrong, 0);
    brt_release(stream);
}
END_TEST

enum { THREADS = 8 };
static pthread_barrier_t start_line;

static void *work(void *result)
{
    float data[100], *total = result;
    for (int i = 0; i < 100; i++)
        data[i] = *total;
    pthread_barrier_wait(&start_line);
    brt_stream *stream = brt_stream_1d(BRT_FLOAT, 100);
    brt_upload(stream, data);
    for (int i = 0; i < 10; i++)
        scale(2, stream, stream);
    while (!brt_is_finished(stream))
        sched_yield();
    sum(stream, total);
    brt_release(stream);
    return NULL;
}

START_TEST(threads_make_their_first_calls_together)
{
    pthread_t threads[THREADS];
    float totals[THREADS];
    pthread_barrier_init(&start_line, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        totals[i] = (float)i;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &totals[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_float_eq(totals[i], (float)(i * 100 * 1024));
    }
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("runtime");
    TCase *tests = tcase_create("api"), *threads = tcase_create("threads");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, large_transfers_keep_every_byte, 0, 2);
    tcase_add_loop_test(tests, long_sums_are_accurate, 0, 2);
    tcase_add_test(tests, streams_go_past_two_to_the_31);
    tcase_add_loop_test(tests, impossible_sizes_are_named, 0, 4);
    tcase_add_test(tests, null_arguments_are_errors);
    tcase_add_test(tests, struct_layouts_are_checked);
    tcase_add_loop_test(tests, settings_are_checked, 0, 3);
    tcase_add_test(tests, gathers_can_be_checked);
    tcase_add_loop_test(tests, slices_cover_the_domain_and_report_progress, 0, 2);
    tcase_add_test(threads, threads_make_their_first_calls_together);
    tcase_set_timeout(tests, 120);
    tcase_set_timeout(threads, 120);
    suite_add_tcase(suite, tests);
    suite_add_tcase(suite, threads);
    return run_suite(suite);
}
