# The test library. A test's own functions, and programs on PATH, win over these names.
#
# The commands that start with _tonga_ come from the harness. What they record reaches it from
# any subshell, pipeline or condition, so a failed assertion can't be swallowed.

# fail [MESSAGE...]: fail the test, and end this shell.
fail() {
    _tonga_complain "${*:-fail was called}"
    exit 1
}

# skip [REASON...]: skip the test, or the subtest that this is called in.
skip() {
    _tonga_skip "$*"
    exit 77
}

# run COMMAND...: run a command that may fail, and set $status, $stdout and $stderr.
run() {
    [ $# -gt 0 ] || _tonga_misuse 'run COMMAND...'
    _tonga_capture "$@"
}

# subtest NAME COMMAND...: run a part of the test in a subshell under set -e, and go on.
subtest() {
    [ $# -gt 1 ] || _tonga_misuse 'subtest NAME COMMAND...'
    _tonga_subtest "$@"
}

assert_equal() {
    [ $# -eq 2 ] || _tonga_misuse 'assert_equal ACTUAL EXPECTED'
    [ "$1" = "$2" ] || _tonga_complain "assert_equal: got '$1', expected '$2'" "$1" "$2"
}

# The pattern is an extended regular expression, which some line of the text must match.
assert_match() {
    case $#:${2-} in 2:*'
'* | 2: | [!2]*) _tonga_misuse 'assert_match TEXT ONE-LINE-PATTERN' ;; esac
    # With `command -p`, a test of some other grep doesn't get to judge itself.
    command -p grep -E -c -e "$2" >/dev/null <<END && return
$1
END
    [ $? -eq 1 ] || _tonga_misuse "assert_match TEXT PATTERN, but grep refuses '$2'"
    _tonga_complain "assert_match: '$1' does not match '$2'"
}

# Checks the status of the last `run`, or of a command that it is given to run.
assert_status() {
    case ${1-} in '' | *[!0-9]*) _tonga_misuse 'assert_status NUMBER [COMMAND...]' ;; esac
    [ $# -eq 1 ] || _tonga_run_rest "$@"
    [ -n "${_tonga_has_run-}" ] || _tonga_misuse 'run COMMAND..., then assert_status NUMBER'
    [ "$status" = "$1" ] ||
        _tonga_complain "assert_status: got $status, expected $1${stderr:+; it said: $stderr}"
}

# Checks that a regular file exists and, if given, its content without final newlines.
assert_file() {
    [ $# -eq 1 ] || [ $# -eq 2 ] || _tonga_misuse 'assert_file PATH [CONTENT]'
    if [ ! -f "$1" ]; then
        _tonga_complain "assert_file: there is no file $1"
    elif [ $# -eq 2 ]; then
        # The shell would drop a NUL byte.
        set -- "$1" "$2" "$(command -p tr '\000' '\001' <"$1")"
        [ "$3" = "$2" ] || _tonga_complain "assert_file: $1 holds '$3', expected '$2'" "$3" "$2"
    fi
}

# Compares files or folders. A relative EXPECTED is looked for among the test's sources first.
assert_gold() {
    [ $# -eq 2 ] && [ -n "$2" ] || _tonga_misuse 'assert_gold ACTUAL EXPECTED'
    _tonga_gold "$1" "$2"
}

# Adds a copy of the file, as it is now, to the test's result.
attach() {
    [ $# -eq 1 ] || [ $# -eq 2 ] || _tonga_misuse 'attach FILE [NAME]'
    _tonga_attach "$1" "${2:-${1##*/}}"
}

# Prints a port that is free, and that no other caller in this run is given.
free_port() {
    _tonga_free_port
}

# The wait_ functions fail at once if the last job started with &, or the only daemon, has died.
wait_until() {
    [ $# -gt 0 ] || _tonga_misuse 'wait_until COMMAND...'
    until _tonga_call "$@"; do
        [ $? -ne 127 ] && _tonga_pause "$@" || return
    done
}

wait_for_port() {
    [ $# -ne 1 ] || set -- "${FIXTURE_HOST:-127.0.0.1}" "$1"
    case $#:${2-} in 2:*[!0-9]* | 2: | [!2]*) _tonga_misuse 'wait_for_port [HOST] PORT' ;; esac
    until _tonga_is_listening "$1" "$2"; do _tonga_pause "port $2" || return; done
}

# Waits for a line that matches an extended regular expression: in a fixture's own output, or a file.
wait_for_log() {
    [ $# -ne 1 ] || set -- "${FIXTURE_LOG-}" "$1"
    [ $# -eq 2 ] && [ -n "$1" ] || _tonga_misuse 'wait_for_log [FILE] PATTERN'
    command -p grep -E -e "$2" /dev/null || [ $? -eq 1 ] || return
    until command -p grep -E -q -s -e "$2" -- "$1"; do _tonga_pause "'$2'" || return; done
}

_tonga_run_rest() {
    shift
    _tonga_capture "$@"
}

_tonga_misuse() {
    _tonga_misused "usage: $1" || exit 99
}
