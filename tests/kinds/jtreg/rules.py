"""A jtreg suite with a small test for each of jtreg's rules, and the verdict that each must get."""

FILES = {}
VERDICTS = {}


def source(name, tags, body="", members=""):
    comment = "".join(f" * {tag.strip()}\n" for tag in tags.split(";"))
    main = f"public static void main(String[] args) throws Exception {{ {body} }}"
    return f"/*\n * @test\n{comment} */\npublic class {name} {{ {members}\n{main} }}\n"


def java(verdict, path, tags="", body="", members=""):
    FILES[f"{path}.java"] = source(path.rpartition("/")[2], tags, body, members)
    VERDICTS[f"{path}.java"] = verdict


def shell(verdict, path, tags, script):
    FILES[path] = "#!/bin/false\n# @test\n" + f"# {tags}\n\n{script}\n"
    VERDICTS[path] = verdict


def check(condition):
    return f"if (!({condition})) throw new Error();"


THROW = 'throw new Exception("thrown");'
SLEEP = "Thread.sleep(60000);"
BAD = 'int number = "text";'

FILES["TEST.ROOT"] = """
    requiredVersion = 7+1
    keys = slow \\
           needs-disk
    groups = TEST.groups
    exclusiveAccess.dirs = locked
    requires.properties = my.flavor my.unset
    requires.extraPropDefns = props/Definer.java
    """
FILES["TEST.groups"] = """
    small = -exit/Zero.java exit -:threads
    threads = exit/Other.java exit/Lingers.java
    both = :small keys
    """
FILES["props/Definer.java"] = """
    import java.util.*;
    public class Definer implements java.util.concurrent.Callable<Map<String, String>> {
        public Map<String, String> call() { return Collections.singletonMap("my.flavor", "mint"); }
    }
    """
FILES["lib/jtreg/SkippedException.java"] = """
    package jtreg;
    public class SkippedException extends RuntimeException {}
    """
FILES["lib/util/Answer.java"] = """
    package util;
    public class Answer { public static int get() { return 42; } }
    """

java("failed", "exit/Zero", body="System.exit(0);")
java("failed", "exit/ZeroUnderFail", "@run main/fail ZeroUnderFail", "System.exit(0);")
java("passed", "exit/Status95", body="System.exit(95);")
java("failed", "exit/Status97", body="System.exit(97);")
java("failed", "exit/Status96", body="System.exit(96);")
java("passed", "exit/ThrowsUnderFail", "@run main/fail ThrowsUnderFail", THROW)
java("failed", "exit/ReturnsUnderFail", "@run main/fail ReturnsUnderFail")
OTHER = "Thread t = new Thread() { public void run() { %s } }; t.start();"
java("failed", "exit/Other", body=OTHER % "throw new Error();" + "t.join();")
java("passed", "exit/Lingers", body=OTHER % f"try {{ {SLEEP} }} catch (Exception e) {{}}")

java("skipped", "skip/Exact", "@library /lib", "throw new jtreg.SkippedException();")
java("failed", "skip/Subclass", "@library /lib", "throw new jtreg.SkippedException() {};")
java("error", "skip/Ignored", "@ignore for now; @run main Ignored")
java("error", "skip/Timeout", "@run main/fail/timeout=1 Timeout", SLEEP)
java("passed", "skip/NoLimit", "@run main/timeout=0 NoLimit")
java("skipped", "skip/Manual", "@run main/manual Manual", THROW)

