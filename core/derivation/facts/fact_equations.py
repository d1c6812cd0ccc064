"""Facts as equations and inequalities in the weights of the possible worlds."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, over, plus, times
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.derivation.board import names_of
from probtui.core.derivation.facts.fact_board import FactBoard
from probtui.core.derivation.facts.fact_stated_rules import written_sum
from probtui.core.document.figures import Cell, Grid, Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.models.fact_examples import Weights, example, extremes, reaching
from probtui.core.models.fact_statements import Comparison, Disjoint, Fact, Statement
from probtui.core.models.fact_values import Values
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event
from probtui.core.probability.variable import labels, worlds

_LISTED_WORLDS = 16  # those of four propositions
_SIGNS = {"<": " < ", "<=": " ≤ ", ">": " > ", ">=": " ≥ "}


def derive(board: FactBoard, query: Conditional, values: Values) -> list[Step]:
    """The working that always applies: the unknowns, the equations, and weights that reach each bound."""
    facts = board.facts
    solutions = _solutions(facts, query, values)
    # For a recheck the unknowns stand for one solution, which has to meet every equation.
    solution = example(facts, query) or next(iter(solutions.values()), None)
    if not solution:
        return []
    unknowns = [Term(f"w{place}", value=weight) for place, weight in enumerate(solution, 1)]

    def equations() -> Iterator[Step]:
        return (Step("", [claim]) for fact in facts.facts for claim in _claims(facts, fact, unknowns))

    goal = board.p(query.left, query.right)._replace(value=values.only or _value(facts, query, solution))
    are_equations = all(not isinstance(fact, Comparison) or fact.sign == "=" for fact in facts.facts)
    kind = "an equation" if are_equations else "an equation or an inequality"
    steps = [
        Step("Possible worlds", ["Each has a weight. None is negative, and they sum to 1.", _worlds(facts, unknowns)]),
        Step("The facts", [f"Each is {kind} in the weights:"], equations, Detail.BRIEF),
        Step("The question", [equation(goal, _share(facts, query, unknowns))]),
    ]
    if solutions:
        steps.append(Step("Solve", _solved(values, solutions, unknowns)))
    for name, weights in solutions.items():
        steps.append(Step(name.capitalize() if values.is_open else "Result", [_reached(facts, query, goal, weights)]))
    return steps


def _solutions(facts: Facts, query: Conditional, values: Values) -> dict[str, Weights]:
    """By their headings. An end that is only approached may have none."""
    if not values.is_open:
        found = {"weight": example(facts, query)}
    elif facts.is_linear:
        found = dict(zip(("least", "greatest"), extremes(facts, query)))
    else:
        names = ("least", "greatest") if values.are_all else ("one", "another")
        ends = (values.spans[0].low, values.spans[-1].high) if values.are_all else values.two()
        found = {name: reaching(facts, query, end) for name, end in zip(names, ends)}
    return {name: weights for name, weights in found.items() if weights}


def _claims(facts: Facts, fact: Statement, weights: Sequence[Expression]) -> Iterator[Claim]:
    def weight(*events: Event) -> Expression:
        return _weight(facts, events, weights)

    if isinstance(fact, Fact):
        known, value = fact
        right = times((value, weight(*known.evidence))) if known.evidence else value
        yield equation(weight(*known.events, *known.evidence), right)
    elif isinstance(fact, Disjoint):
        yield from (claim for overlap in fact.overlaps for claim in _claims(facts, overlap, weights))
    elif isinstance(fact, Comparison):
        left, right = (written_sum(side, lambda p: _share(facts, p, weights)) for side in (fact.left, fact.right))
        yield equation(left, right) if fact.sign == "=" else Sentence([left, _SIGNS[fact.sign], right])
    else:
        for given, (a, b) in product(fact.conditions(), fact.products()):
            together = times((weight(*a, *b, *given), weight(*given))) if given else weight(*a, *b)
            yield equation(together, times((weight(*a, *given), weight(*b, *given))))


def _weight(facts: Facts, events: Sequence[Event], weights: Sequence[Expression]) -> Expression:
    return plus(weight for weight, inside in zip(weights, facts.worlds(events)) if inside)


def _share(facts: Facts, query: Conditional, weights: Sequence[Expression]) -> Expression:
    inside = _weight(facts, (*query.events, *query.evidence), weights)
    return over(inside, _weight(facts, query.evidence, weights)) if query.evidence else inside


def _value(facts: Facts, query: Conditional, weights: Weights) -> Number:
    top, bottom = (
        total(weight for weight, inside in zip(weights, facts.worlds(events)) if inside)
        for events in ((*query.events, *query.evidence), query.evidence)
    )
    return quotient(top, bottom)


def _reached(facts: Facts, query: Conditional, goal: Term, weights: Weights) -> Equation:
    value = _value(facts, query, weights)
    numbers = _share(facts, query, weights) if facts.count <= _LISTED_WORLDS else None
    return concluding(equation(goal._replace(value=value), numbers, value))


def _worlds(facts: Facts, unknowns: Sequence[Term]) -> Grid:
    listed = zip(unknowns, islice(worlds(facts.variables), _LISTED_WORLDS))
    rows: list[list[Cell]] = [[unknown, *labels(facts.variables, world)] for unknown, world in listed]
    return Grid(["", *names_of(facts.variables)], rows, facts.count - len(rows))


def _solved(values: Values, solutions: Mapping[str, Weights], unknowns: Sequence[Term]) -> list[Claim]:
    """Of many worlds, only those that weigh anything."""
    rows: list[list[Cell]] = []
    for unknown, *weights in zip(unknowns, *solutions.values()):
        if any(weight != 0 for weight in weights) or len(unknowns) <= _LISTED_WORLDS:
            rows.append([unknown, *weights])
    if not values.is_open:
        said = "Every solution gives the same answer. Here is one"
    elif not values.are_all:
        said = "These solutions give different answers"
    elif len(solutions) > 1 and not (values.spans[0].has_low and values.spans[-1].has_high):
        said = "Solutions come as near as one likes to these, which make the answer least and greatest"
    else:
        said = f"Of all the solutions, these make the answer {' and '.join(solutions)}"
    rest = ", with 0 for the other worlds" if len(rows) < len(unknowns) else ""
    return [f"{said}{rest}:", Grid(["", *solutions], rows)]
