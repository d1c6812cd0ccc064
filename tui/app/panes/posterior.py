"""Every variable's posterior, and how it moved from the prior."""

from collections.abc import Hashable, Sequence

from probtui.core.probability.events import Is
from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import RunLine, Select
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import grid
from probtui.tui.render.posterior_lines import PosteriorLines
from probtui.tui.render.spans import span, wrapped

_FEW_VARIABLES = 3  # a step that lights up more is about no one of them, so the pane stays where it is


class PosteriorPane(LineView):
    """A heading links to its variable's name, and a state to the event that observes it."""

    overview = Overview()
    lit: frozenset[str] = frozenset()

    def update(self, overview: Overview) -> None:
        self.overview = overview
        self.redraw()

    def light(self, names: Sequence[str]) -> None:
        self.lit = frozenset(names)
        self.redraw()
        if 0 < len(names) <= _FEW_VARIABLES:
            self.scroll_to_variable(names[0])

    def scroll_to_variable(self, name: str) -> None:
        if not isinstance(self.lines, PosteriorLines):
            return
        rows = self.lines.rows_of(name)
        if rows:
            heading, *states = rows
            self.cursor = name
            self._cursor_row = heading
            self.reveal(heading + 1, len(states))

    def redraw(self) -> None:
        overview = self.overview
        self.border_title = "Possible worlds" if overview.worlds else "Posterior"
        if overview.worlds:
            self.show(list(grid.draw(overview.worlds, grid.AMPLE_ROOM)), wide=True)
        elif overview.posteriors:
            self.show(PosteriorLines(overview, self.room, self.lit))
        else:
            self.show(list(wrapped([span(self._why_empty(), "dim")], self.room)))

    def _why_empty(self) -> str:
        if self.overview.problem:
            return self.overview.problem
        if self.overview.network:
            return "…"  # the numbers are on their way
        return "No model yet."

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, str):
            self.post_message(Select(link))
        elif isinstance(link, Is):
            self.post_message(RunLine(self.overview.line_for(link)))
