"""Finding and describing a JDK, on folders that only look like one."""

import pytest

from tonga.jvm import jdk
from tonga.model import Decided


def make(home, *programs):
    for name in programs:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch(mode=0o755)
    return home


def test_java_home_wins_over_path(tmp_path):
    home, other = make(tmp_path / "a", "bin/java"), make(tmp_path / "b", "bin/java")
    (home / "release").write_text('IMPLEMENTOR="Acme"\nJAVA_VERSION="21.0.1"\n')
    found = jdk.describe({"JAVA_HOME": str(home), "PATH": f"{other}/bin"})
    assert found == {"home": str(home), "version": "21.0.1", "vendor": "Acme"}


def test_a_link_on_path_to_the_runtime_inside_a_jdk_8(tmp_path):
    home = make(tmp_path / "jdk", "bin/javac", "jre/bin/java")
    (tmp_path / "java").symlink_to(home / "jre/bin/java")
    variables = {"PATH": str(tmp_path)}
    assert jdk.describe(variables) == {"home": str(home), "version": "", "vendor": ""}
    assert jdk.find_javac(variables) == f"{home}/bin/javac"


def test_a_version_managers_scripts(tmp_path):
    make(tmp_path, "shims/java", "shims/javac")
    compiler = jdk.find_javac({"PATH": f"{tmp_path}/shims"})
    assert compiler == f"{tmp_path}/shims/javac"
    assert jdk.class_libraries(compiler) == []


def test_a_wrong_java_home_does_not_fall_back_on_path(tmp_path):
    other = make(tmp_path / "other", "bin/java", "bin/javac")
    assert jdk.describe({"PATH": str(tmp_path)}) is None
    assert jdk.describe({"JAVA_HOME": str(tmp_path), "PATH": f"{other}/bin"}) is None
    runtime = make(tmp_path / "runtime", "bin/java")
    with pytest.raises(Decided) as raised:
        jdk.find_javac({"JAVA_HOME": str(runtime), "PATH": f"{other}/bin"})
    assert "install a full JDK" in raised.value.verdict.message
