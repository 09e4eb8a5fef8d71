SAMPLES = samples/saxpy samples/product samples/total samples/gram samples/blocks samples/group_sums
check_PROGRAMS += $(SAMPLES)
BROOK_FILES += $(SAMPLES:=.br)
LDADD = libbrook.la -lm

samples_saxpy_SOURCES = samples/saxpy_main.c
nodist_samples_saxpy_SOURCES = samples/saxpy.c
samples/saxpy_main.$(OBJEXT): samples/saxpy.h

samples_blocks_SOURCES = samples/blocks_main.cpp
nodist_samples_blocks_SOURCES = samples/blocks.c
samples/blocks_main.$(OBJEXT): samples/blocks.h
# The warning is about the default domain, and only the C++ host shows that another is set.
samples/blocks.c samples/blocks.h samples/blocks.cl: BRCCFLAGS += -Wno-scatter-range

nodist_samples_product_SOURCES = samples/product.c
nodist_samples_total_SOURCES = samples/total.c
nodist_samples_gram_SOURCES = samples/gram.c
nodist_samples_group_sums_SOURCES = samples/group_sums.c

PHONY_TARGETS += samples
samples: $(SAMPLES)
