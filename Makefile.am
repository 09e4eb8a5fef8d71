ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/runtime/include -iquote $(srcdir)/common -iquote $(@D)
AM_CFLAGS = -std=gnu23 $(WARNING_CFLAGS) $(SANITIZER_FLAGS)
AM_CXXFLAGS = -std=gnu++23 -Wall -Wextra $(SANITIZER_FLAGS)
AM_LDFLAGS = $(SANITIZER_FLAGS)

BUILT_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = quickstart README.md NEWS
PHONY_TARGETS =

# A wildcard, so that a new page needs no line here.
doc_DATA = $(wildcard $(srcdir)/docs/*.md)
EXTRA_DIST += docs

# Programs that are built here use the rules that are installed, and find a generated header beside
# their object file. Automake leaves a -include to make.
BROOK_FILES =
BRCC = ./brcc$(EXEEXT)
BRCCFLAGS = -Werror
EXTRA_DIST += $(BROOK_FILES)
CLEANFILES += $(BROOK_OUTPUTS)
-include $(srcdir)/packaging/brook.mk

include grammar/local.mk
include compiler/local.mk
include runtime/local.mk
include tools/local.mk
include packaging/local.mk
include man/local.mk
include tests/local.mk
include tests/install/local.mk
include samples/local.mk
include bench/local.mk
include build-aux/lint.mk

.PHONY: $(PHONY_TARGETS)
