"""A drawing whose boxes can be selected, for the network pane and the stepper."""

from collections.abc import Hashable
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip

from probtui.tui.app.panes.view import LineView
from probtui.tui.app.theme import style_of
from probtui.tui.render.spans import cells

# The strokes that go on beyond each side of their cell.
_LEAVING = {"↑": "│┃┆╰╯┗┛├┤┣┫┴┻┼╋▼", "↓": "│┃┆╭╮┏┓├┤┣┫┬┳┼╋", "←": "─━┄╮╯┓┛┤┫┬┳┴┻┼╋▶", "→": "─━┄╭╰┏┗├┣┬┳┴┻┼╋"}
_LEAVING_IN_ASCII = {"↑": "|+:v", "↓": "|+:", "←": "-=+>", "→": "-=+"}


class DiagramView(LineView):
    KEYS_TITLE = "In any drawing"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1)", "Previous", show=False),
        Binding("right", "move(1)", "Next", show=False),
    ]
    shows_cursor_unfocused = True
    counts_boxes = False  # whether its last row says how many are in sight, when that is not all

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

    @property
    def window(self) -> Region:
        """The part of the lines that is in sight."""
        return Region(*self.scroll_offset, *self.scrollable_content_region.size)

    def boxes_in_sight(self) -> int:
        window = self.window
        return sum(window.contains_region(region) for region in self.regions().values())

    def reveal_box(self, link: Hashable) -> None:
        region = self.regions().get(link)
        if region and not self.window.contains_region(region):
            self.scroll_to_region(region.grow((1, 2, 1, 2)), animate=False, force=True, immediate=True)

    def render_line(self, y: int) -> Strip:
        """An edge that leaves the view ends in an arrow that points the way it goes."""
        strip = super().render_line(y)
        if self.virtual_size.height <= self.size.height and self.virtual_size.width <= self.size.width:
            return strip
        marks = self._exits(y)
        if self.counts_boxes and y == self.window.height - 1:
            count = f" {self.boxes_in_sight():,} of {len(self.regions()):,} "
            marks[max(self.window.width - len(count), 0)] = count
        style = self.rich_style + style_of("keyword", self.app.current_theme.dark)
        for column, text in marks.items():
            strip = Strip.join([strip.crop(0, column), Strip([Segment(text, style)]), strip.crop(column + len(text))])
        return strip

    def _exits(self, y: int) -> dict[int, str]:
        window = self.window
        row = window.y + y
        sides: list[tuple[str, range]] = []
        if window.x > 0:
            sides.append(("←", range(window.x, window.x + 1)))
        if window.right < self.virtual_size.width:
            sides.append(("→", range(window.right - 1, window.right)))
        if y == 0 and row > 0:
            sides.append(("↑", window.column_range))
        if row == window.bottom - 1 and window.bottom < len(self.lines):
            sides.append(("↓", window.column_range))
        strokes = self._strokes(row) if sides else {}
        return {
            x - window.x: arrow
            for arrow, columns in sides
            for x in columns
            if x in strokes and strokes[x] in _LEAVING[arrow] + _LEAVING_IN_ASCII[arrow]
        }

    def _strokes(self, row: int) -> dict[int, str]:
        """The characters of edges in a row, by column. Those of boxes have links."""
        strokes: dict[int, str] = {}
        x = 0
        for part in self.lines[row] if row < len(self.lines) else []:
            if part.link is None and part.role in ("edge", "path"):
                strokes.update(enumerate(part.text, x))
            x += cells(part.text)
        return strokes
