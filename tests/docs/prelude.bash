# Comes before each page's examples. The caller sets PROJECT, OUTPUT and PORT.
set -eu -o pipefail
exec 3>&2

finish() {
    [ $? = 0 ] || { echo "in the block at line $block:"; cat "$OUTPUT"; } >&3
    for job in $(jobs -p); do kill "$job"; done
    wait
}
trap finish EXIT

write() {
    mkdir -p "$(dirname "$1")"
    printf %s "$2" >"$1"
}

# Goes on in a new, empty folder.
afresh() { cd "$(mktemp -d "$HOME/suite.XXXXXX")"; }

# passing FILE...: writes tests that an example names but doesn't show. Java's suit jtreg too.
passing() {
    for file; do
        case $file in
            *.java) write "$file" "/* @test */ public class $(basename "$file" .java) {
                public static void main(String[] args) {} }" ;;
            *) write "$file" '' ;;
        esac
    done
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    [ "$status" = "$1" ]
}

# passes COUNT ARGUMENT...: runs tests, of which just that many pass.
passes() {
    tonga run "${@:2}"
    grep -q "<summary .*passed=\"$1\"" tonga-results/results.xml
}

# The tonga commands in a CI system's file.
commands_in() { grep -oE "tonga (run|report|merge)[^']*" "$1"; }

wait_for_server() { until (: <"/dev/tcp/127.0.0.1/$PORT") 2>/dev/null; do kill -0 $!; sleep 0.1; done; }

steady() { sed -E 's/[0-9]+\.[0-9]+ s/T/g; s/-[0-9a-f]{8}$//'; }
printed() { [[ $(steady <"$OUTPUT") == *"$(steady <<<"$1")"* ]]; }

run_by_ci() {
    while read -r command; do
        grep -qxF "$command" "$PROJECT/.ci/run"
    done < <(printf %s "$1" | sed 's/ *#.*//')
}
