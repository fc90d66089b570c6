# The steps of Java tests. Each ends the test unless it does its part.

# tonga_compile EXPECTED -d FOLDER ARG...: runs javac. EXPECTED is accepts, rejects, or
# rejects-source, for which the first error must be in one of the files that it is given.
tonga_compile() {
    _tonga_expected=$1 _tonga_said=$TONGA_NOTES/javac
    shift
    _tonga_require_program "$JAVA_HOME/bin/javac"
    command -p mkdir -p "$2" "$TONGA_PRIVATE/empty"
    LC_ALL=C.UTF-8 "$JAVA_HOME/bin/javac" "$@" >"$_tonga_said" 2>&1
    _tonga_status=$?
    command -p cat "$_tonga_said" >&2
    case $_tonga_status:$_tonga_expected in
        0:accepts | 1:rejects) ;;
        0:*) tonga_end failed 'the compiler accepted a source that it should reject' ;;
        1:*) _tonga_judge_rejection "$@" ;;
        *) tonga_end error "javac ended with status $_tonga_status" ;;
    esac
}

_tonga_judge_rejection() {
    _tonga_first=$(command -p grep -E '(^|: |- )(error: |javac: |compiler\.err\.)' "$_tonga_said" |
        command -p sed 1q)
    case $_tonga_first in *'warnings found and -Werror'* | *warnings.and.werror*)
        _tonga_first=$(command -p grep -E '\.java:.* (warning: |compiler\.warn\.)' "$_tonga_said" |
            command -p sed 1q) ;;
    esac
    case $_tonga_expected:$_tonga_first in
        accepts:*.java:[0-9]*) tonga_end failed "${_tonga_first#"$TESTBASE"/}" ;;
        *'cannot access '* | *cant.access*) ;;
        *unmappable?char*) [ -n "${tonga_names_encoding-}" ] && _tonga_is_own "$@" && return ;;
        *.java:[0-9]*) _tonga_is_own "$@" && return ;;
    esac
    tonga_end error "the fault is not in the test's own source: $_tonga_first"
}

_tonga_is_own() {
    for _tonga_word; do
        case $_tonga_first in "$_tonga_word":[0-9]* | "${_tonga_word##*/}":[0-9]*) return ;; esac
    done
    return 1
}

# tonga_compile_once -d FOLDER ARG...: for tonga's own classes, which all tests share.
tonga_compile_once() {
    [ ! -e "$2.done" ] || return 0
    (tonga_compile accepts "$@" && : >"$2.done")
    [ -e "$2.done" ] || tonga_end error "this JDK can't compile tonga's own classes"
}

# tonga_messages FILE: what the compiler must just have said.
tonga_messages() {
    [ -f "$1" ] || tonga_end error "there is no file $1"
    command -p awk '{ sub(/\r$/, "") } 1' "$1" >"$_tonga_said.expected"
    command -p awk '{ sub(/\r$/, "") } !/^Picked up /' "$_tonga_said" |
        command -p diff -u "$_tonga_said.expected" - >>"$TONGA_NOTES/diff" ||
        tonga_end failed "javac's messages differ from ${1##*/}"
}

# Runs a step's program within $tonga_limit. With $tonga_keep, it inherits only those variables.
_tonga_step() {
    if [ -n "${tonga_keep+set}" ]; then
        for _tonga_name in $tonga_keep TONGA_MARK; do
            eval "set -- \${$_tonga_name+\"$_tonga_name=\$$_tonga_name\"} \"\$@\""
        done
        set -- env -i "$@"
    fi
    [ -z "$TONGA_TIMER" ] || set -- "$TONGA_TIMER" -k 2 "$tonga_limit" "$@"
    _tonga_began=$(command -p date +%s)
    "$@"
    _tonga_status=$?
    case $_tonga_status in 124 | 137)
        [ $(($(command -p date +%s) - _tonga_began)) -lt "${tonga_limit%.*}" ] ||
            tonga_end error "timed out after $tonga_limit s" ;;
    esac
}

_tonga_printed() { command -p grep -q -E "$1" "$TONGA_NOTES/stderr" "$TONGA_NOTES/stdout"; }

_tonga_fail_if_crashed() {
    ! _tonga_printed '^# (A fatal error has been detected|There is insufficient memory)' ||
        tonga_end failed 'the JVM crashed'
}

# tonga_java COMMAND...: a main that must succeed.
tonga_java() {
    _tonga_step "$@"
    case $_tonga_status in 0 | 95) return ;; esac
    _tonga_fail_if_crashed
    if [ "${tonga_cases-}" = required ]; then
        command -p grep -q -s -E '><(failure|error) ' "$SUBTESTS" &&
            command -p grep -q '^</testsuite>$' "$SUBTESTS" &&
            ! command -p grep -q -E 'NoClassDefFoundError|ClassNotFoundException' "$SUBTESTS" ||
            tonga_end error "exit status $_tonga_status, before its cases had ended"
    elif ! _tonga_printed 'Exception in thread "main"' && _tonga_printed '^Error(:| occurred)' &&
        _tonga_printed 'main class|Main method|Java Virtual Machine|initialization|could not open'
    then
        tonga_end error "the JVM didn't start the class"
    fi
    tonga_end failed "exit status $_tonga_status"
}

# tonga_java_fails COMMAND...: a main that must really run, and fail.
tonga_java_fails() {
    _tonga_step "$@"
    _tonga_fail_if_crashed
    [ "$(command -p tail -n 1 "$TONGA_PRIVATE/launch")" = ran ] ||
        tonga_end error 'main never ran, or a class failed to load or initialize'
    case $_tonga_status in
        0 | 95) tonga_end failed "exit status $_tonga_status, but main should have failed" ;;
        129 | 13[0-9] | 14[0-9] | 15[0-9]) tonga_end failed 'the JVM was killed by a signal' ;;
    esac
}

# tonga_action EXPECTED VARIABLE=VALUE... COMMAND...: a jtreg action that runs a class, which
# passes or fails. As in jtreg, the actions after a skip still run, and the last one's verdict counts.
tonga_action() {
    _tonga_expected=$1
    shift
    _tonga_step "$@"
    case $_tonga_expected:$_tonga_status in
        passes:95 | fails:97) _tonga_skipped= ;;
        passes:96) _tonga_printed '^tonga: status 96: ' && _tonga_skipped=1 ;;
        *:98) _tonga_printed '^tonga: status 98: ' && tonga_end error "its class can't be run" ;;
        *) false ;;
    esac || tonga_end failed "exit status $_tonga_status, where 95 is a pass and 97 a failure"
}

# After the last action, if that runs a class.
tonga_heed_skip() { [ -z "$_tonga_skipped" ] || tonga_end skipped 'it threw SkippedException'; }

# tonga_shell_action EXPECTED VARIABLE=VALUE... COMMAND...
tonga_shell_action() {
    _tonga_expected=$1
    shift
    _tonga_step "$@"
    # tonga's shell stops at this bash syntax, where dash goes on.
    ! _tonga_printed ': \[\[: not found$' || _tonga_status=2
    case $_tonga_expected:$_tonga_status in
        passes:0 | fails:[!0]*) ;;
        passes:*) tonga_end failed "exit status $_tonga_status" ;;
        *) tonga_end failed 'shell/fail passed, but should have failed' ;;
    esac
}
