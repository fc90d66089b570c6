"""An export gives the verdicts that tonga gives. A test's name starts with its own."""

import signal
import textwrap

from tests.conftest import require

VERDICTS = {"p": "passed", "f": "failed", "e": "error", "s": "skipped", "k": "known-failure"}


def expected(names):
    return {name: VERDICTS[name.rpartition("/")[2][0].lower()] for name in names}


def listed(suite, lines):
    lines = textwrap.dedent(lines).strip().splitlines()
    suite.write({"all.testlist": "\n".join(lines) + "\n"})
    return expected(line.split()[0] for line in lines)


def test_shell_tests_and_the_library(suite, export):
    scripts = {
        "p-plain": 'test "$0" = "$TESTDIR/p-plain.sh"; test "$PWD" = "$WORKDIR"; test -z "$(ls)"',
        "f-errexit": "false\ntrue",
        "p-no-errexit": "#!/bin/sh\nfalse\ntrue",
        "p-bash": "#!/bin/bash\n[[ a == a ]]",
        "p-crlf": b"\xef\xbb\xbfx=1\r\ntest $x = 1\r\n",
        "e-99": "exit 99",
        "f-124": "exit 124",
        "s-77": "exit 77",
        "s-skip": "(skip not here) || :",
        "f-subshell": "(assert_equal a b) || :",
        "f-pipeline": "assert_match abc '^b' | cat",
        "f-then-skip": "assert_file nothing || skip",
        "e-misuse": "(assert_equal a) || :",
        "e-syntax": "if true; then",
        "e-bashism": "if [[ a = b ]]; then exit 1; fi",
        "p-run": "set -u; run sh -c 'echo a; echo b >&2; exit 3'; assert_status 3\n"
        'assert_equal "$stdout$stderr" ab',
        "p-subtests": "subtest a true; subtest b skip",
        "s-subtests": "subtest a skip",
        "e-subtests": "subtest a exit 99",
        "f-subtest-in-condition": "f() { false; true; }; subtest a f || :",
        "p-own-function": "fail() { :; }; fail",
        "p-trap": "trap 'exit 0' TERM; kill $$; sleep 9; false",
        "f-signal": "kill -9 $$",
        "p-leak": "sleep 600 & setsid sleep 600 &",
        "p-pipefail": "set -o pipefail; ! false | true",
        "p-attach": 'echo a >f; attach f; test -n "$(ls "$ATTACHMENTS")"',
    }
    suite.shell_tests(scripts)
    export.agrees(expected(scripts))


def test_gold_files(suite, export):
    where = 'echo "$WORKDIR $TESTDIR/x $TESTBASE"'
    tree = 'mkdir -p out/a; echo "$PWD" >out/a/f; '
    suite.write(
        {
            "tonga.sh": "digits() { tr -d 0-9; }",
            "d/p-names.sh": where,
            "d/p-names.gold": "$WORKDIR $TESTBASE/d/x $TESTBASE\n",
            "d/f-text.sh": "echo new",
            "d/f-text.gold": "old\n",
            "d/f-newline.sh": "printf a",
            "d/f-newline.gold": "a\n",
            "d/f-nul.sh": r"printf 'a\0'",
            "d/f-nul.gold": "a\1",
            "d/p-filter.sh": "echo a$$",
            "d/p-filter.gold": "a\n",
            "d/p-filter#b.gold": "b\n",
            "d/e-filter.gold": "",
            "d/p-tree.sh": tree + "assert_gold out wanted",
            "d/f-tree.sh": tree + "touch out/.more; assert_gold out wanted || :",
            "d/wanted/a/f": "$WORKDIR\n",
        }
    )
    lines = """
        d/p-names shell
        d/f-text shell
        d/f-newline shell
        d/f-nul shell
        d/p-filter shell GOLD_FILTER=digits
        d/p-filter#b shell GOLD_FILTER='digits | tr a b'
        d/e-filter command COMMAND=true GOLD_FILTER=false
        d/e-required command COMMAND=true GOLD=required
        d/p-tree shell
        d/f-tree shell
    """
    export.agrees(listed(suite, lines))
    assert "-old\n      +new" in export.out


