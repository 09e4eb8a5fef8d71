bin_PROGRAMS += brook-info
brook_info_SOURCES = tools/brook-info.c
# With its own copy of libbrook it works before the loader knows of the installation.
brook_info_LDFLAGS = $(AM_LDFLAGS) -static
brook_info_LDADD = libbrook.la -lOpenCL
