#!/bin/sh
# A consumer that is built with the Make fragment.
. "$top_srcdir/tests/install/installation.sh"
need_device
copy_consumer c
copy_consumer cxx
cd c
builds_consumer . ./main $MAKE -j4 -f plain.mk

$MAKE -f plain.mk clean
test "$(echo amplify.*)" = amplify.br || fail "cleaning leaves $(echo amplify.*)"
runs=$($MAKE -j4 -f plain.mk main amplify.cl | grep -cF "$brcc")
test "$runs" = 1 || fail "brcc ran $runs times"
$MAKE -n -f plain.mk -W "$brcc" | grep -qF "$brcc" || fail "a new brcc rebuilds nothing"
PKG_CONFIG_LIBDIR=$work PKG_CONFIG_PATH='' $MAKE -f "$makefile" 2>&1 | grep 'to PKG_CONFIG_PATH'

cd ../cxx
BRCCFLAGS=--cxx $MAKE -j4 -f plain.mk LINK.o="$CXX $LDFLAGS"
test -f amplify.cpp || fail "--cxx gave no C++"
prints ./main 21
