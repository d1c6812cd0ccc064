"""A distribution over too many numbers to list: the rows where its mass is, in groups if need be."""

import math

from probtui.core.base.numbers import Number, close, decimal_text
from probtui.core.document.answers import Numbers
from probtui.core.document.figures import Bar, Cell, Grid, Marked
from probtui.core.document.histogram import Histogram
from probtui.core.document.step import Claim
from probtui.core.document.values import decimal_cell

_MOST_BINS = 20  # with its heading and notes, that is a screen of 24 lines


def summary(answer: Numbers, digits: int) -> list[Claim]:
    """Nothing, unless the answer is the distribution of one variable over whole numbers."""
    if len(answer.columns) != 1 or any(len(row.key) != 1 for row in answer.rows):
        return []
    histogram = Histogram.of(tuple(row.key[0] for row in answer.rows), [row.value for row in answer.rows])
    if histogram is None or not close(math.fsum(histogram.masses), 1):
        return []
    bins = histogram.bins(_MOST_BINS)
    first, stop = bins[0].states.start, bins[-1].states.stop
    groups = [(f"< {bins[0].low}", range(first))]
    groups += [(_label(*histogram.ends(each)), each.states) for each in bins]
    groups.append((f"> {bins[-1].high}", range(stop, len(answer.rows))))

    def mass(states: range) -> Number:
        if len(states) == 1:
            return answer.rows[states.start].value
        return math.fsum(histogram.masses[states.start : states.stop])

    tallest = max(each.mass for each in bins)
    rows: list[list[Cell]] = []
    for label, states in groups:
        if states:
            share = math.fsum(histogram.masses[states.start : states.stop]) / tallest
            rows.append([label, Bar(share), Marked(decimal_cell(mass(states), digits).removeprefix("≈"), "answer")])
    spread = f"Mean {decimal_text(histogram.mean, digits)}, SD {decimal_text(histogram.deviation, digits)}."
    note = f"`steps all` lists each of the {len(answer.rows):,} states."
    if histogram.has_mean:
        note = f"{spread} {note}"
    return [Grid((), rows), Marked(note, "note")]


def _label(low: str, high: str) -> str:
    if high.endswith("+"):
        return f"{low}+"
    if low.startswith("≤"):
        return f"≤{high}"
    return low if low == high else f"{low}..{high}"
