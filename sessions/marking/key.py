"""A key: the questions of a session file, each with the state in which it was asked."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.document.answers import Answer, Verdict
from probtui.sessions import examples
from probtui.sessions.commands.asking.letting import state_at
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.command import Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.refining import Refining
from probtui.sessions.commands.tutoring.check_lines import (
    Asked,
    Reading,
    TypedAnswer,
    by_first_that_works,
    parse_question,
    readings,
)
from probtui.sessions.commands.tutoring.checking import Check
from probtui.sessions.commands.tutoring.markers import Marker, asked_rank, marker
from probtui.sessions.commands.tutoring.typed_answers import is_markable
from probtui.sessions.commands.using import Using
from probtui.sessions.language.options import options_in
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.tokens import tokenize
from probtui.sessions.marking.meaning import Meaning, meanings
from probtui.sessions.session import Session
from probtui.sessions.storage.record import Entry
from probtui.sessions.storage.replay import replay_line
from probtui.sessions.storage.script import ScriptLine, read_script

_VARIANT = re.compile(r"\s*#.*\bvariant\W{1,3}0{0,9}(\d{1,9})\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*#\s*(\d{1,4})\.\s")
_HEADING_LINES = 10  # a variant is named at the top, though a student may put their own name above it


def variant_of(lines: Sequence[str]) -> str | None:
    """The number in a comment such as `# Variant 7`."""
    return next((found[1] for found in map(_VARIANT.match, lines[:_HEADING_LINES]) if found), None)


def normalised(line: str) -> str:
    """A line without its spaces, its comment and its capitals."""
    return " ".join(token.sign or token.text.lower() for token in tokenize(line) if token.kind != "comment")


def _solved(context: CommandContext, asked: Asked, is_one_number: bool) -> Marker:
    """A variable with no last state is unrolled afresh for each line, so there each answer is marked by `check`."""
    if not context.state.model.names.has_open or asked_rank(context, asked):
        return marker(context, asked, is_one_number)

    def answer_to(request: Request) -> Answer:
        return Refining(request, "check").run(context.supposing(context.state)).answer

    def mark(typed: TypedAnswer) -> Verdict:
        verdict = answer_to(Check([Reading(asked, typed)]))
        assert isinstance(verdict, Verdict)
        return verdict

    return Marker(answer_to(asked.request).title or asked.node.text, mark)


class KeyQuestion:
    """It is solved once, or once for each order in which students list its variables."""

    def __init__(self, context: CommandContext, asked: Asked, is_one_number: bool, follows: str) -> None:
        self.context = context
        self.follows = follows  # the last line before it that changed the state, normalised
        self.meanings = meanings(context, asked, is_one_number)
        self._asked = asked
        self._markers = {(self.meanings[0], is_one_number): _solved(context, asked, is_one_number)}
        self.title = self._markers[self.meanings[0], is_one_number].title

    def mark(self, asked: Asked, meaning: Meaning, typed: TypedAnswer) -> Verdict:
        """`asked` is a student's spelling of this question, and `meaning` is its plain meaning."""
        return self._marker(asked, meaning, typed.is_one_number).mark(typed)

    def _marker(self, asked: Asked, meaning: Meaning, is_one_number: bool) -> Marker:
        if (meaning, is_one_number) not in self._markers:
            if meaning == self.meanings[0]:
                asked = self._asked
            elif isinstance(asked.request, Evaluate) and asked.request.using.is_exact:
                # A student's own choice of method might take for ever.
                asked = asked._replace(request=asked.request._replace(using=Using()))
            self._markers[meaning, is_one_number] = _solved(self.context, asked, is_one_number)
        return self._markers[meaning, is_one_number]


class Key(NamedTuple):
    path: Path
    variant: str | None
    questions: Sequence[KeyQuestion]
    numbers: Sequence[int]  # of the questions, as the worksheet has them
    notes: Sequence[str]  # what the teacher should know of it

    @property
    def parameters(self) -> set[str]:
        return {name for question in self.questions for name in question.context.state.notebook.parameters}


def read_key(path: Path) -> Key:
    """The file runs as in a replay, so it writes nothing. Its own answers are not trusted: the model decides."""
    script, reader = read_script(path), _KeyReader(path)
    for line in script.lines:
        reader.read(line)
    if not reader.questions:
        hint = " ".join(reader.notes) or "a key is a session with lines such as P(Rain | delayed)"
        raise ProbError(f"{path.name} asks no question that can be marked", hint)
    return Key(path, variant_of([line.text for line in script.lines]), reader.questions, reader.numbers, reader.notes)


