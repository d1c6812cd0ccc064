"""The class's marks as a CSV file, with a row for each submission and a column for each question."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text, write_text
from probtui.core.base.words import printable
from probtui.core.formats.tables.delimited import csv_text
from probtui.sessions.marking.marks import Report

_FIRST_COLUMNS = ("file", "score", "out_of")  # by which a gradebook is known


def question_titles(reports: Sequence[Report]) -> list[str]:
    """Variants may word a question with other numbers. The first wording stands for them all."""
    key = max((report.key for report in reports), key=lambda key: len(key.questions))
    return [f"Q{number}: {question.title}" for number, question in zip(key.numbers, key.questions)]


def refuse_to_replace(path: Path, inputs: Iterable[Path]) -> None:
    """Only an earlier gradebook, or an empty file, may be written over."""
    if not path.exists():
        if not path.resolve().parent.is_dir():
            raise ProbError(f"cannot write {path}: its folder does not exist")
        return
    if any(other.exists() and path.samefile(other) for other in inputs):
        raise ProbError(f"{path} is one of the files to read", "give the gradebook a name of its own")
    text = read_text(path)
    if text and not text.startswith(",".join(_FIRST_COLUMNS) + ","):
        raise ProbError(f"{path} exists, and is no gradebook", "give another name, or remove it")


def write_gradebook(path: Path, reports: Sequence[Report]) -> None:
    titles = question_titles(reports)
    has_variants = any(report.variant for report in reports)
    header = [*_FIRST_COLUMNS, *titles, "mistakes", "notes"]
    rows = []
    for report in reports:
        points = [str(int(mark.is_right)) for mark in report.marks]
        points += [""] * (len(titles) - len(points))
        mistakes = [f"Q{number} {mistake}" for number, mistake in report.mistakes]
        row = [str(report.path), str(report.score), str(len(report.marks)), *points, "; ".join(mistakes)]
        row.append(report.error or "; ".join(report.notes))
        if has_variants:
            row.append(report.variant or "")
        rows.append([printable(cell).strip() for cell in row])  # a spreadsheet looks past spaces for a formula
    if has_variants:
        header.append("variant")
    write_text(path, csv_text(list(map(printable, header)), rows))
