#!/bin/sh
# The installed libraries and headers, found through brook.pc.
. "$top_srcdir/tests/install/installation.sh"
need_device
copy_consumer c
cd c
test "$("$brcc" --version)" = "brcc $(pkg-config --modversion brook)" || fail "versions differ"
"$brcc" -DBIAS=1 amplify.br
cflags="$CFLAGS $(pkg-config --cflags brook)"
$CC $cflags -c main.c amplify.c

# defines_only_brt NM_ARGUMENT... ASan adds a symbol of its own for each variable.
defines_only_brt() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' >symbols
    grep -qx brt_launch symbols || fail "nm $* shows no brt_launch"
    ! grep -v -e '^brt_' -e '^__odr_asan' symbols || fail "nm $* shows symbols without brt_"
}

if grep -q "^dlname='lib" "$libdir/libbrook.la"; then
    defines_only_brt --dynamic "$libdir/libbrook.so"
    while read -r symbol; do
        grep -rqw "$symbol" "$(pkg-config --variable=includedir brook)/brook" ||
            fail "$symbol is exported, but in no header"
    done <symbols
    ! readelf -d "$libdir/libbrook.so" | grep 'NEEDED.*mpi' || fail "libbrook links MPI"
    $CC $LDFLAGS -o shared main.o amplify.o $(pkg-config --libs brook)
    links_shared shared || fail "the shared library is not used"
    prints ./shared 21
fi

if grep -q "^old_library='lib" "$libdir/libbrook.la"; then
    defines_only_brt "$libdir/libbrook.a"
    libs=$(pkg-config --static --libs brook | sed 's/-lbrook/-l:libbrook.a/')
    $CC $cflags -shared -fPIC -o plugin.so amplify.c $libs
    $CC $LDFLAGS -o static main.o amplify.o $libs
    ! links_shared static || fail "the static library is not used"
    prints ./static 21
fi

test "$(cd "$top_srcdir/runtime/include" && find brook -type f | sort)" = \
    "$(cd "$(pkg-config --variable=includedir brook)" && find brook -type f | sort)" ||
    fail "some headers are not installed"

# What another release of brcc would have written.
sed 's/\(BRT_DESCRIPTOR_VERSION != \)[0-9]*/\10/' amplify.c >stale.c
! $CC $cflags -c stale.c 2>messages || fail "a stub of another release compiles"
grep 'run brcc again' messages

# And an object file that is older than the library.
sed '/^const brt_kernel brkx_amplify_descriptor = {/{n;s/[0-9][0-9]*,/0,/;}' amplify.c >stale.c
$CC $cflags -o stale main.o stale.c $(pkg-config --libs brook)
! ./stale 2>messages || fail "a stub of another release runs"
grep 'run brcc on its file again' messages
