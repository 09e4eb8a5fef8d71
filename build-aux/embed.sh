#!/bin/sh
# Usage: embed.sh HEADER NAME FILE. Prints C that defines NAME as the text of FILE.
set -e
printf '#include "%s"\n\nconst char %s[] =\n' "$1" "$2"
sed -e 's/[\\"]/\\&/g' -e 's/.*/    "&\\n"/' "$3"
echo '    ;'
