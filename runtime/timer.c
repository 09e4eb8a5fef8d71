/* A thread that starts the backlog when the host has turned to other work. */
#include "calls.h"

#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum { QUIET_NANOSECONDS = 50000 }; /* the kernel's slack about doubles it */

struct Timer {
    brt_device *device;
    sem_t alarm;
    atomic_uint restarts;
    atomic_bool is_awake, is_wanted;
};

static void *watch(void *context)
{
    Timer *timer = context;
    for (;;) {
        if (sem_wait(&timer->alarm) != 0)
            continue;
        unsigned seen;
        do {
            seen = atomic_load(&timer->restarts);
            nanosleep(&(struct timespec){0, QUIET_NANOSECONDS}, NULL);
        } while (seen != atomic_load(&timer->restarts));
        atomic_store(&timer->is_awake, false);
        if (atomic_load(&timer->is_wanted)) {
            brt_lock(timer->device);
            /* The host may only have been busy in a call, and a chain should stay whole. */
            if (seen == atomic_load(&timer->restarts))
                brt_catch_up(timer->device);
            else
                brt_restart_timer(timer);
            brt_unlock(timer->device);
        }
    }
    return NULL;
}

Timer *brt_new_timer(brt_device *device)
{
    Timer *timer = calloc(1, sizeof *timer);
    if (!timer)
        return NULL;
    timer->device = device;
    /* Signals are for the program's own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started =
        sem_init(&timer->alarm, 0, 0) == 0 && pthread_create(&thread, NULL, watch, timer) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_detach(thread);
        return timer;
    }
    free(timer);
    return NULL;
}

void brt_restart_timer(Timer *timer)
{
    atomic_fetch_add(&timer->restarts, 1);
    atomic_store(&timer->is_wanted, true);
    if (!atomic_exchange(&timer->is_awake, true))
        sem_post(&timer->alarm);
}

void brt_cancel_timer(Timer *timer)
{
    atomic_store(&timer->is_wanted, false);
}
