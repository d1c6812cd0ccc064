"""Cutset conditioning (Koller and Friedman, 9.5).

Fix enough variables to break every loop, solve the polytree that each of their assignments leaves, and add up.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from probtui.core.base.expression import equation, plus
from probtui.core.base.graph import Graph
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.factoring import propagation
from probtui.core.derivation.factoring.factors import grouped
from probtui.core.derivation.factoring.named import nested
from probtui.core.derivation.results import as_answer
from probtui.core.derivation.work import Work
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.pictures import WHOLE_DIAGRAM
from probtui.core.document.step import Detail, Step
from probtui.core.inference.loop_cutset import loop_cutset
from probtui.core.inference.problem import Problem
from probtui.core.probability.events import Observed, as_events
from probtui.core.probability.variable import Variable, world_count

_MOST_ADDED_CASES = 12  # a longer sum is not written out
_MOST_SUMMED_CASES = 64  # nor is a longer one put in symbols, whose recheck would solve every case
_MOST_OPEN_CASES = 3  # of more, only the first shows its messages, as the pattern for the rest


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    # The evidence has broken some loops already.
    names, polytree = loop_cutset(propagation.cut_graph(work, work.observed), names_of(work.targets))
    variables = {variable.name: variable for variable in work.variables}
    cutset = [variables[name] for name in names]
    is_large = len(work.variables) > WHOLE_DIAGRAM
    picture = None if is_large else _picture(work, polytree, names)
    tree = "polytree" if work.board.has_arrows else "tree"
    if not cutset:
        steps, weights = propagation.derive(work)
        return [Step("Loop cutset", ["There is no loop to break."], picture=picture), *steps], weights
    propagation.check_targets(work)

    count = world_count(cutset)
    written = min(count, _MOST_OPEN_CASES) if is_large else count  # there, each case is a long query

    def cases() -> Iterator[Step]:
        for number, case in enumerate(islice(assignments(cutset), written)):
            is_open = not is_large and (number == 0 or count <= _MOST_OPEN_CASES)
            yield _case_step(work, case, Detail.KEY if is_open else Detail.ALL, picture)

    summary = f"Fixing {listed(names)} breaks every loop, and leaves {counted(count, tree)} to solve."
    if written < count:
        summary += f" The first {written} follow."
    steps = [
        Step("Loop cutset", [summary], variables=names, picture=picture),
        *grouped(f"{tree.capitalize()}s", "One for each assignment of the cutset.", written, cases),
        _sum_step(work, cutset),
    ]
    return steps, work.weights


def _picture(work: Work, polytree: Graph, cutset: Sequence[str]) -> Drawing:
    if not work.board.has_arrows:  # the potentials' own nodes are not drawn
        known = {*cutset, *names_of(work.observed)}
        edges = work.board.network.graph
        polytree = {name: [end for end in edges[name] if known.isdisjoint((name, end))] for name in edges}
    return Drawing({name: Box(name) for name in polytree}, polytree, work.board.has_arrows, lit=cutset)


def _case_weights(work: Work, case: Observed) -> list[Number]:
    """P(targets, case, evidence)."""
    problem = Problem(work.tables, (*work.evidence, *as_events(case)), work.targets)
    return list(problem.solve(work.board.mode).flat)


def _case_step(work: Work, case: Observed, opens_at: Detail, picture: Drawing | None) -> Step:
    """One assignment of the cutset, which opens into the messages of its polytree."""
    weights = _case_weights(work, case)
    goal = work.board.weight((*work.targets, *as_events(case), *work.evidence))
    if work.cancelled:  # without those tables it is no probability, but just some f
        goal = goal._replace(name="f", value=work.meaning(weights))

    def solve() -> list[Step]:
        steps, _ = propagation.messages(work, {**work.observed, **case}, goal)
        return steps

    claim = equation(goal, as_answer(weights, work.targets))
    return Step(work.board.states(case), [claim], solve, opens_at, names_of(case), picture=picture)


def _sum_step(work: Work, cutset: Sequence[Variable]) -> Step:
    if world_count(cutset) > _MOST_SUMMED_CASES:
        claim = equation(work.goal(), as_answer(work.weights, work.targets))
        return Step("Add the cases", [claim], variables=names_of(cutset))
    symbols = None
    if not work.cancelled:
        dummies = work.board.dummies([variable for variable in cutset if variable not in work.targets]).values()
        joint = work.board.weight((*work.targets, *dummies, *work.evidence))
        symbols = nested("Σ", [dummy.letter for dummy in dummies], joint)
    numbers = None
    if world_count(cutset) <= _MOST_ADDED_CASES:
        numbers = plus(as_answer(_case_weights(work, case), work.targets) for case in assignments(cutset))
    claim = equation(work.goal(), symbols, numbers, as_answer(work.weights, work.targets))
    return Step("Add the cases", [claim], variables=names_of(cutset))
