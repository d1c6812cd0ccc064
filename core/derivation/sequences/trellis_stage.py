"""A trellis, to be watched: time across, states down, and the edges that the step under way weighs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from probtui.core.base.numbers import Number


class Node(NamedTuple):
    value: Number | None  # None until the algorithm gets there
    look: Literal["faint", "plain", "lit"] = "plain"


class Arc(NamedTuple):
    """From a state of the column before."""

    source: int
    target: int
    look: Literal["faint", "plain", "rival", "lit"]
    chance: Number | None = None  # of the move, for those of the step under way


class Column(NamedTuple):
    time: int
    seen: str
    nodes: Sequence[Node]
    arcs: Sequence[Arc]
    remark: str = ""


class TrellisStage(NamedTuple):
    states: Sequence[str]
    state_count: int  # of which those are the first
    columns: Sequence[Column]  # those around the present one
    now: int  # its time
    times: range  # of the whole series
    has_bars: bool
    legend: str
    kind: str = "trellis"
