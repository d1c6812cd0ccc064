"""Every variable's posterior as lines: a heading, and for each state a bar, its value and its change from the prior."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, overload

from probtui.core.base.numbers import Number, as_float, decimal_text, is_formula
from probtui.core.document.values import exact_cell
from probtui.core.probability.events import Is, separate
from probtui.core.probability.variable import Variable
from probtui.sessions.views.overview import Overview
from probtui.tui.render.ghost import ghost_bar
from probtui.tui.render.marks import OBSERVED, Mark, mark_of, soft_words
from probtui.tui.render.spans import Line, Span, fitted, gap, span

# The columns are sized from the first variables only, so that a huge network is drawn as quickly as a small one.
_VARIABLES_FOR_LABELS = 200
_VARIABLES_FOR_FRACTIONS = 60
_ENOUGH_FRACTIONS = 0.25  # the share of values that must be short fractions to earn them a column
_NO_CHANGE = 5e-7  # a smaller change from the prior may be only rounding

# In cells.
_SHORT_LABEL = 6  # is never cut; a longer one gets up to a third of the room
_DECIMAL_EXTRAS = 4  # beyond the digits: `0.` and two spaces
_FIXED_WIDTH = _DECIMAL_EXTRAS + 4  # those, the mark of an observed state, and a space on each side of the bar
_SHORTEST_BAR = 3
_LONGEST_BAR = 24
_ARROW_WIDTH = len(" ▲")
_AMOUNT_WIDTH = len(" 0.123")
_ROOM_FOR_AMOUNTS = 56  # in less, a change shows only as its arrow


class _Columns(NamedTuple):
    label: int
    bar: int
    fraction: int  # 0 for no such column
    with_amounts: bool


def _fit_columns(overview: Overview, room: int) -> _Columns:
    variables = overview.network.variables[:_VARIABLES_FOR_LABELS]
    longest_state = max(len(state) for variable in variables for state in variable.states)
    label = min(longest_state, max(room // 3, _SHORT_LABEL))
    with_amounts = room >= _ROOM_FOR_AMOUNTS
    change = _ARROW_WIDTH + _AMOUNT_WIDTH if with_amounts else _ARROW_WIDTH
    spare = room - label - overview.state.settings.digits - change - _FIXED_WIDTH
    fraction = _fraction_width(overview, spare - _SHORTEST_BAR)
    bar_width = max(min(spare - fraction, _LONGEST_BAR), _SHORTEST_BAR)
    return _Columns(label, bar_width, fraction, with_amounts)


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

    def __init__(self, overview: Overview, room: int, lit: frozenset[str]) -> None:
        self.overview = overview
        self.lit = lit
        self.observed, _ = separate(overview.evidence.observed)
        self.fixed = {setting.variable: setting for setting in overview.evidence.interventions}
        self.soft_words = soft_words(overview.evidence)
        self.columns = _fit_columns(overview, room)
        self.subjects: list[tuple[Variable, int | None]] = []  # of each line: a state, or None for the heading
        for variable in overview.network.variables:
            self.subjects.append((variable, None))
            for state in range(variable.size):
                self.subjects.append((variable, state))

    def rows_of(self, name: str) -> list[int]:
        """The rows of a variable's heading and states."""
        return [row for row, (variable, _) in enumerate(self.subjects) if variable.name == name]

    def __len__(self) -> int:
        return len(self.subjects)

    @overload
    def __getitem__(self, row: int) -> Line: ...

    @overload
    def __getitem__(self, row: slice) -> list[Line]: ...

    def __getitem__(self, row: int | slice) -> Line | list[Line]:
        if isinstance(row, slice):
            return [self[index] for index in range(len(self))[row]]
        variable, state = self.subjects[row]
        if state is None:
            return self._heading(variable)
        return self._state_line(variable, state)

    def _mark(self, variable: Variable) -> Mark:
        if variable in self.fixed:
            return mark_of(self.fixed[variable])
        if variable in self.observed:
            return OBSERVED
        if variable.name in self.soft_words:
            return Mark("○ " + ", ".join(self.soft_words[variable.name]), "soft")
        return Mark("", "title")

    def _heading(self, variable: Variable) -> Line:
        word, role = self._mark(variable)
        if variable.name in self.lit:
            role = "lit"
        return [span(variable.name, role, link=variable.name), span(f"  {word}" if word else "", "dim")]

    def _state_line(self, variable: Variable, state: int) -> Line:
        if variable in self.fixed and self.fixed[variable].state == state:
            bullet, role = "◆", "observed"
        elif self.observed.get(variable) == state:
            bullet, role = "●", "observed"
        else:
            bullet, role = " ", "state"
        line = [span(f"{bullet} {fitted(variable.states[state], self.columns.label)} ", role)]
        posterior = self.overview.posteriors.get(variable.name)
        prior = self.overview.priors.get(variable.name)
        if posterior is None:
            line.append(span("needs a missing row", "dim"))
        else:
            line.extend(self._numbers(posterior[state], None if prior is None else prior[state]))
        event = Is.state(variable, state)
        return [part._replace(link=event) for part in line]

    def _numbers(self, value: Number, prior: Number | None) -> Line:
        if is_formula(value):
            return [span(exact_cell(value), "exact")]
        digits = self.overview.state.settings.digits
        change = 0.0 if prior is None or is_formula(prior) else as_float(value) - as_float(prior)
        return [
            *ghost_bar(as_float(value), as_float(value) - change, self.columns.bar),
            span(" " + decimal_text(value, digits).ljust(digits + _DECIMAL_EXTRAS), "answer"),
            self._fraction(value),
            span(" " + self._change_text(change), "good" if change > 0 else "bad"),
        ]

    def _fraction(self, value: Number) -> Span:
        """Blank where it does not fit, since a fraction cut short would mislead."""
        room = self.columns.fraction
        if not room:
            return gap(0)
        text = exact_cell(value, room + 1)  # it judges by an estimate of the width, which may be one too many
        return span(fitted(text if len(text) <= room else "", room), "exact")

    def _change_text(self, change: float) -> str:
        if abs(change) < _NO_CHANGE:
            return ""
        arrow = "▲" if change > 0 else "▼"
        return f"{arrow} {abs(change):.3f}" if self.columns.with_amounts else arrow
