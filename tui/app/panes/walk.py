"""The parts of the stepper's screen."""

from collections.abc import Callable, Hashable

from probtui.core.base.words import quoted
from probtui.core.document.walk import View
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.diagram import DiagramView
from probtui.tui.app.panes.prompt import Prompt
from probtui.tui.app.panes.transcript import Transcript
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import stages
from probtui.tui.render.drawing.arrange import centred
from probtui.tui.render.graphs import diagram
from probtui.tui.render.spans import Line

GOTO = "goto "


class Picture(DiagramView):
    """A frame's stage or, if it has none, its drawing. A link is the name of what can be selected."""

    view: View | None = None

    def redraw(self) -> None:
        if self.view is None or not self.is_laid_out:
            self.redraw_when_shown()
            return
        frame, height = self.view.frame, self.size.height
        self.cursor = self.view.focus
        self.counts_boxes = not frame.stage
        if frame.stage:
            self.show(stages.draw(frame.stage, self.room, height), wide=True)
        elif frame.picture:
            self.show(centred(diagram.draw(frame.picture, self.room, height), self.room, height), wide=True)
            self.reveal_box(self.cursor or next(iter(frame.picture.lit), None))

    def entered(self) -> None:
        """Nothing is selected until the user chooses, since that types a line."""

    def action_move(self, step: int) -> None:
        """Through all that can be selected, whether or not it is in sight."""
        if self.view is None or not self.view.walk.focusable:
            self.scroll_relative(y=step, animate=False)
            return
        names = self.view.walk.focusable
        place = names.index(self.cursor) + step if self.cursor in names else 0
        self.cursor = names[place % len(names)]
        self.pointed(self.cursor)

    def pointed(self, link: Hashable) -> None:
        if self.view and link in self.view.walk.focusable:
            self.post_message(RunLine(f"focus {quoted(str(link))}"))
        else:
            self.cursor = None


class Working(Transcript):
    """A frame's working. It keeps its scroll position from one frame to the next, unless it is a board that grows."""

    is_board = False

    def redraw(self, follow: bool = True) -> None:
        if not self.is_laid_out:
            self.redraw_when_shown()
            return
        super().redraw(follow=False)
        if follow and self.is_board and self.entries:
            newest = id(self.entries[0].blocks[-1])
            rows = (row for row, line in enumerate(self.lines) if any(part.link == newest for part in line))
            self.scroll_to(y=next(rows, 0), animate=False, force=True)


class Band(LineView, can_focus=False):
    """A few lines across the screen, which `draw` makes for a given room. `act` is told of a click on a link."""

    def __init__(self, id: str, draw: Callable[[int], list[Line]], act: Callable[[Hashable], object]) -> None:
        super().__init__(id=id)
        self.draw = draw
        self.act = act

    def redraw(self) -> None:
        if not self.is_laid_out:
            self.redraw_when_shown()
            return
        self.show(self.draw(self.room))
        self.styles.height = max(len(self.lines), 1)

    def chosen(self, link: Hashable) -> None:
        self.act(link)


class WalkPrompt(Prompt):
    """It shares the console's history. While it is empty, the keys that move the walk still do."""

    def __init__(self, console: Prompt, moves_walk: Callable[[str], bool]) -> None:
        super().__init__(console.history)
        self.console_prompt = console
        self.moves_walk = moves_walk

    def follow_model(self) -> None:
        self.network = self.console_prompt.network

    def on_input_changed(self) -> None:
        self.follow_model()

    def _act_on(self, key: str) -> bool:
        if key == "o" and self.value == GOTO:  # the key `g` began the word, and the user is spelling it out
            self.start("go")
            return True
        return (not self.value and self.moves_walk(key)) or super()._act_on(key)
