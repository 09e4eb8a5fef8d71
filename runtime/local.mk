lib_LTLIBRARIES = libbrook.la
libbrook_la_CPPFLAGS = $(AM_CPPFLAGS) -iquote $(srcdir)/runtime
libbrook_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -pthread
libbrook_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:0 -no-undefined
libbrook_la_LIBADD = -lOpenCL -lm
libbrook_la_SOURCES = \
    common/range.c common/range.h runtime/arguments.c runtime/backlog.c runtime/backlog.h \
    runtime/bind.c runtime/calls.h runtime/catch_up.c runtime/choice.c runtime/clock.h \
    runtime/device.c runtime/device.h runtime/domain.c runtime/error.c runtime/error.h \
    runtime/fill.c runtime/fill.h runtime/fusion.c runtime/glue.c runtime/glue.h runtime/grid.c \
    runtime/helpers.c runtime/helpers.h runtime/interop.c runtime/launch.c runtime/launch.h \
    runtime/map.c runtime/markers.c runtime/memo.c runtime/needs.c runtime/operators.c \
    runtime/pool.c runtime/print.c runtime/profile.c runtime/profile.h runtime/program.c \
    runtime/push.c runtime/ranges.c runtime/reduce.c runtime/reduce.h runtime/report.c \
    runtime/scan.c runtime/settings.c runtime/settings.h runtime/settle.c runtime/slices.c \
    runtime/slices.h runtime/staging.c runtime/staging.h runtime/storage.c runtime/storage.h \
    runtime/stream.c runtime/stream.h runtime/timer.c runtime/timer.h runtime/transfer.c \
    runtime/transfer.h
nodist_libbrook_la_SOURCES = runtime/helpers_source.c runtime/glue_source.c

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
EXTRA_DIST += runtime/helpers.cl runtime/glue.cl
CLEANFILES += $(nodist_libbrook_la_SOURCES)

runtime/%_source.c: runtime/%.cl
	$(call embed,$*.h,brt_$*_source)

# A cross build needs BRCC set to a brcc that runs here.
EXTRA_DIST += runtime/builtin.brh
CLEANFILES += runtime/builtin.hpp
$(libbrook_la_OBJECTS): | runtime/builtin.hpp
runtime/builtin.hpp: runtime/builtin.brh $(brook_compiler)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BRCC) -n l -o runtime/builtin $<