java("passed", "compile/Rejected", "@compile/fail Rejected.java", BAD)
java("failed", "compile/Accepted", "@compile/fail Accepted.java")
java("error", "compile/BadOption", "@compile/fail -nonsense BadOption.java", BAD)
java("failed", "compile/MainUnderFail", "@run main/fail MainUnderFail", BAD)
java(
    "passed", "compile/Ref", "@compile/fail/ref=Ref.out -XDrawDiagnostics Ref.java", "nothing = 1;"
)
FILES["compile/Ref.out"] = (
    b"Ref.java:6:59: compiler.err.cant.resolve.location: kindname.variable, nothing, , , "
    b"(compiler.misc.location: kindname.class, Ref, null)\r\n1 error"
)
java("failed", "compile/WrongRef", "@compile/fail/ref=Ref.out -XDrawDiagnostics WrongRef.java", BAD)
java("passed", "compile/NoDefault", "@compile NoDefault.java", THROW)
java("error", "compile/BuildLast", "@build BuildLast")
FILES["compile/Helper.java"] = "class Helper {}"
HELPER = 'Class.forName("Helper");'
java("passed", "compile/Built", "@build Helper; @run main Built", HELPER)
java("failed", "compile/Cleaned", "@build Helper; @clean Helper; @run main Cleaned", HELPER)

java("passed", "run/Quotes", '@run main Quotes "a b"', check("args.length == 2"))
java("passed", "run/NoAsserts", body="assert false;")
java("error", "run/Options", "@run main -Dx=1 Options")
java("passed", "run/Own", "@run main/othervm -Dx=1 Own", check('Integer.getInteger("x") == 1'))
java("passed", "run/Driver", "@run driver Driver")
java("failed", "run/Second", "@run main Second; @run main Second 1", check("args.length == 0"))
java("passed", "run/Smart", "@run main Smart ${my.flavor}", check('args[0].equals("mint")'))
java("error", "run/Unknown", "@run walk Unknown")
java("error", "run/UnknownOption", "@run main/quickly UnknownOption")
java("error", "run/NoSource", "@run main Absent")
FILES["run/none.policy"] = "grant {};\n"
java("failed", "run/Policy", "@run main/othervm/policy=none.policy Policy", "System.getenv();")
FILES["run/env.policy"] = 'grant { permission java.lang.RuntimePermission "getenv.*"; };\n'
java("passed", "run/Granted", "@run main/othervm/policy=env.policy Granted", "System.getenv();")
java(
    "passed",
    "run/Boot",
    "@run main/bootclasspath Boot",
    check("Boot.class.getClassLoader() == null"),
)
java(
    "passed",
    "run/Properties",
    body="".join(
        [
            check('exists("test.src", "Properties.java") && exists("test.root", "TEST.ROOT")'),
            check('exists("test.classes", "Properties.class") && exists("test.jdk", "bin/java")'),
            check('exists("test.class.path", "") && exists("compile.jdk", "bin/javac")'),
            check('System.getProperty("test.timeout.factor").equals("1.0")'),
            check('System.getProperty("test.vm.opts").equals("-Dvm=1")'),
            check('System.getProperty("test.java.opts").equals("-Djava=1")'),
            check('System.getProperty("test.name").equals("run/Properties.java")'),
            check('System.getenv("DROPPED") == null && Integer.getInteger("java") == 1'),
        ]
    ),
    members="""static boolean exists(String property, String name) {
        return new java.io.File(System.getProperty(property), name).exists(); }""",
)

ANSWER = check("util.Answer.get() == 42")
java("passed", "library/Rooted", "@library /lib", ANSWER)
java("passed", "library/Relative", "@library ../lib; @build util.*; @run main Relative", ANSWER)
java("failed", "library/Without", body=ANSWER)
java("error", "library/Missing", "@library absent")

FILES["ids/Two.java"] = "/* @test */ /* @test\n@run main Two 1 */" + source(
    "Two", "", check("args.length == 0")
).replace("@test", "@test id=last")
VERDICTS |= {"ids/Two.java#id0": "passed", "ids/Two.java#id1": "failed"}
VERDICTS["ids/Two.java#last"] = "passed"
FILES["ids/NoTest.java"] = '// @test\nclass NoTest { String text = "/* @test */"; }'

FILES["keys/TEST.properties"] = "keys = local\n"
java("passed", "keys/Declared", "@key slow; @key needs-disk local")
java("error", "keys/Undeclared", "@key fast")
java("error", "keys/UnknownTag", "@colour red")
java("passed", "locked/Locked")

