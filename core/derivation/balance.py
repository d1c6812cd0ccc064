"""The working for a stationary distribution: the balance equations π = π T, solved by substitution."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, plus, times, vector
from probtui.core.base.numbers import Array, Number, product, quotient, total
from probtui.core.base.words import listed
from probtui.core.document.figures import Grid, Marked, Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.hidden_markov import HiddenMarkovModel
from probtui.core.inference.stationary import ClosedClass

_MOST_SOLVED_STATES = 6  # nobody solves for more by hand, so their solution is only checked
_SHOWN_STATES = 12  # what fits on a screen
_MOST_OPEN_CLASSES = 4  # the working of more is folded

Combination: TypeAlias = dict[int, Number]  # a sum of unknowns: the coefficient of each state's


def derive(transition: Array, names: Sequence[str], classes: Sequence[ClosedClass]) -> list[Step]:
    steps = [_Balance(transition, names, classes[0]).equations()]
    recurrent = {state for closed in classes for state in closed.states}
    if transient := [name for state, name in enumerate(names) if state not in recurrent]:
        left = listed((f"π({name})" for name in transient), most=_SHOWN_STATES)
        steps.append(Step("Transient", [f"A state that is sooner or later left for good has probability 0: {left}."]))
    if len(classes) == 1:
        return [*steps, *_Balance(transition, names, classes[0]).solution()]

    def each_class() -> Iterator[Step]:
        for number, closed in enumerate(classes, 1):
            members = listed((f"π({names[state]})" for state in closed.states), most=_SHOWN_STATES)
            solve = _Balance(transition, names, closed).solution
            yield Step(f"Class {number}", [f"All are 0 but {members}."], solve, Detail.BRIEF)

    opens_at = Detail.BRIEF if len(classes) <= _MOST_OPEN_CLASSES else Detail.FULL
    why = "No move leaves a closed class, so each has a solution of its own."
    return [*steps, Step("Reducible", [why], each_class, opens_at)]


def summed_out(chain: HiddenMarkovModel, name: str, distribution: Array) -> Step:
    """One variable's stationary distribution, where a state of the chain holds others too."""
    (sums,) = chain.marginal(distribution, name).tolist()
    groups = chain.grouped_by(distribution, name).tolist()
    claims = []
    for label, group, chance in zip(chain.template.steps[name].variable.states[:_SHOWN_STATES], groups, sums):
        working = plus(group) if len(group) <= _SHOWN_STATES else None
        claims.append(concluding(equation(Term("π", (label,), value=chance), working, chance)))
    return Step(f"Sum to {name}", claims)


