"""The possible worlds as a grid, in which conditioning crosses worlds out."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Number, board_text
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Grid, Marked
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, as_events
from probtui.core.probability.variable import Variable, labels, worlds

LEGEND = "[ ] marks the event, and ✕ a world that the evidence rules out."


def network_worlds(network: BayesNet, events: Sequence[Event], evidence: Sequence[Event]) -> Grid:
    """Each world's prior probability. Variables that others determine, such as a sum of dice, add no worlds."""
    free = tuple(table.variable for table in network if not _is_deterministic(table))
    _check_world_count(free)

    def joint_with(also: Sequence[Event]) -> dict[tuple[str, ...], Number]:
        return dict(answer(network, Conditional((*free, *also)), "auto"))

    prior = joint_with(())
    with_evidence = joint_with(evidence)
    with_events = joint_with((*evidence, *events))

    def cell(world: tuple[int, ...]) -> Marked:
        key = labels(free, world)
        ruled_out = bool(evidence) and with_evidence[key] == 0
        in_event = bool(events) and with_events[key] != 0
        return _marked(board_text(prior[key]), ruled_out, in_event)

    return _grid(Board(network, "auto"), free, cell)


def fact_worlds(network: BayesNet, facts: Facts, events: Sequence[Event], evidence: Sequence[Event]) -> Grid:
    """Each world's probability or, where the facts leave it open, its bounds."""
    _check_world_count(facts.variables)
    shape = [variable.size for variable in facts.variables]
    evidence_holds = facts.worlds(evidence).reshape(shape)
    events_hold = facts.worlds(events).reshape(shape)

    def cell(world: tuple[int, ...]) -> Marked:
        assignment = dict(zip(facts.variables, world))
        low, high = map(board_text, facts.answer(Conditional(as_events(assignment))))
        ruled_out = not evidence_holds[world]
        in_event = bool(events) and bool(events_hold[world])
        return _marked(low if low == high else f"{low} to {high}", ruled_out, in_event)

    return _grid(Board(network, "exact"), facts.variables, cell)


def _check_world_count(variables: Sequence[Variable]) -> None:
    count = math.prod(variable.size for variable in variables)
    limits.WORLDS.check(count, "ask for a joint distribution, such as P(A, B)")


def _is_deterministic(table: CPD) -> bool:
    """Whether the parents settle the variable's state, so that every cell is 0 or 1."""
    if not table.parents or len(table.parts()) != 1 or table.cells.symbolic:
        return False
    return bool(np.isin(table.cells.floats, (0, 1)).all())


def _marked(text: str, ruled_out: bool, in_event: bool) -> Marked:
    if ruled_out:
        return Marked(f"✕{text}", "dim")
    if in_event:
        return Marked(f"[{text}]", "lit")
    return Marked(f" {text}", "plain")


def _grid(board: Board, variables: Sequence[Variable], cell: Callable[[tuple[int, ...]], Marked]) -> Grid:
    """The last variable's states go across, and the worlds of the others go down."""
    *down, across = variables
    states = range(across.size)
    names = [variable.name for variable in down]
    headings = [Marked(f" {board.state(across, state)}", "name") for state in states]
    rows = []
    for world in worlds(down):
        cells = [cell((*world, state)) for state in states]
        rows.append((*labels(down, world), *cells))
    return Grid([*names, *headings], rows)
