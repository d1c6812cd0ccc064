"""The lines around a walk's stage: its title and counter, its progress, and the keys of its frame."""

from collections.abc import Hashable, Sequence

from probtui.core.document.walk import Shortcut, View, Walk
from probtui.tui.render.spans import Line, fitted, gap, shortened, span, width

# Links, beside those that are the number of a frame or a line to type.
PLAY, SPEED, PICTURE, WORKING = "play", "speed", "picture", "working"

_GAP = 2  # cells


def headline(view: View, room: int) -> Line:
    counter = span(view.place, "answer")
    spare = room - width([counter]) - _GAP
    # A frame that is called "Sample 3" would only repeat the counter.
    repeats_counter = view.frame.title.lower().replace(",", "") == f"{view.walk.unit} {view.number}"
    subtitle = "" if repeats_counter or not view.frame.title else f" · {view.frame.title}"
    ending = span(shortened(subtitle, spare // 2), "title")
    title = span(shortened(view.walk.title, spare - width([ending])), "rule")
    ending = span(fitted(subtitle, spare - width([title])), "title")
    return [title, ending, gap(_GAP), counter]


def controls(view: View, is_playing: bool, speed: float, tab: str | None, room: int) -> Line:
    """With no `tab`, everything is in sight already."""
    button = span("■ " if is_playing else "▶ ", "keyword", PLAY)
    ending = [span(f" {speed:>3g}×", "dim", SPEED)]
    if tab:
        ending.append(gap(_GAP))
        for name in (PICTURE, WORKING):
            label = name.capitalize()
            ending.append(span(f"[{label}]", "tab", name) if name == tab else span(f" {label} ", "dim", name))
    return [button, *_track(view.walk, view.number, room - width([button, *ending])), *ending]


def _track(walk: Walk, number: int, room: int) -> Line:
    """Each cell links to the frame that stands there."""
    distance, last_cell = walk.last - walk.first, max(room - 1, 1)
    knob = round((number - walk.first) / distance * last_cell) if distance else last_cell
    line: Line = []
    for cell in range(room):
        link: Hashable = walk.first + round(cell / last_cell * distance)
        if cell == knob:
            line.append(span("●", "keyword", number))
        elif cell < knob:
            line.append(span("━", "handle", link))
        else:
            line.append(span("─", "edge", link))
    return line


def key_lines(shortcuts: Sequence[Shortcut], room: int) -> list[Line]:
    """Each key links to the line that it types."""
    lines: list[Line] = [[]]
    for key, label, typed in shortcuts:
        item = [span(key, "keyword", typed), span(f" {label}", "plain", typed)]
        if lines[-1] and width([*lines[-1], *item]) > room:
            lines.append([])
        lines[-1] += [*item, gap(_GAP)]
    return lines
