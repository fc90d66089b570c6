"""The `jtreg` type: the actions of a test's comment, with jtreg's rules for each."""

import os
from typing import NoReturn

from tonga.jvm.jtreg.description import Description, read_descriptions
from tonga.jvm.jtreg.properties import ROOT_FILE, find_root, folder_at
from tonga.kinds.base import PASS, Kind, Test, Tools
from tonga.kinds.jtreg import building, launching
from tonga.kinds.jtreg.actions import Action, parse_actions
from tonga.kinds.jtreg.facts import Facts
from tonga.kinds.jtreg.setting import Setting
from tonga.model import BAD, ERROR, SKIPPED, Decided, Verdict


class Jtreg(Kind):
    uses_java = True
    private_folders = ()
    has_side_files = False
    needs_cases = False

    def prepare(self, test: Test, tools: Tools) -> NoReturn:
        try:
            setting = Setting(test, tools, _description(test))
            raise Decided(*_run(setting))
        except OSError as problem:
            raise Decided(ERROR, "missing", f"{problem.filename}: {problem.strerror}") from None


def _description(test: Test) -> Description:
    root = find_root(test.directory)
    if root is None:
        raise Decided(ERROR, "missing", f"no {ROOT_FILE} in {test.directory} or above it")
    described = read_descriptions(test.path, folder_at(test.directory, root))
    by_id = {description.id: description for description in described}
    # What follows the id, or stands in its place, is a variant that a testlist gave.
    wanted = test.entry.name.removeprefix(test.entry.source).removeprefix("#").partition("#")[0]
    if found := by_id.get(wanted) or by_id.get(""):
        return found
    raise Decided(ERROR, "missing", f"{os.path.basename(test.path)} no longer describes this test")


def _run(setting: Setting) -> Verdict:
    description, facts = setting.description, Facts(setting)
    if "manual" in description.keywords:
        return Verdict(SKIPPED, "skip", "it has a /manual action")
    if obstacle := facts.obstacle():
        return Verdict(SKIPPED, "skip", obstacle)
    if description.error:
        raise setting.error(*description.error)
    actions = parse_actions(setting, facts)
    setting.frameworks = {action.name for action in actions} & {"junit", "testng"}
    verdict = PASS
    for action in actions:
        # As in jtreg, the actions after a skip still run, and the last one's verdict counts.
        verdict = _perform(setting, facts, action, is_last=action is actions[-1])
        if verdict.status in BAD:
            break
    return verdict


def _perform(setting: Setting, facts: Facts, action: Action, is_last: bool) -> Verdict:
    builder = building.Builder(setting, facts, action)
    match action.name:
        case "ignore":
            message = f"{setting.place(action.line)}: @ignore {' '.join(action.args)}"
            return Verdict(ERROR, "ignored", message.strip())
        case "build":
            builder.build(action.args, implicit="implicit" not in action.options)
        case "clean":
            builder.clean()
        case "compile":
            builder.compile(is_the_test=is_last)
        case "shell":
            return launching.run_shell(setting, action)
        case _:
            builder.build_main()
            return launching.run_main(setting, action)
    return PASS


KINDS: dict[str, Kind] = {"jtreg": Jtreg()}
