"""Finds the answer to each question that a suite's tonga.sh asks."""

import os
import shlex
from collections.abc import Iterable, Mapping

from tonga.masking import Mask, declare_secret, secrets_among
from tonga.model import UserError
from tonga.run import terminal
from tonga.suite.configuration import Answer
from tonga.suite.layout import CONFIGURATION
from tonga.suite.questions import Question, outline_of
from tonga.suite.saved_answers import read_answers
from tonga.suite.spelling import suggestion
from tonga.suite.textfile import shown_path

_MOST_QUESTIONS = 1000


class Interview:
    """A run's: -D, else the saved answer, else whoever is at the terminal, else the default."""

    def __init__(self, root: str, defines: Mapping[str, str]) -> None:
        self.root = root
        self.answers: dict[str, Answer] = {}
        self._defines = defines
        self._saved = read_answers(root)
        self._count = 0
        self._has_prompted = False
        self._outline = outline_of(_script(root))
        # Now, since a -D may give one whose question comes late, or on a branch not taken.
        for name in self._outline.secrets:
            declare_secret(name)

    def answer(self, question: Question) -> str:
        """A name that is asked again keeps its answer. Raises UserError."""
        self._count += 1
        if self._count > _MOST_QUESTIONS:
            limit = f"the limit of {_MOST_QUESTIONS:,}"
            raise UserError(f"{question.place}: more questions than {limit}; is it in a loop?")
        name = question.name
        if question.secret:
            declare_secret(name)
        if name in self.answers:
            value = _checked(question, self.answers[name].value, question.place)
        elif name in self._defines:
            value = _checked(question, self._defines[name], f"-D {name}")
        else:
            value = self._find(question)
        self.answers.setdefault(name, Answer(name, question.text, value))
        return value

    def conclude(self) -> None:
        """Warn of saved lines that look as if they had an effect, and never can."""
        asked = self._outline.names.union(self.answers)
        for name, saved in self._saved.items():
            if self._outline.is_complete and name not in asked:
                cause = f"{name} is ignored, since {CONFIGURATION} doesn't ask for it"
                terminal.show(f"tonga: warning: {saved.place}: {cause}{suggestion(name, asked)}\n")

    def _find(self, question: Question) -> str:
        if saved := self._saved.get(question.name):
            return _checked(question, saved.value, saved.place)
        if terminal.is_attended():
            if not self._has_prompted:
                terminal.show(f"tonga: these answers are for this run; {self._saver} saves them\n")
            self._has_prompted = True
            return self._put(question, question.default)
        if question.default is None:
            raise self._unanswered(question, f", or run {self._saver}")
        return question.default

    @property
    def _saver(self) -> str:
        folder = shown_path(self.root)
        return f"`{shlex.join(['tonga', 'configure', *[folder] * (folder != '.')])}`"

    def _put(self, question: Question, offered: str | None) -> str:
        """Ask until the answer will do. Piped answers get one try, or the rest would shift."""
        typed = os.isatty(0)
        while True:
            line = terminal.prompt(self._masked(_wording(question, offered)), question.secret)
            if line is None and typed:
                raise self._unanswered(question, "")
            value = (line if question.secret else (line or "").strip()) or offered
            if value is None and not typed:
                raise self._unanswered(question, ", or a line for it on standard input")
            if value is None:
                terminal.show("This one needs an answer.\n")
            elif typed and (objection := question.objection_to(value)):
                terminal.show(f"{objection}\n")
            else:
                return _checked(question, value, "standard input")

    def _unanswered(self, question: Question, other_way: str) -> UserError:
        name, text = question.name, self._masked(question.text)
        advice = f"give -D {name}={'|'.join(question.choices) or 'VALUE'}{other_way}"
        return UserError(f'{question.place}: {name} has no answer to "{text}": {advice}')

    def _masked(self, text: str) -> str:
        values = {name: answer.value for name, answer in self.answers.items()}
        return Mask(secrets_among({**os.environ, **self._defines, **values})).text(text)


class Review(Interview):
    """`tonga configure`'s: it asks all that -D doesn't answer, offering the saved answers."""

    def _find(self, question: Question) -> str:
        saved = self._saved.get(question.name)
        if saved and (objection := question.objection_to(saved.value)):
            terminal.show(f"{saved.place}: {objection}\n")
            return self._put(question, None)
        return self._put(question, saved.value if saved else question.default)


class Replay(Interview):
    """An agent's: the harness's answers, and nobody to ask."""

    def __init__(
        self, root: str, defines: Mapping[str, str], theirs: Iterable[tuple[str, str, bool]]
    ) -> None:
        """`theirs` has each answer's name and value, and whether it is a secret."""
        super().__init__(root, defines)
        self._theirs = {}
        for name, value, secret in theirs:
            self._theirs[name] = value
            if secret:
                declare_secret(name)

    def _find(self, question: Question) -> str:
        value = self._theirs.get(question.name, question.default)
        if value is None:
            raise self._unanswered(question, " to the harness, which wasn't asked this")
        return _checked(question, value, "the harness's answer")


def _script(root: str) -> str:
    from tonga.sh.execute.scripts import read_source

    try:
        return read_source(os.path.join(root, CONFIGURATION))
    except OSError:
        return ""  # Its shell will say why.


def _checked(question: Question, value: str, source: str) -> str:
    if objection := question.objection_to(value):
        raise UserError(f"{source}: {objection}")
    return value


def _wording(question: Question, offered: str | None) -> str:
    words = [question.text.rstrip()]
    if question.choices:
        words.append(f"({', '.join(question.choices)})")
    if offered is not None:
        words.append("[hidden]" if question.secret and offered else f"[{offered}]")
    return " ".join(words) + " "