UNSAFE = "jdk.internal.misc.Unsafe.getUnsafe();"
OPEN = 'String.class.getDeclaredField("hash").setAccessible(true);'
java("passed", "modules/Exports", "@modules java.base/jdk.internal.misc", UNSAFE)
java("failed", "modules/OnlyOpens", "@modules java.base/jdk.internal.misc:open", UNSAFE)
java("passed", "modules/Opens", "@modules java.base/java.lang:open", OPEN)
java("failed", "modules/OnlyExports", "@modules java.base/java.lang", OPEN)
java("passed", "modules/Both", "@modules java.base/jdk.internal.misc:+open", UNSAFE)
java("skipped", "modules/Absent", "@modules no.such", THROW)
FILES["modules/below/TEST.properties"] = "modules = java.base/jdk.internal.misc\n"
FILES["modules/below/further/TEST.properties"] = "modules = java.base/java.lang:open\n"
java("passed", "modules/below/further/Inherits", body=UNSAFE + OPEN)

java("passed", "requires/Holds", '@requires os.family == "linux" & os.maxMemory > 1m')
java("skipped", "requires/OneOfTwo", "@requires true; @requires jdk.version.major < 8", THROW)
java("skipped", "requires/Part", '@requires os.name ~= "inu"', THROW)
java("passed", "requires/Defined", '@requires my.flavor == "mint" & my.unset == null')
java("error", "requires/Undeclared", '@requires my.colour == "red"')

shell("passed", "shell/plain.sh", "", "false\ntrue")
shell("failed", "shell/status.sh", "", "exit 77")
shell("passed", "shell/fails.sh", "@run shell/fail fails.sh", "exit 3")
shell("passed", "shell/quotes.sh", "@run shell quotes.sh 'a b' c", 'test "$1-$2" = "a b-c"')
shell(
    "passed",
    "shell/variables.sh",
    "",
    'test -f "$TESTSRC/plain.sh" -a -d "$TESTCLASSES" -a -x "$TESTJAVA/bin/java" &&\n'
    'test "$COMPILEJAVA $TESTVMOPTS $FS$PS$NULL$DROPPED" = "$TESTJAVA -Dvm=1 /:/dev/null"',
)

TESTNG = "@org.testng.annotations.Test public void one() throws Exception { %s }"
JUPITER = "@org.junit.jupiter.api.Test void one() throws Exception { %s }"
BEFORE_ALL = f"@org.junit.jupiter.api.BeforeAll static void all() throws Exception {{ {THROW} }}"
JUNIT4 = "@org.junit.Test public void one() throws Exception { %s }"
java("passed", "cases/NgGood", "@run testng NgGood", THROW, TESTNG % "")
java("failed", "cases/NgBad", "@run testng NgBad", "", TESTNG % THROW)
java("passed", "cases/NgMeant", "@run testng/fail NgMeant", "", TESTNG % THROW)
java("failed", "cases/exits/NgExits", "@run testng NgExits", "", TESTNG % "System.exit(0);")
java("failed", "cases/SetUp", "@run junit SetUp", "", JUPITER % "" + BEFORE_ALL)
java("passed", "cases/Five", "@run junit Five", THROW, JUPITER % "")
java("failed", "cases/Four", "@run junit Four", "", JUNIT4 % THROW)
FILES["folder/TEST.properties"] = "TestNG.dirs = .\nlib.dirs = /lib\n"
FILES["folder/p/Uses.java"] = f"package p; public class Uses {{ {TESTNG % ANSWER} }}"
FILES["folder/p/Throws.java"] = f"package p; public class Throws {{ {TESTNG % THROW} }}"
FILES["folder/p/Helps.java"] = "package p; public class Helps {}"
VERDICTS |= {"folder/p/Uses.java": "passed", "folder/p/Throws.java": "failed"}
VERDICTS["folder/p/Helps.java"] = "passed"
