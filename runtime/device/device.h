/* A device, with one in-order queue. Its lock covers it and all the storage on it; an API function
   takes the lock, and everything below assumes it. */
#ifndef BRT_DEVICE_H
#define BRT_DEVICE_H

#include "base/error.h"
#include "base/integers.h"

#include <brook/descriptor.h>
#include <pthread.h>

typedef struct Storage Storage;
typedef struct Staging Staging;
typedef struct Helpers Helpers;
typedef struct Backlog Backlog;
typedef struct Timer Timer;
typedef struct Timings Timings;

typedef struct {
    cl_mem memory;
    size_t bytes;
    uint64_t last_use; /* as `issued` counts */
} Buffer;

typedef struct {
    cl_event event;
    uint64_t after;
} Marker;

enum { MAX_DEVICES = 64, POOL_SIZE = 64, FAULT_SLOTS = 64, MARKERS = 8 };

/* A launch whose fault record has not been read yet. */
typedef struct {
    const brt_kernel *kernel;
    int64_t (*extents)[BRT_MAX_RANK]; /* of each parameter */
    size_t capacity;
} Watch;

struct brt_device {
    cl_device_id id;
    unsigned number;
    char name[128];
    bool is_gpu, shares_host_memory, has_doubles, rounds_division;
    bool runs_gpu_schedules, may_have_watchdog;
    unsigned units, float_lanes;
    size_t max_allocation, memory_bytes, cache_bytes, shared_bytes, max_group, max_items[3];
    uint64_t power; /* a guess, to rank devices by */

    pthread_mutex_t lock;
    cl_context context;
    cl_command_queue queue;      /* NULL until the first use */
    cl_command_queue side_queue; /* for transfers that overtake kernels */

    Storage *storages;
    uint64_t issued, settled; /* writes are numbered; those up to `settled` are known to be done */
    uint64_t last_launch, marked;
    Marker markers[MARKERS];
    unsigned next_marker;
    uint64_t plans_made;
    unsigned unflushed, flushes; /* launches; and flushes since the last wait */

    Buffer pool[POOL_SIZE]; /* oldest first */
    unsigned pool_count, buffers_made;
    uint64_t buffers_gone;
    size_t pooled_bytes, used_bytes;

    cl_mem faults;
    Watch watches[FAULT_SLOTS];
    unsigned watch_count;

    Staging *staging;
    Helpers *helpers;
    Backlog *backlog;
    void (*catch_up)(brt_device *device); /* runs the backlog, if there is one */
    Timer *timer;
    Timings *timings;
};

/* This thread's device; or a failure that says what to install. */
brt_status brt_choose_device(brt_device **device);

/* The device that has that queue, which is a new one if none has. */
brt_status brt_device_on_queue(cl_device_id id, cl_context context, cl_command_queue queue,
                               brt_device **device);

/* Makes the context and the queue. */
brt_status brt_open_device(brt_device *device);

/* Both accept NULL, the device of a stream that could not be made. */
void brt_lock(brt_device *device);
void brt_unlock(brt_device *device);

/* Makes sure that the process waits for the devices as it ends, before the driver is torn down. */
void brt_finish_at_exit(void);

/* build.c */
#define FLAG(name) (1U << BRT_FLAG_##name)

extern const char *const brt_flag_names[];
brt_status brt_build(brt_device *device, const char *prelude, const char *source, unsigned flags,
                     const char *entry, cl_kernel *kernel);

/* pool.c */
brt_status brt_take_buffer(brt_device *device, size_t bytes, Buffer *buffer);
void brt_return_buffer(brt_device *device, Buffer buffer);
void brt_discard_buffer(brt_device *device, Buffer buffer);
void brt_release_memory(brt_device *device, cl_mem memory);

/* markers.c. A marker is placed only between operations. */
brt_status brt_place_marker(brt_device *device);
brt_status brt_has_reached(brt_device *device, uint64_t number, bool *reached);

/* The side queue, once the buffer's last use is over, if there are later kernels to overtake. */
brt_status brt_queue_for_transfer(brt_device *device, uint64_t last_use, cl_command_queue *queue);

/* settle.c. Waits for the queue, and marks the storage that a fault or a failure has spoilt. */
brt_status brt_settle(brt_device *device);

/* Takes the outcome of any other wait for the whole queue. */
brt_status brt_waited(brt_device *device, brt_status outcome);

/* A call makes room before it looks at any mark, since that may wait. */
enum { MOST_WATCHES_IN_A_CALL = 2 };
brt_status brt_make_room_to_watch(brt_device *device);
brt_status brt_new_watch(brt_device *device, const brt_kernel *kernel, Watch **made);

#endif
