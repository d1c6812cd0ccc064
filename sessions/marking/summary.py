"""The class's marks as a document: a line for each submission, and then the commonest mistakes in each question."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean, median

from probtui.core.base.words import counted
from probtui.core.document.figures import Bar, Cell, Grid, Marked
from probtui.core.tutor.verdicts import UNANSWERED
from probtui.sessions.marking.gradebook import question_titles
from probtui.sessions.marking.marks import MISSING, UNREADABLE, Mark, Report
from probtui.sessions.views.document import Block

_COMMONEST = 3  # mistakes of one question
_MOST_NOTES = 5  # of one submission; the gradebook and the JSON have them all


def summary(reports: Sequence[Report]) -> list[Block]:
    students = Grid(["file", "score", "questions", "mistakes"], list(map(_student_row, reports)))
    scores = [report.score for report in reports]
    titles = question_titles(reports)
    totals = (
        f"{counted(len(reports), 'submission')}: mean {mean(scores):.1f} of {len(titles)}, median {median(scores):g}."
    )
    return [students, "", *_by_question(titles, reports), *_notes(reports), Marked(totals, "answer")]


def _student_row(report: Report) -> list[Cell]:
    role = "good" if report.score == len(report.marks) else "answer"
    numbers: dict[str, list[str]] = {}
    for number, mistake in report.mistakes:
        numbers.setdefault(mistake, []).append(f"Q{number}")
    mistakes = [f"{' '.join(questions)} {mistake}" for mistake, questions in numbers.items()]
    return [
        Marked(str(report.path), "name"),
        Marked(f"{report.score}/{len(report.marks)}", role),
        " ".join(map(_sign, report.marks)),
        Marked(report.error, "bad") if report.error else Marked(", ".join(mistakes), "note"),
    ]


def _sign(mark: Mark) -> str:
    if mark.is_right:
        return "✓"
    return "·" if mark.mistake in (MISSING, UNANSWERED, UNREADABLE) else "✕"


def _by_question(titles: Sequence[str], reports: Sequence[Report]) -> list[Block]:
    """Of the files that could be read."""
    rows: list[list[Cell]] = []
    for place, title in enumerate(titles):
        marks = [report.marks[place] for report in reports if not report.error and place < len(report.marks)]
        if not marks:
            continue
        right = sum(mark.is_right for mark in marks)
        counts = Counter(mark.mistake for mark in marks if mark.mistake)
        commonest = ", ".join(f"{name} ({count})" for name, count in counts.most_common(_COMMONEST))
        share = Bar(right / len(marks))
        rows.append([title, share, Marked(f"{right}/{len(marks)}", "answer"), Marked(commonest, "note")])
    return [Grid(["question", "", "right", "commonest mistakes"], rows), ""] if rows else []


def _notes(reports: Sequence[Report]) -> list[Block]:
    """What needs a teacher's eye: answers that could not be read, reasons, and lines that answer no question."""
    blocks: list[Block] = []
    for report in reports:
        unread = [mark for mark in report.marks if mark.mistake == UNREADABLE and mark.line]
        notes = [*(f"line {mark.line}: {mark.said}" for mark in unread), *report.notes]
        notes += [f"line {mark.line}: the reason is not marked: {mark.reason}" for mark in report.marks if mark.reason]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"and {counted(len(notes) - _MOST_NOTES, 'more line')}"]
        blocks += [Marked(f"{report.path}, {note}", "note") for note in notes]
    return [*blocks, ""] if blocks else []
