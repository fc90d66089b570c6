"""What a run keeps going beside its tests: each tonga.sh, the work area, the compile server."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tonga.kinds.registry import find_kind
from tonga.model import CACHE_FOLDER, UserError
from tonga.run import clock
from tonga.run.forking import high_pipe
from tonga.sh.environment import original_environment
from tonga.suite.configuration import RUN_ID, Configuration, initial
from tonga.suite.layout import CONFIGURATION
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.guardian import Guardian
    from tonga.run.interview import Interview
    from tonga.run.keeper import Job, Tap

Interviewer = Callable[[str, Mapping[str, str]], "Interview"]
"""Makes the interview of a suite's root, given -D."""


class Services:
    def __init__(self, defines: Mapping[str, str]) -> None:
        self.compile_server = ""
        """The path of its socket, if it was started."""
        self._strangers = _children()
        """The children that are never stopped or killed: the caller's, and the guardian."""
        self._keepers: list[int] = []
        self._defines = defines
        self._closers: list[Callable[[], None]] = []
        self._configurations: dict[str, Configuration] = {}
        self._run_id = os.urandom(4).hex()
        self._guardian: Guardian | None = None
        self._absence, self.presence = high_pipe()
        """Every worker and keeper holds this, so that the guardian can tell when all have gone."""

    def configure(self, root: str, interviewer: Interviewer | None = None) -> Configuration:
        """Run a suite's tonga.sh, if it has one. Its EXIT trap waits for `close`."""
        if root not in self._configurations:
            self._configurations[root] = self._configure(root, interviewer)
        return self._configurations[root]

    def _configure(self, root: str, interviewer: Interviewer | None) -> Configuration:
        before = initial(root, original_environment() | {RUN_ID: self._run_id}, self._defines)
        path = os.path.join(root, CONFIGURATION)
        if not os.path.isfile(path):
            return before
        from tonga.run.interview import Interview

        interview = (interviewer or Interview)(root, self._defines)
        try:
            configuration = self._run_script(before, interview)
        except EOFError:
            raise UserError(f"{path}: its shell was killed before it finished") from None
        interview.conclude()
        return configuration._replace(answers=tuple(interview.answers.values()))

    def _run_script(self, before: Configuration, interview: "Interview") -> Configuration:
        from tonga.run.suite_script import SuiteScript, receive_configuration

        (news, its_news), (its_answers, answers) = high_pipe(), high_pipe()
        script = SuiteScript(before, its_answers, its_news)
        try:
            self._start(script.serve, [its_answers, its_news], script.output)
            os.close(its_answers)
            os.close(its_news)
            return receive_configuration(news, answers, interview.answer)
        finally:
            os.close(news)
            os.close(answers)

    def open_work_area(self) -> str:
        """Once the suites are configured. It is removed last, after their EXIT traps."""
        from tonga.run.guardian import Guardian
        from tonga.run.work_area import WorkArea, remove_area

        area = WorkArea(self._configurations, self._run_id)
        guardian = self._guardian = Guardian(area, self._absence)

        def close() -> None:
            for sentence in remove_area(area.path):
                from tonga.run.terminal import show

                show(f"tonga: warning: {sentence}\n")
            guardian.dismiss()

        self._closers.insert(0, close)
        self._strangers.append(guardian.pid)
        return area.path

    def start_for(self, plan: Plan) -> None:
        """Start what its tests need. Call it before the workers are forked."""
        in_use = {(entry.kind, entry.root) for entry in plan.entries}
        kinds = [find_kind(kind, plan.configurations[root].functions) for kind, root in in_use]
        if any(kind.uses_java for kind in kinds):
            self._start_compile_server(f"{plan.folder}/{CACHE_FOLDER}", plan.work_area)

    def _start_compile_server(self, cache: str, work_area: str) -> None:
        from tonga.jvm import server

        listener, path = server.listen(work_area)

        def serve(lifeline: int, ready: Callable[[], None]) -> None:
            ready()
            server.serve(listener, path, lifeline, cache)

        with listener:
            self._start(serve, [listener.fileno()])
        self.compile_server = path

    def _start(self, job: "Job", keep: list[int], tap: "Tap | None" = None) -> None:
        from tonga.run.keeper import Keeper

        keeper = Keeper(job, keep, self.presence, tap)
        self._keepers.append(keeper.pid)
        self._closers.append(keeper.close)

    def spared(self) -> list[int]:
        """This process's children that are no test's."""
        return self._strangers + self._keepers

    def kill_everything(self) -> None:
        """For a second Ctrl-C: no grace for anything that this run started."""
        from tonga.run.processes import kill_descendants

        kill_descendants(self._strangers)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For Ctrl-Z: everything that this run started stands still, and so does its clock."""
        from tonga.run.processes import stopped_descendants

        with stopped_descendants(self._strangers) as stopped, clock.paused():
            if self._guardian:
                self._guardian.note_stopped(stopped)
            yield
        if self._guardian:
            self._guardian.note_stopped([])

    def close(self) -> None:
        while self._closers:
            self._closers.pop()()


def _children() -> list[int]:
    """Those that came with the process, as after `server & exec tonga run`."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return []
    import psutil

    return [child.pid for child in psutil.Process().children()]
