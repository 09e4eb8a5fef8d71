lib_LTLIBRARIES = libbrook.la
libbrook_la_CPPFLAGS = $(AM_CPPFLAGS) -iquote $(srcdir)/runtime
libbrook_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -pthread
libbrook_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:0 -no-undefined
libbrook_la_LIBADD = -lOpenCL -lm
libbrook_la_SOURCES = \
    common/range.c common/range.h runtime/api/call.c runtime/api/contents.c runtime/api/interop.c \
    runtime/api/operators.c runtime/api/passes.h runtime/api/print.c runtime/api/push.c \
    runtime/api/reduce.c runtime/api/reduce.h runtime/api/scan.c runtime/api/wait.c \
    runtime/base/clock.h runtime/base/error.c runtime/base/error.h runtime/base/integers.h \
    runtime/base/settings.c runtime/base/settings.h runtime/data/fill.c runtime/data/fill.h \
    runtime/data/helpers.c runtime/data/helpers.h runtime/data/stream.c runtime/data/stream.h \
    runtime/data/transfer.c runtime/data/transfer.h runtime/device/build.c runtime/device/device.c \
    runtime/device/device.h runtime/device/markers.c runtime/device/pinning.c runtime/device/pinning.h \
    runtime/device/pool.c \
    runtime/device/profile.c runtime/device/profile.h runtime/device/settle.c \
    runtime/device/staging.c runtime/device/staging.h runtime/device/storage.c \
    runtime/device/storage.h runtime/fusion/backlog.c runtime/fusion/backlog.h \
    runtime/fusion/calls.h runtime/fusion/catch_up.c runtime/fusion/fusion.c runtime/fusion/glue.c \
    runtime/fusion/glue.h runtime/fusion/needs.c runtime/fusion/timer.c runtime/fusion/timer.h \
    runtime/launch/arguments.c runtime/launch/bind.c runtime/launch/choice.c \
    runtime/launch/domain.c runtime/launch/grid.c runtime/launch/launch.h runtime/launch/map.c \
    runtime/launch/memo.c runtime/launch/ranges.c runtime/launch/report.c runtime/launch/slices.c \
    runtime/launch/slices.h runtime/launch/variants.c

brookincludedir = $(includedir)/brook
brookinclude_HEADERS = \
    runtime/include/brook/Device.h runtime/include/brook/KernelInterface.h \
    runtime/include/brook/Stream.h runtime/include/brook/VectorDataType.h \
    runtime/include/brook/api.h runtime/include/brook/brook.h runtime/include/brook/brook.hpp \
    runtime/include/brook/brt.hpp runtime/include/brook/descriptor.h \
    runtime/include/brook/element.h runtime/include/brook/fixed.h runtime/include/brook/host.h \
    runtime/include/brook/legacy.h runtime/include/brook/opencl.h runtime/include/brook/stream.h \
    runtime/include/brook/stub.h runtime/include/brook/vectors.h
brookcxxincludedir = $(brookincludedir)/cxx
brookcxxinclude_HEADERS = \
    runtime/include/brook/cxx/brook_gpu.hpp runtime/include/brook/cxx/brook_plus.hpp \
    runtime/include/brook/cxx/stream.hpp

pkgconfig_DATA = runtime/brook.pc
EXTRA_DIST += runtime/data/helpers.cl runtime/fusion/glue.cl

# A cross build needs BRCC set to a brcc that runs here.
EXTRA_DIST += runtime/api/builtin.brh
CLEANFILES += runtime/api/builtin.hpp
$(libbrook_la_OBJECTS): | runtime/api/builtin.hpp
runtime/api/builtin.hpp: runtime/api/builtin.brh $(brook_compiler)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BRCC) -n l -o runtime/api/builtin $<