def test_settings(suite, export):
    suite.write(
        {
            "tonga.sh": """
                export DATA=$TESTBASE/data/in PATH=$TESTBASE/bin:$PATH
                odd='a "b" $c `d` \\'
                umask 027
                inner() { cat <<END; }
                $odd
                END
                outer() { inner; }
                unused() { echo never-exported; }
                type_own() { grep -q yes "$1"; }
            """,
            "bin/run": "#!/bin/sh\necho the program",
            "data/in": "yes\n",
            "p-own": "yes\n",
            "f-own": "no\n",
            "p-cfg.cfg": "A=$A two  'th ree'\nif true; then TEST_ARGS=x $TESTDIR; fi\nf() { :; }",
            "p-cfg.sh": 'f; assert_equal "$A|$1|$2" "one two th ree|x|$TESTDIR"',
            "s-cfg.cfg": "skip no such device",
            "s-cfg.sh": "false",
            "p-python.py": "import os, sys\nassert sys.argv[1:] == ['a b'] and os.environ['DATA']",
            "f-python.py": "assert False",
        }
    )
    lines = """
        p-values command COMMAND='test "$(outer)" = "$odd"; grep -q yes "$DATA"; test $D = 1'
        p-program-wins command COMMAND='run | grep -q program; test $(umask) = 0027'
        p-source command CWD=source COMMAND='test -f p-own'
        p-folder command CWD=./data COMMAND='test -f in'
        p-own own
        f-own own
        p-cfg shell A=one
        s-cfg shell
        p-python python TEST_ARGS='"a b"'
        f-python python
        k-known command EXPECT=fail COMMAND=false
        f-unexpected command EXPECT=fail COMMAND=true
        e-hang command EXPECT=fail TIMEOUT=0.5 COMMAND='trap "" TERM; sleep 600'
    """
    export.agrees(listed(suite, lines), "-D", "D=1")
    assert b"never-exported" not in export.content()


def java(name, body, head=""):
    main = f"public static void main(String[] args) throws Exception {{ {body} }}"
    return f"{head}\npublic class {name} {{ {main} }}\n"


def test_java_tests_and_edited_sources(suite, export):
    require("javac")
    suite.write(
        {
            "tonga.sh": "SOURCEPATH=lib",
            "lib/util/Two.java": "package util; public class Two { public static int N = 2; }",
            "j/Pass.java": java("Pass", "assert util.Two.N == 2;"),
            "j/Fail.java": java("Fail", "assert 1 == 2;"),
            "j/FailsToCompile.java": java("FailsToCompile", "oops"),
            "j/PThrows.java": java("PThrows", "throw new Error();"),
            "j/EInit.java": java("EInit", '} static int n = Integer.parseInt("x"); static {'),
            "j/PRejected.java": "class PRejected { int x = true; }",
            "j/EOther.java": "class EOther { PRejected x; }",
        }
    )
    lines = """
        j/Pass execute_positive
        j/Fail execute_positive
        j/FailsToCompile execute_positive
        j/PThrows execute_negative
        j/EInit execute_negative
        j/PRejected compile_negative
        j/EOther compile_negative
        j/ENoClass execute_positive EXPECT=fail EXECUTE_CLASS=Absent
    """
    export.agrees(listed(suite, lines))
    (export.folder / "suite/j/FailsToCompile.java").write_text(java("FailsToCompile", ""))
    assert export.run("j/FailsToCompile") == 0, export.out


