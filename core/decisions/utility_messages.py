"""What each option of every decision is worth in all, by passing messages (Lauritzen & Nilsson, 2001).

A plan is made for the whole diagram, with a leaf for each table, policy and utility. A message along one of its edges
holds the chance of all that lies behind it, and the utility which is expected there. The message that reaches a
decision's leaf then has the expected utility of each option. Neighbouring decisions share nearly all their messages,
so a chain of them takes one pass in each direction.
"""

from collections.abc import Collection, Sequence

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.decisions.expectations import placeholder
from probtui.core.decisions.payoffs import Payoff
from probtui.core.decisions.solving import Elimination, Solution
from probtui.core.decisions.valuations import ExactValuation, FloatValuation, Valuation
from probtui.core.inference.arithmetic import FLOATS, INTEGERS, LOGARITHMS
from probtui.core.inference.batch_worlds import has_plain_numbers
from probtui.core.inference.plan import Plan
from probtui.core.inference.problem import Problem
from probtui.core.probability.variable import Variable

_PASSES = 10  # of a plain query cost about as much as the messages, which go both ways and have several parts
_PRODUCTS_PER_TABLE = 100  # take about as long as to plan for one table

Edge = tuple[int, int]  # from one node of the plan to another


class MessageTree:
    """A message is kept until a leaf behind it changes. The root is joined to one more leaf, which holds `one`."""

    def __init__(self, plan: Plan, leaves: Sequence[Valuation], one: Valuation) -> None:
        self._plan, self._leaves = plan, leaves
        top = plan.root + 1
        self._parent = {child: node for node, pair in plan.operands.items() for child in pair} | {plan.root: top}
        self._sent = {(leaf, self._parent[leaf]): message for leaf, message in enumerate(leaves)}
        self._sent[top, plan.root] = one
        self._left_out: set[int] = set()

    def leave_out(self, leaves: set[int]) -> None:
        """From now on just these leaves hold ones, in place of their own tables."""
        for leaf in leaves - self._left_out:
            self._replace(leaf, self._leaves[leaf].ones())
        for leaf in self._left_out - leaves:
            self._replace(leaf, self._leaves[leaf])
        self._left_out = leaves

    def _replace(self, leaf: int, message: Valuation) -> None:
        stale = [(leaf, self._parent[leaf])]
        while stale:
            sender, receiver = stale.pop()
            if (sender, receiver) in self._sent:  # or else no message beyond it has been sent either
                del self._sent[sender, receiver]
                stale += [(receiver, other) for other in self._other_neighbours(receiver, sender)]
        self._sent[leaf, self._parent[leaf]] = message

    def reaching(self, leaf: int) -> Valuation:
        """From all the other leaves. A stack takes the place of recursion, as the tree may be very deep."""
        last = self._parent[leaf], leaf
        wanted = [last]
        while last not in self._sent:
            sender, receiver = wanted[-1]
            left, right = ((other, sender) for other in self._other_neighbours(sender, receiver))
            missing = [edge for edge in (left, right) if edge not in self._sent]
            if missing:
                wanted += missing
            else:
                self._send(left, right, wanted.pop())
        return self._sent[last]

    def _other_neighbours(self, node: int, neighbour: int) -> list[int]:
        """An inner node has two more, and a leaf has none."""
        if node not in self._plan.operands:
            return []
        return [other for other in (*self._plan.operands[node], self._parent[node]) if other != neighbour]

    def _send(self, left: Edge, right: Edge, result: Edge) -> None:
        """Multiply two messages, and sum out the variables that the third edge does not have."""
        # An edge has the variables of its lower end, which has the smaller number.
        first, second, kept = (self._plan.scopes[min(edge)] for edge in (left, right, result))
        order = list(dict.fromkeys((*kept, *first, *second)))
        product = self._sent[left].aligned(first, order).times(self._sent[right].aligned(second, order))
        summed_axes = tuple(range(len(kept), len(order)))
        self._sent[result] = product.summed(summed_axes) if summed_axes else product


class ByMessages:
    """Each decision follows its policy, but for those that are `blind`, whose options count alike."""

    def __init__(self, problem: Problem, leaves: Sequence[Valuation], one: Valuation) -> None:
        self._leaf = {table.name: leaf for leaf, table in enumerate(problem.tables)}
        # Questions with few decisions blind alternate with those in which the whole past is. With a tree for each
        # kind, few leaves change from one question to the next, and so most messages are kept.
        self._few_blind = MessageTree(problem.plan, leaves, one)
        self._many_blind = MessageTree(problem.plan, leaves, one)

    @staticmethod
    def of(solution: Solution, queries: int) -> "ByMessages | None":
        """None unless the numbers are plain, and this is quicker than so many queries."""
        stages = solution.stages
        payoffs = [payoff for stage in stages.utilities for payoff in solution.utilities_at(stage)]
        if not has_plain_numbers(stages.network) or not all(each.is_float or each.is_rational for each in payoffs):
            return None
        places = [placeholder(payoff, number) for number, payoff in enumerate(payoffs)]
        problem = Problem([*places, *solution.network_under(solution.decisions)], stages.events)
        plan = problem.plan
        if plan.cost > _PRODUCTS_PER_TABLE * len(problem.tables) * queries:
            return None
        plan.check(_PASSES * (sum(plan.cells) + max(plan.work.values())))

        mode = "float" if any(payoff.is_float for payoff in payoffs) else solution.mode
        arithmetic = problem.arithmetic(mode, _PASSES)
        kind: type[Valuation]
        if arithmetic in (FLOATS, LOGARITHMS):
            kind, arithmetic = FloatValuation, LOGARITHMS
        elif arithmetic is INTEGERS and all(payoff.has_short_denominator for payoff in payoffs):
            kind = ExactValuation
        else:
            return None
        chances = problem.leaves(arithmetic)[len(payoffs) :]
        leaves = [*map(kind.of_payoff, payoffs), *map(kind.of_chance, chances)]
        return ByMessages(problem, leaves, kind.of_chance(arithmetic.ones([])))

    def can_arise(self, step: Elimination, blind: Collection[Variable]) -> Array:
        return np.asarray(self._reaching(step, blind).is_possible.any(axis=-1))

    def totals(self, step: Elimination, blind: Collection[Variable]) -> Payoff:
        return self._reaching(step, blind).as_payoff(step.decision.name, step.options.variables)

    def _reaching(self, step: Elimination, blind: Collection[Variable]) -> Valuation:
        """With an axis for each variable known, and then one for the option."""
        tree = self._many_blind if len(blind) > len(step.known) else self._few_blind
        tree.leave_out({self._leaf[decision.name] for decision in blind})
        message = tree.reaching(self._leaf[step.decision.name])
        return message.reshaped(step.options.values.shape)  # a plan has no axis for a decision with one option
