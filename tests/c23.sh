#!/bin/sh
# Sources in C23, which the other .br tests avoid so that they build as C11 and C++ too.
. "$top_srcdir/tests/environment.sh"
cd "$work"
cp "$top_srcdir"/tests/c23/* .
mkdir folder

! "$brcc" refused.br 2>messages || fail "refused.br is accepted"
grep "^refused.br:3:.*cannot use '#embed'" messages || fail "brcc said: $(cat messages)"
grep "^refused.br:6:.*the attribute 'packed'" messages || fail "brcc said: $(cat messages)"

"$brcc" -Werror -I "$top_srcdir/tests" program.br
# shellcheck disable=SC2086
$CC -std=c23 $cflags -I "$top_srcdir/tests" -o program program.c $libs
need_device
./program
