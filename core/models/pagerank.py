"""PageRank: PR(p) = (1 − d)/N + d · Σ PR(i)/NumLinks(i). A page with no links links to all."""

import random
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.linear import EXACT_STATES, stationary
from probtui.core.base.numbers import Array, Number

DAMPING = Fraction(85, 100)
CS50_TOLERANCE = Fraction(1, 1000)
EXACT_ROUNDS = 300  # by then the fractions are hundreds of digits long
MOST_ROUNDS = 10_000  # ranks that have not settled by then are going round in a cycle, or nearly so
_SLOW_DAMPING = 0.95  # above this, rounds settle so slowly that solving the equations is quicker
_DIRECT_PAGES = 600  # as long as the web is this small
_HEAD_START_ROUNDS = 500  # BiCGSTAB can stall, and plain rounds then take over
_BATCHES = 30  # enough for their spread to estimate an error
_CONVERGED = 1e-11  # the change in one round, summed over all pages


def _dot(left: Array, right: Array) -> np.float64:
    """Not `@`, whose threads wait on each other for long when another program holds a core."""
    return np.float64(np.einsum("i,i", left, right))


def _merged(codes: Array, weights: Array | None) -> tuple[Array, Array | None]:
    """Each link's code once, in order, with the sum of its weights. A link of weight 0 is no link."""
    if weights is None:
        codes.sort()
        return codes[np.diff(codes, prepend=-1) != 0], None
    present = weights != 0
    distinct, link = np.unique(codes[present], return_inverse=True)
    totals = np.zeros(len(distinct), dtype=weights.dtype)
    np.add.at(totals, link, weights[present])
    return distinct, totals


class Web:
    """Pages in the order of their names, and links in the order of their targets. Unweighted links count once."""

    title = ""
    notes: Sequence[str] = ()  # how its file was read

    def __init__(self, pages: Sequence[str], sources: Array, targets: Array, weights: Array | None = None) -> None:
        self.pages = pages
        size = len(pages)
        codes, self.weights = _merged(targets.astype(np.int64) * size + sources, weights)
        self.targets, self.sources = np.divmod(codes, size)
        self.link_counts = np.bincount(self.sources, minlength=size)
        self.dead_ends = np.flatnonzero(self.link_counts == 0)
        # The links into one page lie together, so that `inflow` can sum each run of them.
        self._starts = np.flatnonzero(np.diff(self.targets, prepend=-1))
        self._linked = self.targets[self._starts]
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

    def inflow(self, ranks: Array) -> Array:
        """For each page, Σ PR(i)/NumLinks(i) over the pages i that link to it."""
        exact = ranks.dtype == object
        from_dead_ends = sum(ranks[self.dead_ends], Fraction(0)) if exact else ranks[self.dead_ends].sum()
        flow = np.full(len(self), from_dead_ends / len(self), dtype=ranks.dtype)
        if len(self.sources):
            if self.weights is None:
                carried = (ranks / self._divisors).take(self.sources)
            else:
                carried = ranks.take(self.sources) * self.shares(exact)
            flow[self._linked] += np.add.reduceat(carried, self._starts)
        return flow


class Click(NamedTuple):
    page: int
    by_link: bool


