/* Finding, choosing and opening devices. */
#include "device/device.h"

#include "base/settings.h"
#include "device/pinning.h"
#include "device/profile.h"

#include <CL/cl_ext.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_PLATFORMS = 16, CLASS_SHIFT = 62 };

static brt_device devices[MAX_DEVICES];
static unsigned device_count;
static atomic_uint adopted_count; /* they follow the others */
static thread_local brt_device *thread_device;

#define QUERY(name, variable)                                                                      \
    (clGetDeviceInfo(id, name, sizeof(variable), &(variable), NULL) == CL_SUCCESS)

/* A device that cannot be described cannot be used. */
static bool describe(cl_device_id id, brt_device *device)
{
    cl_device_type type;
    cl_bool available, compiles, unified;
    cl_uint units, megahertz;
    cl_ulong allocation, memory, cache, shared;
    cl_device_fp_config singles, doubles = 0;
    size_t items[16];
    char name[1024];
    *device = (brt_device){.id = id};
    if (!QUERY(CL_DEVICE_TYPE, type) || !QUERY(CL_DEVICE_AVAILABLE, available) || !available ||
        !QUERY(CL_DEVICE_COMPILER_AVAILABLE, compiles) || !compiles ||
        !QUERY(CL_DEVICE_NAME, name) || !QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, unified) ||
        !QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units) ||
        !QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz) ||
        !QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation) ||
        !QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, memory) ||
        !QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cache) ||
        !QUERY(CL_DEVICE_LOCAL_MEM_SIZE, shared) || !QUERY(CL_DEVICE_SINGLE_FP_CONFIG, singles) ||
        !QUERY(CL_DEVICE_DOUBLE_FP_CONFIG, doubles) ||
        !QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group) ||
        !QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, items) ||
        !QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, device->float_lanes))
        return false;

    for (size_t i = 0; name[i] && i + 1 < sizeof device->name; i++)
        device->name[i] = name[i];
    for (int d = 0; d < 3; d++)
        device->max_items[d] = items[d];
    DeviceClass schedules = brt_settings()->schedule_class;
    device->is_gpu = !(type & CL_DEVICE_TYPE_CPU);
    device->runs_gpu_schedules = schedules == CLASS_ANY ? device->is_gpu : schedules == CLASS_GPU;
    device->shares_host_memory = !device->runs_gpu_schedules && (unified || !device->is_gpu);
    /* Only NVIDIA's driver says; the query fails elsewhere. */
    cl_bool has_watchdog;
    device->may_have_watchdog =
        device->is_gpu && (!QUERY(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, has_watchdog) || has_watchdog);
    if (brt_settings()->lanes > 0)
        device->float_lanes = (cl_uint)brt_settings()->lanes;
    device->has_doubles = doubles != 0;
    device->rounds_division = singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->units = units ? units : 1;
    device->max_allocation = (size_t)allocation;
    device->memory_bytes = (size_t)memory;
    device->cache_bytes = (size_t)cache;
    device->shared_bytes = (size_t)shared;
    /* Any GPU before any CPU, and a card before a GPU in the processor. */
    device->power =
        (uint64_t)(2 * device->is_gpu + !unified) << CLASS_SHIFT | (uint64_t)units * megahertz;
    return true;
}

static void add_device(cl_device_id id)
{
    brt_device device;
    if (device_count == MAX_DEVICES || !describe(id, &device))
        return;
    unsigned at = device_count++;
    for (; at > 0 && devices[at - 1].power < device.power; at--)
        devices[at] = devices[at - 1];
    devices[at] = device;
}

static void take_place(unsigned number)
{
    /* Recursive, so that an error handler may use the library. */
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&devices[number].lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    devices[number].number = number;
}

/* A platform that fails, or has no device, must not hide the others. */
static void find_devices(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) ==
            CL_SUCCESS)
            for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++)
                add_device(ids[i]);
    }
    for (unsigned i = 0; i < device_count; i++)
        take_place(i);
}

static void start_drivers(void)
{
    brt_with_pinned_threads(find_devices);
}

unsigned brt_device_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_drivers);
    return device_count;
}

brt_device *brt_device_at(unsigned index)
{
    return index < brt_device_count() ? &devices[index] : NULL;
}

const char *brt_device_name(const brt_device *device)
{
    return device ? device->name : "no device";
}

int brt_device_is_gpu(const brt_device *device)
{
    return device && device->is_gpu;
}

/* The processes of a job take turns among the devices that are of the best one's kind. */
static brt_device *share_of_rank(unsigned best)
{
    unsigned peers = 1;
    while (best + peers < device_count &&
           devices[best + peers].power >> CLASS_SHIFT == devices[best].power >> CLASS_SHIFT)
        peers++;
    return &devices[best + brt_settings()->local_rank % peers];
}

