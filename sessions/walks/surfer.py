"""PageRank as a random surfer, one visit at a time."""

from itertools import islice

import numpy as np

from probtui.core.base.numbers import Array, decimal_text
from probtui.core.document.figures import Plot
from probtui.core.document.step import Claim
from probtui.core.document.walk import Frame
from probtui.core.inference.random_surfer import Visit, surf
from probtui.core.models.pagerank import Ranking
from probtui.sessions.walks.web import WebWalk

_MOST_VISITS = 1_000_000  # all of which are kept in memory
_FIRST_VISITS = 1000  # so many take no time to make
_POINTS = 80  # on a curve; about one for each column of a plot


class SurferWalk(WebWalk):
    unit = "visit"
    quantity = "share"
    first = 1

    def __init__(self, ranking: Ranking, digits: int, seed: int, count: int) -> None:
        super().__init__(ranking, "random surfer", digits)
        self.seed = seed
        self.last = min(count, _MOST_VISITS)
        self._path: tuple[Visit, ...] = ()

    def _visits(self, count: int) -> tuple[Visit, ...]:
        """The first so many visits.

        A job that was abandoned may still be making a frame. So no path is extended: a longer one is made from the
        seed, and takes the old one's place whole. Doubling the length keeps that rare.
        """
        path = self._path
        if len(path) < count:
            length = min(max(count, 2 * len(path), _FIRST_VISITS), self.last)
            path = self._path = tuple(islice(surf(self.ranking, self.seed), length))
        return path[:count]

    def frame(self, number: int, focus: str | None) -> Frame:
        visits = self._visits(number)
        pages = np.array([visit.page for visit in visits])
        visit = visits[-1]
        previous = visits[-2].page if number > self.first else None
        shares = np.bincount(pages, minlength=len(self.web)) / number
        limits = [decimal_text(self.ranking.converged.item(page), self.digits) for page in self.shown]
        content: list[Claim] = [
            self._sentence(previous, visit),
            "",
            self.table(shares, visit.page, "limit", limits),
            "",
            self._plot(pages, self.selected(focus)),
        ]
        if previous is not None and visit.by_link:
            return Frame("A click", content, self.picture(shares, visit.page, [(previous, visit.page)]))
        return Frame("A jump", content, self.picture(shares, visit.page, []))

    def _sentence(self, previous: int | None, visit: Visit) -> str:
        target = self.web.pages[visit.page]
        if previous is None:
            return f"The surfer starts on a page chosen at random: {target}."
        source = self.web.pages[previous]
        if visit.by_link:
            return f"A click, with probability d: from {source} along a link to {target}."
        reason = "" if self.web.link_counts[previous] else ", which has no links,"
        return f"A jump from {source}{reason} to a page chosen at random: {target}."

    def _plot(self, visited: Array, selected: int) -> Plot:
        pages = self.plotted(selected)
        counts = np.unique(np.linspace(1, len(visited), _POINTS).astype(int))
        series = {}
        for page in pages:
            shares_so_far = (visited == page).cumsum()[counts - 1] / counts
            series[self.web.pages[page]] = list(zip(counts.tolist(), shares_so_far.tolist()))
        return Plot("Share of visits", "visit", series, self.levels(pages))
