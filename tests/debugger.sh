#!/bin/sh
# With brcc -g, gdb stops on the lines of a kernel and knows its variables; results stay the same.
. "$top_srcdir/tests/environment.sh"
. "$top_srcdir/tests/needs.sh"
need_programs gdb
need_device
export BRT_RUNTIME=cpu POCL_MAX_PTHREAD_COUNT=1
"$top_builddir/brook-info" | grep -q PoCL || skip "there is no PoCL"
cd "$work"
cp "$top_srcdir/tests/debugged.br" .
"$brcc" -g debugged.br
# shellcheck disable=SC2086
$CC $cflags -g -o debugged debugged.c $libs

line() {
    echo "debugged.br:$(grep -n "/\* $1 \*/" debugged.br | cut -d: -f1)"
}
cat >commands <<END
set breakpoint pending on
set language c
break $(line 'in a loop') -force-condition if instance.x == 1 && i == 2
run
printf "= %g %d %g %d %g\n", length, t3, p.at.y, n, table[1]
next 2
printf "= %g\n", length
delete
tbreak $(line 'at the end')
continue
printf "= %ld %g\n", instance.x, o
tbreak $(line 'in a helper') if global_ == 1
continue
printf "= %ld\n", instance.x
tbreak $(line 'in a reduction') -force-condition if a > 3000
continue
printf "= %g\n", a
continue
END
cat >wanted <<END
= 306 4 5 3 200
= 610
= 1 3660
= 2
= 3660
total 10998
END
gdb -q -nx -batch -x commands ./debugged >log 2>&1 || { cat log; fail "gdb gave up"; }
grep '^= \|^total' log | diff wanted - || { cat log; fail "gdb saw other values"; }

for name in control reductions scatters; do
    "$brcc" -g -Wno-all -o $name "$top_srcdir/tests/language/$name.br"
    # shellcheck disable=SC2086
    $CC $cflags -o $name $name.c $libs
    ./$name || fail "$name.br with -g"
done
