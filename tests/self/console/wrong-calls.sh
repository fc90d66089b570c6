# A wrong call has status 2, says what is wrong, and writes no results.
new_suite
put all.testlist 't command COMMAND=true'

refuses() {
    cause=$1
    shift
    assert_status 2 tonga "$@"
    assert_match "$stderr" "$cause"
    test ! -e tonga-results
}

subtest 'an unknown command' refuses "No such command 'frob'" frob
subtest 'an unknown option' refuses 'No such option.*--frob' run --frob
subtest 'no workers' refuses '0 is not in the range' run -j 0
subtest 'a variable without a value' refuses 'write NAME=VALUE' run -D X
subtest 'a missing list' refuses 'no.list: no such list' run no.list
