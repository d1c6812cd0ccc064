"""An answer as a JSON object."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, approximate, exact_text, is_formula
from probtui.core.document.answers import Answer, Item, Json, Listing, Numbers, Shown, Verdict
from probtui.core.document.step import Detail, Outline, Step, outline, plain
from probtui.core.probability.conditional import Row
from probtui.sessions.state import Settings
from probtui.sessions.views.notation import frame_content, written_claims, written_steps

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View

_LARGEST_FLOAT = 1e308


def tabular(answer: Answer) -> Numbers | Listing | None:
    """The part of an answer that has rows, if any has."""
    if isinstance(answer, Verdict):
        return answer.numbers
    return answer if isinstance(answer, Numbers | Listing) else None


def answer_json(answer: Answer, settings: Settings, detail: Detail) -> dict[str, Json]:
    table = tabular(answer)
    texts = map(plain, written_claims((*answer.figures, *answer.notes, *answer.closing), settings))
    fields: dict[str, Json] = {
        "query": answer.title,
        "columns": list(table.columns) if table else [],
        "rows": [_row(row) for row in table.rows] if table else [],
        "notes": [text for text in texts if text],
    }
    if isinstance(answer, Verdict):
        fields["holds"] = answer.holds
    fields |= answer.fields
    if isinstance(answer, Shown):
        fields |= _frame(answer.view, settings)
    if answer.working and answer.working.derive and detail:
        fields["steps"] = _steps(written_steps(answer.working, settings), detail)
    return fields


def error_json(error: ProbError, line: str) -> Json:
    """An error with no place of its own has that of the whole line."""
    span = error.span or (len(line) - len(line.lstrip()), len(line.rstrip()))
    return {"message": error.message, "span": [min(end, len(line)) for end in span], "hint": error.hint}


def _row(row: Row | Item) -> Json:
    key, value = row
    if type(value) is float:  # by far the commonest in long answers
        return {"key": list(key), "value": value, "exact": None}
    return {"key": list(key), "value": _float(value), "exact": exact_text(value)}


def _float(value: Number | None) -> float | None:
    if value is None or is_formula(value) or not -_LARGEST_FLOAT <= value <= _LARGEST_FLOAT:
        return None
    return float(approximate(value))


def _frame(view: "View", settings: Settings) -> dict[str, Json]:
    parts = frame_content(view, settings)
    texts = (plain(part) for part in parts if not isinstance(part, Step))
    return {
        "query": f"{view.walk.title}: {view.place}",
        "notes": [text for text in texts if text],
        "steps": _steps([part for part in parts if isinstance(part, Step)], Detail.BRIEF),
    }


def _steps(steps: Sequence[Step], detail: Detail) -> Json:
    return [_step(node) for node in outline(steps, detail)]


def _step(node: Outline) -> Json:
    substeps = [_step(child) for child in node.children]
    if node.cut:
        substeps.append({"rule": "…", "text": "more steps of the same kind", "substeps": []})
    return {"rule": node.step.rule, "text": node.step.text, "substeps": substeps}
