#!/bin/sh
# The two ways to get brcc, each up to working consumers: a clone of the last commit, and the release
# archive that is made from it.
. "$top_srcdir/tests/environment.sh"
unset MAKEFLAGS MAKELEVEL MFLAGS
make="$MAKE -s -j${JOBS:-$(getconf _NPROCESSORS_ONLN)}"
export CFLAGS=-O0 CXXFLAGS=-O0 VERBOSE=1
cd "$work"

quietly() {
    "$@" >"$work/log" 2>&1 || fail "$*: $(cat "$work/log")"
}

git clone --quiet "file://$top_srcdir" clone
cd clone
quietly autoreconf --install
mkdir build
cd build
../configure --quiet --prefix="$work/unused"
$make
quietly $make install prefix="$work/from-clone"
$make installcheck prefix="$work/from-clone"
test ! -e "$work/unused" || fail "the prefix that was given to make is ignored"
test -z "$(git status --porcelain)" || fail "git does not ignore $(git status --porcelain)"

# distcheck builds the archive, installs it with a prefix and with DESTDIR, and runs installcheck.
# `make check` has run the other tests already.
mkdir "$work/absent"
for tool in flex bison lex yacc; do
    printf '#!/bin/sh\necho "the archive needs %s" >&2\nexit 127\n' $tool >"$work/absent/$tool"
    chmod +x "$work/absent/$tool"
done
PATH=$work/absent:$PATH
quietly $make distcheck TESTS='$(INSTALL_TESTS)' check_PROGRAMS=tests/has_device
grep -E '^(PASS|SKIP)|ready for distribution' "$work/log"

tar -tzf brcc-*.tar.gz | cut -d/ -f2- >"$work/archived"
! git -C .. ls-files | grep -v '^\.' | grep -vxFf "$work/archived" || fail "the archive lacks these"
