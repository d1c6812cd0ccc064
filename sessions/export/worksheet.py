"""An assignment as a worksheet or its key: the author's prose, each model when it is first used, and the questions."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from probtui.core.base import progress
from probtui.core.document.answers import Json, Listing, Numbers
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Detail, plain
from probtui.sessions.export import html, latex, markdown
from probtui.sessions.export.directions import directions, statement
from probtui.sessions.export.problem import Item, Problem, Prose, problems_in
from probtui.sessions.export.setting import MOST_ROWS, Parts, evidence_blocks, setting_parts, standing_texts
from probtui.sessions.export.solutions import Solutions
from probtui.sessions.views.document import Block

_PAGES = {".md": markdown.page, ".markdown": markdown.page, ".tex": latex.page, ".html": html.page, ".htm": html.page}
SUFFIXES = (*_PAGES, ".json")
_LONGEST_HEADING = 140  # characters, or two lines; a longer wording is a paragraph


def page_text(items: Sequence[Item], suffix: str, title: str, working: Detail | None) -> str:
    """The key with so much working or, with None, the worksheet."""
    if suffix == ".json":
        return json.dumps(list(_objects(problems_in(items), working)), ensure_ascii=False, indent=1) + "\n"
    heading = f"{title}: {'worksheet' if working is None else 'answer key'}"
    return _PAGES[suffix](heading, list(_blocks(items, working)))


class _Stated:
    """Remembers what has been stated so far, so that it is stated again only when it changes."""

    def __init__(self, for_key: bool) -> None:
        self._for_key = for_key
        self._parts: Parts = {}
        self._standing: Sequence[str] = []
        self._has_stated_evidence = False

    def changes(self, problem: Problem) -> Iterator[Claim]:
        parts = {name: part for name, part in setting_parts(problem, self._for_key).items() if part}
        if self._is_only_renamed(problem, parts):
            yield Marked("Changes to the model", "section")
            yield " ".join([*problem.renamings, "Every number stays."])
            self._parts = parts
        changed = {name: part for name, part in parts.items() if self._parts.get(name) != part}
        gone = self._parts.keys() - parts.keys()
        if problem.edited:  # the data of EM is stated with its own question, and stands after that
            gone.discard(("data", ""))
        is_new = bool(gone) or len(changed) == len(parts)
        if is_new and parts:
            yield Marked("The model", "section")
            changed = parts
        elif changed:
            yield Marked("Changes to the model", "section")
        for name, part in changed.items():
            yield from part if is_new else _changed_rows(self._parts.get(name, ()), part)
        standing = [] if problem.is_on_corpus else standing_texts(problem.state)
        stated = [] if is_new else self._standing  # a new model starts with no evidence
        if standing != stated and not problem.is_on_corpus:
            yield from evidence_blocks(problem.state)
            if standing and not self._has_stated_evidence:
                yield Marked("A probability is under only the conditions that are written in it.", "note")
                self._has_stated_evidence = True
        self._parts, self._standing = parts, standing

    def _is_only_renamed(self, problem: Problem, parts: Parts) -> bool:
        """Not if the model is now stated in another way, as a family is once it is edited."""
        has_same_kinds = sorted(kind for kind, _ in parts) == sorted(kind for kind, _ in self._parts)
        is_stated_as_it_is = not problem.edited and problem.command not in ("learn", "update", "heredity")
        return bool(problem.renamings) and is_stated_as_it_is and has_same_kinds and parts != self._parts


def _changed_rows(old: Sequence[Claim], new: Sequence[Claim]) -> Sequence[Claim]:
    """Of a table that has kept its shape. Any other part is stated whole."""
    match old, new:
        case [Marked() as heading, Grid() as before], [Marked(), Grid() as after] if heading == new[0]:
            rows = [row for row, earlier in zip(after.rows, before.rows) if row != earlier]
            has_shape = before.header == after.header and len(before.rows) == len(after.rows)
            if has_shape and 0 < len(rows) < len(after.rows):
                return [Marked(f"{plain(heading)}: the rows that change", "heading"), after._replace(rows=rows)]
    return new


def _blocks(items: Sequence[Item], working: Detail | None) -> Iterator[Block]:
    stated = _Stated(for_key=working is not None)
    solutions = Solutions(working or Detail.NONE)
    number = 0
    for item in progress.tracked("exporting", items):
        if isinstance(item, Prose):
            if working is not None or not item.is_for_key:
                yield item.text
            continue
        number += 1
        if not item.is_in_words:
            yield from stated.changes(item)
        yield from _question(number, item)
        if working is None:
            yield from _instructions(item)
            yield Marked("", "blank")
        else:
            yield from solutions.blocks(number, item, is_titled=not _is_headed_by_words(item))
    yield from solutions.closing()


def _is_headed_by_words(problem: Problem) -> bool:
    return 0 < len(problem.wording) <= _LONGEST_HEADING


def _question(number: int, problem: Problem) -> Iterator[Claim]:
    if _is_headed_by_words(problem):
        yield Marked(f"{number}. {problem.wording}", "section")
        return
    yield Marked(f"{number}. {statement(problem)}", "section")
    if problem.wording:
        yield problem.wording


def _instructions(problem: Problem) -> Iterator[Claim]:
    if _is_headed_by_words(problem):
        yield f"In symbols: {statement(problem)}"
    text = directions(problem)
    if text:
        yield text
    yield from cases_to_classify(problem)


def cases_to_classify(problem: Problem) -> list[Grid]:
    answer = problem.answer
    return [answer.cases(MOST_ROWS)] if isinstance(answer, Listing | Numbers) and answer.cases else []


def _objects(problems: Sequence[Problem], working: Detail | None) -> Iterator[Json]:
    for problem in progress.tracked("exporting", problems):
        fields: dict[str, Json]
        if working is None:
            setting = {} if problem.is_in_words else setting_parts(problem)
            parts = [*setting.values(), cases_to_classify(problem)]
            given = [_claim_json(claim) for part in parts for claim in part]
            fields = {"query": statement(problem), "directions": directions(problem), "given": given}
        else:
            fields = replace(problem.result, input=problem.line, detail=Detail.NONE).to_json(working)
        if problem.wording:
            fields["wording"] = problem.wording
        if problem.state.evidence and not problem.is_on_corpus:
            fields["standing"] = standing_texts(problem.state)
        yield fields


def _claim_json(claim: Claim) -> Json:
    if not isinstance(claim, Grid):
        return plain(claim)
    rows = [[plain(cell) for cell in row] for row in claim.rows]
    return {"header": [plain(cell) for cell in claim.header], "rows": rows, "omitted": claim.omitted}
