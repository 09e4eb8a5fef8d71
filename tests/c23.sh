#!/bin/sh
# Sources in C23, which the other .br tests avoid so that they build as C11 and C++ too.
. "$top_srcdir/tests/environment.sh"
cd "$work"
cp "$top_srcdir"/tests/c23/* .
mkdir folder
: >folder/elsewhere.inc
: >empty.txt
printf '#if !__has_include("elsewhere.inc") || __has_embed("bytes.txt")\n#define MISLED\n#endif\n' >folder/inner.h

! "$brcc" refused.br 2>messages || fail "refused.br is accepted"
grep "^refused.br:3:.*cannot use '#embed'" messages || fail "brcc said: $(cat messages)"
grep "^refused.br:6:.*the attribute 'packed'" messages || fail "brcc said: $(cat messages)"

echo '#if HAS("a.h")
#endif' >folder/probe.h
printf '#define HAS(name) __has_include(name)\n#include "folder/probe.h"\n#if HAS("a.h")\n#endif\n' >twice.br
! "$brcc" twice.br 2>messages || fail "twice.br is accepted"
grep "probe.h:1:5: error: .*through macros in two folders" messages || fail "brcc said: $(cat messages)"

"$brcc" -Werror -I "$top_srcdir/tests" program.br
# shellcheck disable=SC2086
$CC -std=c23 $cflags -I "$top_srcdir/tests" -o program program.c $libs
need_device
./program
