"""`tonga run`: from a request to an exit status."""

import os
from contextlib import ExitStack, closing
from functools import partial

from tonga.cli import ci, status
from tonga.cli.choosing import Choice, choose, read_timings
from tonga.cli.display import Display
from tonga.cli.history import History
from tonga.cli.progress import LiveProgress, Progress
from tonga.cli.recalling import recall, rerun_command
from tonga.cli.recorder import Recorder, Renderer, Trace
from tonga.cli.reporting import write_reports_of_run
from tonga.cli.request import Request
from tonga.cli.streams import is_live, say, uses_colour
from tonga.masking import Mask
from tonga.model import NOT_RUN, Entry, UserError
from tonga.results.folder import ResultsFolder
from tonga.results.journal import Summary
from tonga.results.kept_runs import RESULTS, TRACE
from tonga.results.text import one_line
from tonga.run.clock import now
from tonga.run.crew import Crew
from tonga.run.dispatcher import Dispatcher
from tonga.run.interrupts import Interrupts
from tonga.run.local import LocalCrew
from tonga.run.schedule import starting_order
from tonga.run.services import Services
from tonga.run.work_area import checkout_of
from tonga.signals import Interrupted, signal_name
from tonga.suite.plan import Plan


def run_tests(request: Request) -> int:
    if request.is_distributed:
        from tonga.cli.distributing import check_request

        check_request(request)
    try:
        return _Run(request).run()
    except Interrupted as stop:
        say(f"stopped by {signal_name(stop.number)} before any test ran\n")
        return status.STOPPED_BY_SIGNAL + stop.number


def _require_one_local_test(entries: list[Entry], request: Request) -> None:
    if request.is_distributed:
        raise UserError("--debug runs a test on this machine: leave out --listen and --cluster")
    if len(entries) != 1:
        example = f", as in -t {one_line(entries[0].name)}" if entries else ""
        raise UserError(f"--debug takes one test, and {len(entries)} are selected: choose{example}")


def _mask_of(plan: Plan) -> Mask:
    secrets = [configuration.secrets() for configuration in plan.configurations.values()]
    return Mask({value: text for each in secrets for value, text in each.items()})


class _Run:
    def __init__(self, request: Request) -> None:
        self._began = now()
        self._interrupts = Interrupts()
        self._trace = Trace(request.trace)
        self._display = Display(uses_colour(), request.verbose, os.path.normpath(request.output))
        self._shard_times = read_timings(request)
        self._folder = folder = ResultsFolder(request.output)
        try:
            self._request, self._earlier = recall(request, not folder.is_new)
        except UserError:
            folder.give_up()
            raise
        self._services = Services(self._request.defines())
        self._interrupts.on_repeat = self._services.kill_everything
        self._interrupts.pause = self._services.paused

    def run(self) -> int:
        try:
            faults = self._execute()
            summary = self._folder.finish()
            self._trace.add(f"wrote {RESULTS}")
        except OSError as problem:
            raise status.OwnFault(self._cannot_write(problem)) from None
        finally:
            self._services.close()
        self._conclude(summary)
        if faults:
            raise status.OwnFault(faults[0])
        if self._interrupts.received:
            return status.STOPPED_BY_SIGNAL + self._interrupts.received[0]
        return status.ALL_WELL if summary.all_well else status.TESTS_FAILED

    def _choose(self) -> Choice:
        junit = self._request.junit
        if junit is not None and not self._earlier:
            ci.reserve_junit(junit)
        choice = choose(self._request, self._services, self._earlier, self._shard_times)
        # Only now, since if --failed finds nothing to run, the last run's report still holds.
        if junit is not None and self._earlier:
            ci.reserve_junit(junit)
        self._trace.add(f"selected {len(choice.entries)} tests from {', '.join(choice.lists)}")
        return choice

    def _execute(self) -> list[str]:
        """Run the tests into the journal. Returns any faults that stopped the run."""
        if not self._earlier:
            self._folder.set_aside()
        with ExitStack() as stack:
            try:
                choice = self._choose()
                plan = choice.plan(
                    self._request, self._folder.path, self._services.open_work_area()
                )
                if plan.policy.debug:
                    _require_one_local_test(plan.entries, self._request)
                mask = _mask_of(plan)
                rerun = rerun_command(self._with_lists(choice), mask)
                render = Renderer(self._display, rerun, plan.quarantined)
                crew = self._hire(plan, render, stack)
            except UserError:
                self._folder.give_up()
                raise
            except Interrupted:
                # An earlier run stays set aside, or CI would take its results for this run's.
                if self._folder.is_new:
                    self._folder.give_up()
                raise
            if ci.in_github_actions():
                stack.enter_context(ci.workflow_commands_paused())
            history = History(self._folder)
            order, progress = self._use_history(plan, history)
            stack.callback(progress.clear)
            recorder = self._open_records(choice, plan, mask, progress, history)
            Dispatcher(plan, order, render, crew).run(recorder, self._interrupts)
            recorder.close()
            history.save(choice.catalogue.entries)
        return recorder.faults

    def _with_lists(self, choice: Choice) -> Request:
        """The request, with the lists that it took from earlier runs."""
        return self._request._replace(lists=tuple(choice.lists)) if self._earlier else self._request

    def _hire(self, plan: Plan, render: Renderer, stack: ExitStack) -> Crew:
        if self._request.is_distributed and plan.entries:
            from tonga.cli.distributing import Gathering

            gathering = stack.enter_context(
                closing(Gathering(self._request, plan, self._interrupts))
            )
            self._interrupts.pause = partial(gathering.paused, self._services)
            gathering.wait()
            self._interrupts.defer()
            return gathering.agents
        self._interrupts.defer()
        self._services.start_for(plan)
        crew = LocalCrew(plan, render, self._services, self._interrupts, self._folder.lock)
        return stack.enter_context(closing(crew))

    def _open_records(
        self, choice: Choice, plan: Plan, mask: Mask, progress: Progress, history: History
    ) -> Recorder:
        # Only now, since whatever is loaded before the workers are forked makes their forks dearer.
        from tonga.cli.opening import open_journal

        journal, numbers = open_journal(
            self._folder, self._request, choice, mask, plan.policy.jobs, self._earlier
        )
        if checkout_of(self._folder.path):
            self._folder.guard_from_git_clean(plan.work_area)
        self._trace.save_to(self._folder.file(TRACE))
        return Recorder(
            plan.entries,
            self._folder,
            journal,
            numbers,
            progress,
            history,
            self._trace,
            self._began,
        )

    def _use_history(self, plan: Plan, history: History) -> tuple[list[int], Progress]:
        times = history.times or self._shard_times
        order = starting_order(plan.entries, history.failed, times, plan.policy.jobs)
        kind = (
            LiveProgress if is_live() and not (plan.policy.trace or plan.policy.debug) else Progress
        )
        return order, kind(plan.entries, times)

    def _cannot_write(self, problem: OSError) -> str:
        where = problem.filename or self._request.output
        return f"{where}: {problem.strerror}; once that is mended, --resume continues this run"

    def _conclude(self, summary: Summary) -> None:
        output = os.path.normpath(self._request.output)
        lines = [f"results: {one_line(os.path.join(output, RESULTS))}\n"]
        lines += write_reports_of_run(self._request, summary)
        if summary.counts[NOT_RUN]:
            received = self._interrupts.received
            cause = f"stopped by {signal_name(received[0])}" if received else "not all tests ran"
            lines.insert(0, f"{cause}: --resume runs the rest\n")
        say("".join(lines) + self._display.counts(summary, now() - self._began))
