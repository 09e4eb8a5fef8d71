/* Failures. The function that meets one describes it with brt_fail and returns the status; the API
   function at the top reports it, once. */
#ifndef BRT_ERROR_H
#define BRT_ERROR_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <brook/api.h>

#define BRT_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        brt_status tried_ = (call);                                                                \
        if (tried_ != BRT_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

enum { BRT_MESSAGE_SIZE = 512 };

/* Both set this thread's message. */
void brt_describe_failure(const char *format, ...) BRT_PRINTF(1);
#define brt_fail(status, ...) (brt_describe_failure(__VA_ARGS__), (brt_status)(status))
#define brt_out_of_memory() brt_fail(BRT_ERROR_MEMORY, "the host is out of memory")

const char *brt_failure_text(void);

/* For a failure that was reported before, and now spreads to another stream. */
brt_status brt_fail_again(brt_status status, const char *message);

brt_status brt_opencl_failure(cl_int code, const char *call);
#define OPENCL(function, ...) brt_check_opencl(function(__VA_ARGS__), #function)

/* Nothing can be done about a release that fails, and no result depends on it. */
#define RELEASE(function, object)                                                                  \
    (function(object) == CL_SUCCESS ? (void)0 : brt_log("%s failed", #function))

static inline brt_status brt_check_opencl(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return BRT_OK;
    brt_status status = brt_opencl_failure(code, call);
    return status == BRT_OK ? BRT_ERROR_DEVICE : status;
}

/* Hands this thread's message to the handler, with `subject` before it, and returns it. */
const char *brt_report(brt_status status, const char *subject);

void brt_warn(const char *format, ...) BRT_PRINTF(1);

/* Prints if BRT_LOG_LEVEL is set. */
void brt_log(const char *format, ...) BRT_PRINTF(1);

#endif
