"""Variable elimination (Russell and Norvig, 4th edition, 13.3.2), in the notation of CS188.

Multiply the factors that mention a variable, sum it out of their product, and repeat for each hidden variable.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from probtui.core.analysis.width import EliminationGraph, Heuristic, Turn
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import equation
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, magnitude
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.factoring.elimination_stage import EliminationTrace
from probtui.core.derivation.factoring.factors import (
    MOST_LISTED_FACTORS,
    factor_step,
    factors_step,
    given_factors,
    listing,
    opening_level,
    weights_of,
)
from probtui.core.derivation.factoring.heuristic_order import rule_text, scores_text
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.derivation.work import Work
from probtui.core.document.figures import Marked, Sentence
from probtui.core.document.step import Detail, Step
from probtui.core.inference.ordering import too_dense
from probtui.core.probability.variable import Variable, world_count

LARGEST_FACTOR = "Largest factor"  # the rule of the step that measures the elimination

_MOST_NAMED_IN_ORDER = 60  # a paragraph of names
_MOST_REPEATED = 8  # factors that are all named again after each step, as in an exam question

# Observations in a factor's name. More would hide its variables.
_MOST_CARRIED = 3
_LONGEST_CARRIED = 40  # characters


class Elimination:
    """The factors that are left, as one variable after another goes. Each is kept under its place in the product."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.given = given_factors(work)
        self.made: list[NamedFactor] = []
        self.remaining = dict(enumerate(self.given))
        self._places: dict[Variable, set[int]] = {}  # of the factors that mention each variable
        for place, factor in self.remaining.items():
            for variable in factor.variables:
                self._places.setdefault(variable, set()).add(place)
        # What each factor would have on the left and on the right of a bar, observed or not.
        self._left = {place: list(table.own_variables) for place, table in enumerate(work.tables)}
        self._right = {place: list(table.family) for place, table in enumerate(work.tables)}
        self._letter = work.free_letter("fτg")

    def eliminate(self, variable: Variable, operation: np.ufunc = np.add) -> NamedFactor:
        """Join the factors that mention the variable, and sum it out. The result takes the place of the first."""
        first, *others = places = sorted(self._places.pop(variable))
        factor = NamedFactor(
            f"{self._letter}{len(self.made) + 1}", [self.remaining[place] for place in places], [variable], operation
        )
        self._name_arguments(factor, places)
        self.made.append(factor)
        self.remaining[first] = factor
        for place in others:
            del self.remaining[place]
        for other in factor.variables:
            self._places[other].difference_update(others)
            self._places[other].add(first)
        return factor

    def _name_arguments(self, factor: NamedFactor, places: Sequence[int]) -> None:
        """As in f₂(miss, Rain): what it is a probability of, and then what that depends on, evidence and all."""
        observed = self.work.observed
        left = [variable for place in places for variable in self._left.pop(place)]
        right = [variable for place in places for variable in self._right.pop(place)]
        mentioned = dict.fromkeys((*left, *right))
        # One more is kept than is written, to tell that there are more.
        carried = list(islice((variable for variable in mentioned if variable in observed), _MOST_CARRIED + 1))
        kept = [variable for variable in mentioned if variable in factor.variables or variable in carried]
        on_the_left = set(left)
        self._left[places[0]] = [variable for variable in kept if variable in on_the_left]
        self._right[places[0]] = [variable for variable in kept if variable not in on_the_left]

        factor.variables = tuple(variable for variable in kept if variable not in observed)
        states = {variable: self.work.board.state(variable, observed[variable]) for variable in carried}
        if len(carried) > _MOST_CARRIED or len(", ".join(states.values())) > _LONGEST_CARRIED:
            arguments = ["evidence", *names_of(factor.variables)]
        else:
            arguments = [states.get(variable, variable.name) for variable in kept]
        factor.symbol = factor.symbol._replace(arguments=tuple(arguments))

    def turn(self, variable: Variable, operation: np.ufunc = np.add) -> tuple[NamedFactor, Sentence]:
        """Eliminate the variable. Returns the new factor, and the line that gives its size and what remains."""
        factor = self.eliminate(variable, operation)
        size = Marked(f"{counted(factor.size, 'cell')}; remaining: ", "dim")
        return factor, Sentence([size, self._remaining_listed()])

    def _remaining_listed(self) -> Sentence:
        """Among many, the tables that are still untouched are only counted."""
        remaining = self.remaining.values()
        if not _MOST_REPEATED < len(remaining) <= MOST_LISTED_FACTORS:
            return listing(remaining)
        made = [factor for factor in remaining if factor.inputs]
        untouched = len(remaining) - len(made)
        return Sentence([listing(made), f" and {counted(untouched, 'given table')}" if untouched else ""])

    def joined(self) -> NamedFactor:
        """The product of the factors that remain."""
        return NamedFactor("f", list(self.remaining.values()))


def derive(
    work: Work, order: Sequence[Variable] = (), heuristic: Heuristic | None = None
) -> tuple[list[Step], list[Number]]:
    elimination = Elimination(work)
    all_steps = list(steps(elimination, order, heuristic))
    return all_steps, weights_of(elimination.joined(), work)


