# The driver's side of fixtures. Each test gets its own, stopped in reverse order.

# tonga_start NAME FILE
tonga_start() {
    _tonga_home=$_tonga_folder/fixture.$1
    mkdir -p "$_tonga_home/work" || exit 2
    # In a session of its own, Ctrl-C doesn't reach its server before `stop` has run.
    _tonga_detach=$(command -v setsid)
    TONGA_MARK=$_tonga_home TONGA_NOTES=$_tonga_home WORKDIR=$_tonga_home/work TESTDIR=${2%/*} \
        ${_tonga_detach:+"$_tonga_detach"} $_tonga_shell \
        -c '. "$TONGA_EXPORT/harness/fixture.sh"' "$2" </dev/null >"$_tonga_home.log" 2>&1 &
    _tonga_fixtures="$!:$1
$_tonga_fixtures"
    _tonga_within 120 _tonga_fixture_has timeout $!
    _tonga_read_patience
    if ! _tonga_within "$_tonga_patience" _tonga_fixture_has ready $!; then
        _tonga_is error "fixture $1 timed out"
    elif [ -e "$_tonga_home/test.failed" ] || [ -e "$_tonga_home/misuse" ]; then
        _tonga_is error "fixture $1 failed to start"
    elif [ -e "$_tonga_home/test.skipped" ]; then
        _tonga_is skipped "fixture $1: $(cat "$_tonga_home/test.skipped")"
    elif [ ! -e "$_tonga_home/ready" ]; then
        _tonga_is error "fixture $1 failed to start"
    fi
    [ -z "$_tonga_verdict" ]
}

_tonga_fixture_has() { [ -s "$_tonga_home/$1" ] || ! kill -0 "$2" 2>/dev/null; }

_tonga_read_patience() {
    _tonga_patience=120
    [ ! -s "$_tonga_home/timeout" ] || read -r _tonga_patience <"$_tonga_home/timeout"
}

_tonga_stop_fixtures() {
    while [ -n "$_tonga_fixtures" ]; do
        _tonga_first=${_tonga_fixtures%%'
'*}
        _tonga_stop "${_tonga_first%%:*}" "${_tonga_first#*:}"
        _tonga_fixtures=${_tonga_fixtures#"$_tonga_first"?}
    done
}

# _tonga_stop PID NAME
_tonga_stop() {
    _tonga_home=$_tonga_folder/fixture.$2
    _tonga_read_patience
    if [ -e "$_tonga_home/ready" ]; then
        kill "$1" 2>/dev/null
    elif [ ! -e "$_tonga_home/stopping" ]; then
        # Its shell heeds the signal only once the command that it waits for has ended.
        kill "$1" 2>/dev/null && _tonga_signal TERM "$1" "$_tonga_home"
        _tonga_patience=10
    fi
    _tonga_within "$_tonga_patience" _tonga_fixture_has stopped "$1" || kill -s KILL "$1"
    _tonga_end_all "$1" "$_tonga_home"
    wait "$1" 2>/dev/null
    [ ! -e "$_tonga_home/died" ] || _tonga_is error "the server of fixture $2 died"
}
