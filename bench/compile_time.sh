#!/bin/sh
# Usage: compile_time.sh BRCC CC. Times brcc on generated kernels, beside `CC -O0 -c` on the same
# functions written as C. The target is to be faster at 10,000 lines, and to grow linearly.
set -e
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# generate COUNT HEAD STORE prints functions of 20 lines.
generate() {
    awk -v count="$1" -v head="$2" -v store="$3" 'BEGIN {
        for (f = 0; f < count; f++) {
            printf head "\n{\n    float s = a * k, t = b;\n", f
            for (i = 0; i < 3; i++) {
                printf "    s = s * %d.5f + t * b;\n    if (s > t + %d.0f)\n", f + i, i
                printf "        t = t - s * a;\n"
            }
            print "    for (int i = 0; i < n; i++) {\n        s += t * (float)i;"
            print "        t = t * 0.5f + a;\n    }\n    s = s < 0.0f ? -s : s;"
            print "    " store " = s + t;\n}\n"
        }
    }'
}

# milliseconds COMMAND... prints the best of three runs.
milliseconds() {
    for _ in 1 2 3; do
        start=$(date +%s%N)
        "$@"
        echo $((($(date +%s%N) - start) / 1000000))
    done | sort -n | head -n 1
}

for count in 500 2000; do
    generate $count 'kernel void f%d(float k, int n, float a<>, float b<>, out float o<>)' o >"$work/k.br"
    generate $count 'void f%d(float k, int n, float a, float b, float *o)' '*o' >"$work/plain.c"
    # shellcheck disable=SC2086
    echo "Compiling $(wc -l <"$work/k.br") lines: brcc $(milliseconds "$1" "$work/k.br") ms," \
        "$2 -O0 $(milliseconds $2 -O0 -c -o "$work/plain.o" "$work/plain.c") ms"
done
