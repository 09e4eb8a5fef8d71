# What other projects' builds use to find and run brcc.
fragmentdir = $(datadir)/brook
aclocaldir = $(datadir)/aclocal
cmakedir = $(libdir)/cmake/Brook

dist_fragment_DATA = packaging/brook.mk
dist_aclocal_DATA = packaging/brook.m4
dist_cmake_DATA = packaging/BrookKernels.cmake
cmake_DATA = packaging/BrookConfig.cmake packaging/BrookConfigVersion.cmake

# These are filled in by make, not configure, so that `make install prefix=DIR` is honoured too.
FILLED_IN = runtime/brook.pc $(cmake_DATA)
EXTRA_DIST += $(FILLED_IN:=.in)
CLEANFILES += $(FILLED_IN) packaging/values.sed

# brook.pc names folders from ${prefix}, which pkg-config can then redefine.
substitutions = \
    $(foreach name,PACKAGE_VERSION prefix bindir libdir includedir cmakedir private_libs, \
        's|@$(name)@|$($(name))|') \
    $(foreach name,bindir libdir includedir fragmentdir, \
        's|@pc_$(name)@|$(patsubst $(prefix)/%,$${prefix}/%,$($(name)))|') \
    's|@libs_if_only_static@|$(if $(filter no,$(enable_shared)), $(private_libs))|'
private_libs = $(strip $(filter -L%,$(LDFLAGS)) $(libbrook_la_LIBADD)) -pthread

# It is rewritten only when a value changes, so that installing leaves a built tree alone.
PHONY_TARGETS += always
packaging/values.sed: always
	@$(MKDIR_P) $(@D) && printf '%s\n' $(substitutions) | cmp -s - $@ || \
	    printf '%s\n' $(substitutions) >$@

$(FILLED_IN): %: %.in packaging/values.sed
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -f packaging/values.sed $< >$@.tmp && mv $@.tmp $@
