"""PageRank: PR(p) = (1 − d)/N + d · Σ PR(i)/NumLinks(i). A page with no links links to all.

Personalised, a jump lands on p with a chance v(p) in place of 1/N, and a page with no links leads on in the same way.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise

import numpy as np

from probtui.core.base import limits
from probtui.core.base.balance_equations import EXACT_STATES, stationary
from probtui.core.base.bicgstab import bicgstab
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array

DAMPING = Fraction(85, 100)
CS50_TOLERANCE = Fraction(1, 1000)
EXACT_ROUNDS = 300  # by then the fractions are hundreds of digits long
MOST_ROUNDS = 10_000  # ranks that have not settled by then are going round in a cycle, or nearly so
_SLOW_DAMPING = 0.95  # above this, rounds settle so slowly that solving the equations is quicker
_DIRECT_PAGES = 600  # as long as the web is this small
_CONVERGED = 1e-11  # the change in one round, summed over all pages


def _merged(codes: Array, weights: Array | None) -> tuple[Array, Array | None]:
    """Each link's code once, in order, with the sum of its weights. A link of weight 0 is no link."""
    if weights is None:
        codes.sort()
        return np.delete(codes, np.flatnonzero(codes[1:] == codes[:-1])), None
    present = weights != 0
    distinct, link = np.unique(codes[present], return_inverse=True)
    totals = np.zeros(len(distinct), dtype=weights.dtype)
    np.add.at(totals, link, weights[present])
    return distinct, totals


class Web:
    """Pages in the order of their names, and links in the order of their sources. Unweighted links count once."""

    title = ""
    notes: Sequence[str] = ()  # how its file was read

    def __init__(self, pages: Sequence[str], sources: Array, targets: Array, weights: Array | None = None) -> None:
        self.pages = pages
        size = len(pages)
        # As one number each, the links can be sorted and merged at once.
        codes, self.weights = _merged(sources.astype(np.int64) * size + targets, weights)
        self.sources, self.targets = np.divmod(codes, size)
        self.link_counts = np.bincount(self.sources, minlength=size)
        self.dead_ends = np.flatnonzero(self.link_counts == 0)
        self._divisors = np.maximum(self.link_counts, 1)

    def __len__(self) -> int:
        return len(self.pages)

    def shares(self, exact: bool) -> Array:
        """For each link, the part of its page's rank that it carries."""
        return self._exact_shares if exact else self._float_shares

    @cached_property
    def _float_shares(self) -> Array:
        weights = np.ones(len(self.sources)) if self.weights is None else self.weights.astype(float)
        return np.asarray(weights / np.bincount(self.sources, weights, len(self))[self.sources])

    @cached_property
    def _exact_shares(self) -> Array:
        weights = np.full(len(self.sources), Fraction(1)) if self.weights is None else self.weights
        totals = np.zeros(len(self), dtype=object)
        np.add.at(totals, self.sources, weights)
        return np.asarray(weights / totals[self.sources])

    def links_among(self, pages: Sequence[int]) -> list[tuple[int, int]]:
        """Each as its source and its target."""
        links = np.concatenate([self.links_into(page) for page in sorted(pages)])
        links = links[np.isin(self.sources[links], pages)]
        return list(zip(self.sources[links].tolist(), self.targets[links].tolist()))

    def links_into(self, page: int) -> Array:
        """Their places in `sources` and `targets`."""
        return np.flatnonzero(self.targets == page)

    def neighbours(self, page: int, ranks: Array, most: int) -> list[int]:
        """The pages that link to this one, by how much rank they pass it; and then those that it links to."""
        links = self.links_into(page)
        carried = ranks[self.sources[links]] * self.shares(exact=False)[links]
        sources = self.sources[links[np.argsort(-carried, kind="stable")[:most]]]
        targets = self.targets[self.sources == page]
        targets = targets[np.argsort(-ranks[targets], kind="stable")[:most]]
        return list(dict.fromkeys([*sources.tolist(), *targets.tolist()]))[:most]

    def inflow(self, ranks: Array, jumps: Array) -> Array:
        """For each page, Σ PR(i)/NumLinks(i) over the pages i that link to it. Dead ends lead where jumps do."""
        exact = ranks.dtype == object
        from_dead_ends = sum(ranks[self.dead_ends], Fraction(0)) if exact else ranks[self.dead_ends].sum()
        flow: Array = jumps * from_dead_ends
        if self.weights is None:
            carried = (ranks / self._divisors).take(self.sources)
        else:
            carried = ranks.take(self.sources) * self.shares(exact)
        np.add.at(flow, self.targets, carried)
        return flow


