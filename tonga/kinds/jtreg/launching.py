"""The actions that run something: a class under tonga's wrapper, or a shell script."""

import os
import re

from tonga.jvm import files, jdk
from tonga.kinds.base import PASS, Exit
from tonga.kinds.java import endings, launch
from tonga.kinds.jtreg.actions import Action
from tonga.kinds.jtreg.setting import Setting
from tonga.model import ERROR, FAILED, PASSED, SKIPPED, Decided, Program, Script, Verdict
from tonga.signals import signal_name

_WRAPPER = "tonga.JtregMain"
_PASSED, _SKIPPED, _FAILED, _ERROR = 95, 96, 97, 98
_SHELL_VARIABLES = {
    "TESTFILE": "test.file",
    "TESTSRC": "test.src",
    "TESTSRCPATH": "test.src.path",
    "TESTCLASSES": "test.classes",
    "TESTCLASSPATH": "test.class.path",
    "COMPILEJAVA": "compile.jdk",
    "TESTJAVA": "test.jdk",
    "TESTVMOPTS": "test.vm.opts",
    "TESTTOOLVMOPTS": "test.tool.vm.opts",
    "TESTJAVACOPTS": "test.compiler.opts",
    "TESTJAVAOPTS": "test.java.opts",
    "TESTTIMEOUTFACTOR": "test.timeout.factor",
    "TESTROOT": "test.root",
    "TESTMODULES": "test.modules",
    "TESTNATIVEPATH": "test.nativepath",
    "TESTENABLEPREVIEW": "test.enable.preview",
}


def run_main(setting: Setting, action: Action) -> Verdict:
    step = _main_step(setting, action)
    setting.allow(action.timeout)
    ending = setting.tools.run(step)
    if ending.status == _PASSED:
        return _inverted(setting, action, PASS)
    said = re.findall(rb"(?m)^tonga: status %d: (.*)" % ending.status, ending.stderr)
    cause = said[-1].decode(errors="replace") if said else ""
    if ending.status == _SKIPPED and cause:
        return _inverted(setting, action, Verdict(SKIPPED, "skip", cause.partition(": ")[2]))
    if ending.status == _ERROR and cause:
        raise setting.error(action.line, cause, "missing")
    if ending.status == _FAILED:
        thrown = cause and endings.describe_uncaught(setting.test, ending, ("MainThread", _FAILED))
        message = thrown or f"{setting.place(action.line)}: {cause or 'exit status 97'}"
        return _inverted(setting, action, Verdict(FAILED, "exit", message))
    return _unexpected_end(setting, action, ending)


def _main_step(setting: Setting, action: Action) -> Program:
    main, trusted = _entry_point(setting, action)
    boot, classpath = _class_paths(setting, action, trusted)
    options = [*setting.module_options(to_run=True), *_run_options(setting, action)]
    options += [f"-Xbootclasspath/a:{os.pathsep.join(boot)}"] if boot else []
    properties = setting.properties | _security_properties(setting, action, trusted + setting.jars)
    defines = [f"-D{name}={value}" for name, value in properties.items()]
    environment = _environment(setting, "native" in action.options)
    environment["CLASSPATH"] = os.pathsep.join(classpath)
    own_vm = boot or action.options.keys() & {"othervm", "native"} or setting.folder.needs_other_vm
    start, hosted = [setting.java, *options], [_WRAPPER, "return", *main]
    test, tools = setting.test, setting.tools
    return Program(
        [setting.java, *defines, *options, *action.vm_options, _WRAPPER, "exit", *main],
        environment,
        (_FAILED,) if "fail" in action.options else (_PASSED, _SKIPPED),
        None if own_vm else launch.host(test, tools, start, classpath, hosted, properties, _PASSED),
    )


def _entry_point(setting: Setting, action: Action) -> tuple[list[str], list[str]]:
    """The class that the wrapper runs with its arguments, and the folders of tonga's classes."""
    test, tools = setting.test, setting.tools
    shims = [launch.shims(test, tools)]
    if action.name not in setting.frameworks:
        return action.args, shims
    from tonga.jvm.runners import build_runner

    javac = jdk.find_javac(test.variables)
    runner = build_runner(action.name, javac, setting.jars, tools.compile_once)
    # Cases that are meant to fail are not the test's subtests.
    folder = test.private if "fail" in action.options else test.subtests_path
    os.makedirs(folder, exist_ok=True)
    report = f"{folder}/{len(os.listdir(folder)):04}.xml"
    return [runner.main, report, *action.args], [*shims, runner.classes]


