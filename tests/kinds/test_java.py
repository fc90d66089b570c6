"""The Java types, through the real command and real JVMs. Each run holds many cases."""

import os
import re
import subprocess
import zipfile

import pytest

from tests.conftest import require
from tonga.jvm import jdk

THROW = 'throw new IllegalStateException("boom");'
BROKEN = "class T {\n  int i = true;\n}"
NO_CORE_DUMP = "JAVA_OPTS='-XX:+IgnoreUnrecognizedVMOptions -XX:-CreateCoredumpOnCrash'"
PROCESSOR = """
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;
@SupportedAnnotationTypes("*")
public class Talker extends AbstractProcessor {
    public boolean process(Set<? extends TypeElement> types, RoundEnvironment round) {
        if (round.processingOver()) System.out.println("processed");
        return false;
    }
}
"""
CRASH = """
java.lang.reflect.Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
field.setAccessible(true);
Object unsafe = field.get(null);
unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 0L, 0L);
"""


def main(body="", name="T", members=""):
    """A class whose main has its body on line 2."""
    start = f"class {name} {{ public static void main(String[] args) throws Exception {{"
    return f"{start}\n{body}\n}} {members} }}"


def jdk_release():
    """1 for JDK 8."""
    return int(re.match(r"\d+", jdk.describe(os.environ)["version"] or "1")[0])


def crash_verdict():
    """With no core dump, a crash is exit status 1. JDK 8 can't turn the dump off."""
    return "failed crash" if jdk_release() > 1 else "failed signal"


def prints(expression, name="T"):
    return main(f"System.out.println({expression});", name)


class Cases:
    """Collects tests with the verdict that each should get, and checks them in one run."""

    def __init__(self, suite):
        self.suite = suite
        self.lines, self.expected = [], {}

    def write(self, name, content):
        return self.suite.write({name: content}).root / name

    def add(self, line, source=None, verdict="passed", message="", gold=None):
        name = line.split()[0]
        if source is not None:
            self.write(f"{name}.java", source)
        if gold is not None:
            self.write(f"{name}.gold", gold)
        self.lines.append(line)
        self.expected[name] = (verdict, message)

    def jar(self, name, source, class_name, extra=None):
        path = self.write(f"build/{class_name}.java", source)
        subprocess.run([jdk.find_javac(os.environ), "-d", path.parent, path], check=True)
        with zipfile.ZipFile(self.write(name, ""), "w") as jar:
            for file in path.parent.rglob("*.class"):
                jar.write(file, file.relative_to(path.parent))
            for member, text in (extra or {}).items():
                jar.writestr(member, text)

    def check(self, **environment):
        self.write("all.testlist", "\n".join(self.lines) + "\n")
        run = self.suite.run(env=environment)
        assert run.xml is not None, run
        actual = {}
        for name, (_, fragment) in self.expected.items():
            message = run.text(name, "message")
            verdict = " ".join(filter(None, run.verdict(name)))
            actual[name] = (verdict, fragment if fragment in message else message)
        assert actual == self.expected
        return run


@pytest.fixture
def cases(suite):
    require("javac")
    return Cases(suite)


def test_the_original_tongas_form(cases):
    cases.write(
        "tonga.sh", "JAVA_OPTS=-Dfrom=suite\nJIT_OPTS='-Xint -Djit=on'\nCLASSPATH='lib/*'\n"
    )
    body = """
        assert System.getProperty("from").equals("suite") && System.getProperty("jit").equals("on");
        System.exit(Integer.parseInt(args[1]));"""
    cases.jar("lib/tests.jar", "package vm.jit;" + main(body, "Check"), "Check")
    for name, status in (("t1", 95), ("t2", 97), ("t3", 97)):
        settings = "JAVA_OPTS=${JAVA_OPTS} ${JIT_OPTS}\nEXECUTE_CLASS=vm.jit.Check\n"
        cases.write(f"vm/jit/{name}/{name}.cfg", f"{settings}TEST_ARGS=-status {status}\n")
    cases.add("vm/jit/t1 execute_positive")
    cases.add("vm/jit/t2 execute_positive", None, "failed exit", "exit status 97")
    cases.add("vm/jit/t3 execute_negative")
    cases.check()


