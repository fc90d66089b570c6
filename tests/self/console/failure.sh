# A failure shows its cause, its output, and a command that runs it again.
new_suite
put my.list "'a b' shell" 'other shell'
put 'a b.sh' 'echo out; echo err >&2' 'test "$N" -eq 4'
put other.sh

assert_status 1 tonga run my.list -D N=3
printf '%s\n' "$stdout"
test -d "$(printf '%s\n' "$stdout" | sed -n 's/^  folder: //p')"

rerun=$(printf '%s\n' "$stdout" | sed -n 's/^  rerun: //p')
assert_status 1 sh -c "$rerun"
assert_match "$stdout" 'test 3 -eq 4'
assert_match "$stdout" '^1 test in'
