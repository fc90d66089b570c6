# Runs the files in tests/, one after another, and gives each the verdict that tonga would.

. "$TONGA_EXPORT/harness/common.sh"
. "$TONGA_EXPORT/harness/fixtures.sh"

# tonga_input NAME WHAT: a variable that the export leaves to whoever runs it.
tonga_input() {
    eval "[ -z \"\${$1+set}\" ]" || return 0
    printf 'run.sh: set %s in the environment: it is %s\n' "$1" "$2" >&2
    _tonga_unready=1
}

tonga_find_java() {
    if [ -z "${JAVA_HOME-}" ]; then
        JAVA_HOME=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
        JAVA_HOME=${JAVA_HOME%/jre}
    fi
    if [ -n "$JAVA_HOME" ] && [ -x "$JAVA_HOME/bin/java" ]; then
        JAVA_HOME=$(CDPATH= cd -- "$JAVA_HOME" && pwd) && export JAVA_HOME
    else
        echo 'run.sh: set JAVA_HOME to a JDK, or put its java on PATH' >&2
        _tonga_unready=1
    fi
}

tonga_find_python() {
    export PYTHON="${PYTHON:-$(command -v python3 || command -v python)}"
    command -v "$PYTHON" >/dev/null && return
    echo 'run.sh: set PYTHON to an interpreter, or put python3 on PATH' >&2
    _tonga_unready=1
}

# tonga_main [-v] [NAME...]
tonga_main() {
    [ -z "${_tonga_unready-}" ] || exit 2
    _tonga_verbose= _tonga_job= _tonga_fixtures= _tonga_ran=0 _tonga_bad=0
    [ "${1-}" != -v ] || { _tonga_verbose=1 && shift; }
    for _tonga_name; do
        _tonga_each _tonga_is_other "$_tonga_name" || continue
        printf 'run.sh: no test is named %s\nusage: run.sh [-v] [NAME...]\n' "$_tonga_name" >&2
        exit 2
    done
    _tonga_timer=
    ! timeout -k 1 9 true 2>/dev/null || _tonga_timer=$(command -v timeout)
    TONGA_RUN=$(mktemp -d "${TMPDIR:-/tmp}/tonga-export.XXXXXX") || exit 2
    TONGA_RUN=$(CDPATH= cd -- "$TONGA_RUN" && pwd -P)
    export TONGA_EXPORT TONGA_RUN TONGA_TIMER="$_tonga_timer" TONGA_DRIVER=$$
    export PS=: ARCH="$(uname -m)"
    . "$TONGA_EXPORT/harness/caller.sh"
    trap _tonga_clean_up EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 141' PIPE
    trap 'exit 143' TERM
    _tonga_each _tonga_check "$@"
    echo "$_tonga_ran run, $_tonga_bad failed"
    [ "$_tonga_ran" -gt 0 ] || exit 2
    exit $((_tonga_bad > 0))
}

