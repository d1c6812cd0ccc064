"""What an edit costs: the Kullback–Leibler divergence KL(old ‖ new), in bits (Koller & Friedman, section 8.5)."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.analysis.information import entropy
from probtui.core.analysis.restating import Restatement
from probtui.core.analysis.surgery import Surgery
from probtui.core.base import progress
from probtui.core.base.errors import TooLargeError
from probtui.core.base.numbers import Array, Number, total
from probtui.core.inference.arithmetic import FLOATS
from probtui.core.inference.contraction import outsides, upward
from probtui.core.inference.guards import require_rows
from probtui.core.inference.problem import Problem
from probtui.core.inference.queries import answer, joint
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD, refuse_parameters
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable

_ROUNDING_NOISE = 1e-12  # probabilities whose ratio is this near to 1 are equal, but for the rounding of floats
_RANKED_DIGITS = 9  # costs that agree to so many digits are tied, and keep the model's order


class Divergence(NamedTuple):
    """Σ chances · log₂(old / new). The tables that an edit leaves alone cancel in the ratio, so few variables count."""

    chances: Factor  # of their worlds, in the old model
    old: Factor
    new: Factor

    @property
    def bits(self) -> Number:
        """Exactly 0 if the two agree."""
        variables, chances = self.chances.variables, self.chances.values
        old, new = (np.broadcast_to(factor.aligned(variables), chances.shape) for factor in (self.old, self.new))
        occurs = chances > 0
        ratios = old[occurs] / new[occurs]
        if np.all(abs(ratios - 1) < _ROUNDING_NOISE):
            return Fraction(0)
        return max(float(chances[occurs] @ np.log2(ratios)), 0.0)


def divergence(surgery: Surgery) -> Divergence:
    """Between the models, over all that both still speak of. It needs numbers, and every row that can occur."""
    before, variable = surgery.before, surgery.variable
    names = [child.old.name for child in surgery.children]
    if not surgery.is_removal:
        names.insert(0, variable.name)
    ancestral = before.ancestral(names)
    refuse_parameters(ancestral, "the divergence")
    require_rows(before, (), ancestral)
    chances = _chances(before, list(dict.fromkeys(member for name in names for member in before[name].family)))
    old = multiplied(_in_floats(before[name]) for name in names)
    new = multiplied(_in_floats(surgery.after[name]) for name in names if name in surgery.after)
    return Divergence(_forgetting(chances, surgery), _forgetting(old, surgery), new)


def _forgetting(factor: Factor, surgery: Surgery) -> Factor:
    """Summed over the states that the new model does not tell apart."""
    if surgery.is_removal:
        return factor
    if not surgery.merged:
        return factor.marginalised([surgery.variable])
    axis = factor.variables.index(surgery.variable)
    sums = [factor.values.take(states, axis).sum(axis) for states in surgery.merged.sources]
    return Factor([surgery.merged.variable(member) for member in factor.variables], np.stack(sums, axis))


def forgotten_bits(network: BayesNet, merged: Restatement) -> float:
    """H(X) − H(X′): the doubt about which of the merged states it was."""
    refuse_parameters(network.ancestral([merged.old.name]), "entropy")
    chances = [row.value for row in answer(network, Conditional((merged.old,)), "float")]
    return max(entropy(chances) - entropy(total(chances[state] for state in states) for states in merged.sources), 0)


def _in_floats(table: CPD) -> Factor:
    return Factor(table.family, table.cells.floats)


def _chances(network: BayesNet, variables: Sequence[Variable]) -> Factor:
    return Factor(variables, joint(network, variables, (), "float").astype(float))


class ArrowCost(NamedTuple):
    parent: str
    child: str
    bits: Number
    divergence: Divergence


def arrow_costs(network: BayesNet, children: Sequence[CPD]) -> list[ArrowCost]:
    """For each arrow into these tables, what removing it alone would cost, the cheapest first.

    That is the conditional mutual information I(child; parent | other parents).
    """
    families = _family_chances(network, children)
    costs = []
    for table in children:
        chances = families[table.name]
        for parent in table.parents:
            without = chances.marginalised([parent])
            totals = without.values.sum(axis=-1, keepdims=True)
            averaged = Factor(without.variables, without.values / np.where(totals > 0, totals, 1))
            cost = Divergence(chances, _in_floats(table), averaged)
            costs.append(ArrowCost(parent.name, table.name, cost.bits, cost))
    return sorted(costs, key=lambda cost: float(f"{cost.bits:.{_RANKED_DIGITS}e}" if cost.bits else 0))


def _family_chances(network: BayesNet, tables: Sequence[CPD]) -> dict[str, Factor]:
    """P(variable, parents) for each table: by one pass for them all where that fits, and otherwise one by one."""
    found: dict[str, Factor] = {}
    with suppress(TooLargeError):
        found = _by_one_pass(network, [table for table in tables if table.parts() == (table,)])
    for table in progress.tracked("weighing arrows", [table for table in tables if table.name not in found]):
        found[table.name] = _chances(network, table.family)
    return found


def _by_one_pass(network: BayesNet, tables: Iterable[CPD]) -> dict[str, Factor]:
    """A table, times the contraction of all the others, is the joint probability of its family."""
    names = {table.name for table in tables}
    if not names:
        return {}
    problem = Problem(network.ancestral(names), ())
    plan = problem.plan
    plan.check(2 * sum(plan.cells))
    wanted = {leaf: table for leaf, table in enumerate(problem.tables) if table.name in names}
    inside = upward(plan, problem.leaves(FLOATS), FLOATS.matmul, retain=True)
    outside = outsides(plan, inside, FLOATS.ones([]), FLOATS.matmul, wanted)
    found = {}
    for leaf, table in wanted.items():
        chances: Array = inside[leaf] * outside[leaf]
        found[table.name] = Factor(table.family, chances.reshape(table.shape))
    return found
