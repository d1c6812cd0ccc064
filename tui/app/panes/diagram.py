"""A drawing whose boxes can be selected, for the network pane and the stepper."""

from collections.abc import Hashable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region

from probtui.tui.app.panes.view import LineView
from probtui.tui.render.spans import Line, cells, gap, width


class DiagramView(LineView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1)", "Previous", show=False),
        Binding("right", "move(1)", "Next", show=False),
    ]
    shows_cursor_unfocused = True

    def show_centred(self, lines: list[Line]) -> None:
        widest = max(map(width, lines), default=0)
        margin = max(self.room - widest, 0) // 2
        self.show([[gap(margin), *line] for line in lines], wide=True)

    def regions(self) -> dict[Hashable, Region]:
        """The rectangle that each link covers, in reading order."""
        regions: dict[Hashable, Region] = {}
        for y, line in enumerate(self.lines):
            x = 0
            for part in line:
                region = Region(x, y, cells(part.text), 1)
                x = region.right
                if part.link is not None:
                    regions[part.link] = regions.get(part.link, region).union(region)
        return regions

    def action_move(self, step: int) -> None:
        """From box to box, and from the last round to the first."""
        links = list(self.regions())
        if not links:
            return
        if self.cursor in links:
            self.cursor = links[(links.index(self.cursor) + step) % len(links)]
        else:
            self.cursor = links[0]
        self.reveal_box(self.cursor)
        self.refresh()
        self.pointed(self.cursor)

    def reveal_box(self, link: Hashable) -> None:
        region = self.regions().get(link)
        if region:
            self.scroll_to_region(region, animate=False, force=True)