brt_status brt_choose_device(brt_device **device)
{
    const Settings *settings = brt_settings();
    if (settings->invalid)
        return brt_fail(BRT_ERROR_ARGUMENT, "%s", settings->invalid);
    if ((*device = thread_device))
        return BRT_OK;
    if (!brt_device_count())
        return brt_fail(BRT_ERROR_NO_DEVICE,
                        "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL to "
                        "run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd)");
    DeviceClass wanted =
        settings->prefers_gpu && !devices[0].is_gpu ? CLASS_ANY : settings->device_class;
    long matches = 0;
    for (unsigned i = 0; i < device_count; i++) {
        if ((wanted == CLASS_ANY || devices[i].is_gpu == (wanted == CLASS_GPU)) &&
            matches++ >= settings->adapter) {
            *device = settings->adapter < 0 ? share_of_rank(i) : &devices[i];
            return BRT_OK;
        }
    }
    if (matches)
        return brt_fail(BRT_ERROR_NO_DEVICE,
                        "BRT_ADAPTER is %ld, but the last device is number %ld", settings->adapter,
                        matches - 1);
    return brt_fail(BRT_ERROR_NO_DEVICE,
                    "BRT_RUNTIME asks for a %s, but OpenCL has none; install %s",
                    wanted == CLASS_GPU ? "GPU" : "CPU",
                    wanted == CLASS_GPU ? "your GPU's OpenCL driver" : "PoCL (pocl-opencl-icd)");
}

brt_device *brt_current_device(void)
{
    brt_device *device = NULL;
    return brt_choose_device(&device) == BRT_OK ? device : NULL;
}

void brt_use_device(brt_device *device)
{
    thread_device = device;
}

static void announce_use(const brt_device *device)
{
    brt_log("using %s", device->name);
    brt_start_profile();
    brt_finish_at_exit();
}

static brt_status add_adopted(cl_device_id id, cl_context context, cl_command_queue queue)
{
    unsigned number = device_count + adopted_count;
    if (number == MAX_DEVICES)
        return brt_fail(BRT_ERROR_UNSUPPORTED, "there can be at most %d devices and adopted queues",
                        MAX_DEVICES);
    if (!describe(id, &devices[number]))
        return brt_fail(BRT_ERROR_NO_DEVICE,
                        "the queue's device is not available, or has no compiler");
    /* The queue keeps its context. */
    TRY(OPENCL(clRetainCommandQueue, queue));
    devices[number].context = context;
    devices[number].queue = queue;
    take_place(number);
    adopted_count++;
    announce_use(&devices[number]);
    return BRT_OK;
}

static bool has_queue(brt_device *device, cl_command_queue queue)
{
    brt_lock(device);
    bool has = device->queue == queue;
    brt_unlock(device);
    return has;
}

brt_status brt_device_on_queue(cl_device_id id, cl_context context, cl_command_queue queue,
                               brt_device **device)
{
    static pthread_mutex_t adopting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&adopting);
    const brt_device *end = devices + brt_device_count() + adopted_count;
    for (*device = devices; *device < end && !has_queue(*device, queue);)
        ++*device;
    brt_status status = *device < end ? BRT_OK : add_adopted(id, context, queue);
    pthread_mutex_unlock(&adopting);
    return status;
}

brt_status brt_open_device(brt_device *device)
{
    cl_int code = CL_SUCCESS;
    if (device->queue)
        return BRT_OK;
    if (!device->context)
        device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    TRY(brt_check_opencl(code, "clCreateContext"));
    device->queue = clCreateCommandQueue(device->context, device->id,
                                         brt_is_profiling() ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    TRY(brt_check_opencl(code, "clCreateCommandQueue"));
    announce_use(device);
    return BRT_OK;
}

void brt_lock(brt_device *device)
{
    if (device)
        pthread_mutex_lock(&device->lock);
}

void brt_unlock(brt_device *device)
{
    if (device)
        pthread_mutex_unlock(&device->lock);
}

brt_status brt_finish_device(brt_device *device)
{
    brt_lock(device);
    brt_status status = BRT_OK;
    if (device && device->queue) {
        if (device->catch_up)
            device->catch_up(device);
        device->issued++; /* the program may have queued commands of its own */
        status = brt_settle(device);
        brt_collect_times(device);
    }
    brt_unlock(device);
    return status;
}

static void finish_all(void)
{
    for (unsigned i = 0; i < device_count + adopted_count; i++)
        brt_finish_device(&devices[i]);
}

/* Exit handlers run newest first, and a driver's compiler adds its own as it goes. */
void brt_finish_at_exit(void)
{
    if (atexit(finish_all) != 0)
        brt_log("cannot wait for the device at exit");
}
