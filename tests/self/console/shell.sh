# All that follows `tonga sh` is the shell's own.
assert_status 7 tonga sh -c 'echo "$0 $1"; exit 7' zero --help
assert_equal "$stdout" 'zero --help'

run tonga sh --help
assert_match "$stdout" '^Examples:'
