# `make check` runs these against a staged copy, and `make installcheck` against the installed one.
INSTALL_TESTS = tests/install/automake.sh tests/install/brook_info.sh tests/install/cmake.sh \
    tests/install/examples.sh tests/install/libraries.sh tests/install/make.sh \
    tests/install/manuals.sh
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS) tests/install/consumer tests/install/installation.sh \
    tests/install/examples.awk tests/install/release.sh tests/needs.sh

installcheck-local:
	@INSTALLED_PC_DIR='$(pkgconfigdir)' $(MAKE) $(AM_MAKEFLAGS) check \
	    TESTS='$(INSTALL_TESTS)' check_PROGRAMS=tests/has_device

# It runs distcheck, so it cannot be a part of `make check`.
PHONY_TARGETS += check-release
check-release:
	@$(AM_TESTS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/install/release.sh

# The linter needs the consumer's header, which must stay out of the folder that the tests copy.
CLEANFILES += tests/install/amplify.c tests/install/amplify.h tests/install/amplify.cl
tidy/tests/install/consumer/main.c: DEFS += -iquote tests/install
tidy/tests/install/consumer/main.c: tests/install/amplify.h
tests/install/amplify.h: tests/install/consumer/amplify.br $(BRCC)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BRCC) -DBIAS=1 -o $(@:.h=) $<
