"""What each option of every decision is worth in all, by passing messages (Lauritzen & Nilsson, 2001).

A plan is made for the whole diagram, with a leaf for each table, policy and utility. A message along one of its edges
holds the chance of all that lies behind it, and that chance times the utility which is earned there. The message that
reaches a decision's leaf then has the expected utility of each option. Neighbouring decisions share nearly all their
messages, so a chain of them takes one pass in each direction.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import TooLargeError
from probtui.core.base.numbers import Array
from probtui.core.decisions.expectations import Ones
from probtui.core.decisions.payoffs import Payoff, as_objects
from probtui.core.decisions.solving import Elimination, Solution
from probtui.core.inference.arithmetic import FLOATS, INTEGERS, SAFE_FLOAT, Arithmetic
from probtui.core.inference.batch_worlds import has_plain_numbers
from probtui.core.inference.contraction import Recipe
from probtui.core.inference.plan import Plan
from probtui.core.inference.problem import Problem
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

_PASSES = 10  # each way, and a product of messages takes five contractions
_PRODUCTS_PER_TABLE = 100  # take about as long as to plan for one table

Edge = tuple[int, int]  # from one node of the plan to another


class Message(NamedTuple):
    chance: Array
    utility: Array  # times the chance
    risk: Array  # above 0 where something forbidden has a chance

    @staticmethod
    def of_chance(chance: Array) -> "Message":
        return Message(chance, np.zeros_like(chance), np.zeros_like(chance))

    def times(self, other: "Message", recipe: Recipe, arithmetic: Arithmetic) -> "Message":
        """Chances multiply, and utilities add."""

        def product(left: Array, right: Array) -> Array:
            return recipe.apply(left, right, arithmetic.matmul)

        chance = product(self.chance, other.chance)
        utility = product(self.utility, other.chance) + product(self.chance, other.utility)
        risk = product(self.risk, other.chance) + product(self.chance, other.risk)
        if arithmetic is INTEGERS:
            return Message(chance, as_objects(utility), as_objects(risk))
        scale = chance.max()  # it cancels in the end, and keeps a long chain from underflow
        if scale < SAFE_FLOAT:
            raise TooLargeError("the evidence is too unlikely for floating point")
        return Message(*(np.asarray(array / scale) for array in (chance, utility, risk)))


class MessageTree:
    """A message is kept until a leaf behind it changes. The root is joined to one more leaf, which holds 1."""

    def __init__(self, plan: Plan, leaves: Sequence[Message], arithmetic: Arithmetic) -> None:
        self._plan, self._arithmetic = plan, arithmetic
        top = plan.root + 1
        self._parent = {child: node for node, pair in plan.operands.items() for child in pair} | {plan.root: top}
        self._sent = {(leaf, self._parent[leaf]): message for leaf, message in enumerate(leaves)}
        self._sent[top, plan.root] = Message.of_chance(arithmetic.ones([]))

    def _others(self, node: int, neighbour: int) -> list[int]:
        """An inner node has two more neighbours, and a leaf has none."""
        if node not in self._plan.operands:
            return []
        return [other for other in (*self._plan.operands[node], self._parent[node]) if other != neighbour]

    def replace(self, leaf: int, message: Message) -> None:
        stale = [(leaf, self._parent[leaf])]
        while stale:
            sender, receiver = stale.pop()
            if self._sent.pop((sender, receiver), None) is not None:
                stale += [(receiver, other) for other in self._others(receiver, sender)]
        self._sent[leaf, self._parent[leaf]] = message

    def reaching(self, leaf: int) -> Message:
        """From all the other leaves."""
        wanted = [] if (self._parent[leaf], leaf) in self._sent else [(self._parent[leaf], leaf)]
        while wanted:
            sender, receiver = wanted[-1]
            left, right = ((other, sender) for other in self._others(sender, receiver))
            if missing := [edge for edge in (left, right) if edge not in self._sent]:
                wanted += missing
            else:
                self._send(left, right, wanted.pop())
        return self._sent[self._parent[leaf], leaf]

    def _send(self, left: Edge, right: Edge, result: Edge) -> None:
        # An edge has the variables of its lower end, which has the smaller number.
        first, second, third = (self._plan.scopes[min(edge)] for edge in (left, right, result))
        recipe = Recipe.of(first, second, third, self._plan.sizes)
        self._sent[result] = self._sent[left].times(self._sent[right], recipe, self._arithmetic)


class ByMessages:
    """Each decision follows its policy, but for those that are `blind`, whose options count alike."""

    def __init__(self, problem: Problem, leaves: Sequence[Message], arithmetic: Arithmetic) -> None:
        self._plan, self._leaves, self._arithmetic = problem.plan, leaves, arithmetic
        self._leaf = {table.name: leaf for leaf, table in enumerate(problem.tables)}
        self._trees: dict[bool, tuple[MessageTree, set[Variable]]] = {}

    @staticmethod
    def of(solution: Solution, queries: int) -> "ByMessages | None":
        """None unless the numbers are plain, and this is quicker than so many queries."""
        stages = solution.stages
        payoffs = [payoff for stage in stages.utilities for payoff in solution.utilities_at(stage)]
        if not has_plain_numbers(stages.network) or not all(each.is_float or each.as_integers() for each in payoffs):
            return None
        places = [Potential(f"\0{at}", each.variables, Ones(each.values.shape)) for at, each in enumerate(payoffs)]
        problem = Problem([*places, *solution.network_under(solution.decisions)], stages.events)
        if problem.plan.cost > _PRODUCTS_PER_TABLE * len(problem.tables) * queries:
            return None
        problem.plan.check(_PASSES * sum(problem.plan.cells))
        arithmetic = problem.arithmetic("float" if any(each.is_float for each in payoffs) else solution.mode, _PASSES)
        if arithmetic not in (FLOATS, INTEGERS):
            return None
        leaves = [Message.of_chance(array) for array in problem.leaves(arithmetic)]
        leaves[: len(payoffs)] = [_message(payoff, arithmetic) for payoff in payoffs]
        return ByMessages(problem, leaves, arithmetic)

    def can_arise(self, step: Elimination, blind: Collection[Variable]) -> Array:
        return np.asarray(self._reaching(step, blind).chance[..., 0] != 0)

    def totals(self, step: Elimination, blind: Collection[Variable]) -> Payoff:
        chance, utility, risk = self._reaching(step, blind)
        name, variables, chance = step.decision.name, step.options.variables, np.where(chance == 0, 1, chance)
        if self._arithmetic is INTEGERS:
            return Payoff(name, variables, utility, risk != 0, chance)
        return Payoff(name, variables, utility / chance, risk != 0)

    def _reaching(self, step: Elimination, blind: Collection[Variable]) -> Message:
        # One tree is for the queries in which the whole past is blind, so that few leaves change between queries.
        is_past_blind = len(blind) > len(step.known)
        if is_past_blind not in self._trees:
            self._trees[is_past_blind] = MessageTree(self._plan, self._leaves, self._arithmetic), set()
        tree, were_blind = self._trees[is_past_blind]
        for decision in were_blind.symmetric_difference(blind):
            leaf = self._leaf[decision.name]
            policy = self._leaves[leaf]
            tree.replace(leaf, policy if decision in were_blind else Message.of_chance(np.ones_like(policy.chance)))
        self._trees[is_past_blind] = tree, set(blind)
        return tree.reaching(self._leaf[step.decision.name])


def _message(payoff: Payoff, arithmetic: Arithmetic) -> Message:
    scaled = payoff.as_integers() if arithmetic is INTEGERS else None
    utility, scale = scaled or (payoff.in_floats().values, 1)
    chance = np.full(utility.shape, scale, dtype=utility.dtype)
    return Message(chance, utility, payoff.forbidden.astype(int).astype(utility.dtype))