def _class_paths(setting: Setting, action: Action, own: list[str]) -> tuple[list[str], list[str]]:
    """What is added to the boot class path, and the class path."""
    places = [setting.own, *sorted(setting.libraries, key=lambda library: not library.sources)]
    whole = [path for place in places for path in reversed(place) if path] + setting.jars + own
    if "bootclasspath" in action.options or setting.folder.covering("bootclasspath.dirs"):
        return whole, whole
    roots = tuple(f"{path}/" for path in setting.folder.paths("bootclasspath.dirs"))
    boot = [path for place in places if f"{place.sources}/".startswith(roots) for path in place]
    return boot and boot + setting.jars, whole


def _run_options(setting: Setting, action: Action) -> list[str]:
    options = setting.vm_options[0]
    if action.name == "driver":
        options = [option for option in options if option.startswith(("-D", "--enable-preview"))]
    return options + ["--enable-preview"] * (setting.description.preview == "true")


def _security_properties(setting: Setting, action: Action, trusted: list[str]) -> dict[str, str]:
    manager = action.options.get("secure") or ("default" if action.policy else "")
    properties = {"java.security.manager": manager} if manager else {}
    if action.policy:
        name = action.policy.removeprefix("=")
        path = f"{setting.test.private_folder()}/{action.line}.policy"
        grants = _grants(setting.all_classes, trusted)
        files.replace(path, os.fsencode(grants) + files.read(f"{setting.own.sources}/{name}"))
        properties["java.security.policy"] = action.policy.removesuffix(name) + path
    return properties


def _grants(classes: str, trusted: list[str]) -> str:
    """What the wrapper and frameworks need. No line break, to keep the test's line numbers."""
    from urllib.parse import quote

    urls = ("file:" + quote(os.fsencode(path)) + "/" * os.path.isdir(path) for path in trusted)
    everything = "{ permission java.security.AllPermission; }; "
    readable = re.sub(r'(["\\])', r"\\\1", classes)
    grant = f'grant {{ permission java.io.FilePermission "{readable}/-", "read"; }}; '
    return grant + "".join(f'grant codeBase "{url}" {everything}' for url in urls)


def _environment(setting: Setting, needs_native: bool) -> dict[str, str]:
    environment = setting.environment | {"SUBTESTS": setting.test.subtests_path}
    if needs_native:
        native = setting.run_properties.get("test.nativepath")
        if not native:
            raise Decided(ERROR, "config", "a /native test needs NATIVEPATH, its libraries' folder")
        earlier = environment.get("LD_LIBRARY_PATH")
        environment["LD_LIBRARY_PATH"] = f"{earlier}{os.pathsep}{native}" if earlier else native
    return environment


def _unexpected_end(setting: Setting, action: Action, ending: Exit) -> Verdict:
    """jtreg fails all of these, even under /fail."""
    place = setting.place(action.line)
    if verdict := endings.crash(ending) or endings.failure_to_start(setting.test, ending):
        return verdict._replace(status=FAILED, message=f"{place}: {verdict.message}")
    if ending.status < 0:
        return Verdict(FAILED, "signal", f"{place}: killed by {signal_name(-ending.status)}")
    cause = f"the JVM exited with status {ending.status}; a test passes by returning from main"
    return Verdict(FAILED, "exit", f"{place}: {cause}")


def run_shell(setting: Setting, action: Action) -> Verdict:
    given = setting.properties
    environment = _environment(setting, "test.nativepath" in given)
    environment |= {name: given[key] for name, key in _SHELL_VARIABLES.items() if key in given}
    environment |= {"FS": "/", "PS": os.pathsep, "NULL": os.devnull}
    os.makedirs(setting.own.classes, exist_ok=True)
    # Single quotes group a script's arguments, unlike a class's.
    words = re.findall(r"(?:'[^']*'|\S)+", " ".join(action.args[1:]))
    args = [word if word.count("'") % 2 else word.replace("'", "") for word in words]
    passes = range(1, 256) if "fail" in action.options else (0,)
    script = Script(
        os.path.join(setting.own.sources, action.args[0]), args, "", environment, passes
    )
    setting.allow(action.timeout)
    ending = setting.tools.run(script)
    ended = f"exit status {ending.status}"
    cause = ended if ending.status >= 0 else f"killed by {signal_name(-ending.status)}"
    failure = Verdict(FAILED, "exit", ending.blame[0] or f"{setting.place(action.line)}: {cause}")
    verdict = _inverted(setting, action, failure if ending.status else PASS)
    if verdict is failure:
        raise Decided(*verdict, ending.blame[1])
    return verdict


def _inverted(setting: Setting, action: Action, verdict: Verdict) -> Verdict:
    if "fail" not in action.options:
        return verdict
    if verdict.status == FAILED:
        return Verdict(PASSED)
    message = f"{setting.place(action.line)}: {action.name}/fail passed, but should have failed"
    return Verdict(FAILED, "exit", message)
