# What -k and -t select.
new_suite "KEYWORDS='spare, unused'"
cp "$TESTDIR/sample.list" all.testlist

selects() {
    expected=$1
    shift
    assert_status 0 tonga list "$@"
    assert_equal "$(printf '%s\n' "$stdout" | xargs)" "$expected"
}

subtest '& binds before |' selects 'cli/sub/c sort#1' -k 'net | quick & !cli'
subtest 'words, in any case' selects 'cli/a cli/sub/c' -k 'NOT (long_run or Python) and not spare'
subtest 'each -k must hold' selects 'cli/a' -k quick -k command
subtest 'an exact name comes first' selects 'cli/a' -t cli/a
subtest 'a folder, and variants' selects 'cli/sub/c sort#1 sort#2' -t cli/sub/ -t sort
subtest 'a glob, and one variant' selects 'cli/sub/c sort#2' -t '*c' -t 'sort#2'
subtest '-t with -k' selects 'cli/a cli/ab' -t cli -k '!net'
