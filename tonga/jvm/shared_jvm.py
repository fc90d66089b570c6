"""One JDK's long-lived compiler JVM, which runs several jobs at once."""

import contextlib
import os
import selectors
import socket
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from tonga.jvm import files, javac, jdk, wire
from tonga.jvm.cache import Product, Slot
from tonga.model import Compile

_SOURCES = [f"{jdk.SHIMS}/CompileServer.java", f"{jdk.SHIMS}/InputTracker.java"]
_FLAGS = [
    # Most runs end before the optimizing JIT and a concurrent collector repay their cores.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    # A killed JVM would leave its counters' file behind.
    "-XX:-UsePerfData",
]
_TESTS_VARIABLES = (*javac.JVM_VARIABLES, "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH")


class _Job(NamedTuple):
    request: bytes
    answer: Callable[[bytes], None]


class SharedJvm:
    """Its process is first a javac that builds the shim, unless that is cached, then the JVM."""

    def __init__(
        self, compiler: str, folder: str, cache: str, selector: selectors.BaseSelector
    ) -> None:
        self._compiler = compiler
        self._folder = folder
        self._classes = f"{folder}/classes"
        self._selector = selector
        self._jobs: dict[int, _Job] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._requests: socket.socket | None = None
        self._replies = -1
        self._buffer = bytearray()
        self._slot = Slot(cache, Compile(compiler, [], _SOURCES, [], [], cached=True), folder)
        os.makedirs(self._classes)
        shim = self._slot.load()
        self._built = shim is not None
        if shim:
            files.write_tree(self._classes, shim.classes)

    def submit(self, number: int, request: bytes, answer: Callable[[bytes], None]) -> None:
        self._jobs[number] = _Job(request, answer)
        if self._process:
            self._send(number)
        else:
            self._start()

    def cancel(self, number: int) -> None:
        """Give up a job if it is unfinished. Only ending the JVM stops it, so the rest restart."""
        if self._jobs.pop(number, None) and self._built:
            self.stop()
            if self._jobs:
                self._start()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._selector.unregister(self._replies)
            os.close(self._replies)
        if self._requests:
            self._requests.close()
        self._process = self._requests = None
        self._buffer.clear()

    def _start(self) -> None:
        try:
            if self._built:
                self._start_jvm()
            else:
                self._start_build()
        except OSError as problem:
            self._hand_back(str(problem))

    def _start_build(self) -> None:
        command = [self._compiler, *(f"-J{flag}" for flag in _FLAGS), "-d", self._classes]
        self._spawn(lambda _: [*command, *_SOURCES], subprocess.DEVNULL, self._finish_build)

    def _finish_build(self) -> None:
        assert self._process
        status = self._process.wait()
        self.stop()
        if status != 0:
            self._hand_back(self._last_words())
            return
        self._built = True
        self._slot.store(_SOURCES, Product(files.read_tree(self._classes), "", []))
        if self._jobs:
            self._start()

    def _start_jvm(self) -> None:
        java = f"{jdk.home_of(self._compiler)}/bin/java"
        command = [java, *_FLAGS, "-cp", "classes", "tonga.CompileServer"]
        # A socket rather than a pipe, as writing to a dead JVM must not raise SIGPIPE.
        ours, theirs = socket.socketpair()
        with theirs:
            self._spawn(lambda pipe: [*command, pipe], theirs.fileno(), self._read_replies)
        self._requests = ours
        for number in self._jobs:
            self._send(number)

    def _spawn(
        self, command: Callable[[str], list[str]], stdin: int, on_readable: Callable[[], None]
    ) -> None:
        """Start a process with a pipe of its own to us: a JVM prints warnings on both streams."""
        environment = javac.environment(os.environ)
        for name in _TESTS_VARIABLES:
            environment.pop(name, None)
        replies, theirs = os.pipe()
        with open(theirs, "wb"), open(f"{self._folder}/log", "wb") as log:
            try:
                self._process = subprocess.Popen(
                    command(f"/dev/fd/{theirs}"),
                    stdin=stdin,
                    stdout=log,
                    stderr=log,
                    pass_fds=[theirs],
                    cwd=self._folder,
                    env=environment,
                )
            except OSError:
                os.close(replies)
                raise
        self._replies = replies
        self._selector.register(replies, selectors.EVENT_READ, on_readable)

    def _send(self, number: int) -> None:
        if self._requests:
            message = wire.frame(b"%d\0%b" % (number, self._jobs[number].request))
            # If the JVM has died, the end of its replies is about to say so.
            with contextlib.suppress(ConnectionError):
                wire.send(self._requests, message)

    def _read_replies(self) -> None:
        data = os.read(self._replies, 65536)
        if not data:
            self.stop()
            self._hand_back(self._last_words())
        self._buffer += data
        while body := wire.take_frame(self._buffer):
            number, _, reply = body.partition(b"\0")
            self._jobs.pop(int(number)).answer(reply)

    def _hand_back(self, cause: str) -> None:
        """One of these jobs may have killed the JVM. With a javac each, only that one suffers."""
        note = f"tonga: using javac, as the compile server's JVM ended: {cause}\n"
        while self._jobs:
            self._jobs.popitem()[1].answer(wire.refusal(note))

    def _last_words(self) -> str:
        log = files.read(f"{self._folder}/log")[:2000].decode(errors="replace")
        return log.strip() or "it printed nothing"
