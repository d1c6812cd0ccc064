"""What the walks through a web of pages share: its pictures, the table of its ranks, and the keys for its damping."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cached_property
from os.path import splitext
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array, decimal_text, terminating_text
from probtui.core.document.figures import Bar, Box, Drawing, Grid, Marked
from probtui.core.document.values import exact_cell
from probtui.core.document.walk import Shortcut, Walk
from probtui.core.models.pagerank import Ranking
from probtui.sessions.walks.web_stage import Link, Page

# How much fits on a screen.
_DRAWN = 12  # pages in the table, and in the picture of a small web
_DRAWN_OF_MANY = 7  # pages in the picture of a larger one
_PAIRS_A_PAGE = 1.6  # with more pairs of linked pages than so many for each page, a picture is a tangle
_LONGEST_CHANCE = len("11/100")  # a longer fraction is written as a decimal
_DAMPING_STEP = Fraction(5, 100)  # for one press of a key


class Viewing(NamedTuple):
    """What a `pagerank` line says about its walks, beside the ranking."""

    digits: int
    seed: int  # the surfer's
    visits: int
    rounds: int | None  # the iteration is to have at least so many


def shown_pages(ranking: Ranking) -> list[int]:
    """Every page of a small web, or the top few."""
    if len(ranking.web) <= _DRAWN:
        return list(range(len(ranking.web)))
    return [int(page) for page in np.argsort(-ranking.converged.astype(float), kind="stable")[:_DRAWN]]


class WebWalk(Walk):
    """Pages go by their numbers in the web."""

    quantity = "rank"  # what the table calls each page's number
    curves = 4  # in a plot

    def __init__(self, ranking: Ranking, method: str, viewing: Viewing) -> None:
        self.ranking = ranking
        self.web = ranking.web
        self.viewing = viewing
        self.title = f"PageRank · {self.web.title} · {method}"
        self.focusable = self.web.pages if len(self.web) <= _DRAWN else self._by_rank()

    def _by_rank(self) -> list[str]:
        """So that the arrow keys go down the table of a large web."""
        return [self.web.pages[page] for page in np.argsort(-self.limits, kind="stable").tolist()]

    @cached_property
    def shown(self) -> list[int]:
        return shown_pages(self.ranking)

    @cached_property
    def limits(self) -> Array:
        return self.ranking.converged.astype(float)

    def selected(self, focus: str | None) -> int:
        """The page in focus, which is the highest until the user picks one."""
        return self.web.pages.index(focus) if focus else int(np.argmax(self.limits))

    def plotted(self, selected: int) -> list[int]:
        """The selected page, and then each time the one whose curve will lie farthest from those so far."""
        pages = [selected]
        others = [page for page in self.shown if page != selected]
        while others and len(pages) < self.curves:
            farthest = max(others, key=lambda page: abs(self.limits[pages] - self.limits[page]).min())
            pages.append(farthest)
            others.remove(farthest)
        return pages

    def plot_title(self, subject: str, pages: Sequence[int]) -> str:
        return subject if len(pages) == len(self.web) else f"{subject}, {len(pages)} of {len(self.web):,} pages"

    def levels(self, pages: Sequence[int]) -> dict[str, float]:
        """What each page's curve should approach."""
        return {self.short_name(page): float(self.limits[page]) for page in pages}

    def decimal(self, values: Array, page: int) -> str:
        return decimal_text(values.item(page), self.viewing.digits)

    def link(self, source: int, target: int) -> Link:
        return self.web.pages[source], self.web.pages[target]

    def short_name(self, page: int) -> str:
        return self.web.pages[page].removesuffix(self._shared_ending)

    @cached_property
    def _shared_ending(self) -> str:
        _, ending = splitext(self.web.pages[0])
        is_shared = all(name.endswith(ending) and name != ending for name in self.web.pages)
        return ending if is_shared and ending[1:].isalpha() else ""

    def jump_chance(self, page: int) -> str:
        """Nothing, unless it is a personal page."""
        personal = self.ranking.personal
        if personal is None or personal.item(page) == 0:
            return ""
        return exact_cell(personal.item(page), _LONGEST_CHANCE) or self.decimal(personal, page)

    @cached_property
    def personal_count(self) -> int:
        return 0 if self.ranking.personal is None else int(np.count_nonzero(self.ranking.jumps(exact=False)))

    @property
    def damping(self) -> str:
        return _typed(self.ranking.damping)

    @property
    def damping_keys(self) -> list[Shortcut]:
        lower = max(self.ranking.damping - _DAMPING_STEP, Fraction(0))
        higher = min(self.ranking.damping + _DAMPING_STEP, Fraction(1))
        return [
            Shortcut("-", "Lower d", f"damping {_typed(lower)}"),
            Shortcut("+", "Raise d", f"damping {_typed(higher)}"),
        ]

    @cached_property
    def _all_links(self) -> list[tuple[int, int]] | None:
        """Those of a web that is small and sparse enough to be drawn whole."""
        if len(self.web) > _DRAWN:
            return None
        links = self.web.links_among(self.shown)
        pairs = {frozenset(link) for link in links if link[0] != link[1]}
        return links if len(pairs) <= _PAIRS_A_PAGE * len(self.web) else None

    def on_stage(self, centre: int, also: Sequence[int] = ()) -> tuple[list[int], list[Link]]:
        """The pages and links to draw: all, or else this page's own. `also` are pages that must be among them."""
        if self._all_links is not None:
            return self.shown, [self.link(*link) for link in self._all_links]
        neighbours = self.web.neighbours(centre, self.limits, _DRAWN)
        pages = list(dict.fromkeys([centre, *also, *neighbours]))[:_DRAWN]
        return pages, [self.link(*link) for link in self.web.links_among(pages) if centre in link]

    def listed(self, selected: int) -> list[int]:
        """The table's pages. One that is selected is among them, however low it ranks."""
        return self.shown if selected in self.shown else [*self.shown[:-1], selected]

    def staged(self, pages: Sequence[int], values: Array, columns: Callable[[int], Sequence[str]]) -> list[Page]:
        return [
            Page(
                name=self.web.pages[page],
                short_name=self.short_name(page),
                value=float(values[page]),
                value_text=self.decimal(values, page),
                limit=float(self.limits[page]),
                columns=columns(page),
                is_dead_end=not self.web.link_counts[page],
                jump_chance=self.jump_chance(page),
            )
            for page in pages
        ]

    def picture(self, ranks: Array, lit: int, lit_links: Collection[Link]) -> Drawing:
        """For a plain terminal or a page, which have no stage."""
        names = self.web.pages
        pages = self.shown if len(self.web) <= _DRAWN else self.shown[:_DRAWN_OF_MANY]
        if lit not in pages:
            pages = [*pages, lit]
        parents: dict[str, list[str]] = {names[page]: [] for page in pages}
        for source, target in self.web.links_among(pages):
            parents[names[target]].append(names[source])
        boxes = {}
        for page in pages:
            chance = self.jump_chance(page)
            boxes[names[page]] = Box(names[page], [("", ranks[page])], tag=f"★ jump {chance}" if chance else "")
        total = len(self.web) if len(boxes) < len(self.web) else 0
        return Drawing(boxes, parents, lit=[names[lit]], lit_edges=lit_links, total=total)

    def table(self, ranks: Array, lit: int, heading: str, remarks: Sequence[str | Marked]) -> Grid:
        """`remarks` has an entry for each page shown. They make the last column, under the heading."""
        rows = []
        for page, remark in zip(self.shown, remarks):
            name = Marked(self.web.pages[page], "lit" if page == lit else "name")
            rows.append((name, Bar(float(ranks[page])), Marked(self.decimal(ranks, page), "answer"), remark))
        return Grid(["page", "", self.quantity, heading], rows, len(self.web) - len(rows))


def _typed(damping: Fraction) -> str:
    return terminating_text(damping) or str(damping)
