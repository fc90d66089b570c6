"""A worker's shell process serves many tests, and none can tell."""

PROBE = r"""
    echo "${v-unset} ${kept} $# $- ${!-no job} $OPTIND $IFS ${OLDPWD-}"
    umask; ulimit -n; nice; trap; alias; hash; own; type f >/dev/null 2>&1 || echo no f
    getopts ab option -ab; echo "$option"
    env | grep -c '^v=' || true
    ls -A; ls /proc/self/fd; grep -E '^Sig(Ign|Blk)' /proc/self/status
    python3 -c 'import os; print(os.get_blocking(1))'
    cat
    v=writable; kept=writable
"""
MARKS = [
    "export v=1; kept=changed; IFS=:; set -- a b",
    "readonly v=1 kept; unset -f own; f() { :; }; alias ls=false",
    "own() { echo other; }; set -uf -o pipefail; set -a; getopts ab o -ab",
    "cd /; cd /usr; hash cat; PATH=/nowhere",
    "umask 077",
    "command umask 077",
    "ulimit -n 50",
    "exec 3>file 2>&1 <$0",
    "exec >/dev/null",
    "trap '' INT PIPE; trap 'echo bye' EXIT",
    "trap 'echo got' USR1; trap - USR1",
    "sh -c 'renice -n 5 -p $PPID; prlimit --pid $PPID --nofile=77:77'",
    "true &\nwait",
    "sh -c 'sleep 600 &'",
    "python3 -c 'import os; os.set_blocking(1, False)'",
    "f() { { exit 0; } 2>/dev/null >file <$0; }; f",
    "assert_equal a a; subtest s true; run true",
]


def test_nothing_that_a_test_does_reaches_the_next(suite):
    scripts = {"first": PROBE}
    for n, mark in enumerate(MARKS):
        scripts |= {f"mark{n}": mark, f"probe{n}": PROBE}
    suite.shell_tests(scripts).write({"tonga.sh": "kept=suite; own() { echo own; }"})
    run = suite.write({"mark0.cfg": "FROM_CFG=1; set -x"}).run("-j", "1")
    assert run.status == 0, run
    assert run.text("first", "stdout").startswith("unset suite 0 e no job 1")
    for n, mark in enumerate(MARKS):
        assert run.text(f"probe{n}", "stdout") == run.text("first", "stdout"), mark
        assert run.text(f"probe{n}", "stderr") == "", mark


def test_no_two_tests_see_the_same_process_id(suite):
    forms = ["echo $$", "(cd /; echo $$)", 'eval "echo \\$\\$"', "echo $(($$))", "cat <<E\n$$\nE"]
    run = suite.shell_tests({f"t{n}": form for n, form in enumerate(forms * 2)}).run("-j", "1")
    assert len({int(run.text(name, "stdout")) for name in run.statuses}) == 10


def test_a_program_inherits_what_its_cfg_did(suite):
    show = "import os; print(os.umask(0), os.environ['X'], os.getcwd())"
    suite.write(
        {"all.testlist": "plain python\nmasked python\n", "plain.py": show, "masked.py": show}
    )
    run = suite.write({"plain.cfg": "X=1\nCWD=source", "masked.cfg": "X=2\numask 7"}).run(umask=2)
    assert run.text("plain", "stdout") == f"2 1 {suite.root}\n"
    assert run.text("masked", "stdout").startswith("7 2 ")
