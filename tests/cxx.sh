#!/bin/sh
# The C++ layers, in old and new C++.
. "$top_srcdir/tests/environment.sh"
from=$top_srcdir/tests/cxx
cd "$work"
"$brcc" -o kernels "$from/kernels.br"
"$brcc" --cxx -o as_cxx "$from/kernels.br"
"$brcc" -odeclared "$from/declared.brh"
test "$(echo declared.*)" = declared.hpp || fail "a .brh gave $(echo declared.*)"
# shellcheck disable=SC2086
{
    $CC $cflags -c kernels.c
    $CXX $cflags -std=gnu++98 -I. -fsyntax-only "$from/brook_plus.cpp" "$from/brook_gpu.cpp" as_cxx.cpp
    $CXX $cflags -I. -o plus "$from/brook_plus.cpp" kernels.o $libs
    $CXX $cflags -I. -o gpu "$from/brook_gpu.cpp" as_cxx.cpp $libs
}
need_device
# An empty cache makes the driver compile while the program is ending.
POCL_CACHE_DIR=$work ./plus
./gpu
