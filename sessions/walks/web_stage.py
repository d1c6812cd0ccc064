"""A web of pages at one moment of a walk, as data for the screen."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.document.figures import Plot

Link = tuple[str, str]  # its source and its target


class Page(NamedTuple):
    name: str
    short_name: str  # without the ending that all share, such as .html
    value: float  # its rank, or its share of the visits
    value_text: str
    limit: float  # what that approaches
    columns: Sequence[str]  # its row of the table
    is_dead_end: bool
    jump_chance: str  # that a jump lands on it, if it is a personal page


class WebStage(NamedTuple):
    """The pages are the whole web, or else the selected page, or the surfer's, and then its neighbours."""

    pages: Sequence[Page]
    links: Sequence[Link]
    page_count: int  # of the whole web
    link_count: int
    listed: Sequence[Page]  # in the table
    headings: Sequence[str]  # of its columns
    full_bar: float  # the value that fills a bar
    selected: str
    plot: Plot
    damping: str
    lit: Mapping[Link, Sequence[str]] = {}  # with ways to label each, the longest first
    jump: Link | None = None
    personal_count: int = 0  # the pages on which a jump can land, if that is not all of them
    trail: Sequence[tuple[Page, bool]] = ()  # the surfer's latest pages, each with whether a link led to it

    @property
    def kind(self) -> str:
        return "web"

    @property
    def is_whole(self) -> bool:
        return len(self.pages) == self.page_count and len(self.links) == self.link_count

    @property
    def surfer(self) -> str | None:
        return self.trail[-1][0].name if self.trail else None
