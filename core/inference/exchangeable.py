"""Small tables in the place of many draws, made for one question.

Draws are exchangeable: any of them, in any order, are distributed as the first few are. So
- the observed draws come first, and only shrink the urn;
- those that the question looks at come next, each given the counts so far, which say all that the earlier ones do;
- those that are only counted come last, all at once;
- the others are left out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array
from probtui.core.inference.hand_counts import Block, tally_ways
from probtui.core.inference.lumping import Lumping, members, refined, seen_by
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD, Fixed, function_table
from probtui.core.probability.draws import CountTable, DrawTable, by_urn
from probtui.core.probability.potential import Potential
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import Variable, world_count, worlds

_LEAST_SAVING = 2  # times fewer states; for less, one more variable costs the plan more than it saves
_HINT = "ask about fewer of the draws one by one, use count(…), or estimate: … using rejection"


class Exchanged(NamedTuple):
    tables: list[Potential]
    settled: list[Variable]  # helper variables that are functions of those kept


def exchanged(tables: Sequence[Potential], observed: Mapping[str, int], keep: Sequence[Variable]) -> Exchanged:
    """Factors with the same product over the kept variables, where the observed ones are as given."""
    set_by_hand = {table.variable for table in tables if isinstance(table, Fixed)}
    groups = [group for group in by_urn(tables).values() if _is_whole(group, set_by_hand)]
    dealt = {table.name for group in groups for table in group}
    countable = dealt.union(variable.name for variable in set_by_hand)
    others: list[Potential] = []
    tallies: dict[Variable, Tally] = {}  # by the helper variable that holds each
    for table in tables:
        if isinstance(table, CountTable) and all(d.name in countable for each in table.tallies for d in each.draws):
            inputs = [_helper_for(each, tallies) if isinstance(each, Tally) else each for each in table.inputs]
            others.append(function_table(table.variable, inputs, table.outcomes))
        elif table.name not in dealt:
            others.append(table)

    result = Exchanged(list(others), [])
    for group in groups:
        names = {table.name for table in group}
        own = {helper: tally for helper, tally in tallies.items() if any(draw.name in names for draw in tally.draws)}
        tallies = {helper: tally for helper, tally in tallies.items() if helper not in own}
        dealer = _Dealer(group, own, observed)
        dealer.deal(others, keep)
        result.tables.extend(dealer.tables)
        result.settled.extend(dealer.settled)
    for helper, tally in tallies.items():  # none of its draws is left to the urn
        result.tables.append(function_table(helper, (), np.array(_seen_so_far(tally, observed))))
    return result


def _is_whole(group: Sequence[DrawTable], set_by_hand: set[Variable]) -> bool:
    """Whether each draw follows the others, after any that do() has set. An edit may have given one another table."""
    before = (*group[0].earlier, *(table.variable for table in group[:-1]))
    return group[0].urn.replaces or (set(group[0].earlier) <= set_by_hand and group[-1].earlier == before)


def _helper_for(tally: Tally, tallies: dict[Variable, Tally]) -> Variable:
    helper = Variable(f"\0{tally.name} from {tally.draws[0].name}", tally.states)  # no user's name can hold a NUL
    tallies[helper] = tally
    return helper


def _seen_so_far(tally: Tally, observed: Mapping[str, int]) -> int:
    return min(sum(observed.get(draw.name) in tally.kinds for draw in tally.draws), tally.size - 1)


class _Dealer:
    """The tables for one urn.

    `known` are the variables that sum up the draws so far. For each of their worlds, `taken` has how many of each class
    have left the urn, and `counted` what each tally has come to.
    """

    def __init__(self, group: Sequence[DrawTable], tallies: Mapping[Variable, Tally], observed: Mapping[str, int]):
        first = group[0]
        first.require_urns(observed)
        self.tallies, self.observed = tallies, observed
        self.urn, self.choosers, self.size = first.urn, first.choosers, first.variable.size
        self.draws = [table.variable for table in group]
        self.tables: list[Potential] = []
        self.settled: list[Variable] = []
        self.known: list[Variable] = []
        self._cells = 0

        absent = (1,) * self.size  # for a case that the evidence rules out
        self.left = np.array([self.urn.contents.get(case, absent) for case in worlds(self.choosers)])
        for set_draw in first.earlier:  # by do(), which is no evidence
            self._remove(observed[set_draw.name])

    def _remove(self, kind: int) -> None:
        if not self.urn.replaces:
            self.left = np.maximum(self.left - (np.arange(self.size) == kind), 0)

    def deal(self, others: Sequence[Potential], keep: Sequence[Variable]) -> None:
        for draw in self.draws:
            if draw.name in self.observed:
                self._add(draw, self.choosers, self.left)
                self._remove(self.observed[draw.name])

        unseen = [draw for draw in self.draws if draw.name not in self.observed]
        views = _views(unseen, others, keep)
        self._lump(views)
        self.taken = np.zeros((1, len(self.classes)), dtype=int)
        self.counted = np.array([[_seen_so_far(tally, self.observed) for tally in self.tallies.values()]], dtype=int)

        blocks = self._blocks([draw for draw in unseen if draw not in views])
        for number, draw in enumerate(views, 1):
            self._draw(draw, is_kept=draw in keep)
            later = len(self.classes) ** (len(views) - number) * world_count(self.tallies)
            self._summarise(draw, later, is_kept=draw in keep)
        if blocks:
            self._count_together(blocks)
        else:
            for place, helper in enumerate(self.tallies):
                outcomes = np.minimum(self.counted[:, place], helper.size - 1)
                self._add(helper, self.known, outcomes[:, None] == np.arange(helper.size))
            if all(draw in keep for draw in views):
                self.settled += self.tallies

    def _lump(self, views: Mapping[Variable, Lumping]) -> None:
        """Any one draw can be told apart within its class afterwards, so the finest view need not split the classes."""
        coarser = sorted(views.values(), key=max)[:-1]
        counted = [[kind in tally.kinds for kind in range(self.size)] for tally in self.tallies.values()]
        self.classes = members(refined([*coarser, *counted], self.size))
        self.left_by_class = np.stack([self.left[:, kinds].sum(axis=1) for kinds in self.classes], axis=1)

    def _adds(self, draw: Variable) -> tuple[tuple[int, ...], ...]:
        """For each tally and each class, what this draw adds."""
        return tuple(
            tuple(int(draw in tally.draws and kinds[0] in tally.kinds) for kinds in self.classes)
            for tally in self.tallies.values()
        )

    def _blocks(self, draws: Sequence[Variable]) -> list[Block]:
        sizes = Counter(map(self._adds, draws))
        return [Block(size, adds) for adds, size in sizes.items() if any(map(any, adds))]

    def _check(self, variables: Sequence[Variable]) -> None:
        self._cells += world_count(variables)
        limits.DRAW_CELLS.check(self._cells, _HINT)

    def _add(self, variable: Variable, parents: Sequence[Variable], weights: Array) -> None:
        """A row that nothing can lead to may hold anything."""
        weights = weights.reshape([member.size for member in (*parents, variable)]).astype(int)
        is_empty = ~weights.any(axis=-1, keepdims=True)
        self.tables.append(CPD(variable, parents, Cells.of(weights + is_empty)))

    def _draw(self, draw: Variable, is_kept: bool) -> None:
        """First its class, by what is left; and then its kind, in proportion within that class."""
        count = len(self.classes)
        its_class = draw if count == self.size else _helper(f"class of {draw.name}", count)
        self._check([*self.choosers, *self.known, its_class])
        self._add(its_class, [*self.choosers, *self.known], np.maximum(self.left_by_class[:, None] - self.taken, 0))
        if its_class != draw:
            self._check([*self.choosers, its_class, draw])
            is_member = np.array([np.isin(np.arange(self.size), kinds) for kinds in self.classes])
            self._add(draw, [*self.choosers, its_class], self.left[:, None] * is_member)
            if is_kept:
                self.settled.append(its_class)
        self._latest = its_class

    def _summarise(self, draw: Variable, later: int, is_kept: bool) -> None:
        """Note the draw. Histories with the same counts become one state, if that saves cells in the `later` tables."""
        count = len(self.classes)
        is_last = later == 1 and not self.tallies
        if is_last or (self.urn.replaces and not any(map(any, self._adds(draw)))):
            return  # nothing that follows depends on it
        limits.DRAW_CELLS.check(len(self.taken) * count * count, _HINT)
        removed = np.zeros((count, count), dtype=int) if self.urn.replaces else np.eye(count, dtype=int)
        added = np.array(self._adds(draw), dtype=int).reshape(len(self.tallies), count).T
        self.known.append(self._latest)
        histories = len(self.taken) * count
        self.taken = (self.taken[:, None] + removed).reshape(histories, count)
        self.counted = (self.counted[:, None] + added).reshape(histories, len(self.tallies))

        is_possible = (self.taken <= self.left_by_class.max(axis=0)).all(axis=1)
        if not is_possible.any():
            return
        summaries, which = np.unique(np.hstack([self.taken, self.counted])[is_possible], axis=0, return_inverse=True)
        if len(summaries) * _LEAST_SAVING > histories or len(summaries) >= later:
            return
        summary = _helper(f"counts after {draw.name}", len(summaries))
        self._check([*self.known, summary])
        outcomes = np.zeros(histories, dtype=int)
        outcomes[is_possible] = which.ravel()
        self.tables.append(function_table(summary, self.known, outcomes.reshape([each.size for each in self.known])))
        self.known, self.taken, self.counted = [summary], summaries[:, :count], summaries[:, count:]
        if is_kept:
            self.settled.append(summary)

    def _count_together(self, blocks: Sequence[Block]) -> None:
        """One factor for all the tallies, given the draws so far."""
        family = [*self.choosers, *self.known, *self.tallies]
        self._check(family)
        sizes = [helper.size for helper in self.tallies]
        rows = len(self.left) * len(self.taken)
        weights = np.zeros((rows, *sizes), dtype=object)
        lefts = (self.left_by_class[:, None] - self.taken).reshape(rows, -1).tolist()
        for row, (left, counted) in enumerate(zip(lefts, self.counted.tolist() * len(self.left))):
            ways = tally_ways(tuple(left), blocks, self.urn.replaces, rows) if min(left) >= 0 else {}
            for amounts, count in (ways or {(0,) * len(sizes): 1}).items():
                states = (min(old + new, size - 1) for old, new, size in zip(counted, amounts, sizes))
                weights[(row, *states)] += count
        cells = _JointCells(weights.reshape(rows, math.prod(sizes)), tuple(member.size for member in family))
        self.tables.append(Potential(f"\0tallies of {self.draws[0].name}", family, cells))


class _JointCells(Cells):
    """A joint distribution over the last few axes, from whole weights that have a row for each case of the others."""

    def __init__(self, weights: Array, shape: tuple[int, ...]) -> None:
        super().__init__(shape, lambda: weights.reshape(shape))
        totals = weights.sum(axis=1, keepdims=True)
        denominator = math.lcm(*totals.ravel().tolist())
        self.holes = None
        self.floats = (weights / totals).astype(float).reshape(shape)
        self.scaled = ((weights * (denominator // totals)).reshape(shape), denominator)


def _helper(name: str, size: int) -> Variable:
    return Variable(f"\0{name}", tuple(map(str, range(size))))


def _views(draws: Sequence[Variable], others: Sequence[Potential], keep: Sequence[Variable]) -> dict[Variable, Lumping]:
    """The draws that are looked at one by one, each with what can be told of it. Those that are kept come first."""
    readers = defaultdict(list)
    for table in others:
        for name in table.scope:
            readers[name].append(table)
    views = {draw: list(range(draw.size)) for draw in draws if draw in keep}
    for draw in draws:
        if draw not in views and readers[draw.name]:
            views[draw] = refined((seen_by(table, draw) for table in readers[draw.name]), draw.size)
    return views
