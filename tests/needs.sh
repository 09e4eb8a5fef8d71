# Sourced by tests that use more than brcc itself needs.

# Status 77 is a skip. Where everything is sure to be installed, BRCC_NEED_ALL makes that a failure.
skip() {
    test -z "${BRCC_NEED_ALL:-}" || fail "$*"
    echo "SKIPPED: $*"
    exit 77
}

need_programs() {
    for needed; do
        command -v "$needed" >/dev/null || skip "there is no $needed"
    done
}
