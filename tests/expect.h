/* For test programs, in C or C++: each failed expectation is printed, and fails the program. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures, errors_seen, warnings_seen;
static char last_message[1024];

static inline void expect_that(int holds, const char *what, int line)
{
    if (!holds && failures++ < 20)
        printf("line %d: expected %s\n", line, what);
}

#define EXPECT(condition) expect_that(!!(condition), #condition, __LINE__)
#define EXPECT_NEAR(value, wanted, tolerance)                                                      \
    EXPECT(fabs((double)(value) - (double)(wanted)) <= (tolerance))
#define EXPECT_MESSAGE(part) expect_that(strstr(last_message, part) != NULL, last_message, __LINE__)
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* The stream holds just these values. */
#define EXPECT_STREAM(stream, T, ...)                                                              \
    do {                                                                                           \
        const T wanted_[] = {__VA_ARGS__};                                                         \
        T got_[LENGTH(wanted_)];                                                                   \
        size_t bytes_ = BRT_SIZE_OF(brt_element_type(stream));                                     \
        for (unsigned d_ = 0; d_ < 4; d_++)                                                        \
            bytes_ *= brt_extent(stream, d_);                                                      \
        expect_that(bytes_ == sizeof got_ && brt_download(stream, got_) == BRT_OK &&               \
                        memcmp(got_, wanted_, sizeof got_) == 0,                                   \
                    #stream " to hold " #__VA_ARGS__, __LINE__);                                   \
    } while (0)

#define FILL(stream, T, ...)                                                                       \
    do {                                                                                           \
        const T given_[] = {__VA_ARGS__};                                                          \
        EXPECT(brt_upload(stream, given_) == BRT_OK);                                              \
    } while (0)

static inline void count_message(brt_status status, const char *message, void *context)
{
    (void)context;
    ++*(status == BRT_OK ? &warnings_seen : &errors_seen);
    snprintf(last_message, sizeof last_message, "%s", message);
}

/* Otherwise anything on stderr fails the test. */
static inline void capture_messages(void)
{
    brt_set_error_handler(count_message, NULL);
}

#endif
