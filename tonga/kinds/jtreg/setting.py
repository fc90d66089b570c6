"""What every action of one jtreg test works with: its folders, options and variables."""

import os
from functools import cached_property
from typing import NamedTuple

from tonga.jvm import jdk
from tonga.jvm.jtreg.description import Description
from tonga.kinds.base import Test, Tools
from tonga.kinds.java import locating, settings
from tonga.model import ERROR, Decided

_INHERITED = frozenset(
    """DBUS_SESSION_BUS_ADDRESS DESKTOP_SESSION DISPLAY GDMSESSION GNOME_DESKTOP_SESSION_ID
    GNOME_SHELL_SESSION_MODE HOME LANG LC_ALL LC_CTYPE LPDEST PRINTER TZ WAYLAND_DISPLAY
    XAUTHORITY XMODIFIERS""".split()  # noqa: SIM905
)
_CALLERS_SETTINGS = ("PATH", "JAVA_HOME", "PYTHON")
_JTREG_JARS = {"testng": ("testng", "jcommander", "guice", "slf4j"), "junit": ("junit", "hamcrest")}


class Library(NamedTuple):
    """The test's own folder is one too."""

    sources: str
    """Empty for a jar."""
    classes: str


class Setting:
    def __init__(self, test: Test, tools: Tools, description: Description) -> None:
        self.test, self.tools, self.description = test, tools, description
        self.folder = description.folder
        self.java = jdk.find_java(test.variables)
        self.home = jdk.find_home(test.variables)
        self.frameworks: set[str] = set()
        """Those that any of its actions uses."""
        self.all_classes = f"{test.private}/classes"
        framework = self.folder.framework
        self.own = self._mirrored(framework[1] if framework else self.folder.path)

    def place(self, line: int) -> str:
        return f"{locating.shown(self.test, self.description.path)}:{line}"

    def error(self, line: int, cause: str, reason: str = "config") -> Decided:
        return Decided(ERROR, reason, f"{self.place(line)}: {cause}")

    def allow(self, seconds: float | None) -> None:
        """Start an action's clock. TIMEOUT replaces only the suite's default."""
        default = self.folder.value("timeout.default.seconds")
        if seconds is None and default.isdecimal() and "TIMEOUT" not in self.test.variables:
            seconds = int(default)
        self.tools.allow(0 if seconds is None else seconds or float("inf"))

    def _mirrored(self, sources: str) -> Library:
        """Tests find a library's classes by going up from their own, as they do its sources."""
        inside = f"{sources}/".startswith(f"{self.folder.root}/")
        below = sources.removeprefix(self.folder.root) if inside else f"/+{sources}"
        return Library(sources, self.all_classes + below)

    @cached_property
    def libraries(self) -> list[Library]:
        return [self._library(name) for name in self.description.libraries]

    def _library(self, name: str) -> Library:
        line = self.description.line
        path = next(filter(os.path.exists, map(os.path.normpath, self._places_of(name))), "")
        if path.endswith(".jar") and os.path.isfile(path):
            return Library("", path)
        if not os.path.isdir(path):
            raise self.error(line, f"@library {name}: there is no such folder or jar", "missing")
        if not name.startswith("/") and not f"{path}/".startswith(f"{self.folder.root}/"):
            raise self.error(line, f"@library {name} is outside the folder of TEST.ROOT")
        if any(os.path.exists(f"{path}/{each}/module-info.java") for each in os.listdir(path)):
            raise self.error(line, f"@library {name}: modules are not supported", "unsupported")
        return self._mirrored(path)

    def _places_of(self, name: str) -> list[str]:
        if name.startswith("/"):
            return [root + name for root in (self.folder.root, *self.folder.external_roots)]
        if name.startswith("${"):
            return [name.replace("${java.home}", self.home).replace("${jtreg.home}", self._jt_home)]
        return [f"{self.own.sources}/{name}"]

    @property
    def source_path(self) -> list[str]:
        return [library.sources for library in self.libraries if library.sources]

    @property
    def _jt_home(self) -> str:
        return self.tools.environment.get("JT_HOME") or "/usr/share/jtreg"

    @cached_property
    def jars(self) -> list[str]:
        """CLASSPATH, then the frameworks that an installed jtreg would give the test."""
        names = tuple(name for used in sorted(self.frameworks) for name in _JTREG_JARS[used])
        installed = settings.jars_in(f"{self._jt_home}/lib") if names else []
        shipped = [jar for jar in installed if os.path.basename(jar).startswith(names)]
        return settings.search_path(self.test, "CLASSPATH") + self.vm_options[1] + shipped

    @cached_property
    def vm_options(self) -> tuple[list[str], list[str]]:
        """The run's options for the JVM under test, and the class path that they give."""
        return settings.jvm_options(self.test)

    def module_options(self, *, to_run: bool) -> list[str]:
        """What @modules stands for."""
        entries = self.description.modules
        if not entries or not jdk.has_modules(self.home):
            return []
        names = dict.fromkeys(entry.partition("/")[0] for entry in entries)
        options = [f"--add-modules={','.join(names)}"]
        for package, _, how in (entry.partition(":") for entry in entries if "/" in entry):
            if not how or "+" in how:
                options.append(f"--add-exports={package}=ALL-UNNAMED")
            if how and to_run:
                options.append(f"--add-opens={package}=ALL-UNNAMED")
        return options

    @cached_property
    def environment(self) -> dict[str, str]:
        """The few variables that jtreg passes on, and those that the configuration exports."""
        passed = {name: v for name, v in self.tools.environment.items() if self._passes(name, v)}
        return {"PATH": "/bin:/usr/bin:/usr/sbin", **passed}

    def _passes(self, name: str, value: str) -> bool:
        if name in _CALLERS_SETTINGS:
            return os.environ.get(name) != value
        inherited = name in _INHERITED or name.startswith(("XDG_", "JTREG_"))
        return inherited or (name in self.test.variables and name != "CLASSPATH")

    @cached_property
    def run_properties(self) -> dict[str, str]:
        """Those that are the same for every test of a run."""
        vm_options = self.test.words("VM_OPTS")
        properties = {
            "test.vm.opts": " ".join(vm_options),
            "test.tool.vm.opts": " ".join(f"-J{option}" for option in vm_options),
            "test.compiler.opts": " ".join(self.test.words("JAVAC_OPTS")),
            "test.java.opts": " ".join(self.test.words("JAVA_OPTS")),
            "test.jdk": self.home,
            "compile.jdk": self.home,
            "test.timeout.factor": str(float(self.tools.timeout_factor)),
            "test.root": self.folder.root,
        }
        native = settings.search_path(self.test, "NATIVEPATH")
        return properties | {"test.nativepath": os.pathsep.join(native)} if native else properties

    @cached_property
    def properties(self) -> dict[str, str]:
        description, own = self.description, self.own
        name = description.path.removeprefix(f"{self.folder.root}/")
        given = {
            "test.name": f"{name}#{description.id}" if description.id else name,
            "test.file": description.path,
            "test.main.class": description.class_name,
            "test.src": own.sources,
            "test.src.path": os.pathsep.join([own.sources, *self.source_path]),
            "test.classes": own.classes,
            "test.class.path": os.pathsep.join(each.classes for each in (own, *self.libraries)),
            "test.modules": " ".join(description.modules),
            "test.enable.preview": description.preview,
        }
        return self.run_properties | {name: value for name, value in given.items() if value}
