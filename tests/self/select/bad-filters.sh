# A filter that is wrong, or selects nothing, says so and leaves the last results alone.
new_suite "KEYWORDS='spare, unused'"
cp "$TESTDIR/sample.list" all.testlist
put sort.py
tonga run >/dev/null
cp tonga-results/results.xml before.xml

try() {
    run tonga run "$@"
    printf '%s: status %s\n  %s\n' "$*" "$status" "$(echo "$stderr" | tail -n 1)"
    cmp before.xml tonga-results/results.xml
}

try -k qiuck
try -k quick,cli
try -k 'quick cli'
try -k '(quick'
try -k ''
try -k 'quick & net'
try -k unused
try -t cli/abb
try -t cli/a -t typo
try --shard 3/2
