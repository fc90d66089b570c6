# What the driver, the tests' shells and the fixtures' shells all use.

_tonga_nap() { command -p sleep 0.05 2>/dev/null || command -p sleep 1; }

# _tonga_within SECONDS COMMAND...: waits until the command succeeds, or fails.
_tonga_within() {
    _tonga_naps=$(($1 * 20))
    shift
    until "$@"; do
        [ $((_tonga_naps -= 1)) -ge 0 ] || return 1
        _tonga_nap
    done
}

# _tonga_marked MARK: sets $_tonga_pids to the other processes that inherited this $TONGA_MARK,
# which finds daemons too. Only Linux tells.
_tonga_marked() {
    _tonga_pids=
    TONGA_MARK= command -p grep -l -s -z -x -F "TONGA_MARK=$1" /proc/[0-9]*/environ \
        >"$1/processes.$$" 2>/dev/null || :
    while IFS=/ read -r _tonga_x _tonga_x _tonga_pid _tonga_x; do
        [ "$_tonga_pid" = $$ ] || _tonga_pids="$_tonga_pids $_tonga_pid"
    done <"$1/processes.$$"
}

_tonga_none_marked() { _tonga_marked "$1" && [ -z "$_tonga_pids" ]; }

# _tonga_signal SIGNAL LEADER MARK: fails if nothing is left to get it.
_tonga_signal() {
    _tonga_marked "$3"
    kill -s "$1" -- "-$2" 2>/dev/null || [ -n "$_tonga_pids" ] || return 1
    kill -s "$1" $_tonga_pids 2>/dev/null || :
}

# _tonga_end_all LEADER MARK: TERM, and a second later KILL.
_tonga_end_all() {
    _tonga_signal TERM "$@" || return 0
    _tonga_within 1 _tonga_none_marked "$2"
    _tonga_signal KILL "$@" || :
}

# Gives a test's or a fixture's shell the test library, the suite's settings and the fixtures'.
_tonga_enter() {
    _tonga_scope=$TONGA_NOTES/test
    . "$TONGA_EXPORT/harness/commands.sh"
    . "$TONGA_EXPORT/harness/gold.sh"
    . "$TONGA_EXPORT/harness/library.sh"
    . "$TESTBASE.sh"
    [ ! -e "$TONGA_EXPORTS" ] || . "$TONGA_EXPORTS"
}

# tonga_prefer_programs NAME...: a program on PATH wins over the library's function.
tonga_prefer_programs() {
    _tonga_rest=$PATH:
    while [ -n "$_tonga_rest" ]; do
        for _tonga_name; do
            _tonga_x=${_tonga_rest%%:*}/$_tonga_name
            [ ! -f "$_tonga_x" ] || [ ! -x "$_tonga_x" ] || unset -f "$_tonga_name"
        done
        _tonga_rest=${_tonga_rest#*:}
    done
}
