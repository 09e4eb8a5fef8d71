#!/bin/sh
# Runs one .br test. Its comments say what is expected:
#   //~ COLUMN: error: TEXT   a diagnostic on this line; each ^ after the ~ means one line up
#   //> TEXT                  a line of the program's output
#   // flags: ...             more flags for brcc
# Unless errors are expected, the output must compile cleanly as C and as C++, and the program must
# succeed, with nothing on stderr, under every family of schedules.
. "$top_srcdir/tests/environment.sh"
test=$1

awk '{
    for (n = split($0, parts, "//~"); n > 1; n--) {
        up = match(parts[n], /^\^+/) ? RLENGTH : 0
        text = substr(parts[n], up + 2)
        sub(/ +$/, "", text)
        print NR - up ":" text
    }
}' "$test" | sort >"$work/wanted"
status=0
# shellcheck disable=SC2046
"$brcc" $(sed -n 's|^// flags: ||p' "$test") -o "$work/out" "$test" 2>"$work/messages" || status=$?
sed -n 's/^[^ :]*:\([0-9]*:[0-9]*: \)/\1/p; /^brcc: /p' "$work/messages" | sort >"$work/got"
diff "$work/wanted" "$work/got" || { cat "$work/messages"; fail "other diagnostics"; }

if grep -q ': error: ' "$work/wanted"; then
    test $status = 1 || fail "brcc exited with $status"
    test ! -e "$work/out.c" || fail "brcc left output behind"
    exit 0
fi
test $status = 0 || fail "brcc exited with $status"
grep -q 'int main' "$test" || exit 0

# shellcheck disable=SC2086
{
    $CC $cflags -o "$work/program" "$work/out.c" $libs
    $CC -std=c11 $cflags -fsyntax-only "$work/out.c"
    $CXX $cflags -x c++ -o "$work/program++" "$work/out.c" $libs
    if command -v clang >/dev/null; then
        clang -std=c11 $cflags -fsyntax-only "$work/out.c"
        clang -x c++ $cflags -fsyntax-only "$work/out.c"
    fi
}
need_device
sed -n 's|^ *//> \{0,1\}||p' "$test" >"$work/wanted"
for run in cpu8:program gpu:program plain:program cpu16:program++; do
    on_schedule "${run%:*}" ${TEST_WRAPPER-} "$work/${run#*:}" >"$work/got" 2>&1 || { cat "$work/got"; fail "$run"; }
    diff -b "$work/wanted" "$work/got" || fail "other output from $run"
done
