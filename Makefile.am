ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/runtime/include
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS) $(SANITIZER_FLAGS)
AM_LDFLAGS = $(SANITIZER_FLAGS)

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = build-aux/embed.sh quickstart README.md docs
PHONY_TARGETS =

# $(call embed,HEADER,NAME) turns an OpenCL file into a C string.
embed = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/embed.sh $1 $2 $< >$@.tmp && mv $@.tmp $@

include grammar/local.mk
include compiler/local.mk
include runtime/local.mk

.PHONY: $(PHONY_TARGETS)
