"""The working for a stationary distribution: the balance equations π = π T, solved by substitution."""

from collections.abc import Iterator, Mapping, Sequence

from probtui.core.base.expression import Term, concluding, equation, over, plus, times, vector
from probtui.core.base.numbers import Number, is_infinite, quotient, total
from probtui.core.base.words import listed
from probtui.core.derivation.chains.unknowns import (
    MOST_SOLVED_STATES,
    SHOWN_STATES,
    Combination,
    Unknowns,
    over_the_matrix,
    substituted,
    the_rest,
)
from probtui.core.document.figures import Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.markov_chain import Chain
from probtui.core.inference.stationary import ClosedClass

_MOST_OPEN_CLASSES = 4  # the working of more is folded


def derive(chain: Chain, classes: Sequence[ClosedClass]) -> list[Step]:
    steps = [_Balance(chain, classes[0]).equations()]
    recurrent = {state for closed in classes for state in closed.states}
    if transient := [name for state, name in enumerate(chain.names) if state not in recurrent]:
        left = listed((f"π({name})" for name in transient), most=SHOWN_STATES)
        steps.append(Step("Transient", [f"A state that is sooner or later left for good has probability 0: {left}."]))
    if len(classes) == 1:
        return [*steps, *_Balance(chain, classes[0]).solution()]

    def each_class() -> Iterator[Step]:
        for number, closed in enumerate(classes, 1):
            members = listed((f"π({chain.names[state]})" for state in closed.states), most=SHOWN_STATES)
            yield Step(f"Class {number}", [f"All are 0 but {members}."], _Balance(chain, closed).solution, Detail.BRIEF)

    opens_at = Detail.BRIEF if len(classes) <= _MOST_OPEN_CLASSES else Detail.FULL
    why = "No move leaves a closed class, so each has a solution of its own."
    return [*steps, Step("Reducible", [why], each_class, opens_at)]


def summed_out(name: str, groups: Mapping[tuple[str, ...], Sequence[Number]]) -> Step:
    """The distribution of the variables asked about, where a state of the chain holds others too."""
    claims = []
    for key, group in list(groups.items())[:SHOWN_STATES]:
        chance, working = total(group), plus(group) if len(group) <= SHOWN_STATES else None
        claims.append(concluding(equation(Term("π", key, value=chance), working, chance)))
    return Step(f"Sum to {name}", claims)


def reciprocals(chain: Chain, shares: Sequence[Number], times_back: Sequence[Number]) -> Step:
    """Kac's formula for the mean return times. `shares` are the stationary probabilities, each in its own class."""
    pi, returns = Unknowns("π", chain.names, shares), Unknowns("m", chain.names, times_back)
    claims: list[Claim] = ["A state with a share π(i) of the steps comes round once in 1 / π(i) steps."]
    for state, time in enumerate(times_back[:SHOWN_STATES]):
        if is_infinite(time):
            claims.append(Sentence([equation(returns.term(state), time), ", as it is transient"]))
        else:
            claims.append(concluding(equation(returns.term(state), over(1, pi.term(state)), time)))
    return Step("Return", [*claims, *the_rest(chain.size)])


class _Balance:
    """The equations of a chain, whose unknowns mean the solution that lies within one closed class."""

    def __init__(self, chain: Chain, closed: ClosedClass) -> None:
        self.chain, self.states = chain, closed.states
        self.pi = Unknowns("π", chain.names, closed.distribution)

    def equations(self) -> Step:
        everywhere, pi = range(self.chain.size), self.pi
        claims: list[Claim] = [
            equation(pi.term(state), pi.written(self._inflow(state, everywhere))) for state in everywhere[:SHOWN_STATES]
        ]
        claims += [*the_rest(len(everywhere)), equation(plus(map(pi.term, everywhere)), 1)]
        return over_the_matrix("Balance", claims, self.chain)

    def solution(self) -> list[Step]:
        first = self.pi.term(self.states[0])
        if len(self.states) == 1:
            return [Step("Absorbing", [equation(first, 1)])]
        if len(self.states) > MOST_SOLVED_STATES:
            return [self.pi.check(self.states, (self._inflow(state, self.states) for state in self.states))]
        eliminating, solved = self._eliminate()
        expressing, multiples = self._substitute_back(solved)
        redundant = Sentence(["The equation for ", first, " follows from the others, so drop it."])
        steps = [Step("Redundant", [redundant]), *eliminating]
        if expressing:
            steps.append(Step("Substitute back", expressing))
        return [*steps, self._normalise(multiples)]

    def _eliminate(self) -> tuple[list[Step], dict[int, Combination]]:
        """From the last state up: solve its equation for its own unknown, and put that into those that remain."""
        pi, inflows = self.pi, {state: self._inflow(state, self.states) for state in self.states}
        steps = []
        solved = {}
        for state in reversed(self.states[1:]):
            inflow = inflows.pop(state)
            stays = inflow.pop(state, 0)
            leaves = total(other.get(state, 0) for other in inflows.values())  # 1 − stays, with no digits lost
            solved[state] = {source: quotient(chance, leaves) for source, chance in inflow.items()}
            if stays != 0:  # otherwise it is solved as it stands
                gathered = equation(pi.written({state: leaves}), pi.written(inflow))
                isolated = equation(pi.term(state), pi.written(solved[state]))
                steps.append(Step(f"Solve for {pi.label(state)}", [gathered, isolated]))
            known = {state: solved[state]}
            changed = [other for other in self.states[1:] if state in inflows.get(other, {})]
            if changed:
                claims = [pi.substitution(other, inflows[other], known) for other in changed]
                steps.append(Step(f"Substitute {pi.label(state)}", claims))
            inflows = {other: substituted(inflow, known) for other, inflow in inflows.items()}
        return steps, solved

    def _substitute_back(self, solved: Mapping[int, Combination]) -> tuple[list[Claim], list[Number]]:
        """Each unknown as a multiple of the first."""
        first, *others = self.states
        claims: list[Claim] = []
        known: dict[int, Combination] = {}
        for state in others:
            if any(source in known for source in solved[state]):
                claims.append(self.pi.substitution(state, solved[state], known))
            known[state] = substituted(solved[state], known)
        return claims, [1, *(known[state][first] for state in others)]

    def _normalise(self, multiples: Sequence[Number]) -> Step:
        first, values = self.pi.term(self.states[0]), self.pi.values
        summing = equation(times((plus(multiples), first)), 1)
        share = equation(first, values[self.states[0]])
        unknowns = vector(map(self.pi.term, self.states))
        solution = vector(values[state] for state in self.states)
        return Step("Normalise", [summing, share, concluding(equation(unknowns, solution))])

    def _inflow(self, state: int, sources: Sequence[int]) -> Combination:
        return {source: self.chain.chance(source, state) for source in sources if self.chain.moves[source, state]}