class Ranking:
    """The ranks of a web at one damping: round by round, which is power iteration, and in the limit."""

    def __init__(
        self, web: Web, damping: Fraction = DAMPING, exact: bool = True, personal: Array | None = None
    ) -> None:
        """`personal` has each page's exact chance that a jump lands on it, unless they are all alike."""
        self.web, self.damping, self.personal = web, damping, personal
        self.exact = exact and len(web) <= EXACT_STATES

    def jumps(self, exact: bool) -> Array:
        """For each page, the chance that a jump lands on it."""
        if not exact:
            return self._float_jumps
        return self.uniform(exact) if self.personal is None else self.personal

    @cached_property
    def _float_jumps(self) -> Array:
        if self.personal is None:
            return self.uniform(exact=False)
        jumps, favourites = np.zeros(len(self.web)), self.personal.nonzero()
        jumps[favourites] = self.personal[favourites]
        return jumps

    def inflow(self, ranks: Array) -> Array:
        return self.web.inflow(ranks, self.jumps(exact=ranks.dtype == object))

    def step(self, ranks: Array) -> Array:
        """One round, which uses only the round before."""
        exact = ranks.dtype == object
        damping = self.damping if exact else float(self.damping)
        return np.asarray(self.jumps(exact) * (1 - damping) + self.inflow(ranks) * damping)

    def uniform(self, exact: bool) -> Array:
        return np.full(len(self.web), Fraction(1, len(self.web)) if exact else 1 / len(self.web))

    def rounds(self, exact: bool = True) -> Iterator[Array]:
        """Round 0, round 1, and so on. Fractions give way to floats once they are hundreds of digits long."""
        ranks = self.uniform(self.exact and exact)
        for number in range(limits.ROUNDS.most + 1):
            yield ranks
            if number == EXACT_ROUNDS:
                ranks = ranks.astype(float)
            ranks = self.step(ranks)

    def after(self, count: int) -> Array:
        return next(islice(self.rounds(exact=count <= EXACT_ROUNDS), count, None))

    def stopping_round(self, tolerance: Fraction, most: int = limits.ROUNDS.most) -> int | None:
        """The first round in which no rank changes by more than the tolerance."""
        successive_rounds = islice(pairwise(self.rounds()), most)
        for number, (before, after) in enumerate(successive_rounds, 1):
            allowed = tolerance if after.dtype == object else float(tolerance)
            if abs(after - before).max() <= allowed:
                return number
        return None

    def transition(self, page: int, exact: bool = True) -> Array:
        """Where a surfer on this page goes next."""
        here = np.full(len(self.web), Fraction(0) if self.exact and exact else 0.0)
        here[page] += 1
        return self.step(here)

    @cached_property
    def converged(self) -> Array:
        """The ranks that one more round leaves unchanged: the stationary distribution of the surfer's chain."""
        size = len(self.web)
        if self.exact or (size <= _DIRECT_PAGES and self.damping > _SLOW_DAMPING):
            solved = stationary(np.array([self.transition(page) for page in range(size)]))
            if solved is not None:
                return solved
        return self._power_iteration()

    def _power_iteration(self) -> Array:
        ranks = self._head_start() if self.damping < 1 else self.uniform(exact=False)
        for _ in range(MOST_ROUNDS):
            before, ranks = ranks, self.step(ranks)
            if self.damping == 1:  # with no jumps the rounds may cycle for ever; averaging gives their long-run mean
                ranks = (before + ranks) / 2
            if abs(ranks - before).sum() < _CONVERGED:
                return np.asarray(ranks / ranks.sum())
        raise ProbError(
            f"the ranks have not settled after {MOST_ROUNDS:,} rounds", "lower the damping, or ask for rounds=100"
        )

    def _head_start(self) -> Array:
        """BiCGSTAB on (I − d·T) x = (1 − d)·v needs a third of the work of plain rounds, which then confirm it."""
        damping = float(self.damping)

        def times_matrix(vector: Array) -> Array:
            return np.asarray(vector - damping * self.inflow(vector))

        guess = self.jumps(exact=False).copy()  # so a page that no jump can lead to keeps a rank of exactly 0
        return np.abs(bicgstab(times_matrix, guess, self.step(guess) - guess, _CONVERGED, "ranking"))
