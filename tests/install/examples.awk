# Turns a page of the manual into a shell script that acts out its examples, and writes what that must
# print to the file `expected`. A fenced block that starts with a comment holding only a file name is
# that file. In a console block, the lines after "$ " are commands and the others are their output.

function write_line(text) {
    print "cat <<'END_OF_EXAMPLE'\n" text "\nEND_OF_EXAMPLE"
}

/^```/ {
    if (in_file)
        print "END_OF_EXAMPLE"
    in_block = !in_block
    in_console = $0 == "```console"
    in_file = 0
    opened_at = NR
    next
}

in_console {
    print >expected
    if (/^\$ /) {
        write_line($0)
        print "{ " substr($0, 3) "; } 2>&1 || echo \"exit status $?\""
    }
    next
}

in_block && NR == opened_at + 1 && /^(\/\*|\/\/|#) ([a-z_]+\.[a-z]+|Makefile)( \*\/)?$/ {
    in_file = 1
    print "cat >" $2 " <<'END_OF_EXAMPLE'"
}

in_file
