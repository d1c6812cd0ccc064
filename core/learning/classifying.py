"""Classifying: the likeliest class of every row of a table, and how often that is right."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.errors import ImpossibleError, MissingRowError, ProbError
from probtui.core.base.numbers import Array, as_float, read_number
from probtui.core.inference.batch import distinct_cases
from probtui.core.inference.batch_posteriors import batch_posteriors
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.likelihoods import DiscretePart, discrete_part, has_densities
from probtui.core.inference.posteriors import float_posteriors
from probtui.core.inference.queries import answer
from probtui.core.learning.data import MISSING, Data
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Is, as_events
from probtui.core.probability.evidence import Evidence, Measurement
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, refuse_continuous

NO_CLASS = -1  # of a row that the model rules out, or that needs a missing row of a table
_SCORES_AT_ONCE = 2_000_000  # one for each row and class, so that many classes need no more memory than a few


class Accuracy(NamedTuple):
    """A row with no prediction, or with a class that the model lacks, counts as wrong."""

    confusion: Array  # a row for each true class, and a column for each predicted one
    cases: int  # those whose class is given

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def share(self) -> float:
        return self.right / self.cases


class Predictions(NamedTuple):
    label: Variable
    classes: Array  # each row's likeliest state of the label, or NO_CLASS
    chances: Array  # the posterior of that state
    accuracy: Accuracy | None  # if the data gives the class of any case


def classify(network: BayesNet, label: Variable, data: Data) -> Predictions:
    """The maximum a posteriori class of each row. A value that the network has no state for counts as missing."""
    refuse_continuous([label])
    codes, values = _cells(network, data)
    truth = codes.pop(label.name, None)
    if not codes and not values:
        raise ProbError(f"no column but {label.name} is a variable of the model", "the first row must name the columns")

    part = discrete_part(network, Query()) if network.names.has_continuous else DiscretePart(network, Query(), ())
    classes, chances = np.empty(data.rows, dtype=int), np.empty(data.rows)
    block_rows = _SCORES_AT_ONCE // label.size
    for start in progress.tracked("classifying", range(0, data.rows, block_rows)):
        block = slice(start, start + block_rows)
        rows = range(data.rows)[block]
        scores, is_done = np.zeros((len(rows), label.size)), np.full(len(rows), part is not None)
        if part:
            block_codes, block_values = _within(codes, block), _within(values, block)
            scores = log_posteriors(part.model.network, label, block_codes, len(rows))
            for name in values:
                is_done &= _add_log_densities(scores, network[name], label, block_codes, block_values)
        for at in progress.tracked("classifying", np.flatnonzero(~is_done).tolist()):
            scores[at] = _with_integrals(network, _query(network, label, data, codes, rows[at]))
        classes[block], chances[block] = _likeliest(scores)
    accuracy = None if truth is None else _accuracy(label, data, truth, classes)
    return Predictions(label, classes, chances, accuracy)


def _within(columns: Mapping[str, Array], block: slice) -> dict[str, Array]:
    return {name: column[block] for name, column in columns.items()}


def _cells(network: BayesNet, data: Data) -> tuple[dict[str, Array], dict[str, Array]]:
    """The states of the discrete variables that have a column, and the values of the continuous ones."""
    present = [variable for variable in network.variables if data.has_column(variable.name)]
    codes = {each.name: data.column(each.name).recoded(each).codes for each in present if not each.is_continuous}
    return codes, {each.name: data.column(each.name).values for each in present if each.is_continuous}


def row_query(network: BayesNet, label: Variable, data: Data, row: int) -> Query:
    """The question that `classify` answers for one row."""
    codes, _ = _cells(network, data)
    return _query(network, label, data, codes, row)


def _query(network: BayesNet, label: Variable, data: Data, codes: Mapping[str, Array], row: int) -> Query:
    known = {network[name].variable: int(column[row]) for name, column in codes.items() if name != label.name}
    evidence: list[Evidence] = [Is.state(variable, code) for variable, code in known.items() if code != MISSING]
    for variable in network.variables:
        if variable.is_continuous and data.has_column(variable.name):
            column = data.column(variable.name)
            if column.codes[row] != MISSING:
                evidence.append(Measurement(variable, read_number(column.variable.states[column.codes[row]])))
    return Query(targets=(label,), evidence=tuple(evidence))


def _add_log_densities(
    scores: Array, table: CPD, label: Variable, codes: Mapping[str, Array], values: Mapping[str, Array]
) -> Array:
    """Returns the rows for which that is all that is needed: those that lack the measurement, or have its parents."""
    rows, own = len(scores), values[table.name]
    if not isinstance(table, ContinuousTable) or not has_densities(table):
        return np.asarray(np.isnan(own))
    parents = np.array([values.get(parent.name, np.full(rows, np.nan)) for parent in table.continuous_parents])
    parents = parents.reshape(-1, rows)
    is_measured = ~np.isnan(own) & ~np.isnan(parents).any(axis=0)
    is_done = np.isnan(own)
    for index, law in table.laws.items():
        world, fits = dict(zip(table.parents, index)), is_measured.copy()
        for parent in table.discrete_parents:
            if parent != label:
                fits &= codes.get(parent.name, MISSING) == world[parent]
        classes = [world[label]] if label in world else range(label.size)
        scores[np.ix_(fits, classes)] += law.log_likelihood(own[fits], list(parents[:, fits]))[:, None]
        is_done |= fits
    return np.asarray(is_done)


def _with_integrals(network: BayesNet, query: Query) -> Array | float:
    """The log posterior of one row, in which something unknown stands between the class and a measurement."""
    with suppress(ImpossibleError, MissingRowError), np.errstate(divide="ignore"):
        rows = Hybrid(network, query, "float").rows(query.targets, ())
        return np.log([as_float(value) for _, value in rows])
    return -np.inf


def _likeliest(scores: Array) -> tuple[Array, Array]:
    """Each row's likeliest class, and its probability."""
    highest = scores.max(axis=1, keepdims=True)
    is_possible = highest > -np.inf
    relative = np.exp(np.where(is_possible, scores - np.nan_to_num(highest), 0))
    classes = np.where(is_possible[:, 0], scores.argmax(axis=1), NO_CLASS)
    return classes, 1 / relative.sum(axis=1)


