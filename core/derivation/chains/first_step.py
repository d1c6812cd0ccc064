"""The working of first-step analysis: condition on the first move, and solve the equations by substitution."""

from collections.abc import Mapping, Sequence

from probtui.core.base.expression import Term, concluding, equation, plus, times
from probtui.core.base.numbers import Number, is_infinite, quotient, total
from probtui.core.derivation.chains.unknowns import (
    CONSTANT,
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
from probtui.core.inference.hitting import Hitting
from probtui.core.inference.markov_chain import Chain

_EQUATED_STATES = 5  # in one line such as h(0) = h(1) = 0


def of_probabilities(chain: Chain, hitting: Hitting, goal: str, barrier: str) -> list[Step]:
    h = Unknowns("h", chain.names, hitting.values)
    event = f"reaching {goal} before {barrier}" if barrier else f"ever reaching {goal}"
    known = [
        *_known(h, hitting.targets, "it is there already"),
        *_known(h, hitting.barred, f"{barrier} holds there"),
        *_known(h, hitting.hopeless, f"every path to it meets {barrier}" if barrier else "no path leads to it"),
    ]
    opening = [Step("Define", [f"h(i) is the probability of {event}, from state i."]), Step("Boundary", known)]
    return [*opening, *_FirstStep(chain, h, hitting.unknown, {}).steps()]


def of_times(chain: Chain, hitting: Hitting, goal: str) -> list[Step]:
    k = Unknowns("k", chain.names, hitting.values)
    hopeless = set(hitting.hopeless)
    at_risk = [state for state, time in enumerate(hitting.values) if is_infinite(time) and state not in hopeless]
    known = [
        *_known(k, hitting.targets, "it is there already"),
        *_known(k, hitting.hopeless, "no path leads to it"),
        *_known(k, at_risk, "the chain may come to such a state first"),
    ]
    opening = [Step("Define", [f"k(i) is the expected number of steps to {goal}, from state i."])]
    return [*opening, Step("Boundary", known), *_FirstStep(chain, k, hitting.unknown, {CONSTANT: 1}).steps()]


def of_returns(chain: Chain, hitting: Hitting, returns: Mapping[int, Number]) -> Step:
    k = Unknowns("k", chain.names, hitting.values)
    claims: list[Claim] = ["To return is to take one step, and then to get there."]
    for state, time in list(returns.items())[:SHOWN_STATES]:
        unknown = Term("m", (chain.names[state],), value=time)
        right_side: Combination = {CONSTANT: 1, **chain.row(state)}
        if is_infinite(time):
            claims.append(Sentence([equation(unknown, time), ", as a step may lead where k is infinite"]))
        else:
            claims.append(concluding(equation(unknown, k.written(right_side), k.filled_in(right_side), time)))
    return Step("Return", [*claims, *the_rest(len(returns))])


def from_the_start(letter: str, chain: Chain, values: Sequence[Number], start: Combination, overall: Number) -> Step:
    """The law of total probability, or of total expectation, over the first state."""
    unknowns = Unknowns(letter, chain.names, values)
    symbols = plus(times((chance, unknowns.term(state))) for state, chance in start.items())
    sides = (symbols, unknowns.filled_in(start)) if len(start) <= SHOWN_STATES else ()
    claims: list[Claim] = ["Weigh each start by the initial distribution."]
    claims.append(concluding(equation(Term(letter, value=overall), *sides, overall)))
    return Step("Overall", claims, is_aside=True)


def _known(unknowns: Unknowns, states: Sequence[int], reason: str) -> list[Claim]:
    if not states:
        return []
    shown = states[:_EQUATED_STATES]
    others = f" and so for {len(states) - len(shown):,} more," if len(states) > len(shown) else ""
    return [Sentence([equation(*map(unknowns.term, shown), unknowns.values[shown[0]]), f",{others} as {reason}"])]


class _FirstStep:
    """x(i) = cost + Σⱼ T(i, j) x(j), for each of some states. The values of the others are known."""

    def __init__(self, chain: Chain, unknowns: Unknowns, states: Sequence[int], cost: Combination) -> None:
        self.chain, self.x, self.states, self.cost = chain, unknowns, states, cost
        self._boundary: dict[int, Combination] = {}
        for state in set(range(chain.size)).difference(states):
            value = unknowns.values[state]
            self._boundary[state] = {} if value == 0 else {CONSTANT: value}

    def steps(self) -> list[Step]:
        if not self.states:
            return []
        x, claims = self.x, []
        for state in self.states[:SHOWN_STATES]:
            claims.append(equation(x.term(state), x.written(self._as_posed(state)), x.written(self._right_side(state))))
        posed = over_the_matrix("First step", [*claims, *the_rest(len(self.states))], self.chain)
        if len(self.states) > MOST_SOLVED_STATES:
            return [posed, x.check(self.states, map(self._right_side, self.states))]
        eliminating, solved = self._eliminate()
        steps = [posed]
        if eliminating:
            how = "From the last up, solve each equation for its unknown, and put that into the others."
            steps.append(Step("Eliminate", [how], lambda: eliminating, Detail.BRIEF, is_walked_into=True))
        answers = [equation(x.term(state), x.filled_in(solved[state]), x.values[state]) for state in self.states]
        return [*steps, Step("Substitute back", list(map(concluding, answers)))]

    def _as_posed(self, state: int) -> Combination:
        return self.cost | self.chain.row(state)

    def _right_side(self, state: int) -> Combination:
        return substituted(self._as_posed(state), self._boundary)

    def _eliminate(self) -> tuple[list[Step], dict[int, Combination]]:
        """Each unknown comes to rest on those before it alone."""
        x, right_sides = self.x, {state: self._right_side(state) for state in self.states}
        rows = {state: self.chain.row(state) for state in self.states}  # they keep the moves to the boundary
        steps = []
        solved = {}
        for state in reversed(self.states):
            right_side, row = right_sides.pop(state), rows.pop(state)
            stays = right_side.pop(state, 0)
            row.pop(state, None)
            leaves = total(row.values())  # 1 − stays, with no digits lost
            solved[state] = _divided(right_side, leaves)
            if stays != 0:  # otherwise it is solved as it stands
                gathered = equation(x.written({state: leaves}), x.written(right_side))
                isolated = [equation(x.term(state), x.written(solved[state]))] if right_sides else []
                steps.append(Step(f"Solve for {x.label(state)}", [gathered, *isolated]))
            known = {state: solved[state]}
            changed = [other for other in right_sides if state in right_sides[other]]
            if changed:
                claims = [x.substitution(other, right_sides[other], known) for other in changed]
                steps.append(Step(f"Substitute {x.label(state)}", claims))
            for other in changed:
                right_sides[other] = substituted(right_sides[other], known)
                rows[other] = substituted(rows[other], {state: _divided(row, leaves)})
        return steps, solved


def _divided(combination: Combination, divisor: Number) -> Combination:
    return {state: quotient(coefficient, divisor) for state, coefficient in combination.items()}
