"""Inference for many cases at once: one pass up a plan and one back down, as in `contraction`.

Every array has one more axis, its last, for the cases. It has length 1 where an array is the same for all of them.
The cases go through in blocks, so that the arrays stay in the cache and memory does not grow with their number.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import TooLargeError
from probtui.core.base.numbers import Array
from probtui.core.inference.arithmetic import SAFE_FLOAT
from probtui.core.inference.batch_plan import BatchPlan, allowed
from probtui.core.inference.contraction import descents
from probtui.core.inference.semiring import FRACTIONS, LOGS
from probtui.core.inference.zeros import Families as Families
from probtui.core.probability.observations import UNKNOWN

_BLOCK_CELLS = 3_000_000  # in all the tables of a block's pass up
_MOST_BLOCK_CASES = 4096  # enough to hide the cost of a call to NumPy
_FEWEST_BLOCK_CASES = 256  # with fewer, NumPy's inner loops are too short to pay, whatever the cache holds
_LARGEST_SHARED_PLAN = 250_000  # cells; beyond that, fewer cases may leave fewer variables unknown
_FEWEST_SPLIT = 64  # cases; planning for fewer costs more than it saves, unless nothing else fits
_MOST_HELD_CELLS = 32_000_000  # by one block, unless it is a single case
_CALL_CELLS = 2000  # what one call to NumPy costs, in cells


class Batch:
    """Some tables and some cases, compiled once. It can be run with any numbers in the tables."""

    def __init__(
        self, families: Families, codes: Mapping[str, Array], cases: int, shared: BatchPlan | None = None
    ) -> None:
        """`codes` has each case's state, or UNKNOWN, for any of the variables. The others are never observed.

        A `shared` plan serves all the cases. Without one, they are planned for here.
        """
        self.cases, self._codes = cases, codes
        if not cases:
            self._groups = []
        elif shared:
            self._groups = [_Group(shared, range(cases))]
        else:
            self._groups = list(_groups(families, codes, range(cases)))

    @property
    def work(self) -> int:
        """Roughly, the cells that one run computes."""
        return sum(group.work for group in self._groups)

    def run(
        self,
        tables: Mapping[str, Array],
        variables: Sequence[str] = (),
        families: Sequence[str] = (),
        soft: Mapping[str, Array] | None = None,
    ) -> Iterator["Block"]:
        """Each block of cases, with the posteriors of these variables and of these tables' families.

        The tables hold floats of at most 1, or integers or Fractions for exact answers. `soft` has further likelihoods
        for some variables, with a row for each state and a column for each case.
        """
        for group in self._groups:
            compiled = group.compiled
            wanted = {compiled.table_node[name] for name in families}
            wanted |= {compiled.evidence_node[name] for name in variables if name in compiled.evidence_node}
            run = _Run(compiled, tables, wanted, descents(compiled.plan, wanted), {})
            for start in group.rows[:: group.block_cases]:
                rows = slice(start, min(start + group.block_cases, group.rows.stop))
                codes = {name: column[rows] for name, column in self._codes.items()}
                yield Block(run, rows, codes, {name: each[:, rows] for name, each in (soft or {}).items()})
                progress.report("going through the cases", rows.stop, self.cases)


def always_known(codes: Mapping[str, Array], rows: slice = slice(None)) -> frozenset[str]:
    """The variables that all these cases observe, which a plan can leave out."""
    return frozenset(name for name, column in codes.items() if UNKNOWN not in column[rows])


def consecutive_slices(lengths: Iterable[int]) -> list[slice]:
    """Where pieces of these lengths lie when they are put end to end."""
    return [slice(start, stop) for start, stop in pairwise(accumulate(lengths, initial=0))]


def distinct_cases(columns: Sequence[Array], cases: int) -> tuple[Array, Array]:
    """The first case of each kind, and the kind of each case."""
    table = np.column_stack(columns or [np.zeros(cases)])
    keys = table.view(f"V{table.shape[1] * table.itemsize}").ravel()
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, kinds


class _Group(NamedTuple):
    """Cases that share a plan."""

    compiled: BatchPlan
    rows: range

    @property
    def block_cases(self) -> int:
        cells = self.compiled.cells
        fitting = min(max(_BLOCK_CELLS // cells, _FEWEST_BLOCK_CASES), _MOST_HELD_CELLS // cells)
        return min(max(fitting, 1), _MOST_BLOCK_CASES)

    @property
    def work(self) -> int:
        blocks = len(self.rows[:: self.block_cases])
        return self.compiled.cells * len(self.rows) + _CALL_CELLS * len(self.compiled.plan.cells) * blocks


def _groups(families: Families, codes: Mapping[str, Array], rows: range) -> Iterator[_Group]:
    """One plan for all the cases, unless it is so large that each half is better off with its own."""
    known = always_known(codes, slice(rows.start, rows.stop))
    if len(rows) == 1:
        compiled = BatchPlan(families, known, {})
        limits.PLAN_CELLS.check(2 * compiled.cells, "leave out the columns with most gaps, or use fewer arrows")
        yield _Group(compiled, rows)
        return
    with suppress(TooLargeError):
        compiled = BatchPlan(families, known, {})
        is_worth_splitting = compiled.cells > _LARGEST_SHARED_PLAN and len(rows) >= _FEWEST_SPLIT
        if not is_worth_splitting and compiled.cells <= _MOST_HELD_CELLS:
            yield _Group(compiled, rows)
            return
    for half in rows[: len(rows) // 2], rows[len(rows) // 2 :]:
        yield from _groups(families, codes, half)


class _Run(NamedTuple):
    """What the blocks of a group share."""

    compiled: BatchPlan
    tables: Mapping[str, Array]
    wanted: Collection[int]
    descents: Sequence[tuple[int, int, int]]
    constants: dict[int, Array]  # the nodes that no evidence reaches, which the first block leaves for the others


class Block:
    """Some of the cases, after both passes. Every posterior of an impossible case is all zeros."""

    def __init__(self, run: _Run, rows: slice, codes: Mapping[str, Array], soft: Mapping[str, Array]) -> None:
        self.rows, self._run, self._compiled, self._codes, self._soft = rows, run, run.compiled, codes, soft
        self._cases = rows.stop - rows.start
        self._kind = next(iter(run.tables.values())).dtype
        self._is_exact = self._kind.hasobject

        # No table exceeds 1, so a total that is not tiny has lost nothing. Otherwise it is all done again.
        root, self.in_logs = run.compiled.plan.root, False
        inside = self._upward(dict(run.constants))
        if self._cases > 1:
            run.constants.update({node: array for node, array in inside.items() if array.shape[-1] == 1})
        if not self._is_exact and inside[root].min() < SAFE_FLOAT:
            self.in_logs = True
            inside = self._upward({})
        self._totals = np.broadcast_to(inside[root], self._cases)
        self._inside = {node: inside[node] for node in run.wanted}
        self._outside = self._downward(inside)

    @cached_property
    def log_chances(self) -> Array:
        """Of each case."""
        if self.in_logs:
            return self._totals
        return FRACTIONS.logarithms(self._totals) if self._is_exact else np.asarray(np.log(self._totals))

    def posterior(self, variable: str) -> Array:
        """With a row for each state, and a column for each case."""
        return self._normalised(self.joint(variable))

    def joint(self, variable: str) -> Array:
        """The same before it is normalised. It is in logarithms if the block is."""
        compiled, size = self._compiled, self._compiled.variables[variable].size
        if variable not in compiled.states:  # it is known in every case
            return self._times(self._as_weights(allowed(np.arange(size), self._codes[variable])), self._totals)
        node, states = compiled.evidence_node[variable], compiled.states[variable]
        joint = self._times(self._inside[node], self._outside[node])
        if joint.shape == (size, self._cases):
            return joint
        every_state = self._as_weights(np.zeros((size, self._cases), dtype=int))
        every_state[states] = joint
        return every_state

    def retracted(self, variable: str) -> Array:
        """The joint without the evidence on the variable itself, for each state that is possible."""
        outside = self._outside[self._compiled.evidence_node[variable]]
        return np.broadcast_to(outside, (len(self._compiled.states[variable]), self._cases))

    def family_posterior(self, table: str) -> Array:
        """In the shape of the table, and then an axis for the cases."""
        shape = [variable.size for variable in self._compiled.families[table]]
        found = np.zeros((np.prod(shape), self._cases), dtype=self._kind)
        places = self._compiled.places(table, self._codes)
        found[places, np.arange(self._cases)] = self._belief(self._compiled.table_node[table])
        return found.reshape(*shape, self._cases)

    def add_counts(self, table: str, weights: Array, counts: Array) -> None:
        """Add the family's posterior for each case, times the case's weight, to `counts`."""
        node, places = self._compiled.table_node[table], self._compiled.places(table, self._codes)
        outside = self._outside[node]
        if places.shape[-1] < outside.shape[-1] and not self.in_logs:  # one leaf for all, so the sum can come first
            shares = self._inside[node] * np.asarray(outside @ (weights * self._scales))[..., None]
        else:
            shares = self._belief(node) * weights
        np.add.at(counts.reshape(-1), np.broadcast_to(places, shares.shape).ravel(), shares.ravel())

    @cached_property
    def _scales(self) -> Array:
        """What turns each case's joint probabilities into posteriors."""
        totals = self._totals
        if self.in_logs:
            return np.where(totals == -np.inf, totals, -totals)
        if self._is_exact:
            return np.array([Fraction(1, total) if total else Fraction(0) for total in totals])
        return np.asarray(1 / totals)

    def _belief(self, node: int) -> Array:
        return self._normalised(self._times(self._inside[node], self._outside[node]))

    def _normalised(self, joint: Array) -> Array:
        shares = self._times(joint, self._scales)
        return np.asarray(np.exp(shares)) if self.in_logs else shares

    def _upward(self, inside: dict[int, Array]) -> dict[int, Array]:
        """Adds the nodes that are not there yet."""
        compiled = self._compiled
        for name, node in compiled.table_node.items():
            if node not in inside:
                inside[node] = self._as_weights(self._run.tables[name].take(compiled.places(name, self._codes)))
        for name, node in compiled.evidence_node.items():
            if node not in inside:
                inside[node] = self._as_weights(self._evidence(name))
        for node, (left, right) in progress.tracked("passing messages", list(compiled.plan.operands.items())):
            if node not in inside:
                inside[node] = self._contract(inside[left], left, inside[right], right, node)
        return inside

    def _downward(self, inside: dict[int, Array]) -> dict[int, Array]:
        """For each wanted node, the contraction of all that is not below it. Arrays are dropped once they are used."""
        outside = {self._compiled.plan.root: self._as_weights(np.ones(1, dtype=int))}
        last_child = {parent: node for node, parent, _ in self._run.descents}
        for node, parent, sibling in progress.tracked("passing messages back", self._run.descents):
            outside[node] = self._contract(outside[parent], parent, inside.pop(sibling), sibling, node)
            if last_child[parent] == node:
                del outside[parent]
        return outside

    def _evidence(self, variable: str) -> Array:
        states = self._compiled.states[variable]
        evidence = allowed(states, self._codes.get(variable))
        if variable in self._soft:
            evidence = evidence * self._soft[variable][states]
        return evidence if len(states) > 1 else evidence[0]

    def _as_weights(self, chances: Array) -> Array:
        """In this block's arithmetic."""
        return LOGS.weights(chances) if self.in_logs else chances.astype(self._kind, copy=False)

    def _times(self, left: Array, right: Array) -> Array:
        return np.asarray(left + right if self.in_logs else left * right)

    def _contract(self, left: Array, left_node: int, right: Array, right_node: int, node: int) -> Array:
        step = self._compiled.step(left_node, right_node, node)
        return step.in_logs(left, right) if self.in_logs else step(left, right)
