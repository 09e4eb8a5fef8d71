#!/bin/sh
# The examples in the manual print what it says they do.
. "$top_srcdir/tests/install/installation.sh"
need_device

# stands_for NAME COMMAND makes the manual's NAME run what this build was configured with.
stands_for() {
    printf '#!/bin/sh\nPATH="%s" exec %s "$@"\n' "$PATH" "$2" >"$work/bin/$1"
    chmod +x "$work/bin/$1"
}
mkdir "$work/bin"
stands_for cc "$CC $SANITIZER_FLAGS -Wall -Wextra -Werror"
stands_for c++ "$CXX $SANITIZER_FLAGS -Wall -Wextra -Werror"
stands_for make "$MAKE"

for page in README.md docs/tutorial.md docs/cxx.md; do
    mkdir -p "$work/user/$page"
    cd "$work/user/$page"
    awk -v expected=expected -f "$top_srcdir/tests/install/examples.awk" "$top_srcdir/$page" >script
    PATH=$work/bin:${brcc%/*}:$PATH sh script >printed
    diff -u expected printed || fail "$page is wrong"
done
