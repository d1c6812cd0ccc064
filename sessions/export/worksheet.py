"""A session as a paper: the user's comments, each model when it is first used, and the questions."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.base.words import counted
from probtui.core.document.figures import Grid, Marked, Plot
from probtui.core.document.pictures import WHOLE_DIAGRAM, network_drawing, table_grid, table_title
from probtui.core.document.step import Detail
from probtui.sessions.state import State
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.views.document import Block, document
from probtui.sessions.views.result import Result

_FORMATS = {".md": "markdown", ".markdown": "markdown", ".tex": "latex", ".html": "html", ".htm": "html"}
_LARGEST_DRAWN = 4 * WHOLE_DIAGRAM  # variables; a larger diagram does not fit a page
_PLOT_ROWS = 10  # about so many points stand for a curve

Questions = Sequence[tuple[str, Callable[[], Result]]]


def paper_entries(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, with the lines of each loaded file that asks something."""

    def asks(entry: Entry) -> bool:
        return bool(entry.loaded and any(inner.is_question for inner in flattened(entry.loaded.entries)))

    return list(flattened(entries, asks))


def check_format(path: Path) -> None:
    if suffix(path) not in (*_FORMATS, ".json"):
        raise ProbError(f"cannot export to {path.name}", "use .md, .tex, .html or .json")


def exported(entries: Sequence[Entry], path: Path, with_answers: bool) -> tuple[str, int]:
    """The file's text, and how many questions it holds. The entries must have their working."""
    questions = {entry: _questions(entry) for entry in entries if entry.state and not entry.result.repeats}
    count = sum(map(len, questions.values()))
    if suffix(path) == ".json":
        return _json(questions, with_answers), count
    title = next(
        (entry.state.notebook.title for entry in questions if entry.state and entry.state.notebook.title), path.stem
    )
    heading = f"{title}: {'answer key' if with_answers else 'worksheet'}"
    blocks = [
        _as_table(block) if isinstance(block, Plot) else block for block in _blocks(entries, questions, with_answers)
    ]
    return import_module(f"{__package__}.{_FORMATS[suffix(path)]}").page(heading, blocks), count


def _json(questions: Mapping[Entry, Questions], with_answers: bool) -> str:
    objects = [
        {**solve().to_json(Detail.ALL), "input": entry.line} if with_answers else {"query": text}
        for entry, asked in questions.items()
        for text, solve in asked
    ]
    return json.dumps(objects, ensure_ascii=False, indent=1) + "\n"


def _questions(entry: Entry) -> Questions:
    result = entry.result
    return result.set_questions or [(result.question or result.query or entry.line.strip(), lambda: result)]


def _is_comment(entry: Entry) -> bool:
    return entry.line.lstrip().startswith("#")


def _blocks(entries: Sequence[Entry], questions: Mapping[Entry, Questions], with_answers: bool) -> Iterator[Block]:
    shown_model: object = None
    number = 0
    for are_comments, group in groupby(progress.tracked("exporting", entries), _is_comment):
        if are_comments:
            yield " ".join(entry.line.strip().lstrip("#").strip() for entry in group)
            continue
        for entry in group:
            if entry not in questions or not entry.state:
                continue
            model = entry.state.network, entry.state.facts
            if model != shown_model:
                shown_model = model
                yield from _model(entry.state)
            for text, solve in questions[entry]:
                number += 1
                yield Marked(f"{number}. {text}", "section")
                yield from document(solve(), Detail.ALL) if with_answers else [Marked("", "blank")]


def _model(state: State) -> Iterator[Block]:
    network = state.network
    if not network:
        return
    yield Marked("The model", "section")
    if state.facts:
        yield from map(str, state.facts)
        return
    if len(network) > _LARGEST_DRAWN:
        yield f"{state.notebook.title}, with {counted(len(network), 'variable')}."
        return
    yield network_drawing(network, (), {}, list(network.tables))
    for table in network if len(network) <= WHOLE_DIAGRAM else ():
        if not table.is_blank:
            yield from (Marked(table_title(table), "heading"), table_grid(table))


def _as_table(plot: Plot) -> Grid:
    rows = [
        (name, f"{x:.4g}", f"{y:.4g}")
        for name, points in plot.series.items()
        for x, y in points[:: max(len(points) // _PLOT_ROWS, 1)]
    ]
    return Grid([plot.title, plot.x_label, "value"], rows)
