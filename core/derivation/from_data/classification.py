"""Predictions as an answer: a row for each case, then the accuracy and the confusion matrix."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.expression import Over, equation, vector
from probtui.core.base.numbers import as_float
from probtui.core.base.words import counted
from probtui.core.document.answers import Display, Item, Listing, Numbers
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.step import Detail, Step
from probtui.core.learning.classifying import NO_CLASS, Accuracy, Predictions
from probtui.core.probability.variable import Variable

_ROWS_SHOWN = 20
_CLASSES_SHOWN = 20  # of the confusion matrix, so that it fits a screen


def prediction_listing(title: str, predictions: Predictions, notes: Sequence[str] = ()) -> Listing:
    label, accuracy = predictions.label, predictions.accuracy
    unclassified = int((predictions.classes == NO_CLASS).sum())
    if unclassified:
        notes = [*notes, f"{counted(unclassified, 'row')} got no class: the model rules them out or lacks a row."]
    listing = Listing(
        title=title,
        columns=["row", label.name],
        rows=_rows(predictions),
        notes=notes,
        display=Display(most_rows=_ROWS_SHOWN),
    )
    if accuracy is None:
        return listing
    heading = Marked(f"Accuracy: {accuracy.right:,} of {accuracy.cases:,}, {accuracy.share:.1%}", "heading")
    return replace(
        listing,
        closing=[heading, _confusion_grid(label, accuracy)],
        fields={"accuracy": accuracy.share, "confusion": accuracy.confusion.tolist()},
    )


def prediction_steps(predictions: Predictions, ask_row: Callable[[int], Numbers]) -> list[Step]:
    """`ask_row` gives the posterior of the class in a row, counted from 0. One row is worked in full."""
    label = predictions.label
    classes = predictions.classes[:_ROWS_SHOWN].tolist()
    rows = [row for row, state in enumerate(classes) if state != NO_CLASS]

    def worked(some: Sequence[int]) -> Iterator[Step]:
        for row in some:
            posterior = ask_row(row)
            chances = vector(as_float(chance) for _, chance in posterior.rows)
            greatest = equation(Over("max", (), chances), predictions.chances.item(row))
            claim = Sentence([greatest, f", so {label.states[classes[row]]}."])
            yield Step(f"Row {row + 1}", [claim], posterior.working.derive if posterior.working else None, Detail.KEY)

    rule = f"Each row gets the state of {label.name} with the greatest posterior."
    steps = [Step("Likeliest class", [rule], partial(worked, rows[:1]), Detail.KEY)]
    if len(rows) > 1:
        steps.append(Step("Other rows", ["They go the same way."], partial(worked, rows[1:]), Detail.ALL))
    return steps


def _rows(predictions: Predictions) -> list[Item]:
    states = predictions.label.states
    rows = []
    for number, (state, chance) in enumerate(zip(predictions.classes.tolist(), predictions.chances.tolist()), 1):
        if state == NO_CLASS:
            rows.append(Item((str(number), "?")))
        else:
            rows.append(Item((str(number), states[state]), chance))
    return rows


def _confusion_grid(label: Variable, accuracy: Accuracy) -> Grid:
    states = label.states[:_CLASSES_SHOWN]
    counts = accuracy.confusion[:_CLASSES_SHOWN, :_CLASSES_SHOWN].tolist()
    rows: list[Sequence[Cell]] = [(Marked(state, "name"), *map(str, row)) for state, row in zip(states, counts)]
    return Grid(["is ↓ called →", *states], rows)
