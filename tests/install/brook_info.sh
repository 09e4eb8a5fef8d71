#!/bin/sh
# brook-info, with no device, with one and with several.
. "$top_srcdir/tests/install/installation.sh"
info=${brcc%/*}/brook-info

# refuses TEXT COMMAND... expects status 1, and TEXT on stderr.
refuses() {
    text=$1
    shift
    status=0
    "$@" >listed 2>messages || status=$?
    test $status = 1 || fail "$* exited with $status"
    grep -- "^brook-info: error: $text" messages || fail "$* said: $(cat messages)"
    ! grep chosen listed || fail "$* chose a device"
}

test "$("$info" --version)" = "brook-info $(pkg-config --modversion brook)" || fail "wrong version"
refuses "unknown argument '--all'" "$info" --all
mkdir no-drivers
refuses 'no OpenCL device was found; install .*pocl-opencl-icd' \
    env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$PWD/no-drivers" "$info"

need_device
refuses 'BRT_ADAPTER is 99' env BRT_ADAPTER=99 "$info"
grep -q '^0: ' listed || fail "a bad choice hides the devices"
refuses "BRT_RUNTIME is 'fpga'" env BRT_RUNTIME=fpga "$info"

"$info" | tee listed
test "$(grep -c '(chosen)$' listed)" = 1 || fail "not exactly one device is chosen"
! grep unknown listed || fail "a query failed"

# PoCL can offer two devices, and be given limits that are known.
grep -qi pocl listed || exit 0
POCL_DEVICES='pthread basic' POCL_MEMORY_LIMIT=1 POCL_MAX_WORK_GROUP_SIZE=128 BRT_RUNTIME=cpu \
    BRT_ADAPTER=1 "$info" | tee listed
grep 'a CPU' listed | sed -n 2p | grep -q '(chosen)$' || fail "BRT_ADAPTER is ignored"
grep -q '^    memory  *1 GiB (1073741824 bytes)$' listed || fail "the memory is wrong"
grep -q '^    largest group  *128$' listed || fail "the largest group is wrong"
