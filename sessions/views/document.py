"""A result as a neutral document. The terminal, Markdown, LaTeX and HTML only draw documents."""

from collections.abc import Sequence
from typing import Any

from probtui.core.base.numbers import Number, decimal_text, exact_text, fraction_width, is_approximate, is_formula
from probtui.core.base.words import counted, magnitude
from probtui.core.document.figures import Bar, Grid, Marked
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Claim, Detail, Outline, Step, outline
from probtui.core.probability.query import Row
from probtui.sessions.views.result import Result
from probtui.sessions.walks.walk import Frame

Block = Claim | Outline

SHORT_FRACTION = 32  # characters; a longer fraction is for opening, not for reading
_SHORT_DERIVATION = 10


def document(result: Result, detail: Detail = Detail.NONE) -> list[Block]:
    """The working, then the answer, so that the answer is what stays on the screen."""
    if view := result.view:
        pictured = [view.frame.picture] if view.frame.picture and view.number == view.walk.first else []
        return [
            Marked(f"{view.walk.title}: {view.place}. {view.frame.title}", "heading"),
            *pictured,
            *frame_blocks(view.frame),
        ]
    detail = max(detail, result.detail, result.least)
    working: list[Block] = []
    if result.derive and detail:
        steps = result.steps
        if detail == Detail.BRIEF and len(steps) > _SHORT_DERIVATION and not result.least:
            steps = [Step("Working", [f"{len(steps)} steps; `steps` shows them all"], lambda: result.steps)]
        outlines = outline(steps, detail)
        working = [*outlines, *(_rechecked(outlines) if detail > Detail.BRIEF else [])]
    return [*working, *answer_blocks(result, detail)]


def frame_blocks(frame: Frame) -> list[Block]:
    return [outline([part], Detail.BRIEF)[0] if isinstance(part, Step) else part for part in frame.content]


def answer_blocks(result: Result, detail: Detail = Detail.NONE) -> list[Block]:
    if result.error:
        hint = [Marked(f"hint: {result.error.hint}", "note")] if result.error.hint else []
        return [Marked(f"error: {result.error.message}", "bad"), *hint]
    blocks: list[Block] = list(result.figures)
    digits, rows = result.settings.digits, result.rows[: result.shown]
    if result.keyless or (len(rows) == 1 and not rows[0].key):
        blocks.append(Marked(f"{result.query or ''} {single_value(rows[0].value, digits)}".strip(), "answer"))
    elif rows:
        blocks += [Marked(result.query, "heading")] if result.query else []
        header = [*result.columns] if len(result.columns) > 1 else []
        blocks.append(Grid(header, _Rows(rows, digits, result.bars), len(result.rows) - len(rows)))
    blocks += _long_fractions([rows[0]._replace(key=())] if result.keyless else rows, detail)
    notes = [Marked(note, "note") for note in result.notes]
    if result.holds is not None:
        blocks += [] if rows else [Marked(result.query, "heading")]
        notes[0] = Marked(f"{'✓' if result.holds else '✕'} {result.notes[0]}", "good" if result.holds else "bad")
    if result.by_course:  # first, since the number that follows is not the one typed
        blocks.insert(0, notes.pop(0))
    return [*blocks, *notes, *result.closing]


def decimal_cell(value: Number, digits: int) -> str:
    return "" if is_formula(value) else ("≈" if is_approximate(value) else "") + decimal_text(value, digits)


def exact_cell(value: Number, widest: int = SHORT_FRACTION) -> str:
    """The fraction if it is short enough to read."""
    if is_formula(value):
        return TEXT.write(value)
    return "" if is_approximate(value) or fraction_width(value) > widest else exact_text(value) or ""


def single_value(value: Number, digits: int, widest: int = SHORT_FRACTION) -> str:
    """As in `= 17/71 ≈ 0.2394`."""
    exact = exact_cell(value, widest)
    if is_formula(value) or (exact and value.denominator == 1):
        return f"= {exact}"
    sign = "=" if exact and (value * 10**digits).denominator == 1 else "≈"
    return f"{'= ' + exact + ' ' if exact else ''}{sign} {decimal_text(value, digits)}"


class _Rows(Sequence[Sequence[Any]]):
    """The answer's rows as cells, made as they are read."""

    def __init__(self, rows: Sequence[Row], digits: int, bars: bool) -> None:
        self.rows, self.digits, self.bars = rows, digits, bars

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        key, value = self.rows[index]
        repeats = (
            index > 0 and len(key) == 2 and self.rows[index - 1].key[0] == key[0] and self.rows[index - 1].key != key
        )
        labels = ("", key[1]) if repeats else key
        if value is None:
            return labels
        bar = [Bar(0.0 if is_formula(value) else float(value))] if self.bars else []
        if isinstance(value, int) and not self.bars:  # a count
            return (*labels, Marked(magnitude(value), "answer"))
        return (*labels, *bar, Marked(decimal_cell(value, self.digits), "answer"), Marked(exact_cell(value), "exact"))


def _long_fractions(rows: Sequence[Row], detail: Detail) -> list[Outline]:
    long = [
        row for row in rows if row.value is not None and not is_approximate(row.value) and not exact_cell(row.value)
    ]
    if not long:
        return []
    widest = max(fraction_width(row.value) for row in long)
    step = Step(
        "Exact",
        [f"{counted(len(long), 'fraction')} of up to about {widest:,} digits"],
        lambda: (Step(", ".join(row.key), [exact_text(row.value) or ""]) for row in long),
        Detail.BRIEF if len(long) * widest <= 500 else Detail.FULL if len(long) * widest <= 20_000 else Detail.ALL,
    )
    return outline([step], max(detail, Detail.BRIEF))


def _rechecked(outlines: Sequence[Outline]) -> list[Block]:
    from probtui.core.document.recheck import recheck

    checked, wrong = recheck(outlines)
    if wrong:
        return [Marked(f"This does not hold, which is a fault in probtui: {TEXT.write(line)}", "bad") for line in wrong]
    return [Marked(f"✓ sympy re-evaluated {counted(checked, 'equation')}, and agrees.", "dim")] if checked else []
