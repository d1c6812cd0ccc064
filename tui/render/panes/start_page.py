"""The start screen's lists, in tabs or in columns. A link is a choice, a page, or the number of a section's tab."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from probtui.tui.render.drawing.arrange import GUTTER, padded, side_by_side
from probtui.tui.render.spans import Line, cleaned_width, fitted, gap, span, width

if TYPE_CHECKING:  # the first paint does not wait for the lists
    from probtui.sessions.assist.choices import Section
    from probtui.sessions.assist.openings import Choice

TAGLINE = "Probability, with the working shown."
_LOGO = ("┌─┐┬─┐┌─┐┌┐ ┌┬┐┬ ┬┬", "├─┘├┬┘│ │├┴┐ │ │ ││", "┴  ┴└─└─┘└─┘ ┴ └─┘┴")
_FIRST_CLAUSE = re.compile(r".*?(\?|(?=:))")
# In cells.
_WIDEST_NAME = 16
_INDENT = 2
_LESSONS = 72  # a lesson's name and its whole line
_OWN_WORK = 42
_EXAMPLE_ROWS = 8  # beneath the lessons, in two columns


class Page(NamedTuple):
    """Of a list that is too long for its place, or of a topic."""

    first: "Choice"


def tabbed(sections: Sequence["Section"], current: int, chosen: object, room: int, height: int) -> list[Line]:
    tabs: Line = [gap(1)]
    for number, section in enumerate(sections):
        if number == current:
            tabs.append(span(f"[{section.title}]", "tab", number))
        else:
            tabs.append(span(f" {section.title} ", "handle", number))
        tabs.append(gap(1))
    if width(tabs) + len(TAGLINE) <= room:
        tabs += [gap(room - width(tabs) - len(TAGLINE)), span(TAGLINE, "dim")]
    return [tabs, *_listed(sections[current], chosen, room, height - 1)]


def two_storeys(sections: Sequence["Section"], chosen: object, room: int, height: int) -> list[Line]:
    """The lessons beside the user's own work, above the examples."""
    lessons, models, own = sections
    half = (room - GUTTER) // 2
    rows = _paged(models.choices, chosen, half, 2 * _EXAMPLE_ROWS)
    middle = (len(rows) + 1) // 2
    below = [[], _heading(models.title, room), *side_by_side(rows[:middle], rows[middle:])]
    left, storey = max(_LESSONS, room - GUTTER - _OWN_WORK), height - len(below) - 1
    above = side_by_side(_column(lessons, chosen, left, storey), _column(own, chosen, room - left - GUTTER, storey))
    return [[], *above, *below]


def three_columns(sections: Sequence["Section"], chosen: object, room: int, height: int) -> list[Line]:
    rooms = (_LESSONS, room - _LESSONS - _OWN_WORK - 2 * GUTTER, _OWN_WORK)
    first, second, third = (_column(section, chosen, cells, height) for section, cells in zip(sections, rooms))
    return side_by_side(side_by_side(first, second), third)


def banner() -> list[Line]:
    logo = [[gap(_INDENT), span(row, "rule")] for row in _LOGO]
    words = [[], [span(TAGLINE, "title")], [span("Ask a question below, or choose where to begin.", "dim")]]
    return [[], *side_by_side(logo, words), []]


def _heading(title: str, room: int) -> Line:
    return [gap(2), span(f"{title} ", "heading"), span("─" * (room - len(title) - 3), "edge")]


def _column(section: "Section", chosen: object, room: int, height: int) -> list[Line]:
    return [_heading(section.title, room), *_listed(section, chosen, room, height - 1)]


def _listed(section: "Section", chosen: object, room: int, height: int) -> list[Line]:
    """By topic, if it has topics and they fit. The chosen one's is open, or else the first."""
    topics = section.topics
    if not topics or len(topics) + max(map(len, topics.values())) > height:
        return _paged(section.choices, chosen, room, height)
    rows = dict(zip(section.choices, _rows(section.choices, chosen, room - _INDENT)))
    opened = next((topic for topic, choices in topics.items() if chosen in choices), next(iter(topics)))
    title_room = max(map(len, topics)) + _INDENT
    lines: list[Line] = []
    for topic, choices in topics.items():
        if topic == opened:
            lines.append([gap(2), span(topic, "heading")])
            lines += [[gap(_INDENT), *rows[choice]] for choice in choices]
        else:
            title = span(topic.ljust(title_room), "handle", Page(choices[0]))
            lines.append([gap(2), title, *_names(choices, room - 2 - title_room)])
    return lines


def _names(choices: Sequence["Choice"], room: int) -> Line:
    """Of a topic that is closed. Each can be clicked."""
    line: Line = []
    for choice in choices:
        if width(line) + cleaned_width(choice.name) >= room:
            return [*line, span("…", "dim")]
        line += [span(choice.name, "name", choice), gap(2)]
    return line[:-1]


def _paged(choices: Sequence["Choice"], chosen: object, room: int, height: int) -> list[Line]:
    """The page that has the chosen one, or else the first. A last row says which it is, and turns it."""
    rows = _rows(choices, chosen, room)
    if len(rows) <= height:
        return rows
    size = max(height - 1, 1)
    place = next((at for at, choice in enumerate(choices) if choice == chosen), 0)
    start = place - place % size
    stop = min(start + size, len(rows))
    footer: Line = [gap(2), span(f"{start + 1}–{stop} of {len(rows)}", "dim")]
    if start > 0:
        footer += [gap(GUTTER), span("↑ back", "handle", Page(choices[start - size]))]
    if stop < len(rows):
        footer += [gap(GUTTER), span("↓ more", "handle", Page(choices[stop]))]
    return [*padded(rows[start:stop], size), footer]


def _rows(choices: Sequence["Choice"], chosen: object, room: int) -> list[Line]:
    name_room = min(max(cleaned_width(choice.name) for choice in choices), _WIDEST_NAME)
    about_room = room - name_room - 4
    rows = []
    for choice in choices:
        pointer = span("▸ " if choice == chosen else "  ", "handle", choice)
        name = span(fitted(choice.name, name_room) + "  ", "name", choice)
        rows.append([pointer, name, span(_abridged(choice.about, about_room), "plain", choice)])
    return rows


def _abridged(about: str, room: int) -> str:
    """A first clause reads better than a sentence that is cut."""
    clause = _FIRST_CLAUSE.match(about)
    if clause and cleaned_width(about) > room and not about[0].isdigit():
        about = clause[0] if clause[0].endswith("?") else f"{clause[0]}."
    return fitted(about, room)
