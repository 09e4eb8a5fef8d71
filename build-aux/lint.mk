# `make lint` runs clang-format on all C and C++, and clang-tidy on all C. It needs the generated
# headers, so it builds the tests and the benchmark first.
CLANG_FORMAT = clang-format-22
CLANG_TIDY = clang-tidy-22
FORMATTED = $(shell cd $(srcdir) && git ls-files '*.c' '*.h' '*.cpp' '*.hpp' '*.cu')
TIDIED = $(addprefix tidy/,$(filter %.c,$(FORMATTED)))

PHONY_TARGETS += lint check-format format
lint: check-format $(check_PROGRAMS) bench/bench bench/features
	@$(MAKE) $(AM_MAKEFLAGS) $(TIDIED)

check-format:
	$(AM_V_GEN)cd $(srcdir) && $(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

format:
	$(AM_V_GEN)cd $(srcdir) && $(CLANG_FORMAT) -i $(FORMATTED)

tidy/runtime/%: DEFS += -iquote $(srcdir)/runtime
tidy/%:
	$(AM_V_at)$(CLANG_TIDY) --quiet $(srcdir)/$* -- -std=gnu23 -fopenmp -fno-caret-diagnostics $(DEFS) \
	    $(COMPILER_CPPFLAGS) -I. -iquote $(*D)