def test_execute_positive(cases):
    def add(name, source, *expected, settings="", **gold):
        cases.add(f"{name} execute_positive {settings}", source, *expected, **gold)

    add("zero", main())
    add("skip_status", main("System.exit(77);"), "failed exit", "exit status 77")
    add("asserts", main("assert false : 7;"), "failed exit", "asserts.java:2: java.lang.Assertion")
    add("no_asserts", main("assert false;"), settings="JAVA_OPTS=-da")
    add("frame", main('Integer.parseInt("x");'), "failed exit", "frame.java:2: java.lang.NumberF")
    initializer = main(members='static int i = 1 / Integer.parseInt("0");')
    add("initializer", initializer, "failed exit", "caused by java.lang.ArithmeticException")
    flags = "java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()"
    both = "VM_OPTS=-Da=1 JAVA_OPTS=-Da=2"
    add("flags", prints(flags), settings=both, gold="[-ea, -Da=1, -Da=2]\n")
    add("words", prints("args[0]"), settings="""TEST_ARGS='"a  b" c'""", gold="a  b\n")
    add("broken", BROKEN, "failed compile", "broken.java:2: incompatible types")
    add("crash", main(CRASH), crash_verdict(), settings=NO_CORE_DUMP)
    add("bad_vm", main(), "error start", "-Xnonsense", settings="JAVA_OPTS=-Xnonsense")
    add("bad_javac", main(), "error config", "-nonsense", settings="JAVAC_OPTS=-nonsense")
    add("version", main(THROW), "error config", "remove -version", settings="VM_OPTS=-version")
    add("stray", main(THROW), "error config", "'Other' is not", settings="JAVA_OPTS=Other")
    cases.write("flags.txt", '# comment\n-Da="b c" -version\n')
    hidden = "JAVA_OPTS=@$TESTBASE/flags.txt"
    add("in_file", main(THROW), "error config", "remove -version", settings=hidden)
    add("absent", None, "error missing", "no file absent.java")
    add("no_class", None, "error missing", "main class Nope", settings="EXECUTE_CLASS=Nope")
    add("not_class", main(), "error config", "-version", settings="EXECUTE_CLASS=-version")
    add("no_jdk", main(), "error missing", "JAVA_HOME is", settings="JAVA_HOME=$TESTBASE")
    cases.check()


def test_execute_negative(cases):
    def add(name, source, *expected, settings=""):
        cases.add(f"{name} execute_negative {settings}", source, *expected)

    add("throws", main(THROW))
    add("exits", main("System.exit(args.length);"), settings="TEST_ARGS='a b'")
    add("halts", main("Runtime.getRuntime().halt(1);"))
    add("returns", main(), "failed exit", "should have failed")
    add("ninety_five", main("System.exit(95);"), "failed exit", "exit status 95")
    add("broken", BROKEN, "failed compile", "broken.java:2")
    add("crash", main(CRASH), crash_verdict(), settings=NO_CORE_DUMP)
    add("bad_vm", main(THROW), "error start", "-Xnonsense", settings="JAVA_OPTS=-Xnonsense")
    add("no_class", None, "error missing", "Nope", settings="EXECUTE_CLASS=Nope")
    add("no_main", "class T {}", "error missing", "T.main", settings="EXECUTE_CLASS=T")
    add("late_class", main('Class.forName("Nope");'), "error missing", "Nope")
    add("no_jar", main(THROW), "error missing", "gone.jar", settings="CLASSPATH=gone.jar")
    failing = f"static {{ if (true) {THROW} }}"
    add("initializer", main(THROW, members=failing), "error start", "boom")
    add("early_exit", main(THROW, members="static { System.exit(1); }"), "error start")
    helper = "static class H { static { assert false; } }"
    add("late_initializer", main("new H();", members=helper), "error start", "AssertionError")
    cases.check()


def test_compile_types(cases):
    def negative(name, source, *expected, settings=""):
        cases.add(f"{name} compile_negative {settings}", source, *expected)

    cases.add("good compile_positive", "class T {}", gold="")
    cases.add("bad compile_positive", BROKEN, "failed compile", "bad.java:2: incompatible types")
    cases.add("absent compile_positive", None, "error missing", "no file absent.java")
    negative("rejected", BROKEN)
    negative("accepted", "class T {}", "failed compile", "accepted")
    negative("raw", BROKEN, settings="JAVAC_OPTS=-XDrawDiagnostics")
    negative("warned", "class T { java.util.List l; }", settings="JAVAC_OPTS='-Xlint -Werror'")
    negative("option", BROKEN, "error config", "-nonsense", settings="JAVAC_OPTS=-nonsense")
    negative("charset", BROKEN, "error config", "nope", settings="JAVAC_OPTS='-encoding nope'")
    cases.write("corrupt.jar", "not a jar")
    negative("library", "class T {}", "error config", "corrupt", settings="CLASSPATH=corrupt.jar")
    cases.write("helped/Helper.java", "class Helper {")
    negative("helped/T", "class T { Helper h; }", "error compile", "helped/Helper.java:1")
    negative("mark", "\ufeffclass T {}", "error compile", "byte-order mark")
    negative("latin", b"class T { /* \xe9 */ }", "error compile", "save the file as UTF-8")
    deep = "class T { int i = " + "(" * 50_000 + "1" + ")" * 50_000 + "; }"
    negative("overflow", deep, "error crash", "the compiler crashed")
    cases.write("many/A.java", BROKEN)
    cases.write("many/B.java", "class B {}")
    negative("many", None, "error missing", "no file many")
    run = cases.check()
    assert "error: incompatible types" in run.text("rejected", "stderr")


