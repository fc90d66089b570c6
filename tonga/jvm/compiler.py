"""Compiles for one test: from the cache, else in the compile server, else with a real javac."""

import contextlib
import os
import socket

from tonga.jvm import classfile, files, javac, jdk, wire
from tonga.jvm.cache import Product, Slot, key
from tonga.model import ERROR, Compile, Compiled, Decided

_VERDICTS = (0, 1, 2)
"""Anything else may be the shared JVM's fault, as when another test has filled its heap."""


def compile_java(step: Compile, *, server: str, cache: str, private: str) -> Compiled:
    """Compile into a new folder below `private`, and write the messages to standard error."""
    classes = f"{private}/classes-{key(step)[:8]}"
    os.makedirs(classes, exist_ok=True)
    shared = javac.can_share_jvm(step) and bool(jdk.class_libraries(step.javac))
    slot = Slot(cache, step) if shared and step.cached else None
    if slot and (product := slot.load()):
        files.write_tree(classes, product.classes)
        _show(product.messages)
        return Compiled(0, classes, product.messages, product.mains)

    empty = f"{private}/empty"
    os.makedirs(empty, exist_ok=True)
    arguments = javac.arguments(step, classes, empty)
    reply = _ask_server(server, step, arguments) if shared else None
    reply = reply or _run_javac(step, arguments)
    _show(reply.messages)
    tree = files.read_tree(classes) if reply.status == 0 else {}
    mains = classfile.own_mains(step, tree)
    if slot and reply.status == 0 and reply.inputs:
        read = [path for path in reply.inputs if not f"{path}/".startswith(f"{empty}/")]
        slot.store(read, Product(tree, reply.messages, mains))
    return Compiled(reply.status, classes, reply.messages, mains)


def _ask_server(server: str, step: Compile, arguments: list[str]) -> wire.Reply | None:
    mode = wire.TRACK if step.cached else wire.PLAIN
    request = wire.join([step.javac, mode, os.pathsep.join(step.classpath), *arguments])
    try:
        reply = wire.parse_reply(_exchange(server, request))
    except OSError as problem:
        _show(f"tonga: using javac, as the compile server is gone: {problem}\n")
        return None
    if reply.status == wire.USE_JAVAC:
        _show(reply.messages)
    return reply if reply.status in _VERDICTS else None


def _exchange(server: str, request: bytes) -> bytes:
    folder, name = os.path.split(server)
    with socket.socket(socket.AF_UNIX) as connection:
        # A socket's address holds about 100 bytes, which a long $TMPDIR would exceed.
        with contextlib.chdir(folder):
            connection.connect(name)
        connection.sendall(wire.frame(request))
        buffer = bytearray()
        while (body := wire.take_frame(buffer)) is None:
            if not (data := connection.recv(65536)):
                raise ConnectionError("it closed the connection")
            buffer += data
        return body


def _run_javac(step: Compile, arguments: list[str]) -> wire.Reply:
    import subprocess  # Only this slow path needs it.

    command = [step.javac, *arguments]
    try:
        done = subprocess.run(command, stderr=subprocess.PIPE, env=javac.environment())
    except OSError as problem:
        raise Decided(ERROR, "start", f"can't start {step.javac}: {problem.strerror}") from None
    status = done.returncode if done.returncode >= 0 else 128 - done.returncode
    return wire.Reply(status, [], done.stderr.decode(errors="replace"))


def _show(messages: str) -> None:
    if messages:
        with open(2, "wb", closefd=False) as stderr:
            stderr.write(messages.encode())
