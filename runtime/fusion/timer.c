#include "fusion/timer.h"

#include "fusion/backlog.h"

#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum {
    QUIET_NANOSECONDS = 50000, /* the kernel's slack about doubles it */
    EAGER_FLUSHES = 8,         /* after a wait; fewer would not pay for waking the thread */
    MOST_UNFLUSHED = 64,
};

struct Timer {
    brt_device *device;
    sem_t alarm;
    atomic_uint restarts;
    atomic_bool is_awake, is_wanted;
};

static void restart(Timer *timer)
{
    /* The device's lock keeps writers apart, and the exchange publishes both. */
    atomic_store_explicit(&timer->restarts, atomic_load(&timer->restarts) + 1,
                          memory_order_relaxed);
    atomic_store_explicit(&timer->is_wanted, true, memory_order_relaxed);
    if (!atomic_exchange(&timer->is_awake, true))
        sem_post(&timer->alarm);
}

static void flush(brt_device *device)
{
    if (!device->unflushed)
        return;
    device->unflushed = 0;
    device->flushes++;
    brt_status status = OPENCL(clFlush, device->queue);
    if (status != BRT_OK)
        brt_waited(device, status);
}

static void start_everything(brt_device *device)
{
    brt_catch_up(device);
    flush(device);
}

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
        atomic_exchange(&timer->is_awake, false);
        if (!atomic_load(&timer->is_wanted))
            continue;
        brt_lock(timer->device);
        /* The host may only have been busy in a call, and a chain should stay whole. */
        if (seen == atomic_load(&timer->restarts))
            start_everything(timer->device);
        else
            restart(timer);
        brt_unlock(timer->device);
    }
    return NULL;
}

static Timer *new_timer(brt_device *device)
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

void brt_submit(brt_device *device)
{
    if (device->flushes < EAGER_FLUSHES || device->unflushed >= MOST_UNFLUSHED)
        flush(device);
    if (!device->unflushed && !brt_has_fresh_calls(device)) {
        if (device->timer)
            atomic_store_explicit(&device->timer->is_wanted, false, memory_order_relaxed);
    } else if (device->timer || (device->timer = new_timer(device))) {
        restart(device->timer);
    } else {
        start_everything(device);
    }
}
