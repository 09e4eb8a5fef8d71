AC_INIT([consumer], [1])
AM_INIT_AUTOMAKE([foreign -Wall -Werror])
AC_PROG_CC
BROOK_INIT([0.2])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
