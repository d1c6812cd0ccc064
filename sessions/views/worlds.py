"""The possible worlds as a grid, in which conditioning crosses worlds out."""

from collections.abc import Sequence
from itertools import islice

from probtui.core.analysis.possible_worlds import SampleSpace, World, fact_space
from probtui.core.base.numbers import board_text
from probtui.core.derivation.board import Board, names_of
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.fact_values import Values
from probtui.core.models.facts import Facts
from probtui.core.models.model import Model
from probtui.core.probability.events import Event
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Standing
from probtui.core.probability.variable import labels, worlds

LEGEND = "[ ] marks the event, and ✕ a world that the evidence rules out."


def world_grid(network: BayesNet, space: SampleSpace) -> Grid:
    """The last variable's states go across, and the worlds of the others go down."""
    *down, across = space.variables
    board = Board(network, "auto")
    headings = [Marked(f" {board.state(across, state)}", "name") for state in range(across.size)]
    cells = map(_cell, space.worlds)
    rows: list[list[Cell]] = [[*labels(down, states), *islice(cells, across.size)] for states in worlds(down)]
    return Grid([*names_of(down), *headings], rows)


def fact_worlds(network: BayesNet, facts: Facts, events: Sequence[Event], evidence: Sequence[Event]) -> Grid:
    """Each world's probability or, where the facts leave it open, its bounds."""
    return world_grid(network, fact_space(facts, events, evidence))


def worlds_left(model: Model, evidence: Standing) -> Grid | None:
    """The worlds that the standing evidence leaves, if the model is a set of facts."""
    if not isinstance(model, Facts):
        return None
    model.require_events_alone(Query().under(evidence))
    return fact_worlds(model.network, model, (), evidence.observed)


def _scattered_text(values: Values) -> str:
    if not values.are_all:
        return "open" if values.is_open else "?"
    ends = (dict.fromkeys(board_text(end.number) for end in (span.low, span.high)) for span in values.spans)
    return " or ".join(" to ".join(texts) for texts in ends)


def _cell(world: World) -> Marked:
    low, high = board_text(world.low), board_text(world.high)
    text = low if low == high else f"{low} to {high}"
    if world.scattered:
        text = _scattered_text(world.scattered)
    if world.is_ruled_out:
        return Marked(f"✕{text}", "dim")
    if world.is_in_event:
        return Marked(f"[{text}]", "lit")
    return Marked(f" {text}", "plain")
