"""Pipelines, command substitutions and background jobs.

A stage gets a fork of the shell only as a last resort. A program is spawned directly. Builtins
and shortcuts run inline and leave their output in memory, for the next stage to read.
"""

import os

from tonga.sh.blame import Blame
from tonga.sh.environment import write_all
from tonga.sh.execute import analysis, dispatch, programs, redirects, subshells
from tonga.sh.execute.simple import SimpleCommand
from tonga.sh.expand.shapes import substitutes
from tonga.sh.jobs import deciding_stage
from tonga.sh.state import Run, State
from tonga.sh.streams import Feed, read_all
from tonga.sh.syntax.nodes import Node, Place

_LARGEST_SUBSTITUTION = 256 * 2**20

Flow = bytes | int | None
"""What passes between stages: data, the reading end of a pipe, or the shell's own stream."""


class Stage:
    """A command that runs as a subshell."""

    def __init__(self, node: Node, run: Run, simple: SimpleCommand | None) -> None:
        self.node = node
        self.run = run
        self.simple = simple
        self._profile: analysis.Profile | None = None

    def profile(self) -> analysis.Profile:
        if self._profile is None:
            self._profile = analysis.Profile(self.node)
        return self._profile


class _Started:
    """One run of a stage."""

    __slots__ = ("argv", "blamed", "pid", "place", "reader", "sh", "status")

    def __init__(self, sh: State) -> None:
        self.sh = sh
        self.status = 0
        self.pid = 0
        self.reader: int | None = None
        self.place = sh.place
        self.argv: list[str] | None = None
        self.blamed: Blame | None = None

    def start(self, stage: Stage, first: bool, last: bool) -> None:
        """The streams are connected. If the output is captured, a process gets a pipe instead."""
        sh, simple = self.sh, stage.simple
        # A substitution in a later stage may read from the pipe, while the stages after it wait.
        if simple and (first or not any(map(substitutes, analysis.words_of(simple.node)))):
            self.status = subshells.run_inline(
                sh, lambda: self._start_simple(simple, last), self._spawn
            )
        elif not simple and analysis.can_run_inline(sh, stage.profile(), must_end=not last):
            self.status = subshells.run_inline(sh, stage.run, self._spawn)
        else:
            self.fork(stage.run, analysis.last_places(stage.node))
        self.blamed = sh.blamed

    def fork(self, run: Run, last_places: tuple[Place, ...], job: bool = False) -> None:
        self._make_streams_real()
        self.pid = subshells.fork(self.sh, run, last_places, job)

    def take_blame(self) -> None:
        sh = self.sh
        if self.argv is not None:
            sh.blamed = (self.place, self.argv, self.status, sh.calls, "")
        elif self.pid:
            subshells.adopt_blame(sh, self.pid, self.status)
        else:
            sh.blamed = self.blamed

    def _start_simple(self, command: SimpleCommand, last: bool) -> int:
        sh, place = self.sh, command.node.place
        sh.arrive(place)
        sh.substitution_status = 0
        argv, redirections = command.words(), command.redirections()
        needs_pipe = sh.streams.capture is not None and redirects.refers_to(redirections, 1)

        def run() -> int:
            return dispatch.run_command(sh, argv, redirections, command.assignments)

        if redirections and not last and redirects.may_block(redirections):
            pass
        elif argv and dispatch.is_program(sh, argv):
            if needs_pipe:
                self._make_streams_real()
            return run()
        elif not needs_pipe and analysis.can_run_inline(
            sh, analysis.profile_of_call(argv), must_end=not last
        ):
            return run()
        self.fork(run, (place,))
        return 0

    def _spawn(self, path: str, argv: list[str]) -> int:
        sh = self.sh
        self._make_streams_real()
        self.pid = programs.spawn(sh, path, argv)
        self.place, self.argv = sh.place, argv
        return 0

    def _make_streams_real(self) -> None:
        streams = self.sh.streams
        streams.make_input_real()
        if streams.capture is not None:
            self.reader, writer = streams.pipe()
            write_all(writer, b"".join(streams.capture))  # At most the path that `cd` printed.
            streams.attach(writer, 1)


def _start_all(
    sh: State, stages: list[Stage], flow: Flow, captured: bool, job: bool
) -> tuple[list[_Started], Flow]:
    streams = sh.streams
    runs: list[_Started] = []
    for stage in stages:
        last = stage is stages[-1]
        started, mark = _Started(sh), streams.mark()
        output: list[bytes] = []
        try:
            if isinstance(flow, bytes):
                streams.feed = Feed(flow)
            elif flow is not None:
                streams.attach(flow, 0)
            if captured or not last:
                streams.capture = output
            if job:
                started.fork(stage.run, analysis.last_places(stage.node), job=True)
            else:
                started.start(stage, not runs, last)
        finally:
            streams.restore(mark)
        runs.append(started)
        flow = b"".join(output) if started.reader is None else started.reader
    return runs, flow


def _finish_all(sh: State, runs: list[_Started]) -> int:
    for started in runs:
        if started.pid:
            started.status = subshells.wait_for(sh, started.pid)
    decider = runs[deciding_stage([started.status for started in runs], sh.options.pipefail)]
    if decider.status:
        decider.take_blame()
    return decider.status


def run_pipeline(sh: State, stages: list[Stage]) -> int:
    return _finish_all(sh, _start_all(sh, stages, None, captured=False, job=False)[0])


def substitute(sh: State, stages: list[Stage]) -> str:
    """The value of `$(stages)`."""
    place, tested, blamed = sh.place, sh.tested, sh.blamed
    sh.tested = False
    try:
        runs, output = _start_all(sh, stages, None, captured=True, job=False)
    finally:
        sh.tested = tested
    if isinstance(output, int):
        reader, output = output, read_all(output, _LARGEST_SUBSTITUTION)
        sh.streams.close(reader)
        if output is None:
            sh.arrive(place)
            limit = f"the limit of {_LARGEST_SUBSTITUTION >> 20} MiB"
            raise sh.error(f"the output of a command substitution is over {limit}")
    sh.substitution_status = _finish_all(sh, runs)
    if not sh.substitution_status:
        sh.blamed = blamed
    sh.arrive(place)
    return os.fsdecode((output or b"").replace(b"\0", b"").rstrip(b"\n"))


def start_job(sh: State, stages: list[Stage]) -> None:
    streams = sh.streams
    mark = streams.mark()
    try:
        redirects.apply(sh, [(0, "<", os.devnull)])
        runs = _start_all(sh, stages, None, captured=False, job=True)[0]
    finally:
        streams.restore(mark)
    sh.jobs.add([started.pid for started in runs], sh.place.source, sh.options.pipefail)
