# serial 1

# BROOK_INIT([MINIMUM-VERSION], [ACTION-IF-FOUND], [ACTION-IF-NOT-FOUND])
# ----------------------------------------------------------------------
# Finds brcc and libbrook with pkg-config, and substitutes BRCC, BROOK_CFLAGS and BROOK_LIBS.
# A line @BROOK_RULES@ in a Makefile.am or Makefile.in then includes brook.mk, or is empty if
# Brook was not found. Without ACTION-IF-NOT-FOUND, that stops configure.
AC_DEFUN([BROOK_INIT], [
AC_REQUIRE([PKG_PROG_PKG_CONFIG])
BROOK_RULES=
PKG_CHECK_MODULES([BROOK], [brook >= m4_default([$1], [0])],
    [PKG_CHECK_VAR([BRCC], [brook], [brcc])
     BROOK_RULES="include `$PKG_CONFIG --variable=makefile brook`"
     $2],
    [m4_default([$3], [AC_MSG_ERROR([m4_ifval([$1], [Brook $1 or later], [Brook]) was not found.
Install brcc, or add the folder of its brook.pc to PKG_CONFIG_PATH.])])])
AC_SUBST([BROOK_RULES])
m4_ifdef([AM_SUBST_NOTMAKE], [AM_SUBST_NOTMAKE([BROOK_RULES])])
])
