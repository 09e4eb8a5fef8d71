#!/bin/sh
# A TEST_WRAPPER. Oclgrind misreads some of what LLVM's optimiser makes of vector code, and counts
# warnings although the build turns them off.
output=$(oclgrind --build-options -cl-opt-disable "$@" 2>&1)
status=$?
printf '%s' "$output" | grep -v '^[0-9]* warnings* generated'
exit $status