# Reads each test's file and runs a command, for as long as that succeeds.
_tonga_each() {
    for TONGA_TEST in "$TONGA_EXPORT"/tests/*.sh; do
        tonga_expect= tonga_gold= tonga_gold_filter= tonga_shell_needs= tonga_cases=
        tonga_private=
        tonga_fixtures() { :; }
        . "$TONGA_TEST"
        "$@" || return
    done
}

_tonga_is_other() { [ "$TESTNAME" != "$1" ]; }

_tonga_check() {
    for _tonga_name; do [ "$_tonga_name" != "$TESTNAME" ] || set --; done
    [ $# -eq 0 ] || return 0
    _tonga_ran=$((_tonga_ran + 1)) _tonga_verdict= _tonga_why=
    _tonga_folder=$TONGA_RUN/$_tonga_ran
    export TONGA_TEST TESTNAME TESTBASE TESTDIR WORKDIR="$_tonga_folder/work"
    export TONGA_NOTES="$_tonga_folder/notes" SUBTESTS="$_tonga_folder/subtests"
    export TONGA_PRIVATE="$_tonga_folder/private" TONGA_EXPORTS="$_tonga_folder/exports"
    export ATTACHMENTS="$_tonga_folder/attachments"
    mkdir -p "$WORKDIR" "$ATTACHMENTS" "$TONGA_NOTES" "$TONGA_PRIVATE" || exit 2
    if _tonga_choose_shell && tonga_fixtures; then
        _tonga_in_test_shell steps "$TONGA_NOTES/stdout" && _tonga_judge
        [ "$_tonga_verdict" != passed ] || _tonga_judge_cases
        [ "$_tonga_verdict" != passed ] || [ -z "$tonga_gold" ] || _tonga_judge_gold
    fi
    _tonga_stop_fixtures
    case $tonga_expect:$_tonga_verdict in
        fail:failed) _tonga_verdict=known-failure ;;
        fail:passed) _tonga_is failed 'it passed, but has EXPECT=fail' ;;
    esac
    _tonga_report
}

_tonga_is() { _tonga_verdict=$1 _tonga_why=${2-}; }

# tonga's own shell has a few things from POSIX.1-2024 that an older sh lacks.
_tonga_choose_shell() {
    _tonga_shell=sh
    [ -n "$tonga_shell_needs" ] || return 0
    for _tonga_shell in sh 'bash --posix -O xpg_echo'; do
        $_tonga_shell -ec "$tonga_shell_needs" 2>/dev/null && return
    done
    _tonga_is error "it needs bash, or a sh that accepts: $tonga_shell_needs"
    return 1
}

# _tonga_in_test_shell PART OUTPUT: sets $_tonga_status, or fails if the time ran out.
# The shell between `timeout` and the test tells a test's own status 124 from a timeout.
_tonga_in_test_shell() {
    TONGA_MARK=$TONGA_NOTES TONGA_SH=${_tonga_shell%% *} \
        ${_tonga_timer:+"$_tonga_timer"} ${_tonga_timer:+"$tonga_timeout"} \
        sh -c '"$@"; echo $? >"$TONGA_NOTES/$0.status"' "$1" \
        $_tonga_shell -c '. "$TONGA_EXPORT/harness/test.sh"' "$tonga_file" "$1" \
        </dev/null >"$2" 2>>"$TONGA_NOTES/stderr" &
    _tonga_job=$!
    wait "$_tonga_job" 2>/dev/null
    _tonga_status=$?
    _tonga_end_all "$_tonga_job" "$TONGA_NOTES"
    _tonga_job=
    if [ "$_tonga_status" = 124 ]; then
        _tonga_is error "timed out after $tonga_timeout s"
        return 1
    fi
    if [ -s "$TONGA_NOTES/$1.status" ]; then
        read -r _tonga_status <"$TONGA_NOTES/$1.status"
    elif [ "$_tonga_status" = 0 ]; then
        _tonga_status=99
    fi
}

# Sets $_tonga_note to a note's first line, masked first since a secret may have several.
_tonga_noted() {
    _tonga_note=
    [ -e "$TONGA_NOTES/$1" ] || return
    [ ! -s "$TONGA_NOTES/$1" ] || _tonga_note=$(_tonga_named '' <"$TONGA_NOTES/$1" | sed -n 1p)
}

# A failed assertion or subtest outweighs any exit status, and a skip outweighs a pass.
_tonga_judge() {
    case $_tonga_status in
        0) _tonga_is passed ;;
        77) _tonga_is skipped 'exit status 77' ;;
        99) _tonga_is error 'exit status 99' ;;
        *) _tonga_is failed "exit status $_tonga_status" ;;
    esac
    if _tonga_noted verdict; then
        _tonga_is "${_tonga_note%% *}" "${_tonga_note#* }"
    elif [ "$_tonga_status" != 77 ] && ! _tonga_noted configured; then
        _tonga_is error 'its line or .cfg failed'
        return
    fi
    if _tonga_noted misuse || _tonga_met_bash_syntax; then
        _tonga_is error "$_tonga_note"
    elif _tonga_noted test.failed; then
        _tonga_is failed "$_tonga_note"
    elif [ "$_tonga_verdict" = passed ] || [ "$_tonga_verdict" = skipped ]; then
        _tonga_judge_subtests
    fi
}

# dash goes on after these, so that a check written with them would check nothing.
_tonga_met_bash_syntax() {
    [ -s "$TONGA_NOTES/stderr" ] && _tonga_noted in-shell || return 1
    _tonga_note=$(grep -F -e "$tonga_file: " "$TONGA_NOTES/stderr" |
        grep -E ': (\[\[|source|declare|let|function): not found$|: unexpected operator$')
}

_tonga_judge_subtests() {
    set -- "$TONGA_NOTES"/subtest.*.running
    if _tonga_noted subtests.failed; then
        _tonga_is failed "a subtest failed: $_tonga_note"
    elif _tonga_noted subtests.error || { [ -e "$1" ] && _tonga_noted "${1##*/}"; }; then
        _tonga_is error "a subtest had an error, or did not finish: $_tonga_note"
    elif _tonga_noted test.skipped; then
        _tonga_is skipped "$_tonga_note"
    elif _tonga_noted subtests.skipped && ! _tonga_noted subtests.passed; then
        _tonga_is skipped 'every subtest was skipped'
    fi
}

