#!/bin/sh
# Compares random kernels with their rendering in C. SEEDS, KERNELS and SCHEDULES widen the search,
# as in `SEEDS="$(seq 200)" KERNELS=50 make check TESTS=tests/random.sh`.
. "$top_srcdir/tests/environment.sh"
need_device
for seed in ${SEEDS-1}; do
    "$top_builddir/tests/random/generate" "$seed" "${KERNELS-20}" >"$work/random.br"
    "$brcc" -Wno-all "$work/random.br"
    # shellcheck disable=SC2086
    $CC $cflags -O0 -w -fwrapv -ffp-contract=off -fno-sanitize=undefined -o "$work/random" "$work/random.c" $libs
    for schedule in ${SCHEDULES-cpu8 cpu16 gpu plain}; do
        on_schedule "$schedule" ${TEST_WRAPPER-} "$work/random" || fail "seed $seed on $schedule"
    done
done
