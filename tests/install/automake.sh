#!/bin/sh
# A consumer that is built with the Autoconf macro and Automake, outside its source folder.
. "$top_srcdir/tests/install/installation.sh"
need_device
need_programs autoreconf automake
copy_consumer source
ACLOCAL_PATH=$datadir/aclocal autoreconf --install source
mkdir build
cd build
PKG_CONFIG_LIBDIR=$work PKG_CONFIG_PATH='' ../source/configure 2>&1 |
    grep 'Brook 0.2 or later was not found'
../source/configure

# configure has found everything, so make must not need the environment.
builds_consumer ../source ./main env -u PKG_CONFIG_PATH $MAKE -j4
$MAKE distclean
test -z "$(find . -type f)" || fail "distclean leaves $(find . -type f)"
