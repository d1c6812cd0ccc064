"""The same question in several scenarios, side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.numbers import Number, as_float, difference, is_formula
from probtui.core.base.words import counted
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.changes import plain_cell, signed_cell
from probtui.core.document.figures import Bar, Cell, Grid, Marked
from probtui.core.document.hints import hinted
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell
from probtui.core.probability.conditional import Row

Key = tuple[str, ...]

_MOST_SIDE_BY_SIDE = 4  # scenarios whose bars fit 80 columns; any more go into another table
_PAIR = 2  # two scenarios have a difference with a sign, and room for their fractions
_WIDEST_FRACTION = 9  # characters
_MOST_SHOWN_VARIABLES = 8  # unless top= says otherwise; they fit a small screen
_NO_VALUE = "—"


class Column(NamedTuple):
    """One scenario's answer, or the reason that it has none."""

    name: str
    conditions: str
    numbers: Numbers | None
    failure: str = ""
    settled: frozenset[str] = frozenset()  # the variables that it observes or sets


def comparison(
    title: str, columns: Sequence[Column], by_variable: bool, digits: int, top: int | None, has_bars: bool = True
) -> Numbers:
    """At least one column has numbers. If they are `by_variable`, each key is a variable and a state."""
    answered = {column.name: column.numbers for column in columns if column.numbers}
    values = {name: dict(numbers.rows) for name, numbers in answered.items()}
    keys = list(dict.fromkeys(key for rows in values.values() for key in rows))
    spreads = {key: _spread([rows[key] for rows in values.values() if key in rows]) for key in keys}

    notes = [f"{column.name} has no answer: {column.failure}." for column in columns if column.failure]
    notes += dict.fromkeys(note for numbers in answered.values() for note in numbers.notes)
    if by_variable:
        settled = frozenset[str]().union(*(column.settled for column in columns))
        groups = _most_different_first(spreads, settled)
        shown = groups[: top or _MOST_SHOWN_VARIABLES]
        keys = [key for group in shown for key in group]
        if len(shown) < len(groups):
            chosen = f"The {len(shown):,} of {counted(len(groups), 'variable')} that differ most"
            notes.append(hinted(f"{chosen}, with any that are observed or set last", "top= gives more"))

    table = _Table(values, keys, spreads, by_variable, digits, has_bars)
    legend = Grid((), [[Marked(column.name, "heading"), Marked(column.conditions, "note")] for column in columns])
    names = list(answered)
    grids = [table.grid(names[at : at + _MOST_SIDE_BY_SIDE]) for at in range(0, len(names), _MOST_SIDE_BY_SIDE)]
    figures: list[Claim] = [legend, Marked(title, "heading"), *grids]
    return Numbers(
        title=title,
        columns=["scenario", *answered[names[0]].columns],
        rows=[Row((name, *key), value) for name, numbers in answered.items() for key, value in numbers.rows],
        display=Display(bars=has_bars, in_figures=True),
        figures=figures,
        notes=notes,
        working=Working(lambda: _steps(answered)),
        fields={"notes": notes, "scenarios": {column.name: column.conditions for column in columns}},
    )


def _spread(values: Sequence[Number]) -> Number | None:
    """The greatest less the least. Formulas have no order."""
    if any(map(is_formula, values)):
        return None
    return difference(max(values, key=as_float), min(values, key=as_float))


def _most_different_first(spreads: Mapping[Key, Number | None], settled: frozenset[str]) -> list[list[Key]]:
    """Each variable's keys. That an observed variable differs is no news, so those come last."""
    groups: dict[str, list[Key]] = {}
    for key in spreads:
        groups.setdefault(key[0], []).append(key)

    def rank(name: str) -> tuple[bool, float]:
        return name in settled, -max(as_float(spreads[key] or 0) for key in groups[name])

    return [groups[name] for name in sorted(groups, key=rank)]


class _Table(NamedTuple):
    values: Mapping[str, Mapping[Key, Number]]  # by scenario
    keys: Sequence[Key]  # of the rows that are shown
    spreads: Mapping[Key, Number | None]
    by_variable: bool
    digits: int
    has_bars: bool  # the values are probabilities

    def grid(self, names: Sequence[str]) -> Grid:
        has_fractions = self._has_room_for_fractions()
        label_count = max(map(len, self.keys))  # where facts leave an answer open, its key is longer
        header: list[Cell] = [""] * label_count
        rows = [labels + [""] * (label_count - len(labels)) for labels in self._labels()]
        for name in names:
            header += [Marked(name, "heading"), "", *([""] if has_fractions else [])]
            for key, row in zip(self.keys, rows):
                value = self.values[name].get(key)
                row += self._cells(value)
                if has_fractions:
                    row.append(Marked("" if value is None else exact_cell(value), "exact"))
        if len(self.values) > 1 and any(self.spreads[key] is not None for key in self.keys):
            header.append("change" if len(self.values) == _PAIR else "spread")
            for key, row in zip(self.keys, rows):
                row.append(self._difference(key))
        return Grid(header, rows)

    def _has_room_for_fractions(self) -> bool:
        if self.by_variable or len(self.values) > _PAIR:
            return False
        numbers = (value for rows in self.values.values() for value in rows.values())
        return all(not is_formula(value) and 0 < len(exact_cell(value)) <= _WIDEST_FRACTION for value in numbers)

    def _labels(self) -> Iterator[list[Cell]]:
        """A variable's name stands only beside the first of its states."""
        for above, key in zip([(), *self.keys], self.keys):
            yield ["", *key[1:]] if self.by_variable and above[:1] == key[:1] else list(key)

    def _cells(self, value: Number | None) -> list[Cell]:
        if value is None:
            return [_NO_VALUE, ""]
        return [
            Marked(plain_cell(value, self.digits), "answer"),
            Bar(as_float(value)) if self.has_bars and not is_formula(value) else "",
        ]

    def _difference(self, key: Key) -> Cell:
        spread, known = self.spreads[key], [rows[key] for rows in self.values.values() if key in rows]
        if spread is None or len(known) == 1:
            return ""
        if len(self.values) == _PAIR:
            return signed_cell(difference(known[1], known[0]), self.digits)
        return plain_cell(spread, self.digits)


def _steps(answered: Mapping[str, Numbers]) -> list[Step]:
    def each() -> Iterator[Step]:
        for name, numbers in answered.items():
            yield Step(name, [numbers.title or ""], numbers.working.derive if numbers.working else None, Detail.KEY)

    return [Step("Scenarios", ["Each is a query of its own."], each, Detail.KEY)]
