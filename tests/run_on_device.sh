#!/bin/sh
# Runs a test program that needs an OpenCL device.
. "$top_srcdir/tests/environment.sh"
case $1 in
*compiler_test) ;;
*) need_device ;;
esac
"$@"
