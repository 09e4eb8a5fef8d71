#include "settings.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static Settings settings;

static void reject(const char *name, const char *value, const char *expected)
{
    static char message[256];
    snprintf(message, sizeof message, "%s is '%.64s', but must be %s", name, value, expected);
    settings.invalid = message;
}

/* Returns the value's index among the choices, or -1. */
static int choice(const char *name, const char *const choices[], const char *expected)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return -1;
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            return i;
    reject(name, value, expected);
    return -1;
}

static long number(const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return -1;
    char *end;
    long result = strtol(value, &end, 10);
    if (*end || result < 0)
        reject(name, value, "a number from 0 up");
    return result;
}

static void read_settings(void)
{
    static const char *const RUNTIMES[] = {"cpu", "gpu", "cal", "ogl", "gles", "dx9", "ctm", NULL};
    static const char *const SCHEDULES[] = {"plain", "cpu", "gpu", NULL};
    static const char *const CHECKS[] = {"gather", NULL};
    int runtime = choice("BRT_RUNTIME", RUNTIMES, "cpu or gpu");
    int schedule = choice("BRT_SCHEDULE", SCHEDULES, "plain, cpu or gpu");
    settings.device_class = runtime == 0 ? CLASS_CPU : runtime > 0 ? CLASS_GPU : CLASS_ANY;
    settings.prefers_gpu = runtime > 1;
    settings.adapter = number("BRT_ADAPTER");
    settings.plain = schedule == 0;
    settings.schedule_class = schedule == 1 ? CLASS_CPU : schedule == 2 ? CLASS_GPU : CLASS_ANY;
    settings.checks_gathers = choice("BRT_CHECK", CHECKS, "gather") == 0;
    settings.slice_ms = number("BRT_SLICE_MS");
    settings.shows_progress = number("BRT_PROGRESS") > 0;
    settings.logs = number("BRT_LOG_LEVEL") > 0;
}

const Settings *brt_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}
