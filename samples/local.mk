# A sample in one file needs its name here, and a line below. tests/samples.sh then runs it.
SAMPLES = samples/argmin samples/blocks samples/conjugate_gradient samples/edges samples/gram \
    samples/group_sums samples/histogram samples/mandelbrot samples/monte_carlo samples/nbody \
    samples/product samples/radix_sort samples/saxpy samples/sparse samples/total

nodist_samples_argmin_SOURCES = samples/argmin.c
nodist_samples_conjugate_gradient_SOURCES = samples/conjugate_gradient.c
nodist_samples_edges_SOURCES = samples/edges.c
nodist_samples_gram_SOURCES = samples/gram.c
nodist_samples_group_sums_SOURCES = samples/group_sums.c
nodist_samples_histogram_SOURCES = samples/histogram.c
nodist_samples_mandelbrot_SOURCES = samples/mandelbrot.c
nodist_samples_monte_carlo_SOURCES = samples/monte_carlo.c
nodist_samples_nbody_SOURCES = samples/nbody.c
nodist_samples_product_SOURCES = samples/product.c
nodist_samples_radix_sort_SOURCES = samples/radix_sort.c
nodist_samples_sparse_SOURCES = samples/sparse.c
nodist_samples_total_SOURCES = samples/total.c

samples_saxpy_SOURCES = samples/saxpy_main.c
nodist_samples_saxpy_SOURCES = samples/saxpy.c
samples/saxpy_main.$(OBJEXT): samples/saxpy.h

samples_blocks_SOURCES = samples/blocks_main.cpp
nodist_samples_blocks_SOURCES = samples/blocks.c
samples/blocks_main.$(OBJEXT): samples/blocks.h
# The warning is about the default domain, and only the C++ host shows that another is set.
samples/blocks.c samples/blocks.h samples/blocks.cl: BRCCFLAGS += -Wno-scatter-range

# These are built only if configure finds their library.
INTEROP_SAMPLES =
if HAVE_MPI
INTEROP_SAMPLES += samples/interop/heat
endif
nodist_samples_interop_heat_SOURCES = samples/interop/heat.c
samples_interop_heat_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS:-I%=-isystem %)
samples_interop_heat_LDADD = $(LDADD) $(MPI_LIBS)

if HAVE_CLBLAST
INTEROP_SAMPLES += samples/interop/layer
endif
nodist_samples_interop_layer_SOURCES = samples/interop/layer.c
samples_interop_layer_CPPFLAGS = $(AM_CPPFLAGS) $(CLBLAST_CFLAGS)
samples_interop_layer_LDADD = $(LDADD) $(CLBLAST_LIBS) -lOpenCL

LDADD = libbrook.la -lm
check_PROGRAMS += $(SAMPLES) $(INTEROP_SAMPLES)
BROOK_FILES += $(SAMPLES:=.br) samples/interop/heat.br samples/interop/layer.br
TESTS += tests/clblast.sh tests/mpi.sh
EXTRA_DIST += samples/netpbm.h tests/clblast.sh tests/mpi.sh

PHONY_TARGETS += samples
samples: $(SAMPLES) $(INTEROP_SAMPLES)
