"""The Posterior pane's lines for a decision, a utility or a continuous variable, beneath its heading."""

from functools import partial

from probtui.core.base.numbers import Number, decimal_text, is_formula
from probtui.core.base.words import listed
from probtui.core.document.readings import Choice, Density, Reading, Worth
from probtui.core.document.values import exact_cell, single_value
from probtui.core.probability.events import Is
from probtui.core.probability.variable import Variable
from probtui.tui.render.charts import density
from probtui.tui.render.graphs.gauges import FORBIDDEN, option_bar, option_mark
from probtui.tui.render.graphs.marks import ValueLink
from probtui.tui.render.spans import Line, cleaned_width, fitted, gap, linked, shortened, span, width, wrapped

# In cells.
_INDENT = 2
_SHORTEST_BAR = 3
_USEFUL_BAR = 10  # fractions get no room until the bar has this much
_LONGEST_BAR = 24
_WIDEST_CURVE = 72
_FRACTION_WIDTH = len("-1250/41")
_ROWS_AROUND_CURVE = 3  # the heading, the summary and the axis
_LEAST_CURVE_ROWS = 3
_MOST_CURVE_ROWS = 7
_SUMMARY_DIGITS = 3  # significant ones, of the standard deviation


class ReadingLines:
    def __init__(self, room: int, digits: int, rows_each: int, label_width: int) -> None:
        """`rows_each` is a variable's share of the pane. A curve grows to fill it."""
        self._room, self._digits, self._label_width = room, digits, label_width
        self._curve_rows = min(max(rows_each - _ROWS_AROUND_CURVE, _LEAST_CURVE_ROWS), _MOST_CURVE_ROWS)

    def height(self, reading: Reading) -> int:
        if isinstance(reading, Choice):
            return len(reading.options) + len(self._verdict(reading))
        if isinstance(reading, Worth):
            return 0 if reading.expected is None else 1
        return 1 + (self._curve_rows + 1 if reading.curve or reading.prior else 0)

    def lines(self, variable: Variable, reading: Reading, chosen: int | None, can_retract: bool) -> list[Line]:
        if isinstance(reading, Choice):
            return [*self._options(variable, reading, chosen), *self._verdict(reading)]
        if isinstance(reading, Density):
            return self._density(variable, reading, can_retract)
        if reading.expected is None:
            return []
        value = single_value(reading.expected, self._digits, _FRACTION_WIDTH)
        return [[span("  expected ", "dim"), span(fitted(value, self._room - len("  expected ")), "answer")]]

    def _decimal(self, value: Number | None) -> str:
        if value is None:
            return FORBIDDEN
        return exact_cell(value) if is_formula(value) else decimal_text(value, self._digits)

    def _options(self, variable: Variable, choice: Choice, chosen: int | None) -> list[Line]:
        decimals = list(map(self._decimal, choice.values))
        number_width = min(max(map(cleaned_width, decimals), default=0), self._room // 2)
        label_width = self._label_width
        spare = self._room - _INDENT - label_width - number_width - len("  " + " best")
        bar_width = max(min(spare - _FRACTION_WIDTH - 1, _LONGEST_BAR), min(spare, _USEFUL_BAR), _SHORTEST_BAR)
        lines = []
        for at, option in enumerate(choice.options):
            mark, role = option_mark(choice, at, at == chosen)
            line = [span(f"{mark} {fitted(option, label_width)} ", role)]
            if choice.values:
                word = "tie" if len(choice.best) > 1 else "best"
                number = fitted(decimals[at].rjust(number_width), number_width)
                line += option_bar(choice, at, bar_width)
                line.append(span(f" {number}", "dim" if choice.awaited else "answer"))
                line.append(span(f" {word if at in choice.best else '':4}", "good"))
                fraction_room = min(self._room - width(line), 1 + _FRACTION_WIDTH)
                line.append(span(_fraction(choice.values[at], fraction_room), "exact"))
            lines.append(linked(line, Is.state(variable, at)))
        return lines

    def _verdict(self, choice: Choice) -> list[Line]:
        if choice.awaited:
            text, role = f"Waits on {listed(choice.awaited, 'and')}. Valued here as if settled now.", "dim"
        elif len(choice.best) > 1:
            text, role = f"A tie: {listed((choice.options[at] for at in choice.best), 'and')}.", "good"
        else:
            return []
        return list(wrapped([gap(_INDENT), span(text, role)], self._room, hanging=_INDENT))

    def _density(self, variable: Variable, shown: Density, can_retract: bool) -> list[Line]:
        """A click on the curve observes a value. The arrow keys take it all as one entry."""
        entry = ValueLink(variable.name)
        summary = [*self._summary(shown), span("  ✕ retract" if can_retract else "", "dim")]
        lines = [linked(summary, entry)]
        if shown.curve or shown.prior:
            columns = min(self._room - 2 * _INDENT, _WIDEST_CURVE)
            picture = [*density.curves(shown, columns, self._curve_rows), density.axis(shown, columns)]
            margin = span(" " * _INDENT, link=entry)
            lines += [
                [margin, *line] for line in density.with_values(shown, picture, partial(ValueLink, variable.name))
            ]
        return lines

    def _summary(self, shown: Density) -> Line:
        """With as many of the remarks as fit."""
        text = density.summary(shown, _SUMMARY_DIGITS)
        if shown.is_given:
            return [span(f"● {text}", "observed")]
        if not text:
            return [span("  + observe…", "code")]
        line = [span(shortened(f"  {text}", self._room), "answer")]
        remarks = []
        if shown.variance == 0:
            remarks.append(span("  exactly", "dim"))
        if shown.components > 1:
            remarks.append(span(f"  mixture of {shown.components:,}", "dim"))
        if shown.asked:
            remarks.append(span(f"  ⣿ {shown.asked}", "name"))
        if shown.prior:
            remarks.append(span("  ⠒⠒ prior", "edge"))
        for remark in remarks:
            if width([*line, remark]) <= self._room:
                line.append(remark)
        return line


def _fraction(value: Number | None, room: int) -> str:
    """Only if it fits, and says more than the decimal."""
    text = "" if value is None or is_formula(value) else f" {exact_cell(value, room)}"
    return text if len(text) <= room and not text.lstrip(" -").isdigit() else ""
