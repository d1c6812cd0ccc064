"""Predictions as an answer: a row for each case, then the accuracy and the confusion matrix."""

from collections.abc import Sequence
from dataclasses import replace

from probtui.core.base.words import counted
from probtui.core.document.answers import Display, Item, Listing
from probtui.core.document.figures import Cell, Grid, Marked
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
