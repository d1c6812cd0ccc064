"""`export`: the session as a worksheet, a file to fill in, a key, or a folder of variants."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import said
from probtui.core.document.step import Detail
from probtui.core.probability.names import choose
from probtui.sessions.commands.assignments.assignment import read_assignment
from probtui.sessions.commands.assignments.narration import (
    before_first_question,
    has_lesson,
    opening_paragraph,
    without_narration,
)
from probtui.sessions.commands.assignments.placeholders import with_numbers
from probtui.sessions.commands.assignments.variants import make_variants
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.files.saving import refuse_new_answers, store, store_all, target
from probtui.sessions.export.comments import excerpt
from probtui.sessions.export.fill_in import FillIn, fill_in
from probtui.sessions.export.problem import Item, Problem, Prose, problems_in
from probtui.sessions.export.setting import left_out
from probtui.sessions.export.worksheet import SUFFIXES, page_text
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, Output
from probtui.sessions.state import State
from probtui.sessions.storage.history import History
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.storage.rerun import with_working

_WORDS = ("questions", "update", "overwrite")
_OPTIONS = ("steps", "variants", "seed", "format")
_WORKING = {"none": Detail.NONE, "key": Detail.KEY, "full": Detail.FULL, "all": Detail.ALL}
_FORMATS = ("html", "md", "tex", "json", "prob")
_SHEETS, _KEYS = "worksheets", "keys"  # the folders of variants, so that each can be handed out whole
_MOST_QUOTED = 30  # comments; more would hide the rest of the answer


class Export(NamedTuple):
    """One file."""

    output: Output
    working: Detail | None  # how much of it a key shows, if the line says

    @staticmethod
    def parse(parser: Parser) -> "Export | ExportVariants":
        output, options = _output_and_options(parser)
        working = _WORKING[_one_of(options["steps"], list(_WORKING), "steps")] if "steps" in options else None
        if "variants" in options:
            return ExportVariants.of(output, options, Detail.KEY if working is None else working)
        for name in ("seed", "format"):
            if name in options:
                raise options[name].error(f"{name}= goes with variants=", "as in export sheets/ variants=30 seed=1")
        if working is not None and "questions" in output.words:
            raise options["steps"].error("a worksheet has no working", "leave out steps=, or `questions`")
        return Export(output, working)

    def run(self, context: CommandContext) -> Outcome:
        self._check_format(context.path(self.output.file))
        path, is_key = target(context, self.output), "questions" not in self.output.words
        refuses_new = is_key and "update" not in self.output.words
        entries = context.session.entries
        handed_out = entries if is_key else without_narration(entries, before_first_question)
        items = with_numbers(context.session, _assignment(context, handed_out, path.resolve().parent, refuses_new))
        problems, title = problems_in(items), _title(items, path.stem)
        if suffix(path) == ".prob":
            files = _fill_in(context.session, items, title)
            text, notes = files.key if is_key else files.questions, list(_fill_in_notes(problems, files))
        else:
            working = Detail.KEY if self.working is None else self.working
            text, notes = page_text(items, suffix(path), title, working if is_key else None), []
            if not is_key:
                notes += _left_out_notes(problems)
        if not is_key:
            notes += _withheld_notes(items, "Kept for the key")
        if not is_key and has_lesson(entries):
            notes.append("The lesson's comments from its first question on are kept for the key.")
        return Outcome(said(*store(context, path, text, counted(len(problems), "question")).notes, *notes))

    def _check_format(self, path: Path) -> None:
        if suffix(path) not in (*SUFFIXES, ".prob"):
            hint = "use .md, .tex, .html, .json or .prob; a folder is for variants=, as in export sheets/ variants=30"
            raise self.output.file.error(f"cannot export to {path.name}", hint)
        if suffix(path) == ".prob" and self.working is not None:
            raise self.output.file.error("a .prob key has no working", "leave out steps=")


class ExportVariants(NamedTuple):
    """A folder of numbered worksheets, and one of their keys."""

    output: Output
    how_many: int
    seed: Node | None
    page_suffix: str
    working: Detail

    @staticmethod
    def of(output: Output, options: Mapping[str, Node], working: Detail) -> "ExportVariants":
        count = whole(options["variants"], "variants", 1)
        limits.VARIANTS.check(count, span=options["variants"].span)
        page_format = _one_of(options["format"], _FORMATS, "format") if "format" in options else _FORMATS[0]
        return ExportVariants(output, count, options.get("seed"), f".{page_format}", working)

    def run(self, context: CommandContext) -> Outcome:
        folder, seed = self._folder(context), context.seed(self.seed)
        paths = [path for number in range(1, self.how_many + 1) for path in self._paths(folder, number)]
        for path in paths:  # before any of the work
            name = self.output.file._replace(text=str(path))
            target(context, self.output._replace(file=name))
        entries = without_narration(context.session.entries, opening_paragraph)
        items = _assignment(context, entries, folder.resolve() / _SHEETS, refuses_new=False)
        if not problems_in(items):
            raise ProbError("there are no questions to vary", "ask some first, such as P(Rain | train=delayed)")
        variants, notes = make_variants(context.session, items, self.how_many, seed)
        texts: dict[Path, str] = {}
        for number, variant in enumerate(progress.tracked("writing", variants), 1):
            title = f"{_title(items, folder.resolve().name)}, variant {number}"
            own_items = with_numbers(context.session, variant.items)
            files = _fill_in(context.session, own_items, title)
            if number == 1:
                notes += _fill_in_notes(problems_in(items), files)
            texts |= zip(self._paths(folder, number), self._texts(own_items, title, files))
        if has_lesson(context.session.entries):
            notes.append("The lesson's comments after its opening are left out, since they tell of its own numbers.")
        notes += [*_withheld_notes(items, "Left out"), *_leftover_notes(folder, texts), *store_all(context, texts)]
        summary = f"Wrote {counted(self.how_many, 'variant')} (seed {seed}) to {folder / _SHEETS}"
        return Outcome(said(summary + ("." if self._is_keyless else f", and their keys to {folder / _KEYS}."), *notes))

    @property
    def _is_keyless(self) -> bool:
        return "questions" in self.output.words

    def _folder(self, context: CommandContext) -> Path:
        folder = context.path(self.output.file)
        if suffix(folder) in (*SUFFIXES, ".prob") and not self.output.file.text.endswith("/"):
            hint = f"as in export {folder.stem}/ variants={self.how_many} format={suffix(folder)[1:]}"
            raise self.output.file.error("variants go into a folder", hint)
        return folder

    def _paths(self, folder: Path, number: int) -> list[Path]:
        """In the order of `_texts`."""
        stems = [folder / _SHEETS / f"sheet-{number:02}"]
        if not self._is_keyless:
            stems.append(folder / _KEYS / f"key-{number:02}")
        return [stem.with_suffix(ending) for stem in stems for ending in dict.fromkeys([".prob", self.page_suffix])]

    def _texts(self, items: Sequence[Item], title: str, files: FillIn) -> Iterator[str]:
        for script, working in ((files.questions, None), (files.key, self.working)):
            yield script
            if self.page_suffix != ".prob":
                yield page_text(items, self.page_suffix, title, working)


def _output_and_options(parser: Parser) -> tuple[Output, dict[str, Node]]:
    """Words and options may come in any order."""
    if parser.at("key", "worksheet") and parser.ahead().kind != "end" and not parser.touches(1):
        hint = (
            "a key is `export FILE`, and a worksheet `export FILE questions`; quote a name that begins with that word"
        )
        raise parser.unexpected("a file's name", hint)
    output = parser.output(_WORDS)
    options = parser.options(_OPTIONS, stops=_WORDS)
    while parser.at(*_WORDS):
        output = output._replace(words=output.words | {parser.advance().text.lower()})
        options |= parser.options(_OPTIONS, stops=_WORDS)
    return output, options


def _one_of(node: Node, choices: Sequence[str], option: str) -> str:
    with node.blamed():
        return choices[choose(node.text, choices, f"value of {option}=")]


def _assignment(context: CommandContext, typed: Sequence[Entry], folder: Path, refuses_new: bool) -> list[Item]:
    entries = list(flattened(typed, _loads_questions))
    if refuses_new:
        refuse_new_answers(entries)
    return read_assignment(context.session, with_working(context.session, entries), folder)


def _loads_questions(entry: Entry) -> bool:
    return bool(entry.loaded and any(inner.is_question for inner in flattened(entry.loaded.entries)))


def _title(items: Sequence[Item], default: str) -> str:
    """The model's, if all the questions are on one."""
    titles = {problem.state.notebook.title for problem in problems_in(items)}
    return (titles.pop() or default) if len(titles) == 1 else default


