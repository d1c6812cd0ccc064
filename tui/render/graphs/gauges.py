"""What stands in the box of a decision, a utility or a continuous variable."""

from collections.abc import Callable, Hashable, Sequence

from probtui.core.base.numbers import Number, as_float, is_formula
from probtui.core.document.figures import Box
from probtui.core.document.pictures import MOST_BARS
from probtui.core.document.readings import Choice, Density, Reading, Worth
from probtui.tui.render.bars import signed_bar
from probtui.tui.render.charts import density
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, linked, span

BEST_MARK = "✓"
FORBIDDEN = "forbidden"

# In cells.
_LONGEST_LABEL = 10
_NUMBER_WIDTH = len("-12.34")
_SUMMARY_WIDTH = len("-1.23 ± 0.45")
_WORDS_WIDTH = len("✓ leave")
_ROOMY_BAR = 6  # a box with shorter bars is short of room, and gives its curve one row
_DIGITS = (4, 3, 2, 1)  # significant ones, tried in turn


def size(reading: Reading, bar_width: int) -> tuple[int, int]:
    """With no bars, there is one line. It does not depend on the numbers."""
    if isinstance(reading, Worth):
        return len("EU ") + _NUMBER_WIDTH, 1
    if isinstance(reading, Density):
        return max(_SUMMARY_WIDTH, 2 * bar_width), 1 + _curve_rows(bar_width)
    label = _label_width(reading)
    if not bar_width:
        return max(label + len("✓ "), _WORDS_WIDTH), 1
    return label + len("✓ ") + bar_width + _NUMBER_WIDTH, min(len(reading.options), MOST_BARS + 1)


def _curve_rows(bar_width: int) -> int:
    return 2 if bar_width >= _ROOMY_BAR else min(bar_width, 1)


def _label_width(choice: Choice) -> int:
    return min(max(map(cleaned_width, choice.options)), _LONGEST_LABEL)


def contents(box: Box, bar_width: int, room: int, link: Callable[[str | None], Hashable]) -> list[Line]:
    """`link` gives what a click means: on an option, or anywhere else."""
    reading = box.reading
    if isinstance(reading, Choice) and bar_width:
        return _options(box, reading, room, link)
    text, role = _words(box, room)
    lines = [[span(fitted(text, room), role)]]
    if isinstance(reading, Density) and bar_width:
        alone = reading._replace(prior=()) if reading.curve else reading  # two curves so small would be one smudge
        lines += density.curves(alone, room, _curve_rows(bar_width))
    return [linked(line, link(None)) for line in lines]


def _words(box: Box, room: int) -> tuple[str, str]:
    """One line, and its role."""
    match box.reading:
        case Choice() if box.chosen is not None:
            return f"● {box.chosen}", "observed"
        case Choice(awaited=[_, *_] as awaited):
            return _first_fitting([f"waits on {', '.join(awaited)}", "waits"], room), "dim"
        case Choice(options=options, best=[_, *_] as best):
            names = ", ".join(options[at] for at in best)
            return f"{BEST_MARK} {names}" if len(best) == 1 else f"tie: {names}", "good"
        case Worth(expected=expected) if expected is not None:
            return f"EU {_number(expected, room - len('EU '))}".center(room), "answer"
        case Density(mean=mean) as shown if mean is not None:
            lead, role = ("● ", "observed") if shown.is_given else ("", "answer")
            return _first_fitting([lead + density.summary(shown, digits) for digits in _DIGITS[1:]], room), role
    return _first_fitting([box.lack, "?"], room), "soft"


def _first_fitting(texts: Sequence[str], room: int) -> str:
    """A number that is cut short would mislead."""
    return next((text for text in texts if cleaned_width(text) <= room), span("…").text)


def _number(value: Number | None, room: int) -> str:
    if value is None:
        return _first_fitting([FORBIDDEN, "✕"], room)
    return _first_fitting([short_number(value, digits) for digits in _DIGITS], room)


def _options(box: Box, choice: Choice, room: int, link: Callable[[str | None], Hashable]) -> list[Line]:
    """Of too many, the chosen and the best stay in sight."""
    shown = list(range(len(choice.options)))
    if len(shown) > MOST_BARS + 1:
        shown.sort(key=lambda at: (choice.options[at] != box.chosen, at not in choice.best))
        shown = sorted(shown[:MOST_BARS])
    label_width = _label_width(choice)
    bar_width = room - label_width - len("✓ ") - _NUMBER_WIDTH
    lines = []
    for at in shown:
        option = choice.options[at]
        mark, role = option_mark(choice, at, is_chosen=option == box.chosen)
        number = _number(choice.values[at], _NUMBER_WIDTH) if choice.values else ""
        line = [
            span(f"{mark}{fitted(option, label_width)} ", role),
            *option_bar(choice, at, bar_width),
            span(number.rjust(_NUMBER_WIDTH), "dim" if choice.awaited else "number"),
        ]
        lines.append(linked(line, link(option)))
    if len(shown) < len(choice.options):
        lines.append([span(fitted(f"+ {len(choice.options) - len(shown):,} more", room), "dim", link(None))])
    return lines


def option_mark(choice: Choice, option: int, is_chosen: bool) -> tuple[str, str]:
    """The mark before its name, and the role of both."""
    if is_chosen:
        return "●", "observed"
    return (BEST_MARK, "good") if option in choice.best else (" ", "state")


def option_bar(choice: Choice, option: int, room: int) -> Line:
    """A forbidden option and a formula have no length."""
    if not choice.values:
        return [bar(0, room)]
    sizes = [0.0 if value is None or is_formula(value) else as_float(value) for value in choice.values]
    role = "gain" if option in choice.best else "bar"
    return signed_bar(sizes[option], sizes, room, "waiting bar" if choice.awaited else role)
