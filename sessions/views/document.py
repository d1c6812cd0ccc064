"""An answer as a neutral document. The terminal, Markdown, LaTeX and HTML only draw documents."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

from probtui.core.base.numbers import (
    Number,
    as_float,
    fraction_width,
    is_closed_form,
    is_formula,
    is_rational,
    typed_text,
)
from probtui.core.base.words import counted, magnitude
from probtui.core.document import hints, notation, recheck
from probtui.core.document.answers import Answer, Display, Failure, Item, Listing, Numbers, Shown, Verdict, Working
from probtui.core.document.figures import Bar, Cell, Grid, Marked
from probtui.core.document.step import Claim, Detail, Outline, Step, outline
from probtui.core.document.values import decimal_cell, exact_cell, single_value
from probtui.core.probability.conditional import Row
from probtui.sessions.state import Settings
from probtui.sessions.views import long_distribution
from probtui.sessions.views.notation import frame_content, written_claims, written_steps

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View

Block = Claim | Outline

_SHORT_DERIVATION = 10  # steps; a longer one stays folded unless it is asked for
_MOST_LISTED_STATES = 40  # of a distribution over whole numbers; more would scroll its mass out of sight
_RECHECK_SECONDS = 2.0  # of the processor; only the working of a large network needs more


def document(answer: Answer, settings: Settings, detail: Detail = Detail.NONE) -> list[Block]:
    """The working, then the answer, so that the answer is what stays on the screen."""
    if isinstance(answer, Shown):
        view = answer.view
        heading = Marked(f"{view.walk.title}: {view.place}. {view.frame.title}", "heading")
        pictures = [view.frame.picture] if view.frame.picture and view.number == view.walk.first else []
        return [heading, *pictures, *frame_blocks(view, settings)]
    if answer.working and answer.working.always_shown:
        detail = max(detail, Detail.BRIEF)
    working = _working_blocks(answer.working, settings, detail) if answer.working else []
    return [*working, *answer_blocks(answer, settings, detail)]


def frame_blocks(view: "View", settings: Settings) -> list[Block]:
    parts = frame_content(view, settings)
    return [outline([part], Detail.BRIEF)[0] if isinstance(part, Step) else part for part in parts]


def _working_blocks(working: Working, settings: Settings, detail: Detail) -> list[Block]:
    if not working.derive or not detail:
        return []
    steps = written_steps(working, settings)
    essential = [step for step in steps if not step.is_aside]
    if detail == Detail.BRIEF and len(essential) > _SHORT_DERIVATION and not working.always_shown:
        steps = [Step("Working", [f"{len(essential)} steps; `steps` shows them all"], lambda: essential)]
    outlines = outline(steps, detail)
    return [*outlines, *_rechecked(outlines)] if detail > Detail.BRIEF else [*outlines]


def _rechecked(outlines: Sequence[Outline]) -> list[Block]:
    report = recheck.recheck(outlines, _RECHECK_SECONDS)
    if report.wrong:
        fault = "This does not hold, which is a fault in probtui"
        return [Marked(f"{fault}: {notation.TEXT.write(line)}", "bad") for line in report.wrong]
    if not report.checked:
        return []
    if report.unchecked:
        amount = f"{report.checked:,} of the {report.checked + len(report.unchecked):,} equations"
    else:
        amount = {1: "the equation", 2: "both equations"}.get(report.checked, f"all {report.checked:,} equations")
    return [Marked(f"✓ sympy re-evaluated {amount}, and agrees.", "dim")]


def answer_blocks(answer: Answer, settings: Settings, detail: Detail = Detail.NONE) -> list[Block]:
    """All but the working."""
    digits = settings.digits
    notes: list[Block] = [Marked(note, "note") for note in answer.notes]
    match answer:
        case Failure(error=error):
            hints = [Marked(f"hint: {error.hint}", "note")] if error.hint else []
            return [Marked(f"error: {error.message}", "bad"), *hints]
        case Numbers() | Listing() if answer.display.in_figures and answer.figures:
            body = [*_long_fractions(answer.rows, detail), *notes]
        case Numbers() | Listing():
            body = [*_row_blocks(answer, digits, detail), *notes]
        case Verdict():
            body = _verdict_blocks(answer, digits, detail)
        case _:
            body = notes
    return [*written_claims(answer.figures, settings), *body, *written_claims(answer.closing, settings)]


def _verdict_blocks(answer: Verdict, digits: int, detail: Detail) -> list[Block]:
    first, *others = answer.notes
    verdict = Marked(f"✓ {first}", "good") if answer.holds else Marked(f"✕ {first}", "bad")
    notes = [Marked(note, "note") for note in others]
    subject = _row_blocks(answer.numbers, digits, detail) if answer.numbers else [Marked(answer.title or "", "heading")]
    if answer.numbers and answer.numbers.display.in_figures and answer.figures:
        subject = []
    if answer.by_course:  # first, since the number that follows is not the one typed
        return [verdict, *subject, *notes]
    return [*subject, verdict, *notes]


def _row_blocks(answer: Numbers | Listing, digits: int, detail: Detail) -> list[Block]:
    rows = answer.rows[: answer.display.most_rows]
    if not rows:
        return []
    first = rows[0]
    if first.value is not None and (answer.display.keyless or (len(rows) == 1 and not first.key)):
        line = f"{answer.title or ''} {single_value(first.value, digits)}".strip()
        if is_closed_form(first.value):  # the question may be its own answer, as sqrt(2) is
            line = line.removeprefix(f"{exact_cell(first.value)} = ")
        return [Marked(line, "answer"), *_long_fractions([Row((), first.value)], detail)]
    header = [*answer.columns] if len(answer.columns) > 1 else []
    grid = Grid(header, _Rows(rows, digits, answer.display), len(answer.rows) - len(rows))
    headings = [Marked(answer.title, "heading")] if answer.title else []
    return [*headings, *(_summary(answer, digits, detail) or [grid]), *_long_fractions(rows, detail)]


def _summary(answer: Numbers | Listing, digits: int, detail: Detail) -> list[Claim]:
    """Of a long distribution. A key and `steps all` give every row."""
    is_long = len(answer.rows) > _MOST_LISTED_STATES and answer.display == Display()
    if not isinstance(answer, Numbers) or not is_long or detail in (Detail.KEY, Detail.ALL):
        return []
    return long_distribution.summary(answer, digits)


class _Rows(Sequence[Sequence[Cell]]):
    """The answer's rows as cells, made as they are read."""

    def __init__(self, rows: Sequence[Row | Item], digits: int, display: Display) -> None:
        self.rows = rows
        self.digits = digits
        self.display = display

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Sequence[Cell]]: ...
    def __getitem__(self, index: int | slice) -> Sequence[Cell] | Sequence[Sequence[Cell]]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        labels, value = self._labels(index), self.rows[index].value
        if value is None:
            return labels
        if isinstance(value, int) and not self.display.bars:  # a count
            return (*labels, Marked(magnitude(value), "answer"))
        has_length = not is_formula(value) and self.display.barless.isdisjoint(self.rows[index].key[:1])
        bars: list[Cell] = []
        if self.display.bars:
            bars.append(Bar(as_float(value) if has_length else 0.0))
        return (*labels, *bars, Marked(decimal_cell(value, self.digits), "answer"), Marked(exact_cell(value), "exact"))

    def _labels(self, index: int) -> tuple[str, ...]:
        """A variable's name stands only beside the first of its states."""
        key = self.rows[index].key
        if index > 0 and len(key) == 2:
            above = self.rows[index - 1].key
            if above[0] == key[0] and above != key:
                return "", key[1]
        return key


def _long_fractions(rows: Sequence[Row | Item], detail: Detail) -> list[Outline]:
    """The fractions and closed forms that are too long for their rows, folded."""
    long: list[tuple[tuple[str, ...], Number]] = []
    for key, value in rows:
        if value is not None and (is_rational(value) or is_closed_form(value)) and not exact_cell(value):
            long.append((key, value))
    if not long or detail == Detail.KEY:  # on paper nothing unfolds
        return []
    widths = [fraction_width(value) for _, value in long if is_rational(value)]
    summary = hints.hinted(counted(len(long), "long closed form"), "`steps all` shows every term")
    if len(widths) == len(long):
        fractions = f"{counted(len(long), 'fraction')} of up to about {max(widths):,} digits"
        summary = hints.hinted(fractions, "`steps all` shows every digit")
    step = Step(
        "Exact",
        [summary],
        lambda: (Step(", ".join(key), [typed_text(value) or ""]) for key, value in long),
        Detail.ALL,
    )
    return outline([step], max(detail, Detail.BRIEF))
