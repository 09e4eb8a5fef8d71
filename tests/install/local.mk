# `make check` runs these against a staged copy, and `make installcheck` against the installed one.
INSTALL_TESTS = tests/install/automake.sh tests/install/cmake.sh tests/install/libraries.sh \
    tests/install/make.sh
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS) tests/install/consumer tests/install/installation.sh \
    tests/install/release.sh tests/needs.sh

installcheck-local:
	@INSTALLED_PC_DIR='$(pkgconfigdir)' $(MAKE) $(AM_MAKEFLAGS) check \
	    TESTS='$(INSTALL_TESTS)' check_PROGRAMS=tests/has_device

# It runs distcheck, so it cannot be a part of `make check`.
PHONY_TARGETS += check-release
check-release:
	@$(AM_TESTS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/install/release.sh
