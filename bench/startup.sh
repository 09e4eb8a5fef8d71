#!/bin/sh
# Usage: startup.sh BROOK_PROGRAM OPENCL_PROGRAM [RUNS]. Times each from the start of its process to
# its first result, in turns, with the driver's cache warm. Prints the medians.
set -eu
runs=${3:-21}

# microseconds COMMAND... needs a command whose output starts with the time of its result.
microseconds() {
    start=$(date +%s%N)
    output=$("$@") || { echo "$1 failed" >&2; exit 1; }
    echo $(((${output%% *} - start) / 1000))
}

median() {
    printf '%s\n' "$@" | sort -n | sed -n "$(($# / 2 + 1))p"
}

first=$("$1")
device=${first#* }
class=${device%% *} name=${device#* }
"$2" "$class" "$name" >/dev/null

brook='' bare=''
for _ in $(seq "$runs"); do
    brook="$brook $(microseconds "$1")"
    bare="$bare $(microseconds "$2" "$class" "$name")"
done
# shellcheck disable=SC2086
awk -v name="$name" -v brook="$(median $brook)" -v bare="$(median $bare)" 'BEGIN {
    printf "Warm start to first result on %s: %.1f ms, bare OpenCL %.1f ms, %.2f times as long (%s 1.20)\n",
        name, brook / 1000, bare / 1000, brook / bare, brook <= 1.2 * bare ? "meets" : "MISSES"
}'
