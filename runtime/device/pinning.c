#include "device/pinning.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static const char SWITCH[] = "POCL_AFFINITY";

/* PoCL puts thread n on core n, wherever the process was told to run. */
static bool may_pin(void)
{
    cpu_set_t allowed;
    return !getenv(SWITCH) && !getenv("POCL_MAX_PTHREAD_COUNT") &&
           !getenv("POCL_CPU_MAX_CU_COUNT") &&
           sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
           CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF);
}

void brt_with_pinned_threads(void (*start_drivers)(void))
{
    bool pins = may_pin() && setenv(SWITCH, "1", 0) == 0;
    start_drivers();
    if (pins)
        unsetenv(SWITCH); /* a child process may be given other cores */
}
