# The demo suite's configuration. It runs once, before any test.

TIMEOUT=60
JIT_OPTS='-XX:TieredStopAtLevel=1'

# The same sorting and messages everywhere. In plain C, Java could not read a path with accents.
export LC_ALL=C.UTF-8
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.org
export GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.org

# Tests and .cfg files can call these functions.
need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

need_jdk() {
    need "${JAVA_HOME:+$JAVA_HOME/bin/}javac"
}

# A type of this suite's own: a test of type `json` is a file that must be valid JSON.
type_json() {
    "${PYTHON:-python3}" -m json.tool "$1" >/dev/null
}
