"""Every variable's posterior as lines: a heading, and for each state a bar, its value and its change from the prior."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple, overload

from probtui.core.base.numbers import Number, as_float, decimal_text, is_formula
from probtui.core.document import histogram as binning
from probtui.core.document.values import exact_cell
from probtui.core.probability.events import Is, separate
from probtui.core.probability.variable import Variable
from probtui.sessions.views.overview import FOR_THIS_QUESTION, Overview
from probtui.sessions.views.watched import NO_CHANGE, Watched
from probtui.tui.render.bars import ghost_bar
from probtui.tui.render.charts import histogram
from probtui.tui.render.graphs.marks import MEASURED, OBSERVED, Mark, mark_of, shape_of, soft_words
from probtui.tui.render.panes import reading_lines
from probtui.tui.render.spans import Line, Span, cells, fitted, gap, linked, shortened, span, width, wrapped

# The columns are sized from the first variables only, so that a huge network is drawn as quickly as a small one.
_VARIABLES_FOR_LABELS = 200
_VARIABLES_FOR_FRACTIONS = 60
_ENOUGH_FRACTIONS = 0.25  # the share of values that must be short fractions to earn them a column

_MOST_LISTED_NUMBERS = 12  # states; a variable with more whole numbers is drawn as a histogram
_HISTOGRAM_ROWS = 8  # beneath them is the line of its likeliest state
_LIKELIEST = " likeliest"
_CAPTIONS = {"decision": "expected utility"}

# In cells.
_SHORT_LABEL = 6  # is never cut; a longer one gets up to a third of the room
_DECIMAL_EXTRAS = 3  # beyond the digits: `0.` and a space
_FIXED_WIDTH = _DECIMAL_EXTRAS + 5  # those, the mark of an observed state, and the spaces between columns
_SHORTEST_BAR = 3
_LONGEST_BAR = 24
_ARROW_WIDTH = len(" ▲")
_AMOUNT_WIDTH = len(" 0.123")
_FRACTION_WIDTH = len("213/1000")  # is set aside whether or not fractions come, so that nothing moves when they do
_ROOM_FOR_AMOUNTS = 46  # in less, a change shows only as its arrow


class PinLink(NamedTuple):
    name: str


class _Columns(NamedTuple):
    label: int
    bar: int
    fraction: int  # 0 for no such column
    with_amounts: bool


def _fit_columns(overview: Overview, room: int) -> _Columns:
    variables = overview.network.variables[:_VARIABLES_FOR_LABELS]
    listed = (variable for variable in variables if overview.network[variable.name].role != "utility")
    states = (state for variable in listed for state in variable.states)
    longest_state = max(map(cells, set(states)), default=0)
    label = min(longest_state, max(room // 3, _SHORT_LABEL))
    with_amounts = room >= _ROOM_FOR_AMOUNTS
    change = _ARROW_WIDTH + _AMOUNT_WIDTH if with_amounts else _ARROW_WIDTH
    spare = room - label - overview.state.settings.digits - change - _FIXED_WIDTH
    bar_width = max(min(spare - _FRACTION_WIDTH, _LONGEST_BAR), _SHORTEST_BAR)
    return _Columns(label, bar_width, _fraction_width(overview, spare - bar_width + 1), with_amounts)


def _fraction_width(overview: Overview, room: int) -> int:
    values: list[Number] = []
    for posterior in islice(overview.posteriors.values(), _VARIABLES_FOR_FRACTIONS):
        values.extend(value for value in posterior if value not in (0, 1))
    texts = [exact_cell(value, room) for value in values]
    widths = [len(text) for text in texts if text]
    if len(widths) < _ENOUGH_FRACTIONS * len(values):
        return 0
    return min(max(widths, default=1), max(room - 1, 0))


class PosteriorLines(Sequence[Line]):
    """Made one at a time, since a network may have thousands of states and a screen shows fifty."""

    def __init__(self, overview: Overview, watched: Watched, room: int, lit: frozenset[str], rows: int = 0) -> None:
        """Curves grow to fill the pane's `rows`."""
        self.overview = overview
        self.lit = lit
        self.observed, _ = separate(overview.evidence.observed)
        self.fixed = {setting.variable: setting for setting in overview.evidence.interventions}
        self.soft_words = soft_words(overview.evidence)
        self.hidden = overview.hidden
        self.columns = _fit_columns(overview, room)
        self.room = room
        self.watched = watched
        self.variables = [*watched.pinned, *watched.others]
        self._rows = rows
        self._reasons = self._reason_lines()
        # The row of each variable's heading, and last the number of rows.
        self._starts = list(accumulate(map(self._height, self.variables), initial=0))
        self._made: dict[int, Line] = {}

    @cached_property
    def _readings(self) -> "reading_lines.ReadingLines":
        discrete = [variable for variable in self.variables if not variable.is_continuous]
        spare = self._rows - sum(1 + variable.size for variable in discrete)
        rows_each = spare // max(len(self.variables) - len(discrete), 1)
        return reading_lines.ReadingLines(self.room, self.overview.state.settings.digits, rows_each, self.columns.label)

    def _reason_lines(self) -> dict[str, list[Line]]:
        """A reason that the variable before has too is not spelled out again."""
        lines, last = {}, ""
        for variable in self.variables:
            reason = self.overview.reasons.get(variable.name)
            if reason:
                text = span("As above.", "dim") if reason == last else span(reason, "soft")
                lines[variable.name], last = list(wrapped([gap(2), text], self.room, hanging=2)), reason
        return lines

    def _height(self, variable: Variable) -> int:
        reading = self.overview.readings.get(variable.name)
        if reading is not None:
            body = self._readings.height(reading)
        else:
            body = _HISTOGRAM_ROWS + 1 if self._has_histogram(variable) else variable.size
        return 1 + body + len(self._reasons.get(variable.name, ()))

    def _has_histogram(self, variable: Variable) -> bool:
        if variable.size <= _MOST_LISTED_NUMBERS or not binning.rising_values(variable.states):
            return False
        posterior = self.overview.posteriors.get(variable.name, ())
        return bool(posterior) and not any(map(is_formula, posterior))

    def rows_of(self, name: str) -> range:
        """The rows of a variable's heading and states."""
        for place, variable in enumerate(self.variables):
            if variable.name == name:
                return range(self._starts[place], self._starts[place + 1])
        return range(0)

    def pinned_rows(self, most: int) -> int:
        """The rows of as many whole pinned variables as fit."""
        return max(start for start in self._starts[: len(self.watched.pinned) + 1] if start <= most)

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, row: int) -> Line: ...

    @overload
    def __getitem__(self, row: slice) -> list[Line]: ...

    def __getitem__(self, row: int | slice) -> Line | list[Line]:
        if isinstance(row, slice):
            return [self[index] for index in range(len(self))[row]]
        if row not in self._made:
            self._make(row)
        return self._made[row]

    def _make(self, row: int) -> None:
        """This row, and with it the rest of any picture that it is in."""
        place = bisect_right(self._starts, row) - 1
        variable, first_state_row = self.variables[place], self._starts[place] + 1
        reading, reason = self.overview.readings.get(variable.name), self._reasons.get(variable.name, [])
        reason_start = self._starts[place + 1] - len(reason)
        if row < first_state_row:
            self._made[row] = self._heading(variable)
        elif row >= reason_start:
            self._made[row] = reason[row - reason_start]
        elif reading is not None:
            chosen = self.fixed[variable].state if variable in self.fixed else self.observed.get(variable)
            lines = self._readings.lines(variable, reading, chosen, self.overview.has_value(variable.name))
            self._made.update(enumerate(lines, first_state_row))
        elif self._has_histogram(variable):
            self._made.update(enumerate(self._histogram(variable), first_state_row))
        else:
            self._made[row] = self._state_line(variable, row - first_state_row)

    def _mark(self, variable: Variable) -> Mark:
        if variable in self.fixed:
            return mark_of(self.fixed[variable])
        if variable in self.observed:
            return OBSERVED
        if variable.name in self.overview.measured:
            return MEASURED
        if variable.name in self.soft_words:
            return Mark("○ " + ", ".join(self.soft_words[variable.name]), "soft")
        if variable.name in self.hidden:
            return Mark("hidden", "title")
        return Mark(_CAPTIONS.get(self.overview.network[variable.name].role, ""), "title")

    def _heading(self, variable: Variable) -> Line:
        word, role = self._mark(variable)
        if word and self.overview.is_supposed(variable):
            word, role = f"{word} {FOR_THIS_QUESTION}", "supposed"
        if variable.name in self.lit:
            role = "lit"
        link = PinLink(variable.name)
        pin = span("★ pinned", "handle", link) if variable in self.watched.pinned else span("☆", "edge", link)
        room = self.room - width([pin]) - 1
        title = shape_of(self.overview.network[variable.name].role) + variable.name
        name = span(shortened(title, room), role, link=variable.name)
        spare = room - width([name])
        mark = span(fitted(f"  {word}", spare), "dim") if word and spare > _SHORT_LABEL else gap(spare)
        return [name, mark, gap(1), pin]

    def _histogram(self, variable: Variable) -> list[Line]:
        """Its bars can be clicked. The arrow keys skip them, and stop at the likeliest state, which stands beneath."""
        posterior, prior = self.overview.posteriors[variable.name], self.overview.priors.get(variable.name, ())
        shown = binning.Histogram.of(variable.states, posterior, prior)
        assert shown is not None  # its height was set for one

        def link(state: int | None) -> Is | None:
            return None if state is None else Is.state(variable, state)

        margin = span("  ", link=variable.name)
        role = "observed bar" if variable in self.observed or variable in self.fixed else "bar"
        lines = histogram.draw(shown, self.room - 2 * len(margin.text), _HISTOGRAM_ROWS, link, role)
        likeliest = self._state_line(variable, shown.mode)
        if role == "bar" and width(likeliest) + len(_LIKELIEST) <= self.room:
            likeliest.append(span(_LIKELIEST, "dim"))
        return [*([margin, *line] for line in lines), likeliest]

    def _state_line(self, variable: Variable, state: int) -> Line:
        if variable in self.fixed and self.fixed[variable].state == state:
            bullet, role = "◆", "observed"
        elif self.observed.get(variable) == state:
            bullet, role = "●", "observed"
        else:
            bullet, role = " ", "state"
        if role == "observed" and self.overview.is_supposed(variable):
            role = "supposed"
        line = [span(f"{bullet} {fitted(variable.states[state], self.columns.label)} ", role)]
        posterior = self.overview.posteriors.get(variable.name)
        prior = self.overview.priors.get(variable.name)
        if posterior is None:
            line.append(span("" if variable.name in self._reasons else "needs a missing row", "dim"))
        else:
            line.extend(self._numbers(posterior[state], None if prior is None else prior[state]))
        return linked(line, Is.state(variable, state))

    def _numbers(self, value: Number, prior: Number | None) -> Line:
        if is_formula(value):
            return [span(exact_cell(value), "exact")]
        digits = self.overview.state.settings.digits
        change = 0.0 if prior is None or is_formula(prior) else as_float(value) - as_float(prior)
        return [
            *ghost_bar(as_float(value), as_float(value) - change, self.columns.bar),
            span(" " + decimal_text(value, digits).ljust(digits + _DECIMAL_EXTRAS), "answer"),
            span(self._change_text(change), "good" if change > 0 else "bad"),
            gap(1),
            self._fraction(value),
        ]

    def _fraction(self, value: Number) -> Span:
        """Blank where it does not fit, since a fraction cut short would mislead."""
        room = self.columns.fraction
        if not room:
            return gap(0)
        text = exact_cell(value, room + 1)  # it judges by an estimate of the width, which may be one too many
        return span(fitted(text if len(text) <= room else "", room), "exact")

    def _change_text(self, change: float) -> str:
        if abs(change) < NO_CHANGE:
            return " " * (_ARROW_WIDTH + _AMOUNT_WIDTH if self.columns.with_amounts else _ARROW_WIDTH)
        arrow = "▲" if change > 0 else "▼"
        return f"{arrow} {abs(change):.3f} " if self.columns.with_amounts else f"{arrow} "
