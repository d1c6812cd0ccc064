"""PageRank by sampling: a page's rank is its share of a random surfer's visits."""

import random
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.models.pagerank import Ranking

_BATCHES = 30  # enough for their spread to estimate an error

Visit = tuple[int, bool]  # the page, and whether it was reached by a link rather than a jump


def surf(ranking: Ranking, seed: int) -> Iterator[Visit]:
    """The surfer starts with a jump. With probability d it follows a link, if there is one, and otherwise jumps."""
    web, size, damping = ranking.web, len(ranking.web), float(ranking.damping)
    draw = random.Random(seed).random
    # A page's links are a slice, whose shares span 1 of the running total.
    # An array's `data` gives plain numbers, which are quicker than numpy's when they are read one at a time.
    targets = web.targets.data
    cumulative = web.shares(exact=False).cumsum().data
    ends = web.link_counts.cumsum().tolist()
    starts = [0, *ends]

    jumps = ranking.jumps(exact=False).cumsum().data

    def jump() -> int:
        return int(draw() * size) if ranking.personal is None else bisect(jumps, draw() * jumps[-1])

    page, by_link = jump(), False
    while True:
        yield page, by_link
        first, end = starts[page], ends[page]
        by_link = draw() < damping and first < end
        if by_link:
            link = bisect(cumulative, cumulative[end - 1] - draw(), first, end - 1)
            page = targets[link]
        else:
            page = jump()


class Tour(NamedTuple):
    """A surfer's visits, in order."""

    pages: Array
    by_link: Array
    size: int  # of the web

    @staticmethod
    def of(ranking: Ranking, seed: int, length: int) -> "Tour":
        visits = np.fromiter(surf(ranking, seed), [("page", int), ("by_link", bool)], length)
        return Tour(visits["page"], visits["by_link"], len(ranking.web))

    def first(self, count: int) -> "Tour":
        return Tour(self.pages[:count], self.by_link[:count], self.size)

    def counts(self) -> Array:
        """How often each page was visited."""
        return np.bincount(self.pages, minlength=self.size)

    def shares(self) -> Array:
        """Each page's share of the visits, which estimates its rank."""
        return self.counts() / len(self.pages)

    def shares_after(self, page: int, moments: Array) -> Array:
        """This page's share after each of these numbers of visits."""
        arrivals = np.flatnonzero(self.pages == page)
        return np.asarray(np.searchsorted(arrivals, moments) / moments)


def sample_pagerank(ranking: Ranking, count: int, seed: int) -> tuple[Array, Array]:
    """The share of visits to each page, and its standard error by batch means, since visits are correlated."""
    pages = (page for page, _ in surf(ranking, seed))
    batches, size = min(count, _BATCHES), len(ranking.web)
    visits, squared_shares = np.zeros(size), np.zeros(size)
    for batch in range(batches):
        length = (count + batch) // batches  # these add up to the count
        seen = np.bincount(np.fromiter(pages, int, length), minlength=size)
        visits += seen
        squared_shares += (seen / length) ** 2
        progress.report("surfing", batch + 1, batches)
    shares = visits / count
    variance_of_batches = np.maximum(squared_shares / batches - shares**2, 0) / max(batches - 1, 1)
    # Batches may agree by chance, so never claim less than independent visits would give.
    # Laplace's rule keeps that above 0 for a page that had every visit, or none.
    smoothed = (visits + 1) / (count + 2)
    variance_if_independent = smoothed * (1 - smoothed) / count
    return shares, np.sqrt(np.maximum(variance_of_batches, variance_if_independent))
