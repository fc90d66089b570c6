# A fixture's shell, whose $0 is the fixture: runs `start`, waits for TERM, and runs `stop`.

. "$TONGA_EXPORT/harness/common.sh"
_tonga_enter

_tonga_stop() {
    set +eu
    [ ! -e "$TONGA_NOTES/stopping" ] || return
    trap : TERM
    : >"$TONGA_NOTES/stopping"
    jobs -p >"$TONGA_NOTES/jobs"
    stop
    kill $(cat "$TONGA_NOTES/jobs") 2>/dev/null
}

# Sets $_tonga_pids to the jobs that are running, or else to its daemons.
_tonga_find_servers() {
    _tonga_nap
    _tonga_pids=
    for _tonga_pid in $_tonga_jobs; do
        ! kill -0 "$_tonga_pid" 2>/dev/null || _tonga_pids="$_tonga_pids $_tonga_pid"
    done
    [ -n "$_tonga_pids" ] || _tonga_marked "$TONGA_MARK"
}

# It has died if one of its jobs has ended badly, or if nothing is left of it.
_tonga_is_alive() {
    _tonga_find_servers
    for _tonga_pid in $_tonga_servers; do
        kill -0 "$_tonga_pid" 2>/dev/null || wait "$_tonga_pid" || [ $? = 127 ] || return
    done
    [ -z "$_tonga_servers" ] || [ -n "$_tonga_pids" ]
}

export FIXTURE_HOST=127.0.0.1
FIXTURE_LOG=$TONGA_NOTES.log TONGA_FIXTURES=$TONGA_EXPORT/harness/fixtures
TONGA_PYTHON=$(command -v python3 || echo python3)
unset -f start
unset TIMEOUT
stop() { :; }
trap '[ $? != 77 ] || : >>"$_tonga_scope.skipped"; _tonga_stop' EXIT
trap 'exit 143' TERM
set -e
cd "$WORKDIR"
. "$0"
echo "${TIMEOUT:-120}" |
    awk '{ printf "%d\n", $0 * (/[mM][sS]/ ? 0.001 : /[mM]/ ? 60 : /[hH]/ ? 3600 : 1) + 0.99 }' \
        >"$TONGA_NOTES/timeout"
start
set +eu

(
    unset NEEDS ON SCOPE COMMAND PWD OLDPWD WORKDIR TESTDIR TESTNAME SUBTESTS ATTACHMENTS
    unset TIMEOUT RETRIES EXPECT CWD GOLD GOLD_FILTER FIXTURE_HOST TONGA_MARK TONGA_NOTES
    export -p >>"$TONGA_EXPORTS"
)
jobs -p >"$TONGA_NOTES/jobs"
_tonga_jobs=$(cat "$TONGA_NOTES/jobs") _tonga_done=
_tonga_find_servers
_tonga_servers=$_tonga_pids
trap '_tonga_done=1' TERM
echo ready >"$TONGA_NOTES/ready"
while [ -z "$_tonga_done" ] && kill -0 "$TONGA_DRIVER" 2>/dev/null; do _tonga_nap; done
_tonga_is_alive || : >"$TONGA_NOTES/died"
_tonga_stop
