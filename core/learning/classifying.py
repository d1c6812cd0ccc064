"""The posterior of the class for every row of a table."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from probtui.core.base import progress
from probtui.core.base.errors import ImpossibleError, MissingRowError
from probtui.core.base.numbers import Array
from probtui.core.inference.posteriors import float_posteriors
from probtui.core.inference.queries import answer
from probtui.core.learning.data import MISSING
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import as_events
from probtui.core.probability.variable import Variable


def log_posteriors(network: BayesNet, label: Variable, codes: Mapping[str, Array], rows: int) -> Array:
    """Up to a constant for each row. A row that cannot be classified is all −∞."""
    scores, direct = _blanket_products(network, label, codes, rows)
    if not direct.all():
        variables = [network[name].variable for name in codes]
        table = np.array([column[~direct] for column in codes.values()]).reshape(len(codes), int((~direct).sum()))
        cases, which = np.unique(table.T, axis=0, return_inverse=True)
        found = [
            _posterior(network, label, variables, case) for case in progress.tracked("classifying", cases.tolist())
        ]
        with np.errstate(divide="ignore"):
            scores[~direct] = np.log(np.array(found, dtype=float))[which.ravel()]
    return scores


def _blanket_products(network: BayesNet, label: Variable, codes: Mapping[str, Array], rows: int) -> tuple[Array, Array]:
    """Where the Markov blanket is known, the posterior is a product of table cells.

    Returns the logarithms of those products, and the rows for which they are right.
    """
    scores, direct = np.zeros((rows, label.size)), np.ones(rows, dtype=bool)
    unseen = np.full(rows, MISSING)
    for name in (label.name, *network.children[label.name]):
        table = network[name]
        states = {member: codes.get(member, unseen) for member in table.scope if member != label.name}
        place = tuple(states[member][:, None] if member in states else np.arange(label.size) for member in table.scope)
        known = np.ones(rows, dtype=bool)
        for column in states.values():
            known &= column != MISSING
        if table.cells.holes is not None:
            known &= ~np.broadcast_to(table.cells.holes[place], scores.shape).any(axis=1)
        is_leaf = name != label.name and not network.children[name]
        sums_to_one = states[name] == MISSING if is_leaf else np.zeros(rows, dtype=bool)
        scores += np.where(sums_to_one[:, None], 0, table.cells.logs[place])
        direct &= known | sums_to_one
    return scores, direct


def _posterior(
    network: BayesNet, label: Variable, variables: Sequence[Variable], case: Sequence[int]
) -> Sequence[float]:
    observed = {variable: state for variable, state in zip(variables, case) if state != MISSING}
    with suppress(ImpossibleError, MissingRowError):
        if all(table.cells.holes is None for table in network):
            start = sum(variable.size for variable in network.variables[: network.variables.index(label)])
            return float_posteriors(network, observed)[start : start + label.size]
        return [value for _, value in answer(network, Conditional((label,), as_events(observed)), "float")]
    return [0.0] * label.size
