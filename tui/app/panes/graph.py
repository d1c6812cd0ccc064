"""The keys and clicks of the Network pane's drawing."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.message import Message

from probtui.core.base.words import spelled
from probtui.core.probability.events import Is
from probtui.sessions.views import graphs
from probtui.sessions.views.overview import Overview
from probtui.sessions.views.result import Result
from probtui.tui.app.messages import RunLine, Select, Suggest
from probtui.tui.app.panes.diagram import DiagramView
from probtui.tui.render.graphs.boxes import StateLink
from probtui.tui.render.panes.network_boxes import LiveBoxes, Picture

if TYPE_CHECKING:  # the first paint does not wait for it
    from probtui.tui.render.graphs.dots import Dots

_CELL_HEIGHT = 2  # in widths of a cell
_OFF_COURSE = 3  # a step aside counts as so many steps ahead


def line_for(overview: Overview, link: StateLink) -> str:
    variable = overview.network[link.name].variable
    return overview.line_for(Is(variable, (variable.states.index(link.state),)))


class GraphView(DiagramView):
    """The cursor is the selected variable's name. A box links to that name, and each of its states to a StateLink."""

    KEYS_TITLE = "Network pane"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "go(-1, 0)", "Left", show=False),
        Binding("right", "go(1, 0)", "Right", show=False),
        Binding("up", "go(0, -1)", "Up", show=False),
        Binding("down", "go(0, 1)", "Down", show=False),
        Binding("space", "next_state", "Observe"),
        Binding("plus", "detail(1)", "Detail", key_display="+ -"),
        Binding("minus", "detail(-1)", "Less detail", show=False),
        Binding("left_square_bracket", "follow(True)", "Arrows", key_display="[ ]", tooltip="Go to a parent"),
        Binding("right_square_bracket", "follow(False)", "Go to a child", show=False),
        Binding("full_stop", "sibling", "Another arrow", show=False),
        Binding("v", "next_view", "View", tooltip="The graph, its factor graph, or its moral graph"),
        Binding("slash", "app.search", "Find", priority=True),  # so that the name typed next reaches the dialog
        Binding("equals_sign", "observe", "Observe", show=False),
        *(Binding(str(number), f"state({number - 1})", "Observe", show=False) for number in range(1, 10)),
    ]

    marks_cursor = False

    class Moved(Message):
        """The selection, or the part that is in sight, has changed."""

        def __init__(self, is_selection: bool) -> None:
            super().__init__()
            self.is_selection = is_selection

    @dataclass(eq=False, repr=False)
    class Detail(Message):
        step: int

    class ToggleTable(Message):
        """Show the selected variable's table even if it hides some of the drawing, or put it away."""

    def __init__(self) -> None:
        super().__init__(id="graph")
        self.live = LiveBoxes(Overview())
        self.dots: Dots | None = None
        self.centre = ""  # where the selection starts
        self._boxes: dict[Hashable, Region] = {}
        self._siblings: Sequence[str] = ()  # the parents or the children that `[` or `]` last went among
        self._last_chosen: Hashable = None

    @property
    def selected(self) -> str | None:
        return self.cursor if isinstance(self.cursor, str) and self.cursor in self.live.overview.network else None

    @property
    def node(self) -> str | None:
        """The selected variable, or the selected square of a factor graph."""
        return self.cursor if isinstance(self.cursor, str) and self.cursor in self.live.drawn else None

    def show_picture(self, picture: Picture, dots: "Dots | None" = None) -> None:
        had_boxes = bool(self._boxes)
        self.dots = dots
        self._boxes = {name: Region(*rectangle) for name, rectangle in picture.boxes.items()}
        self.show_lines(picture.lines, picture.width)
        if self.has_focus and not had_boxes:  # the focus came while the pane was hidden, or its layout was awaited
            self.action_move(1)

    def regions(self) -> dict[Hashable, Region]:
        return self._boxes

    def redraw(self) -> None:
        self.reveal_box(self.cursor)
        self.post_message(self.Moved(is_selection=False))

    def watch_scroll_x(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_x(old_value, new_value)
        self.post_message(self.Moved(is_selection=False))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved(is_selection=False))

    def _link_at(self, column: int, row: int) -> Hashable:
        if self.dots and column < self.dots.columns and row < self.dots.rows:
            return self.dots.nearest(column, row)
        return super()._link_at(column, row)

    def reveal(self, row: int, rows: int = 0) -> None:
        self.reveal_box(self.cursor)

    def pointed(self, link: Hashable) -> None:
        """A click on a state leaves the selection, and so the lens, where it is."""
        if isinstance(link, StateLink):
            self.cursor = self.centre if self.dots else link.name
        else:
            self.cursor = link
        if link != self._last_chosen:
            self._last_chosen = None
        self.post_message(self.Moved(is_selection=True))

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, StateLink):
            self.post_message(RunLine(line_for(self.live.overview, link)))
        elif link == self._last_chosen:
            self.post_message(self.ToggleTable())
        elif link not in self.live.squares:
            self.post_message(Select(str(link)))
        self._last_chosen = link

    def action_choose(self) -> None:
        if self.selected:
            self.post_message(Select(self.selected))
        if self.node:
            self.post_message(self.ToggleTable())

    def action_move(self, step: int) -> None:
        """With nothing selected yet, select where the eye starts."""
        if self.node is None and self._boxes:
            first = min(self._boxes, key=lambda name: (self._boxes[name].y, self._boxes[name].x))
            self.pointed(self.centre if self.dots else first)

    def action_go(self, across: int, down: int) -> None:
        """To the nearest box in a direction. With none there, scroll that way."""
        here = self._boxes.get(self.cursor)
        if here is None and self._boxes:
            self.cursor = None
            self.action_move(1)
            return
        ahead: dict[Hashable, float] = {}
        if here:
            direction = Offset(across, down)
            for name, there in self._boxes.items():
                if _lies_ahead(here, there, direction):
                    ahead[name] = _distance(here, there, direction)
        if ahead:
            self.pointed(min(ahead, key=ahead.__getitem__))
        else:
            self.scroll_relative(across, down, animate=False)

    def action_follow(self, upwards: bool) -> None:
        network, name = self.live.drawn, self.node
        if name is None:
            return
        ends = network.parents(name) if upwards else network.children[name]
        if ends:
            self._siblings = ends
            self.pointed(ends[0])

    def action_sibling(self) -> None:
        if self.node in self._siblings:
            self.pointed(self._siblings[(self._siblings.index(self.node) + 1) % len(self._siblings)])

    def action_next_view(self) -> None:
        """The line's answer is the same picture, so this pane stays in front of the console."""

        def answered(result: Result) -> None:
            if result.ok:
                self.app.call_later(self.screen.run_action, "open('network')")

        self.post_message(RunLine(graphs.next_view_line(self.live.overview.state), answered))

    def action_detail(self, step: int) -> None:
        self.post_message(self.Detail(step))

    def action_state(self, index: int) -> None:
        if self.selected:
            variable = self.live.overview.network[self.selected].variable
            if variable.is_continuous:
                self.action_observe()
            elif index < variable.size and self._has_states(self.selected):
                self.post_message(RunLine(self.live.overview.line_for(Is(variable, (index,)))))

    def _has_states(self, name: str) -> bool:
        return self.live.overview.network[name].role != "utility"

    def action_next_state(self) -> None:
        """Each state in turn, and after the last, none: choosing it again retracts it."""
        if not self.selected:
            return
        variable = self.live.overview.network[self.selected].variable
        if variable.is_continuous and self.live.overview.has_value(self.selected):
            self.post_message(RunLine(f"retract {spelled(self.selected)}"))
        else:
            self.action_state(min(self.live.chosen.get(self.selected, -1) + 1, variable.size - 1))

    def action_observe(self) -> None:
        if self.selected and self._has_states(self.selected):
            self.post_message(Suggest(self.live.overview.value_line(self.selected)))


def _lies_ahead(here: Region, there: Region, direction: Offset) -> bool:
    """Whether the other box lies wholly that way."""
    if direction.x:
        return there.x >= here.right if direction.x > 0 else there.right <= here.x
    return there.y >= here.bottom if direction.y > 0 else there.bottom <= here.y


def _distance(here: Region, there: Region, direction: Offset) -> float:
    """Between the centres. Left and right keep to a row if they can, while up and down take the nearest box."""
    (x, y), (other_x, other_y) = here.center, there.center
    across, down = abs(other_x - x), abs(other_y - y) * _CELL_HEIGHT
    return across + _OFF_COURSE * down if direction.x else down + across