# Reads only the reports that tonga's own Java runners write, which have a case on each line.
_tonga_judge_cases() {
    [ -e "$SUBTESTS" ] || [ "$tonga_cases" = required ] || return 0
    if [ -z "$tonga_cases" ]; then
        _tonga_is error 'it wrote $SUBTESTS, which only tonga can read'
        return
    fi
    if [ -d "$SUBTESTS" ]; then set -- "$SUBTESTS"/*; else set -- "$SUBTESTS"; fi
    for _tonga_report; do
        [ -e "$_tonga_report" ] || [ "$tonga_cases" = required ] || continue
        if ! grep -q -s '^</testsuite>$' "$_tonga_report"; then
            _tonga_is error 'the JVM ended before its cases had'
        elif grep -q -E '><(failure|error) ' "$_tonga_report"; then
            _tonga_is failed 'a case failed'
        elif [ "$tonga_cases" = required ] && ! grep -q '^<testcase .*/>$' "$_tonga_report"; then
            _tonga_is error 'it has no cases'
            ! grep -q '><skipped ' "$_tonga_report" || _tonga_is skipped 'every case was skipped'
        fi
    done
}

_tonga_judge_gold() {
    [ -z "$tonga_gold_filter" ] && cmp -s "$TONGA_NOTES/stdout" "$tonga_gold" && return
    _tonga_in_test_shell gold "$TONGA_NOTES/diff" || return
    case $_tonga_status in
        0) ;;
        1) _tonga_is failed "output differs from ${tonga_gold#"$TESTBASE"/}" ;;
        *) _tonga_is error 'GOLD_FILTER failed, or the gold file is missing' ;;
    esac
}

_tonga_report() {
    printf '%s %s%s\n' "$_tonga_verdict" "$TESTNAME" "${_tonga_why:+: $_tonga_why}"
    case $_tonga_verdict in
        passed | skipped | known-failure)
            [ -z "$_tonga_verbose" ] || _tonga_show_output
            _tonga_remove "$_tonga_folder"
            ;;
        *)
            _tonga_bad=$((_tonga_bad + 1))
            _tonga_show_output
            printf '    its folder is kept: %s\n' "$WORKDIR"
            ;;
    esac
    return 0
}

_tonga_show_output() {
    for _tonga_output in "$_tonga_folder"/fixture.*.log "$TONGA_NOTES/stdout" \
        "$TONGA_NOTES/stderr" "$TONGA_NOTES/diff"; do
        [ -s "$_tonga_output" ] || continue
        printf '    %s:\n' "${_tonga_output##*/}"
        _tonga_named '' <"$_tonga_output" | tail -n 500 | awk '{ print "      " $0 }'
    done
    [ ! -f "$SUBTESTS" ] || grep -E '><(failure|error) ' "$SUBTESTS" | _tonga_named '' |
        sed 's/.* name="\([^"]*\)".* message="\([^"]*\)".*/    \1: \2/; s/&#60;/</g; s/&#62;/>/g'
}

# `rm -rf` would go on into a mount, where the user's own files may be.
_tonga_remove() {
    if { cat /proc/self/mountinfo || mount; } 2>/dev/null | grep -q -F "/${TONGA_RUN##*/}${1#"$TONGA_RUN"}/"
    then
        printf 'run.sh: %s was left in place: something is mounted in it\n' "$1" >&2
        return
    fi
    rm -rf "$1" 2>/dev/null || { find "$1" -type d -exec chmod u+rwx {} \; && rm -rf "$1"; }
}

_tonga_clean_up() {
    trap '' HUP INT PIPE TERM
    [ -z "$_tonga_job" ] || _tonga_end_all "$_tonga_job" "$TONGA_NOTES"
    _tonga_stop_fixtures
    # These hold variables, and so secrets.
    rm -f "$TONGA_RUN"/*/exports "$TONGA_RUN"/*/notes/variables
    [ "$_tonga_bad" -gt 0 ] || _tonga_remove "$TONGA_RUN"
}
