# The commands behind library.sh, in plain sh. They leave files for the driver, so that a failed
# assertion counts even from a subshell, a pipeline or a condition.

_tonga_complain() {
    printf '%s\n' "$1" >>"$_tonga_scope.failed"
    printf '%s\n' "$1" >>"$TONGA_NOTES/diff"
    return 1
}

_tonga_misused() {
    printf '%s\n' "$1" >>"$TONGA_NOTES/misuse"
    return 1
}

_tonga_skip() { printf '%s\n' "$1" >>"$_tonga_scope.skipped"; }

_tonga_call() { "$@"; }

_tonga_attach() { command -p cp -- "$1" "$ATTACHMENTS/${2##*/}"; }

_tonga_new_file() { command -p mktemp "$TONGA_NOTES/$1.XXXXXX"; }

# Sets $_tonga_status. With `||`, set -e would be off in all that the command runs.
_tonga_in_subshell() {
    case $- in *e*) _tonga_errexit=-e ;; *) _tonga_errexit=+e ;; esac
    set +e
    ("$@")
    _tonga_status=$?
    set "$_tonga_errexit"
}

_tonga_capture() {
    _tonga_file=$(_tonga_new_file run)
    _tonga_in_subshell "$@" >|"$_tonga_file" 2>"$_tonga_file.err"
    status=$_tonga_status _tonga_has_run=1
    stdout=$(command -p tr -d '\000' <"$_tonga_file")
    stderr=$(command -p tr -d '\000' <"$_tonga_file.err")
}

_tonga_subtest() {
    _tonga_file=$(_tonga_new_file subtest)
    printf '%s\n' "$1" >"$_tonga_file.running"
    _tonga_in_subshell _tonga_run_subtest probe _tonga_ignores_failure
    [ "$_tonga_status" != 0 ] || _tonga_misuse 'subtest outside any condition, in this sh'
    _tonga_in_subshell _tonga_run_subtest "$@"
    case $_tonga_status in
        0) _tonga_outcome=passed && [ ! -e "$_tonga_file.skipped" ] || _tonga_outcome=skipped ;;
        77) _tonga_outcome=skipped ;;
        99) _tonga_outcome=error ;;
        *) _tonga_outcome=failed ;;
    esac
    [ ! -e "$_tonga_file.failed" ] || _tonga_outcome=failed
    printf '%s\n' "$1" >>"$TONGA_NOTES/subtests.$_tonga_outcome"
    printf 'subtest %s: %s\n' "$1" "$_tonga_outcome" >>"$TONGA_NOTES/diff"
    command -p rm "$_tonga_file.running"
}

_tonga_run_subtest() {
    shift
    _tonga_scope=$_tonga_file
    . "$TONGA_EXPORT/harness/call.sh"
}

_tonga_ignores_failure() {
    false
    true
}

_tonga_free_port() (
    command -p mkdir -p "$TONGA_RUN/ports"
    for port in $(command -p od -An -N200 -tu2 /dev/urandom); do
        port=$((10000 + port % 22768))
        ! _tonga_is_listening 127.0.0.1 "$port" || continue
        command -p mkdir "$TONGA_RUN/ports/$port" 2>/dev/null && echo "$port" && exit
    done
    _tonga_misused 'free_port: no port is free'
)

_tonga_is_listening() {
    case $1 in 127.0.0.1 | localhost | ::1)
        if [ -r /proc/net/tcp ]; then
            command -p grep -q -s -E ":$(printf %04X "$2") 0+:0000 0A " /proc/net/tcp /proc/net/tcp6
            return
        fi
        ;;
    esac
    if command -v nc >/dev/null; then
        nc -z -w 1 "$1" "$2" >/dev/null 2>&1
    else
        bash -c ': <>"/dev/tcp/$0/$1"' "$1" "$2" 2>/dev/null
    fi
}

# Between two tries. Fails if the last job has. Status 127 says that it was waited for before.
_tonga_pause() {
    _tonga_nap
    [ -n "${!-}" ] && ! kill -0 "$!" 2>/dev/null || return 0
    wait "$!" || [ $? = 127 ] || {
        printf 'gave up waiting for %s: the last job has failed\n' "$*" >&2
        return 1
    }
}
