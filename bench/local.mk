EXTRA_PROGRAMS += bench/bench
BROOK_FILES += bench/kernels.br bench/samples.br
bench_bench_SOURCES = bench/main.c bench/clock.h bench/data.c bench/data.h bench/jobs.c bench/jobs.h \
    bench/obvious.h bench/peer.h bench/programs.h bench/reference.c bench/steps.h
nodist_bench_bench_SOURCES = bench/kernels.c bench/samples.c
bench_bench_LDADD = $(LDADD) -ldl
bench/jobs.$(OBJEXT): bench/kernels.h
SHARED_WITH_SAMPLES = samples/argmin.brh samples/darts.h samples/histogram.brh \
    samples/monte_carlo.brh samples/radix_sort.brh samples/sparse.brh
bench/samples.c: $(SHARED_WITH_SAMPLES)
EXTRA_DIST += $(SHARED_WITH_SAMPLES)
# Every element function has the same parameters, whether or not it uses them.
bench/reference.$(OBJEXT): AM_CFLAGS += -Wno-unused-parameter

# A peer is built if its tools are there, and left out if they are not.
PEERS = bench/openmp.so bench/opencl.so bench/openblas.so bench/ispc.so bench/cuda.so
PEER_INCLUDES = bench/peer.h bench/obvious.h bench/programs.h bench/peers/bare_opencl.h \
    bench/peers/single.h bench/peers/work_arrays.h samples/darts.h
PEER_CC = $(CC) -O3 -march=native -fopenmp -shared -fPIC -o $@
NVCC = nvcc
NVCCFLAGS = -O3 -arch=native
ISPC = ispc
or_leave_out = 2>$@.log || echo "  leaving out $@; see $@.log"

EXTRA_DIST += bench/peers bench/compile_time.sh
CLEANFILES += bench/bench $(PEERS) $(PEERS:=.log) bench/jobs_ispc.o

bench/openmp.so: bench/peers/openmp.c $(PEER_INCLUDES)
	$(AM_V_GEN)$(PEER_CC) $< -lm $(or_leave_out)
bench/opencl.so: bench/peers/opencl.c $(PEER_INCLUDES)
	$(AM_V_GEN)$(CC) -O2 -shared -fPIC -o $@ $< -lOpenCL $(or_leave_out)
bench/openblas.so: bench/peers/openblas.c $(PEER_INCLUDES)
	$(AM_V_GEN)$(PEER_CC) $< -lopenblas $(or_leave_out)
bench/ispc.so: bench/peers/ispc.c bench/peers/jobs.ispc $(PEER_INCLUDES)
	$(AM_V_GEN){ $(ISPC) -O3 --pic --wno-perf -o bench/jobs_ispc.o $(<D)/jobs.ispc && \
	    $(PEER_CC) $< bench/jobs_ispc.o; } $(or_leave_out)
bench/cuda.so: bench/peers/cuda.cu $(PEER_INCLUDES)
	$(AM_V_GEN)$(NVCC) $(NVCCFLAGS) -shared -Xcompiler -fPIC -o $@ $< -lcublas -lcusparse $(or_leave_out)

EXTRA_PROGRAMS += bench/schedules
BROOK_FILES += bench/schedules.br
nodist_bench_schedules_SOURCES = bench/schedules.c
EXTRA_DIST += bench/schedules.sh
CLEANFILES += bench/schedules
PHONY_TARGETS += bench-schedules
bench-schedules: bench/schedules
	@$(SHELL) $(srcdir)/bench/schedules.sh bench/schedules

EXTRA_PROGRAMS += bench/features
BROOK_FILES += bench/apis/host_code.br
bench_features_SOURCES = bench/apis/main.c bench/apis/c_api.c bench/apis/cxx_api.cpp \
    bench/apis/expected.c bench/apis/trial.h bench/clock.h
nodist_bench_features_SOURCES = bench/apis/host_code.c
bench/apis/c_api.$(OBJEXT) bench/apis/cxx_api.$(OBJEXT): bench/apis/host_code.h
CLEANFILES += bench/features
PHONY_TARGETS += bench-features
bench-features: bench/features
	@bench/features

# With -no-install the program is no wrapper script, whose own start would be timed.
STARTUP = bench/startup_brook bench/startup_opencl
EXTRA_PROGRAMS += $(STARTUP)
nodist_bench_startup_brook_SOURCES = bench/startup_brook.c
bench_startup_brook_LDFLAGS = $(AM_LDFLAGS) -no-install
bench_startup_opencl_SOURCES = bench/peers/startup_opencl.c
bench_startup_opencl_LDADD = -lOpenCL
bench/startup_brook.br: bench/startup_source.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $< >$@.tmp && mv $@.tmp $@
EXTRA_DIST += bench/startup.sh bench/startup_source.sh
CLEANFILES += $(STARTUP) $(addprefix bench/startup_brook.,br br.d c h cl)
PHONY_TARGETS += bench-startup
bench-startup: $(STARTUP)
	@$(SHELL) $(srcdir)/bench/startup.sh $(STARTUP)

# JOBS selects jobs by words in their titles, as in `make bench JOBS='saxpy sum'`.
PHONY_TARGETS += bench
bench: bench/bench brcc $(PEERS)
	@bench/bench $$(ls $(PEERS) 2>/dev/null) $(JOBS)
	@test -n "$(JOBS)" || $(SHELL) $(srcdir)/bench/compile_time.sh ./brcc "$(CC)"
