/* Living beside other OpenCL code, and beside other processes of a job. */
#include "kernels.h"
#include "run_suite.h"

#include <brook/descriptor.h>
#include <brook/opencl.h>
#include <stdio.h>
#include <string.h>

enum { N = 64 };

static char message[512];
static cl_context context;
static cl_command_queue queue;

static void keep_message(brt_status status, const char *text, void *unused)
{
    (void)status;
    (void)unused;
    snprintf(message, sizeof message, "%s", text);
}

static void set_up(void)
{
    setenv("BRT_FUSE", "always", 1);
    brt_set_error_handler(keep_message, NULL);
}

static void adopt_own_queue(void)
{
    cl_device_id id = brt_opencl_device(brt_current_device());
    context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, id, 0, NULL);
    brt_use_device(brt_adopt_queue(queue));
    ck_assert_ptr_eq(brt_opencl_queue(brt_current_device()), queue);
    ck_assert_ptr_eq(brt_adopt_queue(queue), brt_current_device());
}

static void fill(cl_mem memory, float value)
{
    ck_assert_int_eq(clEnqueueFillBuffer(queue, memory, &value, sizeof value, 0, N * sizeof value,
                                         0, NULL, NULL),
                     CL_SUCCESS);
}

static float first_of(cl_mem memory)
{
    float value = 0;
    ck_assert_int_eq(
        clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL),
        CL_SUCCESS);
    return value;
}

START_TEST(calls_keep_their_order_with_foreign_commands)
{
    adopt_own_queue();
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, N * sizeof(float), NULL, NULL);
    brt_stream *wrapped = brt_wrap_buffer(memory, BRT_FLOAT, 1, (size_t[]){N}),
               *own = brt_stream_1d(BRT_FLOAT, N);
    fill(memory, 3);
    scale(2, wrapped, own);
    fill(memory, 1);
    scale(2, own, own);
    ck_assert_float_eq(first_of(brt_opencl_buffer(own)), 12);
    scale(5, wrapped, own);
    ck_assert_float_eq(first_of(brt_opencl_buffer(own)), 5);
    sum_into(own, wrapped);
    brt_release(wrapped);
    ck_assert_float_eq(first_of(memory), 5);
    brt_release(own);
    ck_assert_int_eq(clReleaseMemObject(memory), CL_SUCCESS);
}
END_TEST

START_TEST(copies_cross_contexts)
{
    float data[N] = {7}, total;
    brt_stream *first = brt_stream_1d(BRT_FLOAT, N);
    adopt_own_queue();
    brt_stream *second = brt_stream_1d(BRT_FLOAT, N);
    brt_upload(first, data);
    scale(2, first, first);
    ck_assert_int_eq(brt_copy(second, first), BRT_OK);
    sum(second, &total);
    ck_assert_float_eq(total, 14);
    ck_assert_int_eq(scale(2, first, second), BRT_ERROR_ARGUMENT);
    ck_assert_ptr_null(brt_opencl_buffer(second));
    brt_release(first);
    brt_release(second);
}
END_TEST

static void assert_refused(cl_mem memory, size_t length, const char *reason)
{
    brt_stream *stream = brt_wrap_buffer(memory, BRT_FLOAT, 1, &length);
    ck_assert_msg(strstr(message, reason), "'%s' lacks '%s'", message, reason);
    ck_assert_int_ne(scale(2, stream, stream), BRT_OK);
    brt_release(stream);
}

START_TEST(unfit_buffers_are_refused)
{
    adopt_own_queue();
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, N * sizeof(float), NULL, NULL);
    assert_refused(memory, N + 1, "need 260 bytes, but the buffer has 256");
    assert_refused(NULL, N, "the buffer is null");
    assert_refused(clCreateBuffer(context, CL_MEM_READ_ONLY, 4, NULL, NULL), 1,
                   "CL_MEM_READ_WRITE");
    brt_use_device(NULL);
    assert_refused(memory, N, "another context");
    ck_assert_ptr_null(brt_adopt_queue(NULL));
}
END_TEST

/* The kernel cannot end before the transfers have, so they must overtake it. */
START_TEST(transfers_overtake_independent_kernels)
{
    static float data[1 << 20];
    setenv("BRT_SCHEDULE", "gpu", 1);
    adopt_own_queue();
    brt_stream *ready = brt_stream_1d(BRT_FLOAT, 1 << 20),
               *next = brt_stream_1d(BRT_FLOAT, 1 << 20), *slow = brt_stream_1d(BRT_UINT, N);
    data[5] = 4;
    brt_upload(ready, data);
    scale(2, ready, ready);
    churn(1, slow);
    cl_event gate = clCreateUserEvent(context, NULL);
    ck_assert_int_eq(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL), CL_SUCCESS);
    churn(2, slow);
    ck_assert_int_eq(brt_download(ready, data), BRT_OK);
    ck_assert_int_eq(brt_upload(next, data), BRT_OK);
    ck_assert(brt_is_finished(next) && !brt_is_finished(slow));
    clSetUserEventStatus(gate, CL_COMPLETE);
    float total;
    sum(next, &total);
    ck_assert_float_eq(total, 8);
}
END_TEST

START_TEST(local_ranks_take_turns)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    setenv("BRT_RUNTIME", "cpu", 1);
    setenv("SLURM_LOCALID", "1", 1);
    if (_i)
        setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
    unsigned first = 0;
    while (brt_device_is_gpu(brt_device_at(first)))
        first++;
    ck_assert_ptr_eq(brt_current_device(),
                     brt_device_at(first + (_i ? 2U : 1U) % (brt_device_count() - first)));
}
END_TEST

START_TEST(a_stub_of_another_release_is_refused)
{
    brt_kernel stale = *BRT_KERNEL(scale);
    stale.version++;
    brt_stream *stream = brt_stream_1d(BRT_FLOAT, N);
    ck_assert_int_eq(brt_launch(&stale, NULL, (brt_argument[]){{stream, NULL}, {NULL, NULL}}),
                     BRT_ERROR_UNSUPPORTED);
    ck_assert_int_eq(brt_finish(stream), BRT_ERROR_UNSUPPORTED);
    brt_release(stream);
    ck_assert_ptr_nonnull(strstr(message, "run brcc on its file again"));
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("opencl");
    TCase *tests = tcase_create("opencl");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, calls_keep_their_order_with_foreign_commands);
    tcase_add_test(tests, copies_cross_contexts);
    tcase_add_test(tests, unfit_buffers_are_refused);
    tcase_add_test(tests, transfers_overtake_independent_kernels);
    tcase_add_loop_test(tests, local_ranks_take_turns, 0, 2);
    tcase_add_test(tests, a_stub_of_another_release_is_refused);
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
