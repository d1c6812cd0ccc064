"""Variable elimination (Russell and Norvig, 4th edition, 13.3.2).

Multiply the factors that mention a variable, sum it out of their product, and repeat for each hidden variable.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import equation
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, magnitude
from probtui.core.derivation.board import Work, names_of
from probtui.core.derivation.factors import Named, initial_factors, weights_of
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.probability.variable import Variable, world_count

_MOST_TABLES_ON_A_BOARD = 3  # with more eliminations, their tables stay folded in a brief derivation
_MOST_NAMED_IN_ORDER = 60  # a paragraph of names


def derive(work: Work, order: Sequence[Variable] = ()) -> tuple[list[Step], list[Number]]:
    made: list[Named] = []
    all_steps = list(steps(work, order, made))
    return all_steps, weights_of(made, work)


def steps(work: Work, order: Sequence[Variable], made: list[Named], numbers: bool = True) -> Iterator[Step]:
    """The new factors go into `made` as they are named.

    Without numbers, only their scopes show: all that a bare graph can give.
    """
    factors, listing = initial_factors(work, numbers)
    yield listing

    whole_order = completed_order(work, order)
    if len(whole_order) > 1:
        source = "As asked" if len(order) >= len(whole_order) else "Chosen to keep the factors small"
        yield Step("Order", [f"{source}: {listed(names_of(whole_order), 'then', _MOST_NAMED_IN_ORDER)}."])

    sums, remaining = eliminate(factors, whole_order)
    made += sums
    detail = Detail.BRIEF if len(made) <= _MOST_TABLES_ON_A_BOARD else Detail.FULL
    for factor in made:
        yield _sum_out_step(factor, detail, numbers)

    last = Named(f"f{len(factors) + len(made) + 1}", remaining)
    made.append(last)
    working = last.working if numbers and len(remaining) > 1 else None
    claim = equation(work.goal(), last.definition)
    yield Step("Multiply the rest", [claim], working, Detail.BRIEF, names_of(work.targets))
    if sums:
        yield Step("Cost", [_cost(work, made)])


def completed_order(work: Work, order: Sequence[Variable]) -> list[Variable]:
    """The user's order, as far as it concerns variables that matter, and then the planner's."""
    for variable in order:
        if variable in work.observed:
            raise _not_hidden(work, variable, "observed")
        if variable in work.targets:
            raise _not_hidden(work, variable, "asked about")
    hidden = set(work.hidden)
    planned = []
    if not hidden.issubset(order):
        planned = [work.problem.free[number] for number in work.problem.plan.order]
    return [variable for variable in dict.fromkeys((*order, *planned, *work.hidden)) if variable in hidden]


def _not_hidden(work: Work, variable: Variable, role: str) -> ProbError:
    hint = f"the hidden variables are {listed(names_of(work.hidden))}" if work.hidden else "none is hidden"
    return ProbError(f"{variable.name} is {role}, so it cannot be summed out", hint)


def eliminate(
    factors: Sequence[Named], order: Sequence[Variable], operation: np.ufunc = np.add, named: int = 0
) -> tuple[list[Named], list[Named]]:
    """Bucket elimination: the factor that each variable's turn makes, and the factors left at the end.

    A factor waits in the bucket of the first of its variables to go. New factors are numbered on from `named`, or
    else from those given.
    """
    turn = {variable: number for number, variable in enumerate(order)}
    buckets: list[list[Named]] = [[] for _ in order]
    remaining: list[Named] = []

    def put_in_bucket(factor: Named) -> None:
        turns = [turn[variable] for variable in factor.variables if variable in turn]
        bucket = buckets[min(turns)] if turns else remaining
        bucket.append(factor)

    for factor in factors:
        put_in_bucket(factor)
    made = []
    first_number = (named or len(factors)) + 1
    for number, (variable, bucket) in enumerate(zip(order, buckets), first_number):
        factor = Named(f"f{number}", bucket, [variable], operation)
        made.append(factor)
        put_in_bucket(factor)
    return made, remaining


def _sum_out_step(factor: Named, detail: Detail, numbers: bool) -> Step:
    (variable,) = factor.gone
    sizes = f"{counted(factor.joined_size, 'cell')} in the product, {magnitude(factor.size)} after"
    claims: list[Claim] = [equation(factor.term, factor.definition), Marked(sizes, "dim")]
    working = factor.working if numbers else None
    return Step(f"Sum out {variable.name}", claims, working, detail, names_of(factor.joined), eliminates=variable)


def _cost(work: Work, factors: Sequence[Named]) -> str:
    multiplications = sum(factor.joined_size * (len(factor.inputs) - 1) for factor in factors)
    additions = sum(factor.joined_size - factor.size for factor in factors)
    enumerated_multiplications = work.term_count * (len(work.tables) - 1)
    enumerated_additions = work.term_count - world_count(work.targets)
    largest = max(factors, key=lambda factor: factor.joined_size)
    return (
        f"{counted(multiplications, 'multiplication')} and {counted(additions, 'addition')}, against enumeration's "
        f"{magnitude(enumerated_multiplications)} and {magnitude(enumerated_additions)}. The largest factor has "
        f"{counted(largest.joined_size, 'cell')}, over {listed(names_of(largest.joined))}."
    )