def _fill_in(session: History, items: Sequence[Item], title: str) -> FillIn:
    return fill_in(items, title, partial(_holds, session))


def _holds(session: History, state: State, lines: Sequence[str]) -> bool:
    inner = session.inner(state)
    return all(result.ok and result.holds is not False for result in map(inner.run, lines))


def _fill_in_notes(problems: Sequence[Problem], files: FillIn) -> Iterator[str]:
    numbers = [str(number) for number in files.unmarked]
    if len(numbers) == 1:
        yield f"`check` cannot mark question {numbers[0]}, so it stands as a comment in the .prob file."
    elif numbers:
        yield f"`check` cannot mark questions {listed(numbers)}, so they stand as comments in the .prob file."
    names = dict.fromkeys(name for problem in problems for name in problem.files)
    if names:
        yield f"The .prob file reads {listed(names, most=4)}: hand that out too, in the same place relative to it."


def _left_out_notes(problems: Sequence[Problem]) -> Iterator[str]:
    parts = dict.fromkeys(filter(None, map(left_out, problems)))
    if parts:
        yield f"The page has no room for all of {listed(parts, most=4)}: hand out its file too."


def _withheld_notes(items: Sequence[Item], fate: str) -> Iterator[str]:
    remarks = [excerpt(item.text) for item in items if isinstance(item, Prose) and item.is_for_key]
    if remarks:
        yield f"{fate}, since a comment might give an answer away: {listed(remarks, most=_MOST_QUOTED)}."
        yield "To have one on the sheet, put it directly above its line, with any number in braces, as {P(a)}."


def _leftover_notes(folder: Path, texts: Mapping[Path, str]) -> Iterator[str]:
    """Sheets of an earlier export would be handed out with these, and their keys might no longer match."""
    found = [*folder.glob(f"{_SHEETS}/sheet-*"), *folder.glob(f"{_KEYS}/key-*")]
    others = sorted(path.name for path in found if path not in texts)
    if others:
        yield f"Still there from before, and no part of this set: {listed(others, most=4)}."
