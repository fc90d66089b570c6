# tonga's tests of its own command line. They run the `tonga` that is first on PATH.

# The runs under test must print the same on a laptop as in CI.
unset GITHUB_ACTIONS GITHUB_WORKSPACE FORCE_COLOR

# put FILE [LINE...]: writes a file of the suite under test.
put() {
    mkdir -p "$(dirname "$1")"
    file=$1
    shift
    printf '%s\n' "$@" >"$file"
}

# Makes the test's folder a suite's root, wherever the results folder is.
new_suite() {
    put tonga.sh "$@"
}

# A GOLD_FILTER that hides what changes from run to run.
steady() {
    sed -E 's/[0-9]+\.[0-9]+ s/TIME/; s/-[0-9a-f]{8}$/-ID/'
}
