"""Cutset conditioning (Koller and Friedman, 9.5).

Fix enough variables to break every loop, solve the polytree that each of their assignments leaves, and add up.
"""

from collections.abc import Iterator, Sequence

from probtui.core.base.expression import equation, plus, summed, times, vector
from probtui.core.base.graph import Graph, cyclic_core
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.base.words import counted, listed
from probtui.core.derivation import propagation
from probtui.core.derivation.board import Work, assignments, names_of
from probtui.core.derivation.factors import grouped, weights_of
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.step import Step
from probtui.core.inference.problem import Problem
from probtui.core.probability.events import Observed, as_events
from probtui.core.probability.variable import Variable, world_count

_MOST_ADDED_CASES = 12  # a longer sum is not written out
_MOST_DRAWN = 16  # variables that fit beside a step


def loop_cutset(work: Work) -> tuple[list[Variable], Graph]:
    """A loop cutset, chosen greedily, and the polytree that it leaves.

    Knowing a variable cuts the arrows out of it, so the evidence breaks some loops for nothing.
    """
    variables = {table.name: table.variable for table in work.tables}
    graph = {}
    for table in work.tables:
        graph[table.name] = [parent.name for parent in table.parents if parent not in work.observed]
    cutset = []
    loops = cyclic_core(graph)
    while loops:
        chosen = _best_to_cut(graph, loops, names_of(work.targets))
        cutset.append(variables[chosen])
        graph = {name: [parent for parent in parents if parent != chosen] for name, parents in graph.items()}
        loops = cyclic_core(graph)
    return cutset, graph


def _best_to_cut(graph: Graph, loops: Graph, targets: Sequence[str]) -> str:
    """The variable with most arrows out of it along loops; a target only if nothing else cuts any."""

    def merit(name: str) -> tuple[bool, bool, int]:
        arrows_out = len(set(loops[name]).difference(graph[name]))
        return arrows_out > 0, name not in targets, arrows_out

    return max(loops, key=merit)


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    cutset, polytree = loop_cutset(work)
    names = names_of(cutset)
    picture = None
    if len(polytree) <= _MOST_DRAWN:
        picture = Drawing({name: Box(name) for name in polytree}, polytree, lit=names)
    if not cutset:
        steps, factors = propagation.messages(work, work.observed, cut=work.observed)
        return [Step("Loop cutset", ["No loop is left to break."], picture=picture), *steps], weights_of(factors, work)
    propagation.check_targets(work)

    def cases() -> Iterator[Step]:
        return (_case_step(work, case, picture) for case in assignments(cutset))

    count = world_count(cutset)
    summary = f"Fixing {listed(names)} breaks every loop, and leaves {counted(count, 'polytree')} to solve."
    steps = [
        Step("Loop cutset", [summary], variables=names, picture=picture),
        *grouped("Polytrees", "One for each assignment of the cutset.", count, cases),
        _sum_step(work, cutset),
    ]
    return steps, work.weights


def _case_weights(work: Work, case: Observed) -> list[Number]:
    """P(targets, case, evidence)."""
    problem = Problem(work.tables, (*work.evidence, *as_events(case)), work.targets)
    return list(problem.solve(work.board.mode).flat)


def _case_step(work: Work, case: Observed, picture: Drawing | None) -> Step:
    """One assignment of the cutset, which opens into the messages of its polytree."""
    weights = _case_weights(work, case)
    goal = work.board.p((*work.targets, *as_events(case), *work.evidence))

    def solve() -> Iterator[Step]:
        known = {**work.observed, **case}
        steps, factors = propagation.messages(work, known, cut=known)
        yield from steps
        yield Step("", [equation(goal, vector(weights_of(factors, work, weights)), vector(weights))])

    case_weight = total(weights)
    if not work.targets:
        claim = equation(goal, weights[0])
    elif case_weight == 0:
        claim = equation(goal, vector(weights))
    else:
        posterior = vector(quotient(weight, case_weight) for weight in weights)
        claim = equation(goal, times((case_weight, posterior)), vector(weights))
    return Step(work.board.states(case), [claim], solve, variables=names_of(case), picture=picture)


def _sum_step(work: Work, cutset: Sequence[Variable]) -> Step:
    names = names_of(cutset)
    others = [variable for variable in cutset if variable not in work.targets]
    symbols = summed(names, work.board.p((*work.targets, *others, *work.evidence)))
    numbers = None
    if world_count(cutset) <= _MOST_ADDED_CASES:
        numbers = plus(vector(_case_weights(work, case)) for case in assignments(cutset))
    return Step("Weighted sum", [equation(work.goal(), symbols, numbers, vector(work.weights))], variables=names)
