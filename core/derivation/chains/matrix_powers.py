"""The working for an n-step transition matrix: the Chapman–Kolmogorov equations, and repeated squaring."""

from collections.abc import Callable, Iterator
from itertools import product

from probtui.core.base.expression import Equation, Meaning, Term, concluding, equation, plus, summed, times
from probtui.core.base.stochastic_matrices import squarings
from probtui.core.base.words import counted
from probtui.core.derivation.chains.state_classes import transition_term
from probtui.core.derivation.chains.unknowns import SHOWN_STATES, matrix_grid
from probtui.core.document.figures import Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.markov_chain import Chain

_SHOWN_PRODUCTS = 6  # of more, the first few and the last show the pattern
_MOST_WORKED_STATES = 3  # every entry is worked in a matrix this small; in a larger one, only `steps all` does that


def derive(chain: Chain, steps: int, after: Callable[[int], Chain]) -> list[Step]:
    """`after(n)` is the chain that takes n steps at a time."""
    if steps == 0:
        return [Step("No steps", ["The chain is still where it started, so this is the identity matrix."])]
    products = list(squarings(steps))
    if not products:
        return []
    count = counted(len(products), "product")
    about = f"Tₙ is the matrix of n steps. Sum over the state k on the way (Chapman–Kolmogorov); this takes {count}."
    if chain.size > SHOWN_STATES:
        return [Step("Squaring", [about, "The matrices are too large to write out."])]
    shown = products if len(products) <= _SHOWN_PRODUCTS else products[: _SHOWN_PRODUCTS // 2]
    working = [Step("Squaring", [about]), *(_product(after, left, right, steps) for left, right in shown)]
    if shown is not products:
        working.append(Step("And so on", [f"{counted(len(products) - len(shown) - 1, 'more product')}, and then:"]))
        working.append(_product(after, *products[-1], steps))
    return working


def _product(after: Callable[[int], Chain], left: int, right: int, goal: int) -> Step:
    first, second, both = after(left), after(right), after(left + right)

    def entry(source: int, target: int) -> Equation:
        middles = (middle for middle in first.successors[source] if second.moves[middle, target])
        terms = plus(times((first.chance(source, middle), second.chance(middle, target))) for middle in middles)
        chance = both.chance(source, target)
        return concluding(equation(transition_term(both, source, target, chance, left + right), terms, chance))

    def entries() -> Iterator[Step]:
        cells = [cell for cell in product(range(both.size), repeat=2) if both.moves[cell]]
        yield Step("", [entry(*cell) for cell in cells])
        if left + right != goal:  # the last matrix is the answer
            yield Step("", [matrix_grid(both)])

    through = times((_any_entry(first, left, "i", "k"), _any_entry(second, right, "k", "j")))
    claims: list[Claim] = [equation(_any_entry(both, left + right, "i", "j"), summed(["k"], through))]
    if both.size <= _MOST_WORKED_STATES:
        return Step(counted(left + right, "step"), claims, entries, Detail.BRIEF if goal <= 2 else Detail.KEY)
    routes = first.moves.astype(int) @ second.moves.astype(int)
    source, target = divmod(int(routes.argmax()), both.size)  # the entry with the most terms teaches the most
    claims.append(Sentence(["For example, ", entry(source, target)]))
    if left + right != goal:
        claims.append(matrix_grid(both))
    return Step(counted(left + right, "step"), claims, lambda: [next(entries())], Detail.ALL)


def _any_entry(chain: Chain, steps: int, source: str, target: str) -> Term:
    meaning = Meaning(((source, chain.size), (target, chain.size)), lambda states: chain.chance(*states))
    return Term("T", (f"{source} → {target}",), value=meaning, subscript="" if steps == 1 else str(steps))
