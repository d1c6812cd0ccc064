"""The start screen: lessons, examples and the user's own work, above the prompt."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.render.panes import start_page
from probtui.tui.render.spans import Line

if TYPE_CHECKING:  # the first paint does not wait for the lists
    from probtui.sessions.assist.choices import Section
    from probtui.sessions.assist.openings import Choice

# The columns and rows of the terminal that each layout needs.
_THREE_COLUMNS = (180, 45)
_TWO_STOREYS = (110, 33)
# The rows that it then takes, with its border.
_THREE_COLUMNS_ROWS = 24
_TWO_STOREYS_ROWS = 25


class StartPane(LineView):
    KEYS_TITLE = "The start screen"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open"),
        Binding("right", "turn(1)", "Next list", key_display="→"),
        Binding("left", "turn(-1)", "Previous list", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="start")
        self.display = False
        self.sections: Sequence[Section] = []
        self.has_model = False  # whose posteriors are worth a place beneath it
        self._section = 0
        self._place = 0

    def _fits(self, needed: tuple[int, int]) -> bool:
        columns, rows = needed
        return self.app.size.width >= columns and self.app.size.height >= rows

    @property
    def rows(self) -> int | None:
        """Its height, or None if it takes all that the console leaves."""
        if self._fits(_THREE_COLUMNS):
            return _THREE_COLUMNS_ROWS
        return _TWO_STOREYS_ROWS if self._fits(_TWO_STOREYS) else None

    def covers(self, pane: str) -> bool:
        """Whether it leaves no room for this pane of the workbench."""
        if not self.display or pane == "console" or self._fits(_THREE_COLUMNS):
            return False
        has_posteriors_beneath = self.has_model and self._fits(_TWO_STOREYS)
        return not (pane == "posterior" and has_posteriors_beneath)

    def fill(self, sections: Sequence["Section"]) -> None:
        self.sections = sections
        self._go_to(self._section, 0)

    @property
    def _choice(self) -> "Choice | None":
        if not self.sections or self.screen.focused is not self:
            return None
        return self.sections[self._section].choices[self._place]

    def redraw(self) -> None:
        choice = self.cursor = self._choice
        hint = f"Enter types: {choice.line}" if choice else "Tab or a click chooses from these"
        title = f"probtui · {start_page.TAGLINE}" if self.rows == _TWO_STOREYS_ROWS else "probtui"
        set_titles(self, title, hint)
        self.show(self._lines())

    def _lines(self) -> list[Line]:
        height = self.size.height
        if self._fits(_THREE_COLUMNS):
            banner = start_page.banner()
            height -= len(banner)
            columns = start_page.three_columns(self.sections, self.cursor, self.room, height) if self.sections else []
            return [*banner, *columns]
        if not self.sections:
            return []
        if self._fits(_TWO_STOREYS):
            return start_page.two_storeys(self.sections, self.cursor, self.room, height)
        return start_page.tabbed(self.sections, self._section, self.cursor, self.room, height)

    def _go_to(self, section: int, place: int) -> None:
        if not self.sections:
            return
        self._section = section % len(self.sections)
        self._place = min(place, len(self.sections[self._section].choices) - 1)
        self.redraw()

    def action_move(self, step: int) -> None:
        """Past the end of one list is the next."""
        if not self.sections:
            return
        place = self._place + step
        if place < 0:
            self._go_to(self._section - 1, len(self.sections[self._section - 1].choices) - 1)
        elif place == len(self.sections[self._section].choices):
            self._go_to(self._section + 1, 0)
        else:
            self._go_to(self._section, place)

    def action_turn(self, step: int) -> None:
        self._go_to(self._section + step, 0)

    def entered(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, int):
            self._go_to(link, 0)
        for number, section in enumerate(self.sections):
            for place, choice in enumerate(section.choices):
                if link in (choice, start_page.Page(choice)):
                    self._go_to(number, place)
                if choice == link:
                    self.post_message(RunLine(choice.line))
