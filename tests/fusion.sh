#!/bin/sh
# Fusion must be invisible, and must happen. SEEDS, STEPS and SCHEDULES widen the search.
. "$top_srcdir/tests/environment.sh"
need_device
cd "$work"
for name in sequences other savings; do
    "$brcc" -Wno-all -o $name "$top_srcdir/tests/fusion/$name.br"
done
# shellcheck disable=SC2086
{
    $CC $cflags -o sequences sequences.c other.c $libs
    $CC $cflags -o savings savings.c $libs
}

has() {
    grep -Eq "^ *$1\$" profile
}

# A host that stalls between two calls splits their chain, so a busy machine gets more tries.
saves() {
    BRT_FUSE=always BRT_PROFILE=1 BRT_TRACE=trace.json ./savings 2>profile || fail "wrong results"
    has '1 .* fused .* 5 saxpy' && has '3 .* fused .* product \+ sum' && has '1 .*x1 +product' &&
        has '1 .* skipped: never read +unseen' && has '1 .*x1 +overlapped' && has '4 .* \(upload\)'
}

for schedule in ${SCHEDULES-cpu gpu}; do
    for seed in ${SEEDS-1}; do
        on_schedule "$schedule" env BRT_FUSE=never ./sequences "$seed" "${STEPS-24}" >apart
        on_schedule "$schedule" env BRT_FUSE=always BRT_LOG_LEVEL=1 \
            ./sequences "$seed" "${STEPS-24}" >fused 2>log
        diff apart fused || fail "seed $seed on $schedule"
        ! grep -A20 'stays unfused' log || fail "a chain did not build"
        grep -q ' + .* over ' log || fail "nothing was fused"
    done
done

saves || saves || saves || saves || { cat profile; fail "other work than expected"; }
grep -q '^{"ph":"X","name":"5 saxpy",.*"dur":[1-9]' trace.json || fail "no timeline"
test "$(tail -n 1 trace.json)" = "]" || fail "the timeline is cut short"

BRT_PROFILE=1 ./savings 2>profile
! grep fused profile || fail "a short program paid for a build"
