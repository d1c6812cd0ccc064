"""PageRank as a random surfer, one visit at a time."""

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.document.figures import Plot
from probtui.core.document.step import Claim
from probtui.core.document.walk import Frame, Shortcut
from probtui.core.inference.random_surfer import Tour
from probtui.core.models.pagerank import Ranking
from probtui.sessions.walks.web import Viewing, WebWalk
from probtui.sessions.walks.web_stage import WebStage

_MOST_VISITS = 1_000_000  # all of which are kept in memory
_FIRST_VISITS = 1000  # so many take no time to make
_POINTS = 160  # on a curve; about one for each dot across a plot
_TRAIL = 8  # visits
_UNSETTLED_SHARE = 0.08  # of the visits; the first swing from 0 to 1, and would flatten the rest of a plot
_HEADROOM = 1.25  # a bar has room to overshoot the highest rank by so much
_STRIDES = (
    Shortcut("1", "+10", "next 10"),
    Shortcut("2", "+100", "next 100"),
    Shortcut("3", "+1,000", "next 1000"),
)


class SurferWalk(WebWalk):
    unit = "visit"
    quantity = "share"
    curves = 3  # they wander, and more would tangle
    first = 1

    def __init__(self, ranking: Ranking, viewing: Viewing) -> None:
        super().__init__(ranking, "random surfer", viewing)
        self.last = min(viewing.visits, _MOST_VISITS)
        self._longest: Tour | None = None

    def _tour(self, count: int) -> Tour:
        """The first so many visits.

        A job that was abandoned may still be making a frame. So no tour is extended: a longer one is made from the
        seed, and takes the old one's place whole. Leaving room to double keeps that rare.
        """
        tour = self._longest
        if tour is None or len(tour.pages) < count:
            length = min(max(2 * count, _FIRST_VISITS), self.last)
            tour = self._longest = Tour.of(self.ranking, self.viewing.seed, length)
        return tour.first(count)

    def frame(self, number: int, focus: str | None) -> Frame:
        tour = self._tour(number)
        here, shares = int(tour.pages[-1]), tour.shares()
        stage = self._stage(tour, shares, self.selected(focus))
        sentence = self._sentence(tour)
        limits = [self.decimal(self.ranking.converged, page) for page in self.shown]
        content: list[Claim] = [sentence, "", self.table(shares, here, "limit", limits), "", stage.plot]
        move = "A click" if tour.by_link[-1] else "A jump"
        title = "The start" if number == self.first else move
        picture = self.picture(shares, here, list(stage.lit))
        return Frame(title, content, picture, [*_STRIDES, *self.damping_keys], stage, sentence)

    def _sentence(self, tour: Tour) -> str:
        target = self.web.pages[tour.pages[-1]]
        landing = "a page chosen at random" if self.ranking.personal is None else "one of the personal pages"
        if len(tour.pages) == 1:
            return f"The surfer starts on {landing}: {target}."
        previous = tour.pages[-2]
        source = self.web.pages[previous]
        if tour.by_link[-1]:
            return f"A click, with probability d: from {source} along a link to {target}."
        if not self.web.link_counts[previous]:
            return f"A jump from {source}, which has no links, to {landing}: {target}."
        return f"A jump, with probability 1 − d: from {source} to {landing}, {target}."

    def _stage(self, tour: Tour, shares: Array, selected: int) -> WebStage:
        counts = tour.counts()

        def columns(page: int) -> list[str]:
            return [f"{counts[page]:,}", self.decimal(shares, page), self.decimal(self.ranking.converged, page)]

        latest, by_link = tour.pages[-_TRAIL:].tolist(), tour.by_link[-_TRAIL:].tolist()
        pages, links = self.on_stage(latest[-1], also=latest[-2:])
        listed = self.listed(selected)
        stage = WebStage(
            pages=self.staged(pages, shares, columns),
            links=links,
            page_count=len(self.web),
            link_count=len(self.web.sources),
            listed=self.staged(listed, shares, columns),
            headings=["visits", "share", "rank"],
            full_bar=max(_HEADROOM * self.limits.max(), shares[listed].max()),
            selected=self.web.pages[selected],
            plot=self._plot(tour, selected),
            damping=self.damping,
            personal_count=self.personal_count,
            trail=list(zip(self.staged(latest, shares, columns), by_link)),
        )
        if len(latest) == 1:
            return stage
        move = self.link(*latest[-2:])
        return stage._replace(lit={move: ["click"]}) if by_link[-1] else stage._replace(jump=move)

    def _plot(self, tour: Tour, selected: int) -> Plot:
        pages, visits = self.plotted(selected), len(tour.pages)
        first = max(round(visits * _UNSETTLED_SHARE), 1)
        moments = np.unique(np.linspace(first, visits, _POINTS).astype(int))
        series = {}
        for page in pages:
            series[self.short_name(page)] = list(zip(moments.tolist(), tour.shares_after(page, moments).tolist()))
        title = self.plot_title("Share of visits", pages) + " (ranks dotted)"
        return Plot(title, "visit", series, self.levels(pages), x_range=(0, visits))
