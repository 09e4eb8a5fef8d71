# Rules for Brook, for GNU make. Set BROOK_FILES and BRCCFLAGS first, then:
#
#   include $(shell pkg-config --variable=makefile brook)
#
# Each foo.br gives foo.c (foo.cpp with --cxx), foo.h and foo.cl. Compile with $(BROOK_CFLAGS), link
# with $(BROOK_LIBS), and clean up $(BROOK_OUTPUTS).

PKG_CONFIG ?= pkg-config
BRCC ?= $(shell $(PKG_CONFIG) --variable=brcc brook)
BROOK_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags brook)
BROOK_LIBS ?= $(shell $(PKG_CONFIG) --libs brook)
BROOK_FILES ?= $(wildcard *.br)

ifeq ($(BRCC),)
$(error $(PKG_CONFIG) cannot find brook; add the folder of brook.pc to PKG_CONFIG_PATH)
endif

brook_compiler = $(if $(findstring /,$(BRCC)),$(BRCC))
brook_suffixes = $(if $(filter --cxx,$(BRCCFLAGS)),.cpp,.c) .h .cl
brook_generated = $(foreach suffix,$(brook_suffixes),$(BROOK_FILES:.br=$(suffix)))
# The C compiler would write over a foo.d.
brook_dependencies = $(BROOK_FILES:=.d)
BROOK_OUTPUTS = $(brook_generated) $(brook_dependencies)

# A pattern rule makes all its targets in one run, which is what keeps make -j safe.
$(addprefix %,$(brook_suffixes)): %.br $(brook_compiler)
	$(AM_V_GEN)mkdir -p $(@D) && $(BRCC) $(BRCCFLAGS) -MP -MF $*.br.d -o $* $<

# Naming the outputs keeps make from deleting them as intermediate files. None of these rules may
# become the including Makefile's first.
brook_default_goal := $(.DEFAULT_GOAL)
$(brook_generated): $(brook_compiler)
include $(wildcard $(brook_dependencies))
.DEFAULT_GOAL := $(brook_default_goal)