def test_jtreg_tests_with_a_library(suite, export):
    require("javac")
    uses = "/* @test\n@library /lib\n@build Two\n@run main/othervm -Dn=%d %s */"
    check = 'if (Two.N != Integer.getInteger("n")) throw new Error();'
    files = {
        "t/Pass.java": java("Pass", check, uses % (2, "Pass")),
        "t/Fail.java": java("Fail", check, uses % (3, "Fail")),
        "t/FExits.java": java("FExits", "System.exit(0);", "/* @test */"),
        "t/Skip.java": java("Skip", "", '/* @test\n@requires os.family == "none" */'),
        "t/PRef.java": "/* @test\n@compile/fail/ref=ref.out -XDrawDiagnostics PRef.java */\n"
        "class PRef { Absent x; }",
        "t/p.sh": '# @test\n# @run shell/fail p.sh 1\n# @run shell p.sh 0\n\nls "$TESTCLASSES"'
        ' "$TESTSRC/ref.out" && exit $1',
    }
    suite.write(files | {"TEST.ROOT": "", "lib/Two.java": "public class Two { static int N = 2; }"})
    said = "PRef.java:3:14: compiler.err.cant.resolve.location: kindname.class, Absent, , , "
    said += "(compiler.misc.location: kindname.class, PRef, null)\n1 error\n"
    suite.write({"t/ref.out": said, "all.testlist": "t jtreg"})
    export.agrees(expected(files))


def test_junit_with_jars_from_outside_and_conan(suite, export):
    require("javac")
    case = "public class %s { @org.junit.Test public void t() { assert %s; } }"
    script = "setup {\n  int n = 1;\n}\nsequence one\n  tick 1\n    a: n + 1  returns %d\n"
    suite.write({"Pass.java": case % ("Pass", "true"), "Fail.java": case % ("Fail", "false")})
    suite.write({"pc.conan": script % 2, "fc.conan": script % 3})
    suite.write({"tonga.sh": "CLASSPATH=/usr/share/java/junit4.jar"})
    export.agrees(listed(suite, "Pass junit\nFail junit\npc conan\nfc conan"))
    assert "/usr/share/java" not in (export.folder / "tests/1-Pass.sh").read_text()


FIXTURES = {
    "www/page": "hello\n",
    "fixtures/front.sh": """
        NEEDS=http
        start() { sleep 600 & export FRONT=$HTTP_URL/page SERVER=$!; }
        stop() { echo stopped >>"$STOPS"; }
    """,
    "fixtures/broken.sh": 'start() { sleep 600 & false; }\nstop() { echo half >>"$STOPS"; }',
    "fixtures/absent.sh": "start() { skip no device; }",
    "fixtures/hangs.sh": "TIMEOUT=1\nstart() { sleep 600; }",
    "get.py": "import sys, urllib.request as r\n"
    "assert r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).read() == b'hello\\n'",
}


def test_fixtures(suite, export, tmp_path):
    suite.write(FIXTURES | {"p-get.py": FIXTURES["get.py"], "f-get.py": FIXTURES["get.py"]})
    lines = """
        p-get python FIXTURES=front TEST_ARGS=$FRONT
        f-get python FIXTURES=front TEST_ARGS=$HTTP_URL/nothing
        e-broken command FIXTURES=broken COMMAND=true
        s-absent command FIXTURES=absent COMMAND=false
        e-hangs command FIXTURES=hangs COMMAND=true
    """
    stops = tmp_path / "stops"
    export.agrees(listed(suite, lines), env={"STOPS": str(stops)})
    assert stops.read_text().split()[-3:] == ["stopped", "stopped", "half"]


def test_a_server_that_dies_is_an_error(suite, export):
    suite.write(FIXTURES)
    line = "e-dies command FIXTURES=front COMMAND='kill -9 $SERVER; sleep 0.2'"
    export.agrees(listed(suite, line), env={"STOPS": "/dev/null"})


def test_an_interrupted_export_stops_its_fixtures(suite, export, tmp_path):
    suite.write(FIXTURES)
    listed(suite, """p command FIXTURES=front COMMAND='touch "$STOPS"; sleep 600'""")
    export.make()
    process = export.start(env={"STOPS": str(stops := tmp_path / "stops")})
    suite.wait_until(stops.exists)
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=60)
    assert (process.returncode, stops.read_text()) == (143, "stopped\n")
