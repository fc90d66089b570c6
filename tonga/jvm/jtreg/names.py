"""The names that @requires knows besides a JVM's system properties."""

import re

_FAMILIES = {"Mac": "mac", "Darwin": "mac", "SunOS": "solaris"}
_LOWER_CASE_FAMILIES = ("AIX", "Linux", "Solaris", "Windows")
_OWN_NAME = ("ia64", "ppc64", "ppc64le", "loongarch64", "riscv64", "aarch64")
_UNSET = ("null", "test.thread.factory", "vm.flavor", "vm.bits", "vm.gc", "vm.compMode")


def derived_names(properties: dict[str, str], vm_options: list[str]) -> dict[str, str]:
    """The properties, with all that follows from them and from the JVM's options."""
    version = properties["java.specification.version"]
    release = [*re.findall(r"\d+", re.split(r"[^\d.]", properties["os.version"])[0]), "0"]
    return {
        **dict.fromkeys(_UNSET, "null"),
        **_from_options(vm_options),
        **properties,
        "jdk.version": version,
        "jdk.version.major": version.removeprefix("1."),
        "os.family": _family(properties["os.name"].split()[0]),
        "os.simpleArch": _simple_arch(properties["os.arch"]),
        "os.simpleVersion": ".".join(str(int(n)) for n in release[:2]) if release[1:] else "99.99",
    }


def _family(name: str) -> str:
    return name.lower() if name in _LOWER_CASE_FAMILIES else _FAMILIES.get(name, name)


def _simple_arch(arch: str) -> str:
    if "64" in arch and arch not in _OWN_NAME:
        return "x64"
    return "i586" if "86" in arch else arch


def _from_options(options: list[str]) -> dict[str, str]:
    values = {}
    for option in options:
        if option in ("-Xmixed", "-Xint", "-Xcomp"):
            values["vm.compMode"] = option[1:]
        if collector := re.fullmatch(r"-XX:\+Use(.*)GC", option):
            values["vm.gc"] = collector[1]
        if flag := re.fullmatch(r"-XX:([+-])(.*)", option):
            values[f"vm.opt.{flag[2]}"] = "true" if flag[1] == "+" else "false"
        elif setting := re.fullmatch(r"-XX:(.+?)=(.*)", option):
            values[f"vm.opt.{setting[1]}"] = setting[2]
    return values
