#!/bin/sh
# Runs the samples, and builds one against an installed copy as a user would.
. "$top_srcdir/tests/environment.sh"
need_device
cd "$top_builddir/samples"
./saxpy
./product 3584
./total
./gram 200 900
./blocks
./group_sums
./product 3000000 2>&1 | grep 'need 36000000000000 bytes, but the largest allocation on .* is [0-9]* bytes'

cd "$work"
${MAKE-make} -C "$top_builddir" install DESTDIR="$work/root" >/dev/null
pc=$(find root -name brook.pc)
export PKG_CONFIG_PATH="$work/${pc%/*}"
libdir=$work/root$(pkg-config --variable=libdir brook)
"$work/root$(pkg-config --variable=brcc brook)" -o saxpy "$top_srcdir/samples/saxpy.br"
# shellcheck disable=SC2046,SC2086
$CC $SANITIZER_FLAGS -I. -o saxpy "$top_srcdir/samples/saxpy_main.c" saxpy.c \
    $(PKG_CONFIG_SYSROOT_DIR=$work/root pkg-config --cflags --libs brook)
LD_LIBRARY_PATH=$libdir ./saxpy
