"""Linear equations with an unknown for each state of a chain, as they are written and solved by substitution."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from probtui.core.base.expression import Equation, Expression, Term, equation, plus, times
from probtui.core.base.numbers import Number, product, total
from probtui.core.base.words import listed
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.markov_chain import Chain

MOST_SOLVED_STATES = 6  # nobody solves for more by hand, so their solution is only checked
SHOWN_STATES = 12  # what fits on a screen
_NAMED_STATES = 6  # of a set, in a sentence

Combination: TypeAlias = dict[int, Number]  # a sum of unknowns: the coefficient of each state's
CONSTANT = -1  # in place of a state, for the term that has no unknown


class Unknowns(NamedTuple):
    """Such as π(sun) and π(rain). Each means its value in the solution."""

    letter: str
    names: Sequence[str]
    values: Sequence[Number]

    def term(self, state: int) -> Term:
        return Term(self.letter, (self.names[state],), value=self.values[state])

    def label(self, state: int) -> str:
        return f"{self.letter}({self.names[state]})"

    def written(self, combination: Combination, known: Mapping[int, Combination] | None = None) -> Expression:
        """With what is `known` of an unknown in its place."""
        terms: list[Expression] = []
        for state, coefficient in combination.items():
            if state == CONSTANT:
                terms.append(coefficient)
            else:
                factor = self.written(known[state]) if known and state in known else self.term(state)
                terms.append(factor if coefficient == 1 else times((coefficient, factor)))
        return plus(terms)

    def filled_in(self, combination: Combination) -> Expression:
        """With every unknown's value in its place."""
        return self.written(combination, {state: {CONSTANT: self.values[state]} for state in combination})

    def substitution(self, state: int, combination: Combination, known: Mapping[int, Combination]) -> Equation:
        collected = substituted(combination, known)
        return equation(self.term(state), self.written(combination, known), self.written(collected))

    def check(self, states: Sequence[int], right_sides: Iterable[Combination]) -> Step:
        claims: list[Claim] = ["There are too many to solve by hand. The solution satisfies each:"]
        for state, right_side in zip(states[:SHOWN_STATES], right_sides):
            claims.append(equation(self.term(state), self.filled_in(right_side), self.values[state]))
        return Step("Check", [*claims, *the_rest(len(states))])


def substituted(combination: Combination, known: Mapping[int, Combination]) -> Combination:
    """With like terms collected."""
    collected: Combination = {}
    for state, coefficient in combination.items():
        for source, share in known.get(state, {state: 1}).items():
            collected[source] = total((collected.get(source, 0), product((coefficient, share))))
    return dict(sorted(collected.items()))


def the_rest(count: int) -> list[Claim]:
    """What follows the lines that are shown, of so many."""
    return [Marked(f"… and {count - SHOWN_STATES:,} more", "dim")] if count > SHOWN_STATES else []


def state_name(chain: Chain, state: int) -> str:
    """For a sentence, in which a state of several variables needs its brackets."""
    return chain.names[state] if len(chain.variables) == 1 else f"({chain.names[state]})"


def state_names(chain: Chain, states: Iterable[int], last: str = "and") -> str:
    return listed((state_name(chain, state) for state in states), last, _NAMED_STATES)


def state_set(chain: Chain, states: Sequence[int]) -> str:
    names = [state_name(chain, state) for state in states]
    if len(names) > SHOWN_STATES:
        names = [*names[:3], "…", names[-1]]
    return "{" + ", ".join(names) + "}"


def matrix_grid(chain: Chain) -> Grid:
    """Of a large chain, the first rows and columns."""
    shown = range(min(chain.size, SHOWN_STATES))
    rows = [(chain.names[source], *(chain.chance(source, target) for target in shown)) for source in shown]
    return Grid(["from", *chain.names[:SHOWN_STATES]], rows, chain.size - len(shown))


def over_the_matrix(rule: str, claims: Sequence[Claim], chain: Chain) -> Step:
    """A step whose numbers are read from the transition matrix, which `steps all` shows beneath it."""
    return Step(rule, claims, lambda: [Step("Transitions", [matrix_grid(chain)])], Detail.ALL)