def _accuracy(label: Variable, data: Data, truth: Array, classes: Array) -> Accuracy | None:
    weights = data.row_weights
    cases = int(weights[data.column(label.name).codes != MISSING].sum())
    if not cases:
        return None
    scored = (classes != NO_CLASS) & (truth != MISSING)
    confusion = np.zeros((label.size, label.size), dtype=int)
    np.add.at(confusion, (truth[scored], classes[scored]), weights[scored])
    return Accuracy(confusion, cases)


def log_posteriors(network: BayesNet, label: Variable, codes: Mapping[str, Array], rows: int) -> Array:
    """Up to a constant for each row. A row that cannot be classified is all −∞."""
    scores, is_direct = _blanket_products(network, label, codes, rows)
    others = ~is_direct
    if others.any():
        gapped = {name: column[others] for name, column in codes.items()}
        with np.errstate(divide="ignore"):
            scores[others] = np.log(_posteriors(network, label, gapped, int(others.sum())))
    return scores


def _blanket_products(network: BayesNet, label: Variable, codes: Mapping[str, Array], rows: int) -> tuple[Array, Array]:
    """Where the Markov blanket is known, the posterior is a product of table cells.

    Returns the logarithms of those products, and the rows for which they are right.
    """
    scores = np.zeros((rows, label.size))
    is_direct = np.ones(rows, dtype=bool)
    unseen = np.full(rows, MISSING)
    for name in (label.name, *network.children[label.name]):
        table = network[name]
        states = {member: codes.get(member, unseen) for member in table.scope if member != label.name}
        place = tuple(states[member][:, None] if member in states else np.arange(label.size) for member in table.scope)
        is_known = np.ones(rows, dtype=bool)
        for column in states.values():
            is_known &= column != MISSING
        if table.cells.holes is not None:
            is_known &= ~np.broadcast_to(table.cells.holes[place], scores.shape).any(axis=1)
        is_leaf = name != label.name and not network.children[name]
        sums_to_one = states[name] == MISSING if is_leaf else np.zeros(rows, dtype=bool)
        scores += np.where(sums_to_one[:, None], 0, table.cells.logs[place])
        is_direct &= is_known | sums_to_one
    return scores, is_direct


def _posteriors(network: BayesNet, label: Variable, codes: Mapping[str, Array], rows: int) -> Array:
    """By full inference, for the cases with a gap in the Markov blanket."""
    found = np.empty((label.size, rows))
    if batch_posteriors(network, [label], codes, found):
        return found.T
    variables = [network[name].variable for name in codes]
    firsts, kinds = distinct_cases(list(codes.values()), rows)
    cases = [[int(column[row]) for column in codes.values()] for row in firsts]
    answers = [_posterior(network, label, variables, case) for case in progress.tracked("classifying", cases)]
    return np.asarray(np.array(answers)[kinds])


def _posterior(
    network: BayesNet, label: Variable, variables: Sequence[Variable], case: Sequence[int]
) -> Sequence[float]:
    """Of one case alone."""
    observed = {variable: state for variable, state in zip(variables, case) if state != MISSING}
    with suppress(ImpossibleError, MissingRowError):
        if all(table.cells.holes is None for table in network):
            start = sum(variable.size for variable in network.variables[: network.variables.index(label)])
            return float_posteriors(network, observed)[start : start + label.size]
        return [as_float(row.value) for row in answer(network, Conditional((label,), as_events(observed)), "float")]
    return [0.0] * label.size
