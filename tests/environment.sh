# Sourced by the test scripts. `make check` sets top_srcdir, top_builddir, CC, CXX and SANITIZER_FLAGS.
set -eu
top_srcdir=$(cd "$top_srcdir" && pwd)
top_builddir=$(cd "$top_builddir" && pwd)
brcc=$top_builddir/brcc
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cflags="-O1 -Wall -Wextra -Werror $SANITIZER_FLAGS -I$top_srcdir/runtime/include -iquote $top_srcdir/tests"
libs="-L$top_builddir/.libs -Wl,-rpath,$top_builddir/.libs -lbrook -lm -pthread"

fail() {
    echo "FAILED: $*"
    exit 1
}

# on_schedule FAMILY COMMAND...: cpu8 and cpu16 stand for processors with that many floats to a register.
on_schedule() (
    export BRT_SCHEDULE="${1%%[0-9]*}" BRT_LANES="${1##*[a-z]}"
    shift
    "$@"
)

# Status 77 is a skip. Where a device is sure to be, BRCC_NEED_DEVICE makes that a failure.
need_device() {
    "$top_builddir/tests/has_device" || exit
}
