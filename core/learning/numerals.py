"""Numbers written with commas. `1,200` is 1200 or 1.2, and is read only once something has settled which."""

import re
from collections.abc import Collection, Iterable

from probtui.core.errors import ProbError
from probtui.core.formats.sheet import clean
from probtui.core.numbers import is_numeral

POINT, COMMA = ".", ","


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    lakhs = rf"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return re.compile(
        rf"[-+]?(?=[{decimal}]?[0-9])(?:{thousands}|{lakhs}|[0-9]*)(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )


_PATTERNS = {POINT: _pattern(POINT, COMMA), COMMA: _pattern(COMMA, POINT)}


def readings(text: str) -> dict[str, str]:
    """The plain numeral that the text is, under each decimal mark that it allows."""
    found = {}
    for mark, pattern in _PATTERNS.items():
        if pattern.fullmatch(text):
            found[mark] = clean(re.sub(rf"[^-+0-9eE{mark}]", "", text).replace(mark, POINT))
    return found


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of these texts cannot do without, as `0,5` and `1,200.5` cannot."""
    shown: set[str] = set()
    for text in texts:
        if COMMA in text or POINT in text:
            allowed = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text)]
            if len(allowed) == 1:
                shown.update(allowed)
    return shown


def is_numeric(texts: Iterable[str]) -> bool:
    """Whether most of a column's values are numbers. The rest may be such as `NA`."""
    numbers = [is_numeral(text) or bool(readings(text)) for text in texts]
    return 2 * sum(numbers) >= len(numbers)


def plain_numerals(
    name: str, texts: Collection[str], file_marks: Collection[str], chosen: str | None
) -> dict[str, str]:
    """The numbers of a column as plain numerals. Its own values settle the mark if they can, and else the file's."""
    if chosen != COMMA and COMMA not in file_marks and all(map(is_numeral, texts)):
        return {}
    marks = {chosen} if chosen else marks_shown(texts) or set(file_marks)
    has_commas = any(COMMA in text for text in texts)
    plain = {}
    for text in texts:
        found = readings(text)
        if chosen and found and chosen not in found:
            raise ProbError(f"{name} holds {text}, which is not a number if the decimal mark is `{chosen}`")
        if len(set(found.values())) == 1:
            plain[text] = next(iter(found.values()))
        elif found and len(marks) == 1 and (chosen or has_commas or marks == {POINT}):
            plain[text] = found[next(iter(marks))]
        elif found and (has_commas or marks):
            raise ambiguous(name, text)
    return plain


def ambiguous(name: str, text: str) -> ProbError:
    found = readings(text)
    return ProbError(
        f"{name} holds {text}, which could be {float(found[POINT]):.15g} or {float(found[COMMA]):.15g}",
        "add decimal=point for the first reading, or decimal=comma for the second",
    )
