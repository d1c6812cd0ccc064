"""A graph whose nodes keep their places while its edges come and go."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from probtui.core.base.graph import reach
from probtui.core.base.numbers import Array

Edge = tuple[str, str]
Place = tuple[float, float]  # across and down, each from 0 to 1

_MOST_SKETCHED = 40  # nodes; of a larger graph, only those around the action are drawn
_NEIGHBOURHOOD = 16  # nodes that are drawn around the action
_ROUNDS = 80  # of relaxing; later ones move no node by a whole cell
_CURL = 0.7  # far nodes are held nearer than their distance, so that a long chain bends and uses the height


class Link(NamedTuple):
    first: str
    second: str
    look: Literal["faint", "plain", "added", "lit", "removed"] = "plain"
    mark: str = ""  # a character or two at its middle


class Sketch(NamedTuple):
    roles: Mapping[str, str]  # of each node: title, lit, path, observed, or dim for one that has gone
    links: Sequence[Link]  # later ones are drawn over earlier ones
    frame: Sequence[Edge]  # all the edges that it will ever have, which settle the places
    directed: bool = False
    legend: str = ""

    def shown(self) -> "Sketch":
        """The whole, or the part nearest to the nodes that are lit."""
        if len(self.roles) <= _MOST_SKETCHED:
            return self
        neighbours: dict[str, list[str]] = {name: [] for name in self.roles}
        for link in reversed(self.links):
            neighbours[link.first].append(link.second)
            neighbours[link.second].append(link.first)
        lit = [name for role in ("lit", "path") for name in self.roles if self.roles[name] == role]
        near = reach(lit or list(self.roles)[:1], neighbours.__getitem__)
        roles = {name: self.roles[name] for name in list(near)[:_NEIGHBOURHOOD]}
        links = [link for link in self.links if link.first in roles and link.second in roles]
        return self._replace(roles=roles, links=links, frame=[(link.first, link.second) for link in links])

    def places(self) -> Mapping[str, Place]:
        return _places(tuple(self.roles), tuple(self.frame))


@lru_cache(maxsize=8)
def _places(names: tuple[str, ...], edges: tuple[Edge, ...]) -> dict[str, Place]:
    """Stress majorisation: move the nodes until their distances are those in the graph."""
    if len(names) < 2:
        return dict.fromkeys(names, (0.5, 0.5))
    wanted = _distances(names, edges) ** _CURL
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = _first_guess(wanted)
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(points[:, None] - points[None, :], axis=2)
        pull = np.divide(weights * wanted, apart, out=np.zeros_like(apart), where=apart > 0)
        points = solver @ (np.diag(pull.sum(axis=1)) - pull) @ points
    points -= points.min(axis=0)
    points /= np.maximum(points.max(axis=0), 1)
    points += (1 - points.max(axis=0)) / 2
    return {name: (round(x, 3), round(y, 3)) for name, (x, y) in zip(names, points.tolist())}


def _distances(names: Sequence[str], edges: Sequence[Edge]) -> Array:
    """By Floyd and Warshall's algorithm. Nodes that nothing joins count as being as far apart as any."""
    number = {name: index for index, name in enumerate(names)}
    distances = np.full((len(names), len(names)), np.inf)
    np.fill_diagonal(distances, 0)
    for first, second in edges:
        distances[number[first], number[second]] = distances[number[second], number[first]] = 1
    for via in range(len(names)):
        distances = np.minimum(distances, distances[:, [via]] + distances[[via], :])
    is_joined = np.isfinite(distances)
    return np.where(is_joined, distances, max(distances[is_joined].max(), 2))


def _first_guess(distances: Array) -> Array:
    """Across lies the line between the two furthest nodes, and down that between the two that it places worst.

    This is FastMap. A small circle is added, to part nodes that have the same neighbours.
    """
    squares = distances**2
    axes = []
    for _ in range(2):
        first, second = np.unravel_index(squares.round(6).argmax(), squares.shape)
        length = max(np.sqrt(squares[first, second]), 1)
        axis = (squares[first] + squares[first, second] - squares[second]) / (2 * length)
        squares = np.maximum(squares - (axis[:, None] - axis[None, :]) ** 2, 0)
        axes.append(axis)
    angles = np.arange(len(distances))
    return np.asarray(np.column_stack(axes) + np.column_stack([np.cos(angles), np.sin(angles)]) / 10)