class _KeyReader:
    def __init__(self, path: Path) -> None:
        self.questions: list[KeyQuestion] = []
        self.numbers: list[int] = []
        self.notes: list[str] = []
        self._path = path
        self._session = Session()
        self._checks: set[KeyQuestion] = set()
        self._follows = ""
        self._number = 1  # of the next question

    def read(self, line: ScriptLine) -> None:
        place = f"{self._path.name}, line {line.number}"
        done = replay_line(self._session, line, self._path)
        if done.result.error:
            raise done.result.error.within(place)
        assert done.entry
        numbered = _NUMBERED.match(line.text)
        if numbered:  # a worksheet may have questions between, that are answered on paper
            self._number = max(self._number, int(numbered[1]))
        if done.entry.changed or done.entry.undone:
            self._follows = normalised(line.text)
            return
        try:
            question = _question(_context_of(self._session, self._path), done.entry, self._follows)
        except ProbError as error:
            self.notes.append(f"{place} is left out: {error.message}.")
            return
        is_check = done.entry.command == "check"
        if is_check and done.result.holds is False:
            self.notes.append(f"{place}: the key's own answer is not right. The model's is the one that counts.")
        if question:
            self._add(question, is_check)

    def _add(self, question: KeyQuestion, is_check: bool) -> None:
        """To ask and then to check is to ask once."""
        if any(is_twin(question, earlier) and (earlier in self._checks) != is_check for earlier in self.questions):
            return
        self.questions.append(question)
        self.numbers.append(self._number)
        self._number += 1
        if is_check:
            self._checks.add(question)


def _context_of(session: Session, path: Path) -> CommandContext:
    """In the session's state as it is now, with paths relative to the key."""
    frozen = session.inner(session.state)
    frozen.reading = (path,)
    return CommandContext(frozen)


def _question(context: CommandContext, entry: Entry, follows: str) -> KeyQuestion | None:
    parser = Parser(entry.line, context.state.notebook.parameters)
    if parser.values_at:
        context = context.supposing(state_at(context, parser.values_at))
    if entry.command == "check":
        parser.advance()
        return by_first_that_works(
            readings(parser), lambda each: KeyQuestion(context, each.question, each.answer.is_one_number, follows)
        )
    if not entry.is_question or entry.result.repeats or entry.command == "quiz":
        return None
    options = options_in(entry.line, context.state.model.names)
    if "seed" in options and "draws" not in options:
        raise ProbError("its answer is a matter of chance")
    if entry.command == "walk":
        parser.advance()
        if parser.ahead().kind == "end":  # it walks the last answer
            return None
    return KeyQuestion(context, parse_question(parser), False, follows) if is_markable(entry.result.answer) else None


def is_twin(question: KeyQuestion, earlier: KeyQuestion) -> bool:
    """Whether it is the same question in the same state, as when a key asks again by another method."""
    now, then = question.context.state, earlier.context.state
    is_same_state = now.model is then.model and now.evidence is then.evidence and now.notebook is then.notebook
    return is_same_state and question.meanings[0].question == earlier.meanings[0].question


class Keys:
    """One key, or a folder with a key for each variant. Those are read when a submission first needs them."""

    def __init__(self, name: str) -> None:
        path = Path(name)
        self._paths: dict[str | None, Path] = {}
        self.read: dict[Path, Key] = {}
        if path.is_dir():
            self._paths = _keys_in(path)
        else:
            self._paths = {None: path if path.exists() else examples.find(name, ".prob") or path}
        self.first = self.at(next(iter(self._paths.values())))

    @property
    def paths(self) -> list[Path]:
        return list(self._paths.values())

    def path_for(self, variant: str | None) -> Path:
        if None in self._paths:
            return self._paths[None]
        if variant is None:
            raise ProbError(
                "it does not say which variant it answers", "its first lines need `# Variant 7`, or the like"
            )
        if variant not in self._paths:
            raise ProbError(f"there is no key for variant {variant}")
        return self._paths[variant]

    def at(self, path: Path) -> Key:
        if path not in self.read:
            self.read[path] = read_key(path)
        return self.read[path]


def _keys_in(folder: Path) -> dict[str | None, Path]:
    """Where worksheets lie beside their keys, the keys are those with `key` in their names."""
    files = sorted(folder.rglob("*.prob"))
    named = [file for file in files if "key" in str(file.relative_to(folder)).lower()]
    paths: dict[str | None, Path] = {}
    for file in named or files:
        variant = variant_of([line.text for line in read_script(file).lines])
        if variant is not None and paths.setdefault(variant, file) != file:
            raise ProbError(f"{paths[variant]} and {file} are both keys of variant {variant}", "move one away")
    if not paths:
        raise ProbError(f"{folder} holds no key of a variant", "`export sheets/ variants=30` writes such keys")
    return paths
