# Compares with gold files, in which folders and secrets stand as their names.

_tonga_gold() {
    set -- "$1" "$2" "$TESTDIR/$2"
    case $2 in /*) ;; *) [ ! -e "$3" ] && [ -e "$2" ] || set -- "$1" "$3" ;; esac
    case $1 in /*) ;; *) set -- "./$1" "$2" ;; esac
    case $2 in /*) ;; *) set -- "$1" "./$2" ;; esac
    if [ ! -e "$1" ] || [ "$1" -ef "$2" ]; then
        _tonga_complain "assert_gold: $1 is missing, or is compared with itself"
    elif ! _tonga_same_tree "$1" "$2" >>"$TONGA_NOTES/diff"; then
        _tonga_complain "assert_gold: $1 differs from $2"
    fi
}

_tonga_same_tree() (
    set +ef
    if [ ! -d "$1" ] || [ ! -d "$2" ]; then
        [ -f "$1" ] && [ -f "$2" ] && _tonga_same_file "$1" "$2"
        exit
    fi
    [ "$(command -p ls -A "$1/")" = "$(command -p ls -A "$2/")" ] || exit
    for made in "$1"/* "$1"/.[!.]* "$1"/..?*; do
        wanted=$2/${made##*/}
        if [ -L "$made" ] || [ -L "$wanted" ]; then
            [ "$(command -p readlink "$made")" = "$(command -p readlink "$wanted")" ] || exit
        elif [ -e "$made" ]; then
            _tonga_same_tree "$made" "$wanted" || exit
        fi
    done
)

# _tonga_same_file ACTUAL EXPECTED: prints a diff if they differ.
_tonga_same_file() (
    command -p cmp -s "$1" "$2" && exit
    pair=$(_tonga_new_file gold)
    _tonga_with_names 0 <"$1" >"$pair.actual" && _tonga_with_names 1 <"$2" >"$pair.expected" &&
        command -p diff -u -L "${2#"$TESTBASE"/}" -L actual "$pair.expected" "$pair.actual"
)

# With 1, it first expands the folders' names: a gold file may say $TESTBASE/cli for $TESTDIR.
# awk is unsure about NUL bytes and a last newline, so the first are counted and the second added.
_tonga_with_names() {
    command -p cat >|"$pair"
    { command -p tr '\000' '\001' <"$pair" && echo; } |
        _tonga_named "WORKDIR TESTDIR TESTBASE ${tonga_private-}" "$1" || return
    set -- $(($(command -p tr -d -c '\000' <"$pair" | command -p wc -c)))
    [ "$1" = 0 ] || echo "($1 NUL bytes)"
}
