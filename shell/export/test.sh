# A test's shell, whose $0 is the test's file. $1 says which part to run: steps, or gold.

. "$TONGA_EXPORT/harness/common.sh"
. "$TONGA_EXPORT/harness/java.sh"
. "$TONGA_TEST"

# tonga_end VERDICT MESSAGE
tonga_end() {
    printf '%s %s\n' "$1" "$2" >"$TONGA_NOTES/verdict"
    exit 0
}

# tonga_assume NAME VALUE: the steps were written before the fixtures had exported anything.
tonga_assume() {
    eval "[ \"\${$1-}\" = \"\$2\" ]" ||
        tonga_end error "its steps were written for $1=$2, which is not what its settings give here"
}

# tonga_script OPTIONS FILE ARG...: the last step, in this shell so that $$ and traps are its own.
tonga_script() {
    _tonga_options=$1 _tonga_script=$2
    shift 2
    _tonga_require_syntax "$_tonga_script"
    [ "$_tonga_options" = - ] || set "$_tonga_options"
    . "$_tonga_script"
}

# tonga_command TEXT ARG...
tonga_command() {
    _tonga_script=$1
    shift
    _tonga_require_syntax -c "$_tonga_script"
    set -e
    eval "$_tonga_script"
}

tonga_call() {
    : >"$TONGA_NOTES/in-shell"
    set -e
    "$@"
}

tonga_program() {
    _tonga_require_program "$1"
    exec "$@"
}

_tonga_require_program() {
    case $1 in
        */*) [ -x "$1" ] ;;
        *) command -v "$1" >/dev/null ;;
    esac || tonga_end error "can't start $1"
}

_tonga_require_syntax() {
    : >"$TONGA_NOTES/in-shell"
    command -p "${BASH:-sh}" -n "$@" || tonga_end error 'a syntax error, or no such script'
}

_tonga_check_gold() {
    . "$TONGA_NOTES/variables"
    _tonga_output=$TONGA_NOTES/stdout
    if [ -n "${tonga_gold_filter-}" ]; then
        _tonga_output=$TONGA_NOTES/filtered
        (set -e && eval "$GOLD_FILTER") <"$TONGA_NOTES/stdout" >"$_tonga_output"
        [ $? -eq 0 ] || exit 2
    fi
    [ -f "$tonga_gold" ] || exit 2
    _tonga_same_file "$_tonga_output" "$tonga_gold" || exit 1
}

_tonga_make_private() {
    for _tonga_name in ${tonga_private-}; do
        command -p mkdir -p "$WORKDIR+$_tonga_name" || exit 99
        export "$_tonga_name=$WORKDIR+$_tonga_name"
        [ "$_tonga_name" != HOME ] || unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME
    done
}

_tonga_enter
_tonga_make_private
cd "$WORKDIR" || exit 99
if [ "$1" = gold ]; then
    [ -z "${tonga_folder-}" ] || cd "$tonga_folder" || exit 99
    _tonga_check_gold
    exit
fi
set -ae
! command -v tonga_settings >/dev/null || tonga_settings
set +aefuvxC
[ -z "${tonga_folder-}" ] || cd "$tonga_folder" || exit 99
[ -z "${tonga_gold-}" ] || export -p >"$TONGA_NOTES/variables"
: >"$TONGA_NOTES/configured"
tonga_steps
