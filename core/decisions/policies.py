"""A decision's policy as a table: in each situation that can arise, what each option is worth and which is best."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, Number
from probtui.core.decisions.expectations import Expectation
from probtui.core.decisions.options import require_open
from probtui.core.decisions.payoffs import TOO_MUCH_KNOWN_HINT, Payoff, added
from probtui.core.decisions.solving import Elimination, Solution, all_forbidden
from probtui.core.decisions.utility_messages import ByMessages
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Index
from probtui.core.probability.decision_nodes import Utility
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import Variable, world_count

_MOST_QUERIES = 30  # of one utility at one decision; for more, it pays to plan for the whole diagram


class Situation(NamedTuple):
    known: Observed
    values: Sequence[Number | None]  # each option's expected utility, of all the utilities; None if it is forbidden
    best: Sequence[int]  # several in a tie


class Policy(NamedTuple):
    decision: Variable
    known: Sequence[Variable]  # those on which the choice depends, apart from the evidence
    situations: Sequence[Situation]  # without those that cannot arise, whatever is decided earlier
    step: Elimination  # its tables leave out the utilities that the decision cannot affect


def policy(solution: Solution, decision: Variable) -> Policy:
    return policies(solution, [decision])[0]


def policies(solution: Solution, decisions: Sequence[Variable]) -> list[Policy]:
    for decision in decisions:
        require_open(decision, solution.decisions, solution.stages.diagram)
    steps = [solution.step(decision) for decision in decisions]
    for step in steps:
        limits.ANSWER_ROWS.check(world_count(step.known), TOO_MUCH_KNOWN_HINT)

    queries = len(steps) * sum(map(len, solution.stages.utilities.values()))
    if len(solution.decisions) > 1 and queries > _MOST_QUERIES:
        with suppress(ProbError):  # the messages need the whole diagram, and these policies may need less
            by_messages = ByMessages.of(solution, queries)
            if by_messages:
                return _tabulated(solution, steps, by_messages)
    return _tabulated(solution, steps, _ByQueries(solution))


class _ByQueries:
    """To what each option earns, it adds the expectation of each payoff that the decision cannot affect."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution

    def can_arise(self, step: Elimination, blind: Collection[Variable]) -> Array:
        return Problem.on(self._network(step, blind), self._solution.stages.events, step.known).possible()

    def totals(self, step: Elimination, blind: Collection[Variable]) -> Payoff:
        solution, network = self._solution, self._network(step, blind)
        others = [_expectation(solution, network, payoff, step.known) for payoff in _unaffected(solution, step)]
        return added(step.decision.name, [step.options, *others], step.options.variables)

    def _network(self, step: Elimination, blind: Collection[Variable]) -> BayesNet:
        solution = self._solution
        if not _unaffected(solution, step):  # then the earlier policies do not matter
            return solution.stages.network
        return solution.network_under(set(_earlier(solution, step)).difference(blind))


def _tabulated(solution: Solution, steps: Sequence[Elimination], worth: _ByQueries | ByMessages) -> list[Policy]:
    """An earlier decision is *blind* if its options count alike, and otherwise it follows its own policy.

    Those that the choice depends on are blind, so that each of their options has rows. For a situation that is still
    not reached, they all are. This bears on the values, never on the choice.
    """
    forbids = any(utility.forbidden is not None for utility in solution.stages.diagram.utilities)
    found = []
    for step in progress.tracked("listing the policies", steps):
        earlier = _earlier(solution, step)
        attempts = [[variable for variable in step.known if variable in earlier], earlier]
        if forbids:  # an earlier option may be forbidden when it is taken blindly, and safe where its policy takes it
            attempts.append([])
        situations: dict[Index, Situation] = {}
        for blind in attempts:
            can_arise = map(tuple, np.argwhere(worth.can_arise(step, blind)).tolist())
            cases = [case for case in can_arise if case not in situations]
            if cases:
                situations |= _situations(step, worth.totals(step, blind), cases)
            if len(situations) == world_count(step.known):
                break
        if not situations:
            raise all_forbidden()
        found.append(Policy(step.decision, step.known, [situations[case] for case in sorted(situations)], step))
    return found


def _earlier(solution: Solution, step: Elimination) -> list[Variable]:
    return solution.decisions[: solution.decisions.index(step.decision)]


def _situations(step: Elimination, totals: Payoff, cases: Sequence[Index]) -> dict[Index, Situation]:
    """Without those in which every option is forbidden."""
    situations = {}
    for case in cases:
        if not totals.forbidden[case].all():
            known = dict(zip(step.known, case))
            values = [totals.at({**known, step.decision: option}) for option in range(step.decision.size)]
            situations[case] = Situation(known, values, np.flatnonzero(step.is_best[case]).tolist())
    return situations


def expected_payoff(solution: Solution, utility: Utility) -> Number | None:
    """One utility's share of the MEU, or None if the best policy cannot avoid what it forbids."""
    solution.stages.require_payoffs(utility)
    network = solution.network_under(solution.decisions)
    payoffs = (Payoff.of(addend, solution.stages.observed, solution.mode) for addend in utility.addends())
    return added(utility.name, [_expectation(solution, network, payoff, ()) for payoff in payoffs], ()).at({})


def _unaffected(solution: Solution, step: Elimination) -> list[Payoff]:
    """The payoffs that are still waiting for an earlier decision, or for none, when this one is eliminated."""
    stage = solution.decisions.index(step.decision) + 1
    later = set(solution.decisions[stage:])
    payoffs = []
    for earlier in range(stage):
        payoffs += solution.utilities_at(earlier)
        payoffs += [other.value for other in solution.later_values_at(earlier) if other.decision in later]
    return payoffs


def _expectation(solution: Solution, network: BayesNet, payoff: Payoff, known: Sequence[Variable]) -> Payoff:
    unknown = [variable for variable in payoff.variables if variable not in known]
    if not unknown:
        return payoff
    problem = Problem.on(network, solution.stages.events, [*known, *unknown])
    linked = problem.connected(unknown)
    solution.stages.require_rows(table for table in problem.cpds if table.name in linked)
    return Expectation(payoff, known, problem.tables, solution.stages.events, solution.mode).result
