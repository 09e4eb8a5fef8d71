#!/bin/sh
# The installed man pages and manual are there, and cover every option.
. "$top_srcdir/tests/install/installation.sh"
need_programs groff

for program in brcc brook-info; do
    groff -man -ww -Tascii -P-cbou "$datadir/man/man1/$program.1" >$program 2>warnings
    test ! -s warnings || fail "groff says: $(cat warnings)"
    "${brcc%/*}/$program" --help | grep '^  -' | cut -c-19 | grep -o -- ' -[-A-Za-z]*' |
        sed 's/NAME$//' >$program.options
    grep -q -- --version $program.options || fail "no options are found in $program --help"
    while read -r option; do
        grep -q -- "^       \(-.*, \)\{0,1\}$option" $program || fail "$program.1 lacks $option"
    done <$program.options
done

while read -r option; do
    grep -q -- "^| .*\`$option" "$datadir/doc/brcc/building.md" || fail "building.md lacks $option"
done <brcc.options
