#!/bin/sh
# Runs the program from schedules.br on the chosen schedules and on the plain one, and compares.
# The drivers' caches are off, so that a first launch includes its build.
set -eu
export POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1
chosen=$("$1" small && "$1" large 2>/dev/null)
plain=$(export BRT_SCHEDULE=plain; exec 2>/dev/null; "$1" small && "$1" large)
printf '%s\n' "$plain" "$chosen" | awk '
    !(($1, $2) in best) { first[$1, $2] = $3; best[$1, $2] = $4; hash[$1, $2] = $5; next }
    {
        speedup = best[$1, $2] / $4
        wrong += differs = $5 "" != hash[$1, $2] ""
        printf "%-10s %5d %9.3f ms | %6.2fx plain%s | first launch %5.0f ms, %.1fx plain%s%s\n", $1, $2, $4,
            speedup, speedup < 0.95 ? " (MISSES 0.95)" : "", $3, $3 / first[$1, $2],
            ($3 > 3 * first[$1, $2] ? " (MISSES 3)" : ""), differs ? " WRONG" : ""
    }
    END { exit wrong > 0 }'