class _Balance:
    """The equations of a chain, whose unknowns mean the solution that lies within one closed class."""

    def __init__(self, transition: Array, names: Sequence[str], closed: ClosedClass) -> None:
        self.transition, self.names, self.states = transition, names, closed.states
        self.values: list[Number] = closed.distribution.tolist()

    def equations(self) -> Step:
        everywhere = range(len(self.names))
        shown = everywhere[:_SHOWN_STATES]
        claims: list[Claim] = [
            equation(self._unknown(state), self._written(self._inflow(state, everywhere))) for state in shown
        ]
        if len(shown) < len(everywhere):
            claims.append(Marked(f"… and {len(everywhere) - len(shown):,} more", "dim"))
        claims.append(equation(plus(map(self._unknown, everywhere)), 1))
        rows = [(self.names[state], *self.transition[state, :_SHOWN_STATES].tolist()) for state in shown]
        table = Grid(["from", *self.names[:_SHOWN_STATES]], rows, len(everywhere) - len(shown))
        return Step("Balance", claims, lambda: [Step("Transitions", [table])], Detail.ALL)

    def solution(self) -> list[Step]:
        if len(self.states) == 1:
            return [Step("Absorbing", [equation(self._unknown(self.states[0]), 1)])]
        if len(self.states) > _MOST_SOLVED_STATES:
            return [self._check()]
        eliminating, solved = self._eliminate()
        expressing, multiples = self._substitute_back(solved)
        first = self._unknown(self.states[0])
        redundant = Sentence(["The equation for ", first, " follows from the others, so drop it."])
        steps = [Step("Redundant", [redundant]), *eliminating]
        if expressing:
            steps.append(Step("Substitute back", expressing))
        return [*steps, self._normalise(multiples)]

    def _eliminate(self) -> tuple[list[Step], dict[int, Combination]]:
        """From the last state up: solve its equation for its own unknown, and put that into those that remain."""
        inflows = {state: self._inflow(state, self.states) for state in self.states}
        steps = []
        solved = {}
        for state in reversed(self.states[1:]):
            inflow = inflows.pop(state)
            stays = inflow.pop(state, 0)
            leaves = total(other.get(state, 0) for other in inflows.values())  # 1 − stays, with no digits lost
            solved[state] = {source: quotient(chance, leaves) for source, chance in inflow.items()}
            if stays != 0:  # otherwise it is solved as it stands
                gathered = equation(self._written({state: leaves}), self._written(inflow))
                isolated = equation(self._unknown(state), self._written(solved[state]))
                steps.append(Step(f"Solve for π({self.names[state]})", [gathered, isolated]))
            known = {state: solved[state]}
            changed = [other for other in self.states[1:] if state in inflows.get(other, {})]
            if changed:
                claims = [self._substitution(other, inflows[other], known) for other in changed]
                steps.append(Step(f"Substitute π({self.names[state]})", claims))
            inflows = {other: _substituted(inflow, known) for other, inflow in inflows.items()}
        return steps, solved

    def _substitute_back(self, solved: Mapping[int, Combination]) -> tuple[list[Claim], list[Number]]:
        """Each unknown as a multiple of the first."""
        first, *others = self.states
        claims: list[Claim] = []
        known: dict[int, Combination] = {}
        for state in others:
            if any(source in known for source in solved[state]):
                claims.append(self._substitution(state, solved[state], known))
            known[state] = _substituted(solved[state], known)
        return claims, [1, *(known[state][first] for state in others)]

    def _normalise(self, multiples: Sequence[Number]) -> Step:
        first = self._unknown(self.states[0])
        summing = equation(times((plus(multiples), first)), 1)
        share = equation(first, self.values[self.states[0]])
        unknowns = vector(map(self._unknown, self.states))
        solution = vector(self.values[state] for state in self.states)
        return Step("Normalise", [summing, share, concluding(equation(unknowns, solution))])

    def _check(self) -> Step:
        claims: list[Claim] = ["There are too many to solve by hand. The solution satisfies each:"]
        for state in self.states[:_SHOWN_STATES]:
            inflow = self._inflow(state, self.states)
            filled_in = plus(times((chance, self.values[source])) for source, chance in inflow.items())
            claims.append(equation(self._unknown(state), filled_in, self.values[state]))
        if len(self.states) > _SHOWN_STATES:
            claims.append(Marked(f"… and {len(self.states) - _SHOWN_STATES:,} more", "dim"))
        return Step("Check", claims)

    def _inflow(self, state: int, sources: Sequence[int]) -> Combination:
        chances = self.transition[:, state].tolist()
        return {source: chances[source] for source in sources if chances[source] != 0}

    def _unknown(self, state: int) -> Term:
        return Term("π", (self.names[state],), value=self.values[state])

    def _written(self, combination: Combination, known: Mapping[int, Combination] | None = None) -> Expression:
        """With what is `known` of an unknown in its place."""
        terms = []
        for state, coefficient in combination.items():
            factor = self._written(known[state]) if known and state in known else self._unknown(state)
            terms.append(factor if coefficient == 1 else times((coefficient, factor)))
        return plus(terms)

    def _substitution(self, state: int, combination: Combination, known: Mapping[int, Combination]) -> Equation:
        collected = _substituted(combination, known)
        return equation(self._unknown(state), self._written(combination, known), self._written(collected))


def _substituted(combination: Combination, known: Mapping[int, Combination]) -> Combination:
    """With like terms collected."""
    collected: Combination = {}
    for state, coefficient in combination.items():
        for source, share in known.get(state, {state: 1}).items():
            collected[source] = total((collected.get(source, 0), product((coefficient, share))))
    return dict(sorted(collected.items()))
