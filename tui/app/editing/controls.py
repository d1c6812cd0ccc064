"""A row of controls: each shows its key, and a click does the same as the key."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from probtui.tui.app.panes.view import LineView
from probtui.tui.render.spans import Line, gap, span, width


class Control(NamedTuple):
    key: str
    label: str
    action: Callable[[], object]


class Controls(LineView, can_focus=False):
    """A link is a control's place in the row. Those that do not fit go on the next line."""

    def __init__(self, controls: Sequence[Control], id: str = "buttons") -> None:
        super().__init__(id=id)
        self.controls = controls

    def redraw(self) -> None:
        room = self.size.width
        buttons = [
            [span(f"{control.key} ", "key chip", place), span(control.label, "control", place)]
            for place, control in enumerate(self.controls)
        ]
        is_roomy = sum(width(button) + len("   ") for button in buttons) - 1 <= room
        lines: list[Line] = [[]]
        for place, button in enumerate(buttons):
            if is_roomy:
                button = [span(" ", "control", place), *button, span(" ", "control", place)]
            if lines[-1] and width([*lines[-1], *button]) > room:
                lines.append([])
            lines[-1] += [*button, gap(1)]
        self.show(lines)

    def chosen(self, link: Hashable) -> None:
        assert isinstance(link, int)
        self.controls[link].action()
