/* What brcc rewrites the host code of a .br file into. Each macro has a form for C, where a stream
   variable is a counted pointer, and one for C++, where it is a brook::stream. */
#ifndef BROOK_HOST_H
#define BROOK_HOST_H

#include "descriptor.h"
#include "legacy.h"

#ifdef __cplusplus

#include "cxx/brook_gpu.hpp"

typedef ::brook::stream brt_handle;

#define BRT_C_LINKAGE extern "C"
#define BRT_TYPE_OF(T) ::brook::element<T>::type()
#define BRT_NEW(...) ::brook::stream::adopt(brt_declare(__VA_ARGS__))
#define BRT_ITERATOR(T, fresh, first, end) ::brook::iterated<T>(fresh, first, end)
#define BRT_SHARED(stream) ::brook::shared(stream)
#define BRT_HELD(stream) (stream)
#define BRT_SCOPED
#define BRT_AT_START(name, value) = value
#define BRT_AT_FIRST_USE(name, value) = value
#define BRT_ASSIGN(target, value) ((target) = (value))
#define BRT_METHOD0(method, stream) (stream).method()
#define BRT_METHOD(method, stream, ...) (stream).method(__VA_ARGS__)
#define BRT_CALL(kernel) ::brook::kernels::kernel
#define BRT_ADDRESS(T, variable) (variable)

#else

typedef brt_stream *brt_handle;

#define BRT_C_LINKAGE
#define BRT_TYPE_CASE(T, type) T * : (brt_type)(type),
#define BRT_TYPE_OF(T)                                                                             \
    _Generic((T *)0, BRT_HOST_TYPES(BRT_TYPE_CASE) default: BRT_STRUCT(sizeof(T), 0))
#define BRT_NEW brt_declare
/* NOLINTBEGIN(bugprone-macro-parentheses): these take types and declared names. */
#define BRT_ITERATOR(T, fresh, first, end) brt_iterated(fresh, (T[]){first}, (T[]){end})
#define BRT_SHARED brt_share
#define BRT_HELD brt_retain
#define BRT_SCOPED __attribute__((cleanup(brt_release_variable), unused))
#define BRT_AT_START(name, value)                                                                  \
    ;                                                                                              \
    __attribute__((constructor)) static void brt_create_##name(void)                               \
    {                                                                                              \
        name = value;                                                                              \
    }                                                                                              \
    extern brt_handle name
#define BRT_AT_FIRST_USE(name, value)                                                              \
    ;                                                                                              \
    name = name ? name : value
#define BRT_ASSIGN(target, value) brt_assign(&(target), value)
#define BRT_METHOD0(method, stream) BRT_METHOD_##method(stream)
#define BRT_METHOD(method, stream, ...) BRT_METHOD_##method(stream, __VA_ARGS__, 0)
#define BRT_CALL(kernel) kernel
#define BRT_ADDRESS(T, variable) _Generic((variable), T: &(variable), T *: (variable))
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
#define BRT_CORNER(at) \
    _Generic((at), int2 : brt_corner2, int3 : brt_corner3, int4 : brt_corner4, default : brt_corner1)(at)
/* clang-format on */
#define BRT_METHOD_domain(stream, start, end, ...)                                                 \
    brt_view_between(&(brt_temporary){{0}}, stream, BRT_CORNER(start), BRT_CORNER(end))
#define BRT_METHOD_execDomain(stream, count, ...)                                                  \
    brt_limit_launch(&(brt_temporary){{0}}, stream, count)
#define BRT_METHOD_read(stream, data, ...) brt_upload(stream, data)
#define BRT_METHOD_write(stream, data, ...) brt_download(stream, data)
#define BRT_METHOD_assign(stream, source, ...) brt_copy(stream, source)
#define BRT_METHOD_error brt_plus_error
#define BRT_METHOD_errorLog brt_take_error_log
#define BRT_METHOD_finish brt_finish
#define BRT_METHOD_isSync brt_is_finished

static inline void brt_release_variable(brt_handle *variable)
{
    brt_release(*variable);
}

static inline brt_handle brt_assign(brt_handle *variable, brt_handle value)
{
    brt_handle old = *variable;
    *variable = brt_share(value);
    brt_release(old);
    return *variable;
}

static inline brt_handle brt_iterated(brt_handle fresh, const void *first, const void *end)
{
    brt_iterate(fresh, first, end);
    return fresh;
}

#endif

#endif
