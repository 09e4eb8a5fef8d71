#!/bin/sh
# Runs every sample that needs only libbrook. Each checks its own result.
. "$top_srcdir/tests/environment.sh"
need_device
samples=$top_builddir/samples
cd "$work"

for source in "$top_srcdir"/samples/*.br; do
    name=$(basename "$source" .br)
    case $name in
    product) "$samples/$name" 3584 ;;
    gram) "$samples/$name" 200 900 ;;
    *) "$samples/$name" ;;
    esac
done
"$samples/product" 3000000 2>&1 |
    grep 'need 36000000000000 bytes, but the largest allocation on .* is [0-9]* bytes'

# is_image FILE FORMAT WIDTH HEIGHT CHANNELS
is_image() {
    test "$(head -n 3 "$1" | tr '\n' ' ')" = "$2 $3 $4 255 " || fail "$1 has the wrong header"
    test "$(tail -n +4 "$1" | wc -c)" -eq $(($3 * $4 * $5)) || fail "$1 has the wrong length"
}
is_image mandelbrot.ppm P6 1024 768 3
is_image edges.pgm P5 640 480 1

# A picture of one's own: a step from 0 to 8 is an edge of 4 * 8 on both of its sides.
printf 'P5\n# a comment\n4 1\n255\n\0\0\10\10' >step.pgm
"$samples/edges" step.pgm
printf 'P5\n4 1\n255\n\0\40\40\0' | cmp - edges.pgm
head -c 25 step.pgm >short.pgm
"$samples/edges" short.pgm 2>&1 | grep 'short.pgm: .*cut short'
"$samples/edges" mandelbrot.ppm 2>&1 | grep 'mandelbrot.ppm: not a binary PGM'
