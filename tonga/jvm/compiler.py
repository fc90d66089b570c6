"""Compiles for one test: from the cache, else in the compile server, else with a real javac."""

import contextlib
import marshal
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from tonga.jvm import classfile, files, inputs, javac, jdk, wire
from tonga.jvm.cache import Product, Slot, key
from tonga.model import Compile, Compiled, Program

if TYPE_CHECKING:
    import socket

_VERDICTS = (0, 1, 2)
"""Anything else may be the shared JVM's fault, as when another test has filled its heap."""


class Surroundings(Protocol):
    """The test that a compilation is for. Whatever waits may raise, as at its timeout."""

    server: str
    cache: str

    @property
    def private(self) -> str:
        """A path for a folder of the test's own."""

    @property
    def environment(self) -> Mapping[str, str]: ...

    def run_aside(self, step: Program) -> tuple[int, bytes, bytes]:
        """A program's status, or minus its signal, and both its streams."""

    def receive(self, connection: "socket.socket") -> bytes: ...

    def show(self, out: str, err: str) -> None:
        """Add to the test's output."""


def compile_java(step: Compile, test: Surroundings) -> Compiled:
    classes = step.classes or f"{test.private}/classes-{key(step, test.private)[:8]}"
    os.makedirs(classes, exist_ok=True)
    shared = javac.can_share_jvm(step, test.environment) and jdk.class_libraries(step.javac)
    slot = Slot(test.cache, step, test.private) if shared and step.cached else None
    if slot and (product := slot.load()):
        files.write_tree(classes, product.classes)
        test.show("", product.messages)
        return Compiled(0, classes, product.messages, product.mains)
    compiled = _compile_in_server(step, test, classes, slot) if shared else None
    return compiled or _run_javac(step, test, classes)


def compile_for_many(step: Compile, test: Surroundings) -> Compiled:
    """The classes' folder is named after its content, and outlasts the test."""
    compiled = compile_java(step, test)
    tree = files.read_tree(compiled.classes)
    name = inputs.digest(marshal.dumps(sorted(tree.items()), 2)).hex()
    folder = f"{test.cache}/classes/{name}"
    # Listing the folder would find the files that another worker is about to rename.
    for path, data in tree.items():
        if not os.path.isfile(file := f"{folder}/{path}") or files.read(file) != data:
            files.replace(file, data)
    return compiled._replace(classes=folder)


def _compile_in_server(
    step: Compile, test: Surroundings, classes: str, slot: Slot | None
) -> Compiled | None:
    # A folder of its own shows what this step made, among what earlier ones did.
    output = f"{test.private}/new-{os.urandom(4).hex()}" if os.listdir(classes) else classes
    os.makedirs(output, exist_ok=True)
    reply = _ask_server(step, test, _arguments(step, test, output))
    if reply is None:
        return None
    test.show("", reply.messages)
    tree = files.read_tree(output)
    mains = classfile.own_mains(step, tree) if reply.status == 0 else []
    if slot and reply.status == 0 and reply.inputs:
        read = [path for path in reply.inputs if not f"{path}/".startswith(f"{_empty(test)}/")]
        slot.store(read, Product(tree, reply.messages, mains), output)
    if output != classes:
        files.write_tree(classes, tree)
    return Compiled(reply.status, classes, reply.messages, mains)


def _empty(test: Surroundings) -> str:
    return f"{test.private}/empty"


def _arguments(step: Compile, test: Surroundings, output: str) -> list[str]:
    os.makedirs(_empty(test), exist_ok=True)
    return javac.arguments(step, output, _empty(test))


def _ask_server(step: Compile, test: Surroundings, arguments: list[str]) -> wire.Reply | None:
    mode = wire.TRACK if step.cached else wire.PLAIN
    request = wire.join([step.javac, mode, os.pathsep.join(step.classpath), *arguments])
    try:
        reply = wire.parse_reply(_exchange(test, request))
    except OSError as problem:
        test.show("", f"tonga: using javac, as the compile server is gone: {problem}\n")
        return None
    if reply.status == wire.USE_JAVAC:
        test.show("", reply.messages)
    return reply if reply.status in _VERDICTS else None


def _exchange(test: Surroundings, request: bytes) -> bytes:
    import socket  # A run in which everything is cached needs none.

    folder, name = os.path.split(test.server)
    with socket.socket(socket.AF_UNIX) as connection:
        # A socket's address holds about 100 bytes, which a long $TMPDIR would exceed.
        with contextlib.chdir(folder):
            connection.connect(name)
        wire.send(connection, wire.frame(request))
        buffer = bytearray()
        while (body := wire.take_frame(buffer)) is None:
            if not (data := test.receive(connection)):
                raise ConnectionError("it closed the connection")
            buffer += data
        return body


def _run_javac(step: Compile, test: Surroundings, classes: str) -> Compiled:
    argv = [step.javac, *(f"-J{o}" for o in step.jvm_options), *_arguments(step, test, classes)]
    status, *streams = test.run_aside(Program(argv, javac.environment(test.environment)))
    out, err = (stream.decode(errors="replace") for stream in streams)
    test.show(out, err)
    mains = classfile.own_mains(step, files.read_tree(classes)) if status == 0 else []
    return Compiled(status if status >= 0 else 128 - status, classes, out + err, mains)
