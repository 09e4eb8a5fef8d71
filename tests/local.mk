BR_TESTS = \
    tests/diagnostics/braces.br tests/diagnostics/brackets.br tests/diagnostics/builtins.br \
    tests/diagnostics/guarded.br tests/diagnostics/host.br tests/diagnostics/inlined.br \
    tests/diagnostics/initializers.br tests/diagnostics/kernels.br tests/diagnostics/names.br tests/diagnostics/ranges.br \
    tests/diagnostics/sizes.br tests/diagnostics/syntax.br tests/diagnostics/types.br \
    tests/host/old_style.br tests/host/streams.br tests/host/transfers.br \
    tests/language/atomics.br tests/language/bins.br tests/language/bits.br \
    tests/language/builtins.br tests/language/control.br tests/language/exits.br \
    tests/language/gathers.br \
    tests/language/initializers.br tests/language/integers.br tests/language/maps.br tests/language/operators.br \
    tests/language/ordinary.br tests/language/reductions.br tests/language/safety.br \
    tests/language/scans.br tests/language/scatters.br tests/language/selections.br \
    tests/language/own_names.br tests/language/sizes.br tests/language/tiles.br
SCRIPT_TESTS = tests/random.sh tests/fusion.sh tests/cxx.sh tests/samples.sh tests/cli.sh \
    tests/c23.sh tests/debugger.sh
UNIT_TESTS = tests/unit/faults_test tests/unit/runtime_test tests/unit/opencl_test \
    tests/unit/compiler_test

TESTS = $(UNIT_TESTS) $(SCRIPT_TESTS) $(BR_TESTS)
TEST_EXTENSIONS = .br .sh
LOG_COMPILER = $(SHELL) $(srcdir)/tests/run_on_device.sh
BR_LOG_COMPILER = $(SHELL) $(srcdir)/tests/run_br.sh
SH_LOG_COMPILER = $(SHELL)
# Drivers keep memory until the process ends, so leaks are counted by faults_test instead.
# The LLVM in PoCL replaces a thread's signal stack, which ASan would then fail to free.
AM_TESTS_ENVIRONMENT = export top_srcdir='$(top_srcdir)' top_builddir='$(top_builddir)' \
    CC='$(CC)' CXX='$(CXX)' MAKE='$(MAKE)' SANITIZER_FLAGS='$(SANITIZER_FLAGS)' \
    ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0;

EXTRA_DIST += $(BR_TESTS) $(SCRIPT_TESTS) tests/c23 tests/cxx tests/debugged.br tests/environment.sh tests/expect.h \
    tests/fusion tests/language/shared_functions.h tests/fuzz.c tests/host/helpers.brh tests/host/types.h tests/random/reference.h \
    tests/oclgrind.sh tests/run_br.sh tests/run_on_device.sh
BROOK_FILES += tests/unit/kernels.br
check_PROGRAMS += $(UNIT_TESTS) tests/has_device tests/random/generate

tests_has_device_SOURCES = tests/has_device.c

tests_random_generate_SOURCES = tests/random/generate.c
tests_random_generate_CPPFLAGS = $(COMPILER_CPPFLAGS)
tests_random_generate_LDADD = $(COMPILER_LIBS)

tests_unit_compiler_test_SOURCES = tests/unit/compiler_test.c tests/unit/run_suite.h
tests_unit_compiler_test_CPPFLAGS = $(COMPILER_CPPFLAGS)
tests_unit_compiler_test_LDADD = $(COMPILER_LIBS) $(CHECK_LIBS)

tests_unit_runtime_test_SOURCES = tests/unit/runtime_test.c
nodist_tests_unit_runtime_test_SOURCES = tests/unit/kernels.c
tests_unit_runtime_test_LDADD = $(LDADD) $(CHECK_LIBS)

tests_unit_opencl_test_SOURCES = tests/unit/opencl_test.c
nodist_tests_unit_opencl_test_SOURCES = tests/unit/kernels.c
tests_unit_opencl_test_LDADD = $(LDADD) $(CHECK_LIBS) -lOpenCL
tests/unit/opencl_test.$(OBJEXT): tests/unit/kernels.h

tests_unit_faults_test_SOURCES = tests/unit/faults_test.c tests/unit/shim.c tests/unit/shim.h
nodist_tests_unit_faults_test_SOURCES = tests/unit/kernels.c
tests_unit_faults_test_LDADD = tests/unit/wrapped.$(OBJEXT) $(CHECK_LIBS) -lOpenCL -lm
tests/unit/runtime_test.$(OBJEXT) tests/unit/faults_test.$(OBJEXT): tests/unit/kernels.h

# A copy of the runtime in which each function that the shim wraps has the wrapper's name.
CLEANFILES += tests/unit/wrapped.$(OBJEXT)
tests/unit/wrapped.$(OBJEXT): libbrook.la tests/unit/shim.$(OBJEXT)
	$(AM_V_GEN)$(LD) -r -o $@ $(foreach object,$(libbrook_la_OBJECTS:.lo=.o),$(dir $(object)).libs/$(notdir $(object))) \
	    $$($(NM) tests/unit/shim.$(OBJEXT) | sed -n 's/.* T __wrap_/--wrap=/p')

# `make fuzz` needs clang 22, and runs for FUZZ_SECONDS.
FUZZ_SECONDS = 1200
PHONY_TARGETS += fuzz
CLEANFILES += tests/fuzz
fuzz: tests/fuzz
	$(MKDIR_P) tests/corpus $(foreach test,$(BR_TESTS),&& cp $(srcdir)/$(test) tests/corpus/$(subst /,_,$(test)))
	tests/fuzz -max_len=4096 -timeout=10 -max_total_time=$(FUZZ_SECONDS) tests/corpus

tests/fuzz: tests/fuzz.c $(compiler_libcompiler_a_SOURCES) $(grammar_libgrammar_a_SOURCES)
	$(AM_V_GEN)clang-22 -std=gnu23 -g -O1 -w -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	    $(DEFS) $(DEFAULT_INCLUDES) $(COMPILER_CPPFLAGS) -o $@ $(filter %.c,$^) -lm
