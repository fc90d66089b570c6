"""What makes a source compile again, and what doesn't."""

import itertools
import os
import shutil
import time
import zipfile
from pathlib import Path

import pytest

from tonga.jvm import cache, compiler, files, inputs

MAIN = "class Main { static String value = lib.Lib.VALUE; }"


def library(value):
    return f'package lib; public class Lib {{ public static final String VALUE = "<{value}>"; }}'


class Project:
    """Main copies a constant from lib.Lib, so its class file shows which one the compiler read."""

    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.numbers = itertools.count()
        self.requests = 0
        self.main = self.write("src/Main.java", MAIN)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def library_classes(self, value):
        step = self.server.step(self.write("build/Lib.java", library(value)), cached=False)
        return Path(self.server.compile(step, self.private()).classes)

    def jar(self, name, value=None, manifest=""):
        with zipfile.ZipFile(self.folder / name, "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{manifest}\n")
            jar.writestr("padding", bytes(300_000))
            if value:
                jar.write(self.library_classes(value) / "lib/Lib.class", "lib/Lib.class")
        return self.folder / name

    def private(self):
        return self.folder / "private" / str(next(self.numbers))

    def build(self, **settings):
        """The constant in Main, and whether it took the compiler to get it."""
        step = self.server.step(self.main, **settings)
        self.settle()
        before = self.requests
        self.compiled = self.server.compile(step, self.private())
        assert self.compiled.status == 0, self.compiled.messages
        data = files.read(f"{self.compiled.classes}/Main.class")
        value = data.partition(b"<is ")[2].partition(b">")[0].decode()
        return value, "compiled" if self.requests > before else "cached"

    def settle(self):
        """Files that have only just changed are not trusted."""
        paths = [str(path) for path in (self.folder, *self.folder.rglob("*"))]
        while not all(inputs.untouched_since(path, time.time_ns()) for path in paths):
            time.sleep(0.01)


@pytest.fixture
def project(tmp_path, server, monkeypatch):
    (tmp_path / "private").mkdir()
    made = Project(tmp_path, server)
    exchange = compiler._exchange

    def counted(*arguments):
        made.requests += 1
        return exchange(*arguments)

    monkeypatch.setattr(compiler, "_exchange", counted)
    return made


@pytest.fixture
def sources(project):
    """A source path of two folders, already compiled against, with the library in the second."""
    project.write("second/lib/Lib.java", library("is one"))
    path = {"sourcepath": [project.folder / "first", project.folder / "second"]}
    assert project.build(**path) == ("one", "compiled")
    return path


def test_content_decides_not_times(project, sources):
    assert project.build(**sources) == ("one", "cached")
    source = project.write("second/lib/Lib.java", library("is one"))
    assert project.build(**sources) == ("one", "cached")
    before = source.stat()
    source.write_text(library("is two"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.build(**sources) == ("two", "compiled")


def test_editing_the_source_replaces_its_entry(project, sources):
    entries = set(project.server.cache.rglob("*"))
    project.main.write_text('class Main { String value = "<is edited>"; }')
    assert project.build(**sources) == ("edited", "compiled")
    assert set(project.server.cache.rglob("*")) == entries


def test_a_shadowing_source_recompiles(project, sources):
    project.write("first/lib/Lib.java", library("is shadow"))
    assert project.build(**sources) == ("shadow", "compiled")


def test_editing_an_unused_neighbour_does_not(project, sources):
    project.write("second/lib/Other.java", "package lib; class Other {}")
    project.build(**sources)
    project.write("second/lib/Other.java", "broken")
    project.write("second/lib/notes.txt", "")
    assert project.build(**sources) == ("one", "cached")


def test_options_recompile(project, sources):
    assert project.build(options=["-Werror"], **sources) == ("one", "compiled")
    assert project.build(options=["-Werror"], **sources) == ("one", "cached")


def test_a_changed_jdk_recompiles(project, sources, monkeypatch):
    stamp = inputs.stamp
    rebuilt = ("/lib/modules", "/lib/tools.jar")
    monkeypatch.setattr(inputs, "stamp", lambda p: None if p.endswith(rebuilt) else stamp(p))
    assert project.build(**sources) == ("one", "compiled")


def test_class_folders_and_jars(project):
    folder = project.folder / "classes"
    path = {"classpath": [folder, project.jar("lib.jar", "is one")]}
    assert project.build(**path) == ("one", "compiled")
    assert project.build(**path) == ("one", "cached")
    project.jar("lib.jar", "is two")
    assert project.build(**path) == ("two", "compiled")
    for value in ("red", "tan"):
        shutil.copytree(project.library_classes(f"is {value}"), folder, dirs_exist_ok=True)
        assert project.build(**path) == (value, "compiled")
        assert project.build(**path) == (value, "cached")


def test_jars_named_in_a_manifest(project):
    project.jar("inner.jar", "is one")
    path = {"classpath": [project.jar("outer.jar", manifest="Class-Path: later.jar inner.jar\n")]}
    assert project.build(**path) == ("one", "compiled")
    assert project.build(**path) == ("one", "cached")
    project.jar("inner.jar", "is two")
    assert project.build(**path) == ("two", "compiled")
    project.jar("later.jar", "is new")
    assert project.build(**path) == ("new", "compiled")


def test_a_test_that_spoils_its_classes_spoils_only_its_copy(project, sources):
    for _ in range(2):
        Path(project.compiled.classes, "Main.class").write_text("spoiled")
        assert project.build(**sources) == ("one", "cached")


@pytest.mark.parametrize("damage", [lambda d: d[:-9], lambda d: d.replace(b"is one", b"is bad")])
def test_a_damaged_entry_is_ignored(project, sources, damage):
    step = project.server.step(project.main, **sources)
    [entry] = project.server.cache.rglob(cache.key(step, "/private"))
    entry.write_bytes(damage(entry.read_bytes()))
    assert project.build(**sources) == ("one", "compiled")


def test_an_edit_during_the_compilation_is_not_missed(project, sources, monkeypatch):
    project.write("second/lib/Lib.java", library("is two"))
    exchange = compiler._exchange

    def then_edit(*arguments):
        reply = exchange(*arguments)
        project.write("second/lib/Lib.java", library("is six"))
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(compiler, "_exchange", then_edit)
        assert project.build(**sources) == ("two", "compiled")
    assert project.build(**sources) == ("six", "compiled")


def test_warnings_are_the_same_cold_and_warm(project, capfd):
    project.main.write_text("class Main { java.util.List raw; }")
    outputs = [(project.build(options=["-Xlint"])[1], *capfd.readouterr()) for _ in range(2)]
    assert "[rawtypes]" in outputs[0][2]
    assert outputs == [("compiled", "", outputs[0][2]), ("cached", "", outputs[0][2])]


def test_tests_of_the_compiler_are_never_cached(project, sources):
    for _ in range(2):
        assert project.build(cached=False, **sources) == ("one", "compiled")


def test_pruning_drops_the_idle_then_the_least_recent(tmp_path):
    folder = tmp_path / cache._FOLDER
    folder.mkdir()
    for days in (0, 1, 2, 40):
        (folder / str(days)).write_bytes(bytes(10))
        os.utime(folder / str(days), (time.time() - days * 86400,) * 2)
    cache.prune(str(tmp_path))
    assert sorted(os.listdir(folder)) == ["0", "1", "2"]
    cache.prune(str(tmp_path), max_bytes=25)
    assert sorted(os.listdir(folder)) == ["0", "1"]
