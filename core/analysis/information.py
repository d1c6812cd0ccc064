"""Entropy and mutual information, in bits: which observation would say most about a variable."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.batch_worlds import WorldBatch, has_plain_numbers
from probtui.core.inference.grounding import Grounded
from probtui.core.inference.guards import impossible
from probtui.core.inference.posteriors import posteriors
from probtui.core.inference.problem import Problem
from probtui.core.models.model import Factorised
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.events import Event, Is, separate
from probtui.core.probability.variable import Variable

ROUNDING_NOISE = 1e-13  # in bits, or as a share of a sum's terms; less is what floats leave of 0
_RANKED_PLACES = 12  # gains that agree to so many places are tied, and keep the model's order


class Information(NamedTuple):
    entropy: float  # of the target
    gains: dict[str, float]  # its mutual information with each unknown variable, the greatest first


def entropy(chances: Iterable[Number]) -> float:
    """−Σ p log₂ p."""
    floats = np.array(list(chances), dtype=float)
    positive = floats[floats > 0]
    return float(-(positive * np.log2(positive)).sum())


def mutual_information(grounded: Grounded, target: Variable) -> Information:
    """I(target; X) = H(X) + H(target) − H(X, target), from a batch with a case for each state of the target."""
    network, evidence = grounded.model, grounded.evidence
    observed, _ = separate(evidence)
    if target in observed or target in network.fixed:
        known = "observed" if target in observed else "set"
        raise ProbError(f"{target.name} is {known}, so there is nothing left to learn about it")
    refuse_parameters(network.factors(network.variables), "mutual information")

    unknown = [each for each in grounded.variables if each not in observed and each not in network.fixed]
    joints = dict(zip(unknown, _joints(network, evidence, target, unknown)))
    chances = joints.pop(target).sum(axis=0)
    if not chances.any():
        raise impossible(network, evidence)
    in_doubt = entropy(chances / chances.sum())

    gains = {}
    for variable, weights in joints.items():
        joint = weights / weights.sum()
        gain = entropy(joint.sum(axis=1)) + entropy(joint.sum(axis=0)) - entropy(joint.ravel())
        gains[variable.name] = gain if gain > ROUNDING_NOISE else 0.0
    ranked = sorted(gains, key=lambda name: -round(gains[name], _RANKED_PLACES))
    return Information(in_doubt, {name: gains[name] for name in ranked})


def _joints(
    network: Factorised, evidence: Sequence[Event], target: Variable, variables: Sequence[Variable]
) -> list[Array]:
    """For each variable X, in proportion to P(X, target | evidence), with a column for each state of the target."""
    names, tables = [variable.name for variable in variables], network.factors(network.variables)
    if has_plain_numbers(tables):
        return WorldBatch(Problem(tables, evidence), [target]).joints(names, is_exact=False)

    # With draws from an urn or missing rows, each state needs a pass of its own.
    joints = [np.zeros((variable.size, target.size)) for variable in variables]
    chances = np.array(posteriors(network, evidence, "float")[target.name], dtype=float)
    for state in np.flatnonzero(chances).tolist():
        then = posteriors(network, (*evidence, Is.state(target, state)), "float")
        for name, joint in zip(names, joints):
            joint[:, state] = chances[state] * np.array(then[name], dtype=float)
    return joints
