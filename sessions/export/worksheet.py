"""A session as a worksheet or its key: the user's comments, each model when it is first used, and the questions."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.document.answers import Json, Numbers, Question, Questions
from probtui.core.document.figures import Marked, Plot
from probtui.core.document.step import Detail
from probtui.core.models.facts import Facts
from probtui.sessions.export import html, latex, markdown
from probtui.sessions.export.common import plot_table
from probtui.sessions.export.setting import Condition, condition_blocks, model_blocks, standing_conditions
from probtui.sessions.state import State
from probtui.sessions.views.as_json import tabular
from probtui.sessions.views.document import Block, document
from probtui.sessions.views.result import Result

_PAGES = {".md": markdown.page, ".markdown": markdown.page, ".tex": latex.page, ".html": html.page, ".htm": html.page}


class Line(NamedTuple):
    """A line of the session, with its working."""

    text: str
    result: Result
    state: State | None  # in which it was asked, if it is a question

    @property
    def is_comment(self) -> bool:
        return self.text.lstrip().startswith("#")

    @property
    def questions(self) -> Sequence[Question]:
        answer = self.result.answer
        if not self.state or self.result.repeats:
            return []
        if isinstance(answer, Questions):
            return answer.questions
        table = tabular(answer)
        wording = table.question if isinstance(table, Numbers) else None
        return [Question(wording or answer.title or self.text.strip(), lambda: answer)]

    @property
    def conditions(self) -> list[Condition]:
        """A quiz is on the model alone."""
        if not self.state or isinstance(self.result.answer, Questions):
            return []
        return standing_conditions(self.state)


def check_format(path: Path) -> None:
    if suffix(path) not in (*_PAGES, ".json"):
        raise ProbError(f"cannot export to {path.name}", "use .md, .tex, .html or .json")


def exported(lines: Sequence[Line], path: Path, with_answers: bool) -> tuple[str, int]:
    """The file's text, and how many questions it holds."""
    count = sum(len(line.questions) for line in lines)
    if suffix(path) == ".json":
        objects = [_json(line, question, with_answers) for line in lines for question in line.questions]
        return json.dumps(objects, ensure_ascii=False, indent=1) + "\n", count
    heading = f"{_model_title(lines) or path.stem}: {'answer key' if with_answers else 'worksheet'}"
    blocks = [plot_table(block) if isinstance(block, Plot) else block for block in _blocks(lines, with_answers)]
    return _PAGES[suffix(path)](heading, blocks), count


def _model_title(lines: Sequence[Line]) -> str:
    """Of the first model that has one and is asked about."""
    for line in lines:
        if line.state and line.questions and line.state.notebook.title:
            return line.state.notebook.title
    return ""


def _json(line: Line, question: Question, with_answer: bool) -> Json:
    fields: dict[str, Json] = {"query": question.text}
    if with_answer:
        fields = replace(line.result, answer=question.solve(), input=line.text).to_json(Detail.ALL)
    if line.conditions:
        fields["standing"] = [str(condition) for condition in line.conditions]
    return fields


def _blocks(lines: Sequence[Line], with_answers: bool) -> Iterator[Block]:
    sheet = _Sheet(with_answers)
    for are_comments, group in groupby(progress.tracked("exporting", lines), lambda line: line.is_comment):
        if are_comments:
            yield " ".join(line.text.strip().lstrip("#").strip() for line in group)
            continue
        for line in group:
            if line.state and line.questions:
                yield from sheet.setting(line.state, line.conditions)
                yield from sheet.questions(line)


class _Sheet:
    """Remembers what has been stated so far, so that it is stated again only when it changes."""

    def __init__(self, with_answers: bool) -> None:
        self._with_answers = with_answers
        self._model: object = None
        self._conditions: Sequence[Condition] = []
        self._number = 0

    def setting(self, state: State, conditions: Sequence[Condition]) -> Iterator[Block]:
        facts = state.model.facts if isinstance(state.model, Facts) else ()
        is_new_model = (state.network, facts) != self._model
        if is_new_model:
            yield from model_blocks(state)
        if conditions != self._conditions or (conditions and is_new_model):
            yield from condition_blocks(state, conditions)
        self._model, self._conditions = (state.network, facts), conditions

    def questions(self, line: Line) -> Iterator[Block]:
        for question in line.questions:
            self._number += 1
            yield Marked(f"{self._number}. {question.text}", "section")
            if self._with_answers:
                yield from document(question.solve(), line.result.settings.digits, Detail.ALL)
            else:
                yield Marked("", "blank")
