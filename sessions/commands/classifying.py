"""`classify`: a prediction for each row of a file, and how good they are."""

from collections.abc import Mapping

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed
from probtui.core.document.figures import Grid, Marked
from probtui.core.formats.tables.delimited import csv_text
from probtui.core.learning.classifying import log_posteriors
from probtui.core.learning.data import MISSING, Data, find_columns
from probtui.core.learning.gaussian import measurements
from probtui.core.learning.reading import Roles, read_data
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Row
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.gaussian import Gaussian
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.data_files import FILE_OPTIONS, file_format, merge_notes, unused_notes
from probtui.sessions.commands.saving import destination, store
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_SHOWN = 20  # rows of the answer, and classes of the confusion matrix
_NO_CLASS = -1


def classify(turn: Turn) -> Result:
    file, learned, network = turn.parser.path(stops=["to"]), turn.state.learned, turn.numeric_network()
    options, target = turn.parser.options(["class", *FILE_OPTIONS]), destination(turn)
    label = _label(turn, options)
    refuse_parameters(network, "classifying")
    gaussians = learned.gaussians if learned else {}
    variables = [variable for variable in network.variables if variable.name not in gaussians]
    roles = Roles([variable.name for variable in variables], list(gaussians), uses_others=False)
    with file.blamed():
        reading = read_data(turn.source(file, ".csv"), file_format(options, learned.form if learned else None), roles)
        data, notes = reading.data, [*reading.notes, *unused_notes(reading)]
        codes = _codes(data, variables, notes)
        truth = codes.pop(label.name, None)
        best, chances = _predictions(_scores(network, label, data, codes, gaussians))
    rows = [
        Row((str(number), "?"), None) if state == _NO_CLASS else Row((str(number), label.states[state]), chance)
        for number, (state, chance) in enumerate(zip(best.tolist(), chances.tolist()), 1)
    ]
    unclassified = int((best == _NO_CLASS).sum())
    if unclassified:
        notes.append(f"{counted(unclassified, 'row')} got no class: the model rules them out or lacks a row.")
    if turn.state.evidence:
        notes.append("Each row was classified on its own cells, without the standing evidence.")
    result = Result(f"classify {file.text}", ["row", label.name], rows, notes, shown=_SHOWN)
    if truth is not None:
        labelled = data.column(label.name).codes != MISSING
        _add_accuracy(result, label, truth, best, data.row_weights * labelled)
    if target:
        lines = ((*key, "" if value is None else f"{value:.6g}") for key, value in rows)
        text = csv_text(["row", label.name, "probability"], lines)
        result.notes += store(turn, target, text, counted(len(rows), "row")).notes
    return result


def _label(turn: Turn, options: Mapping[str, Node]) -> Variable:
    learned = turn.state.learned
    if "class" in options:
        return turn.resolver.variable(options["class"])
    if not (learned and learned.label):
        raise ProbError("which variable is the class?", "name it with class=, or `learn FILE using naive`")
    return turn.network.variable(learned.label)


def _codes(data: Data, variables: list[Variable], notes: list[str]) -> dict[str, Array]:
    """The state in each row, for each variable that has a column."""
    codes, novel = {}, []
    for variable in variables:
        if find_columns(variable.name, data.columns):
            column = data.column(variable.name)
            states = column.states_among(variable.states)
            codes[variable.name] = column.recoded(variable, states).codes
            notes += merge_notes(column, states)
            if not set(variable.states).issuperset(states.values()):
                novel.append(variable.name)
    if novel:
        notes.append(f"Values of {listed(novel)} that the model has never seen were taken as missing.")
    return codes


def _scores(
    network: BayesNet, label: Variable, data: Data, codes: Mapping[str, Array], gaussians: Mapping[str, Gaussian]
) -> Array:
    measured = {name: data.column(name) for name in gaussians if find_columns(name, data.columns)}
    if not codes and not measured:
        raise ProbError(f"no column but {label.name} is a variable of the model", "the first row must name the columns")
    scores = log_posteriors(network, label, codes, data.rows)
    for name, column in measured.items():
        gaussian = gaussians[name]
        if gaussian.label == label:
            scores += np.nan_to_num(gaussian.log_densities(measurements(column)))
        elif gaussian.label.name not in codes or (codes[gaussian.label.name] == MISSING).any():
            raise ProbError(
                f"the measurement {name} can be used only to classify {gaussian.label.name}, as it was learned",
                f"`learn` again with class={label.name}",
            )
    return scores


def _predictions(scores: Array) -> tuple[Array, Array]:
    """Each row's likeliest class, and its probability."""
    highest = scores.max(axis=1, keepdims=True)
    possible = highest > -np.inf
    relative = np.exp(np.where(possible, scores - np.nan_to_num(highest), 0))
    return np.where(possible[:, 0], scores.argmax(axis=1), _NO_CLASS), 1 / relative.sum(axis=1)


def _add_accuracy(result: Result, label: Variable, truth: Array, best: Array, weights: Array) -> None:
    """A row with no prediction, or with a class that the model lacks, counts as wrong."""
    cases = int(weights.sum())
    if not cases:
        return
    scored = (best != _NO_CLASS) & (truth != MISSING)
    matrix = np.zeros((label.size, label.size), dtype=int)
    np.add.at(matrix, (truth[scored], best[scored]), weights[scored])
    right, states = int(matrix.trace()), label.states[:_SHOWN]
    lines = [(Marked(state, "name"), *map(str, row[:_SHOWN])) for state, row in zip(states, matrix.tolist())]
    result.closing = [
        Marked(f"Accuracy: {right:,} of {cases:,}, {right / cases:.1%}", "heading"),
        Grid(["is ↓ called →", *states], lines),
    ]
    result.extra = {"accuracy": right / cases, "confusion": matrix.tolist()}
