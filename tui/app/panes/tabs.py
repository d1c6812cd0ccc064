"""The two lines that a small screen has in place of panes side by side: the tabs, and the evidence."""

from collections.abc import Callable, Hashable

from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import KeepQuestion
from probtui.tui.app.panes.view import LineView
from probtui.tui.render.panes.evidence_line import KEEP, evidence_line
from probtui.tui.render.spans import Line, fitted, gap, span, width

TAB_KEYS = {"console": "f5", "network": "f6", "posterior": "f7", "evidence": "f8"}


class Tabs(LineView, can_focus=False):
    """A link is a tab's name."""

    def __init__(self, open_tab: Callable[[str], object]) -> None:
        super().__init__(id="tabs")
        self.open_tab = open_tab
        self.current = "console"
        self.model_title = ""

    def on_mount(self) -> None:
        self.redraw()  # for the first paint, which comes before the first resize

    def redraw(self) -> None:
        line: Line = []
        for name, key in TAB_KEYS.items():
            if name == self.current:
                line.append(span(f"[{key} {name.capitalize()}]", "tab", name))
            else:
                line += [span(f" {key} ", "handle", name), span(f"{name.capitalize()} ", "dim", name)]
            line.append(gap(1))
        spare = self.room - width(line)
        if spare > 1:
            title = span(fitted(self.model_title, spare).rstrip(), "title")
            line += [gap(spare - width([title])), title]
        self.show([line])

    def chosen(self, link: Hashable) -> None:
        self.open_tab(str(link))


class EvidenceStrip(LineView, can_focus=False):
    def __init__(self, open_tab: Callable[[str], object]) -> None:
        super().__init__(id="strip")
        self.open_tab = open_tab
        self.overview = Overview()

    def update(self, overview: Overview) -> None:
        self.overview = overview
        self.redraw()

    def redraw(self) -> None:
        self.show([evidence_line(self.overview, self.room)])

    def chosen(self, link: Hashable) -> None:
        if link == KEEP:
            self.post_message(KeepQuestion())
        else:
            self.open_tab("evidence")