def test_which_sources_and_which_class(cases):
    def add(name, source, *expected, settings="", **gold):
        cases.add(f"{name} execute_positive {settings}", source, *expected, **gold)

    add("nested", "package a.b; class Outer { long big = 1L << 40; static " + main() + "}")
    add("Named", main(name="Named") + main(THROW, "Other"))
    add("several", main(name="A") + main(name="B"), "error config", "one of A, B")
    add("chosen", main(THROW, "A") + main(name="B"), settings="EXECUTE_CLASS=B")
    add("stripped", main(), settings="JAVAC_OPTS=-g:none")
    cases.write("p/q/Helper.java", "package p.q;" + main(name="Helper"))
    add("p/q/Uses", "/* c */ package p.q;" + main("new Helper();", "Uses2"))
    add("p/q/Borrows", "package p.q; class Borrows { Helper h; }", "error missing", "has a main")
    add("owner", main() + "class Private {}")
    add("thief", main("new Private();"), "failed compile", "cannot find symbol")
    cases.write("lookup/lookup.cfg", "")
    cases.write("lookup/Lookup.java", main('Class.forName("sub.Part");', "Lookup"))
    cases.write("lookup/sub/Part.java", "package sub;" + main(THROW, "Part"))
    cases.write("lookup/inner/inner.java", BROKEN)
    add("lookup", None)
    cases.write("common/lib/Shared.java", "package lib; public " + main(name="Shared"))
    uses = main("new lib.Shared();")
    add("deep/shared", uses, settings="SOURCEPATH=common")
    add("by_name", None, settings="SOURCEPATH=common EXECUTE_CLASS=lib.Shared")
    add("relative", uses, settings="CWD=source JAVAC_OPTS='-sourcepath common'")
    add("mark", "\ufeff" + main(), "failed compile", "mark.java:1: javac rejects the byte-order")
    add("accents", main('assert "é".equals("\\u00e9");'))
    latin = main('assert "é".equals("\\u00e9");').encode("latin-1")
    add("latin", latin, settings="JAVAC_OPTS='-encoding ISO-8859-1'")
    if jdk_release() >= 25:
        add("compact", "void main() {}")
        cases.add("compact_negative execute_negative", f"void main() {{ {THROW} }}")
    for _ in ("cold", "warm"):
        cases.check(LC_ALL="C")


def test_what_needs_a_real_javac(cases):
    service = {"META-INF/services/javax.annotation.processing.Processor": "Talker"}
    jar = cases.suite.root / "lib/talker.jar"
    cases.jar("lib/talker.jar", PROCESSOR, "Talker", service)
    # From JDK 23 on, a processor runs only if some option asks for it.
    line = "found compile_positive CLASSPATH=lib/talker.jar"
    cases.add(line, "class T {}", gold="processed\n" if jdk_release() < 23 else "")
    named = "CWD=source JAVAC_OPTS='-processorpath lib/talker.jar -J-Xss2m'"
    cases.add(f"named execute_positive {named}", prints('"ran"'), gold="processed\nran\n")
    cases.add("own_path execute_positive JAVA_OPTS='-cp '$TESTBASE/lib/'*'", main(load("Talker")))
    cases.add("callers execute_positive", main(load("Talker")), "failed exit", "ClassNotFound")
    cases.check(CLASSPATH=str(jar))


def load(name):
    return f'Class.forName("{name}");'


def test_a_hundred_mains_do_not_mix_and_an_edit_shows(cases):
    for number in range(100):
        cases.add(f"t{number}/Main execute_positive", prints(number, "Main"), gold=f"{number}\n")
    cases.check()
    cases.write("t7/Main.java", prints(8, "Main"))
    run = cases.suite.run("-t", "t7", "-t", "t8")
    assert run.statuses == {"t7/Main": "failed", "t8/Main": "passed"}
    assert run.text("t7/Main", "stdout") == "8\n"


def test_a_timeout_while_compiling_fails_no_other_test(cases):
    cases.add("stuck/T compile_positive TIMEOUT=2", "class T { Pipe p; }", "error timeout")
    # The compiler waits for ever on a helper that is a named pipe.
    os.mkfifo(cases.suite.root / "stuck/Pipe.java")
    for number in range(6):
        cases.add(f"quick{number} execute_positive", main())
    cases.check()
