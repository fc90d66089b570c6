"""What a run keeps going beside its tests: each suite's tonga.sh, and the compile server."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from tonga.kinds.registry import find_kind
from tonga.model import CACHE_FOLDER, UserError
from tonga.sh.environment import original_environment
from tonga.suite.configuration import Configuration, initial
from tonga.suite.layout import CONFIGURATION
from tonga.suite.plan import Plan

if TYPE_CHECKING:
    from tonga.run.interview import Interview
    from tonga.run.keeper import Job, Tap

Interviewer = Callable[[str, Mapping[str, str]], "Interview"]
"""Makes the interview of a suite's root, given -D."""


class Services:
    def __init__(self, defines: Mapping[str, str]) -> None:
        self.compile_server = ""
        """The path of its socket, if it was started."""
        self._strangers = _children()
        self._keepers: list[int] = []
        self._defines = defines
        self._closers: list[Callable[[], None]] = []

    def configure(self, root: str, interviewer: Interviewer | None = None) -> Configuration:
        """Run a suite's tonga.sh, if it has one. Its EXIT trap waits for `close`."""
        before = initial(root, original_environment(), self._defines)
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
        from tonga.run.forking import high_pipe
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

    def start_for(self, plan: Plan) -> None:
        """Start what its tests need. Call it before the workers are forked."""
        in_use = {(entry.kind, entry.root) for entry in plan.entries}
        kinds = [find_kind(kind, plan.configurations[root].functions) for kind, root in in_use]
        if any(kind.uses_java for kind in kinds):
            self._start_compile_server(f"{plan.folder}/{CACHE_FOLDER}")

    def _start_compile_server(self, cache: str) -> None:
        from tonga.jvm import server

        listener, path = server.listen()

        def serve(lifeline: int, ready: Callable[[], None]) -> None:
            ready()
            server.serve(listener, path, lifeline, cache)

        with listener:
            self._start(serve, [listener.fileno()])
        self.compile_server = path

    def _start(self, job: "Job", keep: list[int], tap: "Tap | None" = None) -> None:
        from tonga.run.keeper import Keeper

        keeper = Keeper(job, keep, tap)
        self._keepers.append(keeper.pid)
        self._closers.append(keeper.close)

    def spared(self) -> list[int]:
        """This process's children that are no test's."""
        return self._strangers + self._keepers

    def kill_everything(self) -> None:
        """For a second Ctrl-C: no grace for anything that this run started."""
        from tonga.run.processes import kill_descendants

        kill_descendants(self._strangers)

    def close(self) -> None:
        while self._closers:
            self._closers.pop()()


def _children() -> list[int]:
    """Those that came with the process, as after `server & exec tonga run`."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    import psutil

    return [child.pid for child in psutil.Process().children()]