class Ranking:
    """The ranks of a web at one damping: round by round, in the limit, and by sampling."""

    def __init__(self, web: Web, damping: Fraction = DAMPING, exact: bool = True) -> None:
        self.web, self.damping = web, damping
        self.exact = exact and len(web) <= EXACT_STATES

    def step(self, ranks: Array) -> Array:
        """One round, which uses only the round before."""
        damping: Number = self.damping if ranks.dtype == object else float(self.damping)
        return np.asarray((1 - damping) / len(self.web) + damping * self.web.inflow(ranks))

    def uniform(self, exact: bool) -> Array:
        return np.full(len(self.web), Fraction(1, len(self.web)) if exact else 1 / len(self.web))

    def rounds(self, exact: bool = True) -> Iterator[Array]:
        """Round 0, round 1, and so on. Fractions give way to floats once they are hundreds of digits long."""
        ranks = self.uniform(self.exact and exact)
        for number in range(limits.ROUNDS.most + 1):
            yield ranks
            ranks = self.step(ranks.astype(float) if number == EXACT_ROUNDS else ranks)

    def after(self, count: int) -> Array:
        return next(islice(self.rounds(exact=count <= EXACT_ROUNDS), count, None))

    def stopping_round(self, tolerance: Fraction, most: int = limits.ROUNDS.most) -> int | None:
        """The first round in which no rank changes by more than the tolerance."""
        for number, (before, after) in enumerate(islice(pairwise(self.rounds()), most), 1):
            if abs(after - before).max() <= (tolerance if after.dtype == object else float(tolerance)):
                return number
        return None

    def transition(self, page: int, exact: bool = True) -> Array:
        """Where a surfer on this page goes next."""
        here = self.uniform(self.exact and exact) * 0
        here[page] += 1
        return self.step(here)

    @cached_property
    def converged(self) -> Array:
        size = len(self.web)
        if self.exact or (size <= _DIRECT_PAGES and self.damping > _SLOW_DAMPING):
            solved = stationary(np.array([self.transition(page) for page in range(size)]))
            if solved is not None:
                return solved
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
        """BiCGSTAB on (I − d·T) x = (1 − d)/N needs a third of the work of plain rounds, which then confirm it."""
        ranks, damping = self.uniform(exact=False), float(self.damping)
        residual = direction = shadow = self.step(ranks) - ranks
        rho = _dot(shadow, residual)
        with suppress(FloatingPointError), np.errstate(divide="raise", invalid="raise", over="raise"):
            for _ in range(_HEAD_START_ROUNDS):
                image = direction - damping * self.web.inflow(direction)
                alpha = rho / _dot(shadow, image)
                rest = residual - alpha * image
                rest_image = rest - damping * self.web.inflow(rest)
                omega = _dot(rest_image, rest) / _dot(rest_image, rest_image)
                ranks, residual = ranks + alpha * direction + omega * rest, rest - omega * rest_image
                error = abs(residual).sum()
                if error < _CONVERGED:
                    break
                before, rho = rho, _dot(shadow, residual)
                direction = residual + rho / before * alpha / omega * (direction - omega * image)
                progress.report("ranking", max(np.log(error) / np.log(_CONVERGED), 0), 1)
        return ranks

    def surf(self, seed: int) -> Iterator[Click]:
        """A random surfer, who starts on any page."""
        web, size, damping = self.web, len(self.web), float(self.damping)
        draw = random.Random(seed).random
        # In the order of their sources, a page's links are a slice, whose shares span 1 of the running total.
        order = np.argsort(web.sources, kind="stable")
        targets = web.targets[order]
        cumulative = web.shares(exact=False)[order].cumsum()
        ends = web.link_counts.cumsum().tolist()
        starts = [0, *ends]
        page, by_link = int(draw() * size), False
        while True:
            yield Click(page, by_link)
            first, end = starts[page], ends[page]
            by_link = draw() < damping and first < end
            if by_link:
                link = bisect(cumulative, cumulative[end - 1] - draw(), first, end - 1)
                page = int(targets[link])
            else:
                page = int(draw() * size)

    def sampled(self, count: int, seed: int) -> tuple[Array, Array]:
        """The share of visits to each page, and its standard error from batches, since visits are correlated."""
        pages = (click.page for click in self.surf(seed))
        batches, size = min(count, _BATCHES), len(self.web)
        visits, squares = np.zeros(size), np.zeros(size)
        for batch in range(batches):
            length = (count + batch) // batches  # these add up to the count
            seen = np.bincount(np.fromiter(pages, int, length), minlength=size)
            visits += seen
            squares += (seen / length) ** 2
            progress.report("surfing", batch + 1, batches)
        shares = visits / count
        between_batches = np.maximum(squares / batches - shares**2, 0) / max(batches - 1, 1)
        # Batches may agree by chance, so never claim less than independent visits would give.
        # Laplace's rule keeps that above 0 for a page that had every visit, or none.
        smoothed = (visits + 1) / (count + 2)
        return shares, np.sqrt(np.maximum(between_batches, smoothed * (1 - smoothed) / count))
