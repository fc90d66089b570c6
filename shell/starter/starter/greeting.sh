# A shell test starts in an empty folder of its own, and fails when any command does.
echo "$GREETING, world" > greeting.txt
assert_file greeting.txt "$GREETING, world"

run ls no-such-file
test "$status" -ne 0
assert_match "$stderr" 'no-such-file'
