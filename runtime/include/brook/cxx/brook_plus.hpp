/* Brook+'s C++ API: typed streams, devices, and the base of the generated kernel objects. */
#ifndef BROOK_CXX_BROOK_PLUS_HPP
#define BROOK_CXX_BROOK_PLUS_HPP

#include "../legacy.h"
#include "stream.hpp"

/* Programs count on Brook's headers for these. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Kernel objects are ready before any static constructor runs. */
#if __cplusplus >= 201103L
#define BRT_CONSTEXPR constexpr
#else
#define BRT_CONSTEXPR
#endif

namespace brook
{

/* Brook+ put its names in the global namespace too; BrookGPU's, such as `stream`, stay out. */
namespace plus_names
{

class Device
{
public:
    explicit Device(brt_device *device = 0) : device_(device) {}
    const char *getType() const { return brt_device_is_gpu(device_) ? "cal" : "cpu"; }
    const char *getBindings() const { return ""; }
    operator brt_device *() const { return device_; }

private:
    brt_device *device_;
};

class DeviceList
{
public:
    /* "cal" means the GPUs, or the CPU where there is none. */
    explicit DeviceList(const char *type) : count_(0)
    {
        bool wants_gpus = strcmp(type, "cal") == 0 && brt_device_is_gpu(brt_device_at(0));
        for (unsigned i = 0; i < brt_device_count() && count_ < capacity; i++)
            if (strcmp(type, "all") == 0 ||
                (brt_device_is_gpu(brt_device_at(i)) != 0) == wants_gpus)
                devices_[count_++] = Device(brt_device_at(i));
    }

    Device *get(unsigned *count)
    {
        if (count)
            *count = count_;
        return count_ ? devices_ : 0;
    }

private:
    enum { capacity = 64 };
    Device devices_[capacity];
    unsigned count_;
};

/* The array belongs to the library. */
inline Device *getDevices(const char *type, unsigned *count)
{
    static DeviceList gpus("cal"), cpus("cpu"), all("all");
    const char *name = type ? type : "all";
    DeviceList *list = strcmp(name, "cal") == 0 || strcmp(name, "gpu") == 0 ? &gpus
                       : strcmp(name, "cpu") == 0                           ? &cpus
                       : strcmp(name, "all") == 0                           ? &all
                                                                            : 0;
    if (!list && count)
        *count = 0;
    return list ? list->get(count) : 0;
}

inline Device *deviceFor(brt_device *device, unsigned *count)
{
    unsigned total = 0;
    Device *all = getDevices("all", &total), *found = 0;
    for (unsigned i = 0; i < total; i++)
        if (all[i] == device)
            found = &all[i];
    if (count)
        *count = found ? 1 : 0;
    return found;
}

/* Selects the first of the devices for this thread. With `old_count` it returns the one before. */
inline Device *useDevices(Device *devices, unsigned count, unsigned *old_count)
{
    Device *old = old_count ? deviceFor(brt_current_device(), old_count) : 0;
    brt_use_device(devices && count ? (brt_device *)devices[0] : 0);
    return old;
}

template <class T> class Stream : public stream
{
public:
    /* The sizes are fastest first. There is no Direct3D to share with, so `interop` is ignored. */
    Stream(unsigned short rank, const unsigned *sizes, const char * /*interop*/ = 0)
        : stream(adopt(declare(element<T>::type(), rank, sizes, true)))
    {
    }

    Stream(const stream &untyped) : stream(untyped) {}

    Device *getDevices(unsigned *count) const { return deviceFor(brt_device_of(*this), count); }
    void setProperty(const char * /*name*/, void * /*value*/) {}
};

class KernelInterface
{
public:
    /* Both hold for this thread's next call of the kernel. */
    void domainOffset(uint4 offset) const { brt_set_next_offset(kernel_, offset); }
    void domainSize(uint4 size) const { brt_set_next_size(kernel_, size); }

    BRT_CONSTEXPR explicit KernelInterface(const brt_kernel *kernel) : kernel_(kernel) {}

private:
    const brt_kernel *kernel_;
};

} /* namespace plus_names */

using namespace plus_names;

/* The argument for a parameter such as `float t[4]`: a stream or a host array. */
template <class T> struct table : brt_argument {
    table(brt_stream *handle) : brt_argument(brt_stream_argument(handle)) {}
    table(const ::brook::stream &handle) : brt_argument(brt_stream_argument(handle)) {}
    table(const T *array) : brt_argument(brt_host_argument(array)) {}
    template <size_t X> table(const T (*array)[X]) : brt_argument(brt_host_argument(array)) {}
    template <size_t Y, size_t X>
    table(const T (*array)[Y][X]) : brt_argument(brt_host_argument(array))
    {
    }
    template <size_t Z, size_t Y, size_t X>
    table(const T (*array)[Z][Y][X]) : brt_argument(brt_host_argument(array))
    {
    }
};

#define BRT_X(name)                                                                                \
    using ::name##2;                                                                               \
    using ::name##3;                                                                               \
    using ::name##4
BRT_X(char);
BRT_X(uchar);
BRT_X(short);
BRT_X(ushort);
BRT_X(int);
BRT_X(uint);
BRT_X(long);
BRT_X(ulong);
BRT_X(float);
BRT_X(double);
#undef BRT_X

using ::BR_ERROR_ASSIGN;
using ::BR_ERROR_DECLARATION;
using ::BR_ERROR_DOMAIN;
using ::BR_ERROR_INVALID_PARAMATER;
using ::BR_ERROR_KERNEL;
using ::BR_ERROR_NOT_SUPPORTED;
using ::BR_ERROR_READ;
using ::BR_ERROR_WARNING;
using ::BR_ERROR_WRITE;
using ::BR_NO_ERROR;
using ::BRerror;

} /* namespace brook */

using namespace brook::plus_names;

#endif
