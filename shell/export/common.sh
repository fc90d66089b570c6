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

# _tonga_named FOLDERS [EXPANDS]: a filter that puts names for secrets, and for these variables.
_tonga_named() {
    LC_ALL=C command -p awk -v folder_names="$1" -v expands="${2-0}" '
        function replaced(text, old, new,    done, at) {
            while (at = index(text, old)) {
                done = done substr(text, 1, at - 1) new
                text = substr(text, at + length(old))
            }
            return done text
        }
        function add(value, text,    i) {
            for (i = ++count; i > 1 && length(values[i - 1]) < length(value); i--) {
                values[i] = values[i - 1]
                texts[i] = texts[i - 1]
            }
            values[i] = value
            texts[i] = text
        }
        function add_secret(value, name,    lines, n) {
            if (length(value) < 4) return add(":" value "@", ":$" name "@")
            add(value, "$" name)
            # Such a secret is only found if the whole text is one record.
            if (index(value, "\n")) { RS = "\001"; ORS = "" }
            for (n = split(value, lines, "\n"); n; n--)
                if (length(lines[n]) >= 16 && lines[n] !~ / /) add(lines[n], "$" name)
            # As an unquoted `echo $NAME` prints it.
            if (gsub(/[ \t\n]+/, " ", value) && length(value) >= 8) add(value, "$" name)
        }
        BEGIN {
            folder_count = split(folder_names, folders)
            for (i = 1; i <= folder_count; i++) add(ENVIRON[folders[i]], "$" folders[i])
            for (i = split(ENVIRON["TONGA_SECRETS"], names); i; i--)
                if (ENVIRON[names[i]] != "") add_secret(ENVIRON[names[i]], names[i])
        }
        {
            text = $0
            for (i = 1; expands && i <= folder_count; i++)
                text = replaced(text, "$" folders[i], ENVIRON[folders[i]])
            for (i = 1; i <= count; i++) text = replaced(text, values[i], texts[i])
            print (NR > 1 && ORS == "" ? RS : "") text
        }'
}
