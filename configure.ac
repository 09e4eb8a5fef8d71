AC_PREREQ([2.71])
AC_INIT([brcc], [0.2.0])
AC_CONFIG_SRCDIR([grammar/parser.y])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_MSG_CHECKING([for GCC 16 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16
#error too old
#endif
int version;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([brcc needs GCC 16 or later, and '$CC' is not that; name one with CC= and CXX=])])
AC_PROG_CXX
AM_PROG_AR
# So that the static libbrook can go into a plug-in too.
LT_INIT([pic-only])
AC_SUBST([enable_shared])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

# A release holds the generated lexer and parser, so only a checkout needs these two.
AM_MISSING_PROG([FLEX], [flex])
AM_MISSING_PROG([BISON], [bison])

AC_ARG_VAR([BRCC_PREPROCESSOR], [the C preprocessor that brcc runs @<:@cpp@:>@])
: "${BRCC_PREPROCESSOR:=cpp}"

AC_CHECK_HEADER([CL/cl.h], [],
    [AC_MSG_ERROR([the OpenCL headers are missing (Debian: opencl-c-headers)])],
    [#define CL_TARGET_OPENCL_VERSION 120])
AC_CHECK_LIB([OpenCL], [clGetPlatformIDs], [:],
    [AC_MSG_ERROR([the OpenCL loader is missing (Debian: ocl-icd-opencl-dev)])])

PKG_CHECK_MODULES([CHECK], [check >= 0.12], [],
    [AC_MSG_WARN([the check library is missing (Debian: check), so 'make check' will not build])])

# Only two samples use these. MPI_CFLAGS and MPI_LIBS can name an MPI that pkg-config does not know.
PKG_CHECK_MODULES([MPI], [ompi-c], [have_mpi=yes], [have_mpi=no])
AM_CONDITIONAL([HAVE_MPI], [test $have_mpi = yes])
PKG_CHECK_MODULES([CLBLAST], [clblast], [have_clblast=yes], [have_clblast=no])
AM_CONDITIONAL([HAVE_CLBLAST], [test $have_clblast = yes])

WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes"
WARNING_CFLAGS="$WARNING_CFLAGS -Wwrite-strings -Wundef -Wno-missing-field-initializers"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST, as in address,undefined])])
AS_IF([test -n "$enable_sanitizers" && test "$enable_sanitizers" != no],
    [SANITIZER_FLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all"])
AC_SUBST([SANITIZER_FLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
