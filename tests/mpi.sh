#!/bin/sh
# The heat sample gives the same answer, to the last digit, however the plate is split.
. "$top_srcdir/tests/environment.sh"
. "$top_srcdir/tests/needs.sh"
heat=$top_builddir/samples/interop/heat
test -x "$heat" || skip "configure found no MPI (Debian: libopenmpi-dev)"
mpirun --version 2>/dev/null | grep -q 'Open MPI' || skip "mpirun is not Open MPI's"
need_device
cd "$work"

# All ranks are on this host, whoever runs the test and however few cores there are. They talk through
# shared memory, by copying, since containers forbid reading another process.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated \
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_mpi_yield_when_idle=1 TMPDIR="$work"
on_ranks() {
    mpirun --oversubscribe --bind-to none --timeout 300 -n "$@" </dev/null
}

for ranks in 1 2 3; do
    on_ranks $ranks "$heat" >$ranks
    grep ': right$' $ranks
    cmp 1 $ranks
done

# Each rank takes a device of its own. PoCL can offer two.
export POCL_DEVICES='pthread basic' BRT_RUNTIME=cpu
unset BRT_ADAPTER
test "$("$top_builddir/brook-info" | grep -c ', a CPU')" -gt 1 || exit 0
on_ranks 2 "$top_builddir/brook-info" | grep '(chosen)$' | sort -u >chosen
test "$(wc -l <chosen)" -eq 2 || fail "two ranks chose: $(cat chosen)"
