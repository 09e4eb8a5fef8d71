# `make lint` runs clang-format on all C and C++, and clang-tidy on all C. It needs the generated
# headers, so it builds the tests and the benchmark first.
LINT_FOLDERS = bench common compiler grammar runtime samples tests tools
FORMATTED = $(shell cd $(srcdir) && git ls-files $(foreach suffix,c h cpp hpp cu,$(LINT_FOLDERS:=/*.$(suffix))))
TIDIED = $(addprefix tidy/,$(filter %.c,$(FORMATTED)))

PHONY_TARGETS += lint check-format format
lint: check-format $(check_PROGRAMS) bench/bench
	@$(MAKE) $(AM_MAKEFLAGS) $(TIDIED)

check-format:
	$(AM_V_GEN)cd $(srcdir) && clang-format --dry-run --Werror $(FORMATTED)

format:
	$(AM_V_GEN)cd $(srcdir) && clang-format -i $(FORMATTED)

tidy/%:
	$(AM_V_at)clang-tidy --quiet $(srcdir)/$* -- -std=gnu11 -fopenmp -fno-caret-diagnostics $(DEFS) \
	    $(COMPILER_CPPFLAGS) -I. -iquote $(*D)
