#include "base/error.h"

#include "base/settings.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

/* Room for a driver's build log. */
enum { LONG_MESSAGE_SIZE = 8 * BRT_MESSAGE_SIZE };

static thread_local struct {
    char text[LONG_MESSAGE_SIZE];
    bool reported;
} failure;

static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;
static brt_error_handler *handler;
static void *handler_context;

void brt_set_error_handler(brt_error_handler *new_handler, void *context)
{
    pthread_mutex_lock(&handler_lock);
    handler = new_handler;
    handler_context = context;
    pthread_mutex_unlock(&handler_lock);
}

static void deliver(brt_status status, const char *message)
{
    pthread_mutex_lock(&handler_lock);
    brt_error_handler *current = handler;
    void *context = handler_context;
    pthread_mutex_unlock(&handler_lock);
    if (current)
        current(status, message, context);
    else
        fprintf(stderr, "brook: %s: %s\n", status == BRT_OK ? "warning" : "error", message);
}

void brt_describe_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.text, sizeof failure.text, format, arguments);
    va_end(arguments);
    failure.reported = false;
}

const char *brt_failure_text(void)
{
    return failure.text;
}

brt_status brt_fail_again(brt_status status, const char *message)
{
    brt_describe_failure("%s", message);
    failure.reported = true;
    return status;
}

brt_status brt_opencl_failure(cl_int code, const char *call)
{
    switch (code) {
    case CL_OUT_OF_HOST_MEMORY:
        return brt_fail(BRT_ERROR_MEMORY, "the host is out of memory (in %s)", call);
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return brt_fail(BRT_ERROR_MEMORY, "the device is out of memory (in %s)", call);
    case CL_OUT_OF_RESOURCES:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return brt_fail(BRT_ERROR_DEVICE,
                        "the device failed or ran out of resources, or its watchdog stopped a "
                        "kernel (OpenCL error %d in %s)",
                        code, call);
    default: return brt_fail(BRT_ERROR_DEVICE, "OpenCL error %d in %s", code, call);
    }
}

const char *brt_report(brt_status status, const char *subject)
{
    if (failure.reported)
        return failure.text;
    char message[LONG_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%.128s: %.3900s", subject, failure.text);
    deliver(status, message);
    /* The handler may have used the library. */
    brt_fail_again(status, message);
    return failure.text;
}

void brt_warn(const char *format, ...)
{
    char message[BRT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    deliver(BRT_OK, message);
}

void brt_log(const char *format, ...)
{
    if (!brt_settings()->logs)
        return;
    char message[BRT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "brook: %s\n", message);
}
