"""A plan for many cases, with each of its contractions prepared."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.batch_steps import Layout, Step, make_step
from probtui.core.inference.plan import make_plan
from probtui.core.inference.zeros import Families, live_cells, possible_states
from probtui.core.probability.observations import UNKNOWN

_MOST_LIVE_SHARE = 0.65  # a sparse step costs about half as much again for each product
_FEWEST_PACKED_CELLS = 200  # a smaller node costs less than the calls of a sparse step
_MOST_LISTED_PRODUCTS = 20_000_000  # of a plan; listing those of a larger one takes seconds


class BatchPlan:
    """The leaves are the tables, and then the evidence on each variable that is not `known` in every case.

    Given the `supports` of some tables, it leaves out the states and the cells that their zeros rule out.
    The more `runs` it is for, the longer it searches for a good order.
    """

    def __init__(
        self, families: Families, known: Collection[str], supports: Mapping[str, Array], runs: int = 1
    ) -> None:
        self.families = families
        self.variables = {variable.name: variable for family in families.values() for variable in family}
        self.states = {name: kept for name, kept in possible_states(families, supports).items() if name not in known}
        # A variable that is left with one state needs no axis.
        several = [name for name, kept in self.states.items() if len(kept) > 1]
        number = {name: at for at, name in enumerate(several)}
        members = [[name for name, _ in family] for family in families.values()] + [[name] for name in self.states]
        scopes = tuple(tuple(number[name] for name in names if name in number) for names in members)
        self.plan = plan = make_plan(scopes, tuple(len(self.states[name]) for name in several), (), runs=runs)
        self.table_node = {name: node for node, name in enumerate(families)}
        self.evidence_node = {name: node for node, name in enumerate(self.states, start=len(families))}

        self._layouts = [Layout(scope, tuple(plan.sizes[variable] for variable in scope)) for scope in plan.scopes]
        if supports and max(plan.cells) >= _FEWEST_PACKED_CELLS and plan.cost <= _MOST_LISTED_PRODUCTS:
            self._pack(supports)
        self.cells = sum(math.prod(layout.held_shape) for layout in self._layouts)
        self._places: dict[str, Array] = {}
        self._steps: dict[tuple[int, int, int], Step] = {}

    def _pack(self, supports: Mapping[str, Array]) -> None:
        leaves = [np.ones(layout.shape) for layout in self._layouts[: len(self.families) + len(self.states)]]
        for name, support in supports.items():
            members = [variable.name for variable in self.families[name]]
            known_axes = tuple(axis for axis, member in enumerate(members) if member not in self.states)
            kept = np.ix_(*(self.states[member] for member in members if member in self.states))
            node = self.table_node[name]
            leaves[node] = np.reshape(np.asarray(support.any(axis=known_axes))[kept], leaves[node].shape)
        for node, live in enumerate(live_cells(self.plan, leaves)):
            is_sparse = live.size >= _FEWEST_PACKED_CELLS and 0 < live.mean() < _MOST_LIVE_SHARE
            self._layouts[node] = self._layouts[node]._replace(live=live, is_packed=is_sparse and live.ndim > 1)

    @cached_property
    def products(self) -> int:
        """Those of one case's pass up, without any that the zeros save."""
        return sum(self.step(left, right, node).products for node, (left, right) in self.plan.operands.items())

    def step(self, left: int, right: int, result: int) -> Step:
        """The contraction of arrays over two nodes' variables into one over a third's."""
        key = left, right, result
        if key not in self._steps:
            layouts = self._layouts
            self._steps[key] = make_step(layouts[left], layouts[right], layouts[result], self.plan.sizes)
        return self._steps[key]

    def places(self, table: str, codes: Mapping[str, Array]) -> Array:
        """Where in the flattened table each cell of its leaf is, for each case."""
        if table not in self._places:
            self._places[table] = self._places_at_first_states(table)
        places, stride = self._places[table], 1
        for name, states in reversed(self.families[table]):
            if name not in self.states:
                places = places + stride * codes[name].astype(int)
            stride *= len(states)
        return places

    def _places_at_first_states(self, table: str) -> Array:
        """If each known variable is in its first state."""
        family, layout = self.families[table], self._layouts[self.table_node[table]]
        kept = np.ix_(*(self.states.get(variable.name, np.array([0])) for variable in family))
        places = np.reshape(np.ravel_multi_index(kept, [variable.size for variable in family]), layout.shape)
        return np.asarray(places[layout.live] if layout.is_packed else places)[..., None]


def allowed(states: Array, codes: Array | None) -> Array:
    """Whether each case allows each of these states. With no codes, one column stands for all the cases."""
    if codes is None:
        return np.ones((len(states), 1), dtype=bool)
    return np.asarray((codes == states.astype(codes.dtype)[:, None]) | (codes == UNKNOWN))
