# Sourced by the tests that act as a user of an installed copy: the one whose brook.pc is in
# INSTALLED_PC_DIR, or else one that is staged here. They start in an empty folder.
. "$top_srcdir/tests/environment.sh"
. "$top_srcdir/tests/needs.sh"

if [ -z "${INSTALLED_PC_DIR:-}" ]; then
    $MAKE -C "$top_builddir" install DESTDIR="$work/root" >/dev/null
    pc=$(find "$work/root" -name brook.pc)
    sed -i "s|^\([a-z]*\)=/|\1=$work/root/|" "$pc"
    INSTALLED_PC_DIR=${pc%/*}
fi

export PKG_CONFIG_PATH="$INSTALLED_PC_DIR"
prefix=$(pkg-config --variable=prefix brook)
libdir=$(pkg-config --variable=libdir brook)
brcc=$(pkg-config --variable=brcc brook)
makefile=$(pkg-config --variable=makefile brook)
datadir=${makefile%/brook/*}
export LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export CFLAGS="$SANITIZER_FLAGS" CXXFLAGS="$SANITIZER_FLAGS" LDFLAGS="$SANITIZER_FLAGS"
# The user's make is no child of ours.
unset MAKEFLAGS MAKELEVEL MFLAGS
mkdir "$work/user"
cd "$work/user"

copy_consumer() {
    cp -R "$top_srcdir/tests/install/consumer" "$1"
    chmod -R u+w "$1"
}

# prints PROGRAM TEXT
prints() {
    printed=$("$1")
    test "$printed" = "$2" || fail "$1 printed '$printed', not '$2'"
}

links_shared() {
    readelf -d "$1" | grep -q 'NEEDED.*libbrook'
}

# builds_consumer SOURCES PROGRAM COMMAND... holds a build system to what each must do.
builds_consumer() {
    sources=$1 program=$2
    shift 2
    "$@"
    prints "$program" 21

    # Some file systems keep times in whole seconds.
    touch "$work/built"
    sleep 1
    "$@"
    test -z "$(find "$program" -newer "$work/built")" || fail "it is rebuilt with no change"

    echo '#define GAIN 3' >"$sources/gain.h"
    "$@"
    prints "$program" 31

    sleep 1
    mv "$sources/gain.h" "$sources/renamed.h"
    sed -i 's/gain\.h/renamed.h/' "$sources"/amplify.br
    "$@" || fail "a header that is gone stops the build"
}
