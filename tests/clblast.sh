#!/bin/sh
# The sample that calls CLBlast between two kernels.
. "$top_srcdir/tests/environment.sh"
. "$top_srcdir/tests/needs.sh"
layer=$top_builddir/samples/interop/layer
test -x "$layer" || skip "configure found no CLBlast (Debian: libclblast-dev)"
need_device
"$layer"
