"""Where a frame's picture, caption and working stand: side by side, one above the other, or in tabs."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widget import Widget

from probtui.core.document.walk import View
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.app.panes.walk import Band, Picture, Working
from probtui.tui.render import stages
from probtui.tui.render.panes.walk_bars import PICTURE
from probtui.tui.render.spans import Line

# Columns that the working needs in order to stand beside a stage, and beside a mere drawing.
_BESIDE_A_STAGE = 160
_BESIDE_A_DRAWING = 110


class WalkFrame(Container):
    def __init__(self) -> None:
        super().__init__(id="frame")
        self.view: View | None = None
        self.picture = Picture(id="picture")
        self.caption = Band("caption", self._caption_lines, self.picture.pointed)
        self.working = Working(id="working")
        self.working.border_title = "Working"
        self.tab = PICTURE
        self.is_zoomed = False

    def compose(self) -> ComposeResult:
        with Vertical(id="scene"):
            yield self.picture
            yield self.caption
        yield self.working.add_class("pane")

    def show(self, view: View, entry: Entry) -> None:
        if self.view is None or self.view.walk.title != view.walk.title:
            self.tab = PICTURE
        self.view = self.picture.view = view
        self.rearrange()
        self.working.is_board = bool(view.frame.board)
        self.working.replace([entry])
        self.picture.redraw()
        self.caption.redraw()

    def open_tab(self, name: str) -> None:
        self.tab = name
        self.rearrange()
        for part in (self.picture, self.caption, self.working):
            part.redraw()

    @property
    def front(self) -> Widget:
        """The part that has the keys, unless the user chooses another."""
        return self.picture if self.picture.display else self.working

    @property
    def has_tabs(self) -> bool:
        needed = _BESIDE_A_STAGE if self._has_stage else _BESIDE_A_DRAWING
        return self._has_picture and (self.is_zoomed or self.app.size.width < needed)

    @property
    def _has_picture(self) -> bool:
        frame = self.view.frame if self.view else None
        return bool(frame and (frame.stage or (frame.picture and frame.picture.boxes)))

    @property
    def _has_stage(self) -> bool:
        return bool(self.view and self.view.frame.stage)

    def rearrange(self) -> None:
        """On a small screen, the working of a frame with no stage stands beneath its drawing, as a caption would."""
        shows_picture = self._has_picture and (self.tab == PICTURE or not self.has_tabs)
        is_stacked = shows_picture and self.has_tabs and not (self._has_stage or self.is_zoomed)
        self.set_class(self._has_stage, "-staged")
        self.set_class(is_stacked, "-stacked")
        self.set_class(not shows_picture, "-reading")
        self.picture.display = shows_picture
        self.working.display = is_stacked or not (shows_picture and self.has_tabs)
        self.caption.display = shows_picture and self._has_stage

    def _caption_lines(self, room: int) -> list[Line]:
        return stages.caption(self.view.frame.caption, room) if self.view and self.picture.display else []