def steps(
    elimination: Elimination, order: Sequence[Variable], heuristic: Heuristic | None = None, numbers: bool = True
) -> Iterator[Step]:
    """Without numbers, only the factors' scopes show: all that a bare graph can give."""
    work = elimination.work
    trace = EliminationTrace(work, elimination.given, elimination.made, numbers)
    yield replace(factors_step(work, elimination.given, numbers), exhibit=trace.at_start)

    named = _named_order(work, order)
    picks = _picks(elimination, named, heuristic) if heuristic else {}
    whole_order = list(picks) or planned_order(work, named)
    if len(whole_order) > 1:
        yield _order_step(whole_order, named, heuristic)

    turns = [elimination.turn(variable) for variable in whole_order]
    last = elimination.joined()
    level = opening_level([*elimination.made, last]) if numbers else None
    for count, (factor, remaining) in enumerate(turns, 1):
        (variable,) = factor.gone
        step = _step(f"Eliminate {variable.name}", factor, work.board, level)
        step.claims = [*step.claims, remaining]
        if heuristic and picks[variable].scores and picks[variable].rivals:
            step.claims = [*step.claims, Marked(scores_text(heuristic, picks[variable]), "dim")]
        step.eliminates = variable
        step.exhibit = partial(trace.after, count)
        yield step
    if turns:
        step = _largest_factor(elimination.made)
        step.expand = lambda: [Step("Cost", [_cost(work, [*elimination.made, last])])]
        yield step
    if level is None:
        step = Step("Join", [equation(work.goal(), last.definition(work.board))], variables=names_of(work.targets))
    else:
        step = factor_step("Join", last, work.board, level, work.goal())
    step.exhibit = lambda: trace.at_end(last, work.goal())
    yield step


def _step(rule: str, factor: NamedFactor, board: Board, level: Detail | None) -> Step:
    """With no level, there are no numbers to open."""
    if level is None:
        return Step(rule, [equation(factor.term, factor.definition(board))], variables=names_of(factor.joined))
    return factor_step(rule, factor, board, level)


def _order_step(whole_order: Sequence[Variable], named: Sequence[Variable], heuristic: Heuristic | None) -> Step:
    order = listed(names_of(whole_order), "then", _MOST_NAMED_IN_ORDER)
    if len(whole_order) - len(named) <= 1:
        return Step("Order", [f"{order}."])
    if heuristic:
        return Step("Order", [f"{order}.", rule_text(heuristic, named)])
    if named:
        return Step("Order", [f"{order}: first as named, and then to keep the factors small."])
    return Step("Order", [f"{order}, to keep the factors small."])


def _picks(elimination: Elimination, named: Sequence[Variable], heuristic: Heuristic) -> dict[Variable, Turn]:
    """The user's order and then the heuristic's, on the graph of the factors as the evidence leaves them."""
    work = elimination.work
    declared = {variable: place for place, variable in enumerate(work.board.network.variables)}
    variables = sorted((*work.hidden, *work.targets), key=lambda variable: declared.get(variable, len(declared)))
    graph = EliminationGraph(variables, [factor.variables for factor in elimination.given])
    picks = {}
    for turn in graph.turns(named, heuristic, keep=work.targets):
        if turn.is_crowded:
            raise too_dense()
        picks[turn.variable] = turn
    return picks


def _named_order(work: Work, order: Sequence[Variable]) -> list[Variable]:
    """The user's order, as far as it concerns variables that matter."""
    for variable in order:
        if variable in work.observed:
            raise _not_hidden(work, variable, "observed")
        if variable in work.targets:
            raise _not_hidden(work, variable, "asked about")
    hidden = set(work.hidden)
    return [variable for variable in dict.fromkeys(order) if variable in hidden]


def planned_order(work: Work, order: Sequence[Variable]) -> list[Variable]:
    """The user's order, and then the planner's."""
    hidden = set(work.hidden)
    planned = []
    if not hidden.issubset(order):
        planned = [work.problem.free[number] for number in work.problem.plan.order]
    return [variable for variable in dict.fromkeys((*order, *planned, *work.hidden)) if variable in hidden]


def _not_hidden(work: Work, variable: Variable, role: str) -> ProbError:
    hint = f"the hidden variables are {listed(names_of(work.hidden))}" if work.hidden else "none is hidden"
    return ProbError(f"{variable.name} is {role}, so it cannot be summed out", hint)


def _largest_factor(made: Sequence[NamedFactor]) -> Step:
    """Courses differ in whether they measure a factor before its variable is summed out, or after."""
    after = max(made, key=lambda factor: factor.size)
    before = max(made, key=lambda factor: factor.joined_size)
    generated = Sentence([f"After summing out (CS188): {counted(after.size, 'cell')}, in ", after.term, "."])
    product = (
        f"Before it (Koller & Friedman): {counted(before.joined_size, 'cell')}, "
        f"in the product over {listed(names_of(before.joined))}."
    )
    return Step(LARGEST_FACTOR, [generated, product])


def _cost(work: Work, factors: Sequence[NamedFactor]) -> str:
    multiplications = sum(factor.joined_size * (len(factor.inputs) - 1) for factor in factors)
    additions = sum(factor.joined_size - factor.size for factor in factors)
    enumerated_multiplications = work.term_count * (len(work.tables) - 1)
    enumerated_additions = work.term_count - world_count(work.targets)
    return (
        f"{counted(multiplications, 'multiplication')} and {counted(additions, 'addition')}, against "
        f"{magnitude(enumerated_multiplications)} and {magnitude(enumerated_additions)} for enumerating every term."
    )
