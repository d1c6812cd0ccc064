"""What the walks through a web of pages share: its picture, and the table of its ranks."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array, decimal_text
from probtui.core.document.figures import Bar, Box, Drawing, Grid, Marked
from probtui.core.document.walk import Walk
from probtui.core.models.pagerank import Ranking

# How much fits on a screen.
_DRAWN = 12  # pages in the table, and in the picture of a small web
_DRAWN_OF_MANY = 7  # pages in the picture of a larger one
_PLOTTED = 4  # curves in a plot


def shown_pages(ranking: Ranking) -> list[int]:
    """Every page of a small web, or the top few."""
    if len(ranking.web) <= _DRAWN:
        return list(range(len(ranking.web)))
    return [int(page) for page in np.argsort(-ranking.converged)[:_DRAWN]]


class WebWalk(Walk):
    """Pages go by their numbers in the web."""

    quantity = "rank"  # what the table calls each page's number

    def __init__(self, ranking: Ranking, method: str, digits: int) -> None:
        self.ranking = ranking
        self.web = ranking.web
        self.title = f"PageRank · {self.web.title} · {method}"
        self.digits = digits
        self.focusable = self.web.pages

    @cached_property
    def shown(self) -> list[int]:
        return shown_pages(self.ranking)

    def selected(self, focus: str | None) -> int:
        """The page in focus, which is the highest until the user picks one."""
        return self.web.pages.index(focus) if focus else int(np.argmax(self.ranking.converged))

    def plotted(self, selected: int) -> list[int]:
        others = [page for page in self.shown if page != selected]
        return [selected, *others][:_PLOTTED]

    def picture(self, ranks: Array, lit: int, lit_links: Collection[tuple[int, int]]) -> Drawing:
        web, names = self.web, self.web.pages
        pages = self.shown if len(web) <= _DRAWN else self.shown[:_DRAWN_OF_MANY]
        if lit not in pages:
            pages = [*pages, lit]
        is_drawn = np.isin(web.sources, pages) & np.isin(web.targets, pages)
        parents: dict[str, list[str]] = {names[page]: [] for page in pages}
        for source, target in zip(web.sources[is_drawn].tolist(), web.targets[is_drawn].tolist()):
            parents[names[target]].append(names[source])
        boxes = {names[page]: Box(names[page], [("", ranks[page])]) for page in pages}
        lit_edges = [(names[source], names[target]) for source, target in lit_links]
        return Drawing(boxes, parents, lit=[names[lit]], lit_edges=lit_edges)

    def table(self, ranks: Array, lit: int, heading: str, remarks: Sequence[str | Marked]) -> Grid:
        """`remarks` has an entry for each page shown. They make the last column, under the heading."""
        rows = []
        for page, remark in zip(self.shown, remarks):
            name = Marked(self.web.pages[page], "lit" if page == lit else "name")
            rank = Marked(decimal_text(ranks.item(page), self.digits), "answer")
            rows.append((name, Bar(float(ranks[page])), rank, remark))
        return Grid(["page", "", self.quantity, heading], rows, len(self.web) - len(rows))

    def levels(self, pages: Sequence[int]) -> dict[str, float]:
        """What each page's curve should approach."""
        return {self.web.pages[page]: float(self.ranking.converged[page]) for page in pages}
