"""Numbers written with commas. `1,200` is 1200 or 1.2, and is read only once something has settled which."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import is_numeral

POINT, COMMA = ".", ","


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    lakhs = rf"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return re.compile(
        rf"[-+−]?(?=[{decimal}]?[0-9])(?:{thousands}|{lakhs}|[0-9]*)(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )


_PATTERNS = {POINT: _pattern(POINT, COMMA), COMMA: _pattern(COMMA, POINT)}
_GROUPING = {POINT: re.compile("[, '’]"), COMMA: re.compile("[. '’]")}
TWO_READINGS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE][-+]?[0-9]+)?")
_SAMPLE = 1000  # values: enough to tell a column of numbers from one of words


def _reading(text: str, mark: str) -> str | None:
    if not _PATTERNS[mark].fullmatch(text):
        return None
    numeral = _GROUPING[mark].sub("", text).replace(mark, POINT).replace("−", "-")  # the typeset minus
    whole = numeral.removesuffix(".0")
    return whole if whole[-1:].isdigit() else numeral


def readings(text: str) -> dict[str, str]:
    """The plain numeral that the text is, under each decimal mark that it allows."""
    found = {mark: _reading(text, mark) for mark in (POINT, COMMA)}
    return {mark: numeral for mark, numeral in found.items() if numeral}


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of these texts cannot do without, as `0,5` and `1,200.5` cannot."""
    marked = [text for text in texts if COMMA in text or POINT in text]
    shown = set()
    for mark, other in ((POINT, COMMA), (COMMA, POINT)):
        if any(not _PATTERNS[other].fullmatch(text) for text in filter(_PATTERNS[mark].fullmatch, marked)):
            shown.add(mark)
    return shown


def is_numeric(texts: Iterable[str]) -> bool:
    """Whether most of a column's values are numbers. The rest may be such as `NA`."""
    numbers = [bool(readings(text)) for text in islice(texts, _SAMPLE)]
    return 2 * sum(numbers) >= len(numbers)


def plain_numerals(
    name: str, texts: Collection[str], file_marks: Callable[[], set[str]], chosen: str | None
) -> dict[str, str]:
    """The plain numeral for each number that is not one already.

    Where a number has two readings, the column's other values settle the mark if they can, and else the file's.
    """
    mark = chosen
    doubtful = next(filter(TWO_READINGS.fullmatch, texts), None)
    if doubtful and not chosen:
        marks = marks_shown(texts) or file_marks()
        has_commas = any(COMMA in text for text in texts)
        if not has_commas and COMMA not in marks:
            mark = POINT
        elif len(marks) == 1 and has_commas:
            (mark,) = marks
        else:
            raise ambiguous(name, doubtful)
    plain = {}
    for text in texts:
        if mark != COMMA and is_numeral(text):
            continue
        numeral = _reading(text, mark or COMMA) or _reading(text, POINT) or _reading(text, COMMA)
        if numeral and chosen and not _reading(text, chosen):
            raise ProbError(f"{name} holds {text}, which is not a number if the decimal mark is `{chosen}`")
        if numeral:
            plain[text] = numeral
    return plain


def ambiguous(name: str, text: str) -> ProbError:
    found = readings(text)
    return ProbError(
        f"{name} holds {text}, which could be {float(found[POINT]):.15g} or {float(found[COMMA]):.15g}",
        "add decimal=point for the first reading, or decimal=comma for the second",
    )
