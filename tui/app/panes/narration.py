"""A lesson's narration, which stays at the top of the workbench and of any walk."""

from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content

from probtui.tui.app.messages import MoveLesson, TakeOver
from probtui.tui.app.panes.view import LineView, border_buttons, set_titles
from probtui.tui.render.spans import span, wrapped

_BORDER = 2  # rows
_MOST_ROWS = 5  # of text; a longer comment scrolls
_USUAL_LENGTH = 150  # cells that the narration of one line seldom exceeds


class Telling(NamedTuple):
    """What is said about one line of a lesson, and where in the lesson that line is."""

    title: str
    text: str
    is_new: bool  # false if it came with an earlier line
    number: int
    total: int

    @property
    def is_last(self) -> bool:
        return self.number == self.total


class Narration(LineView, can_focus=False):
    KEYS_TITLE = "In a lesson"
    # The app binds these, since a lesson spans its screens.
    OTHER_KEYS = (
        Binding("right", "play(1)", "Next line", show=False, priority=True),
        Binding("space,enter", "play_on", "Next line", show=False, priority=True),
        Binding("left", "play(-1)", "Back", show=False, priority=True),
        Binding("escape", "take_over", "Take over", show=False, priority=True),
    )

    def __init__(self) -> None:
        super().__init__(id="narration")
        self.telling: Telling | None = None
        self.display = False

    def tell(self, telling: Telling | None) -> None:
        self.telling = telling
        self.display = telling is not None
        if self.is_attached:
            self.redraw()

    def on_mount(self) -> None:
        self.redraw()

    @property
    def room(self) -> int:
        """Known before it is laid out, since its height follows from it."""
        return self.app.size.width - self.gutter.width - 1

    def redraw(self) -> None:
        telling = self.telling
        if telling is None:
            return
        lines = list(wrapped([span(telling.text, "narration" if telling.is_new else "dim")], self.room))
        usual_rows = 1 if self.room >= _USUAL_LENGTH else 2  # so that the screen beneath keeps still
        self.styles.height = min(max(len(lines), usual_rows), _MOST_ROWS) + _BORDER
        set_titles(self, f"{telling.number} of {telling.total} · {telling.title}", _controls(telling))
        self.show(lines)

    def action_play(self, step: int) -> None:
        self.post_message(MoveLesson(step))

    def action_take_over(self) -> None:
        self.post_message(TakeOver())


def _controls(telling: Telling) -> Content:
    """Each is a key, and can be clicked."""
    controls = {"← Back": "play(-1)"} if telling.number > 1 else {}
    if telling.is_last:
        controls["The end. Esc goes on from here"] = "take_over"
    else:
        controls["→ Next"] = "play(1)"
        controls["Esc Take over"] = "take_over"
    return border_buttons(controls, " · ")
