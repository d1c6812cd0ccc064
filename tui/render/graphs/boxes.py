"""One box of a drawing, at each level of detail."""

from collections.abc import Mapping
from enum import IntEnum
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.numbers import Number, as_float, is_formula
from probtui.core.document.figures import Box
from probtui.tui.render.bars import ghost_bar
from probtui.tui.render.charts import histogram
from probtui.tui.render.drawing.borders import Border
from probtui.tui.render.graphs import gauges
from probtui.tui.render.graphs.marks import SUPPOSED_MARK, border_of, shape_of
from probtui.tui.render.spans import Line, Span, cleaned_width, fitted, linked, span

if TYPE_CHECKING:  # the first paint does not wait for it
    from probtui.core.document.histogram import Histogram


class Level(IntEnum):
    """How much a drawing says of each node."""

    DOTS = 0
    NAMES = 1
    LIKELIEST = 2  # the name, and the likeliest state
    BARS = 3


class Look(NamedTuple):
    level: Level
    longest_title: int
    bar_width: int = 0
    has_border: bool = True
    is_tight: bool = False  # no padding, short labels and whole percentages
    is_sideways: bool = False  # no arrow meets the top border, so the title can stand in it
    is_square: bool = False  # a factor's, which is the same at every level


class StateLink(NamedTuple):
    """What a click on a state in a box means."""

    name: str
    state: str


_HIDDEN_MARK = "◌"
_CHOSEN_MARK = "●"
_LINE_ENDS = "│┃─━┆┄"

# In cells.
_JOINT_SIZE = (5, 1)
_SHORTEST_TITLE = 3  # so that a box has room for its edges
_SHORTEST_NAME = 8  # beside a state; with less, names could not be told apart
_SHORTEST_BAR = 2
_LONGEST_LABEL = 10  # that a box is made wider for
_LONGEST_TIGHT_LABEL = 6

_ROUNDS_TO_ALL = 0.9995  # this would be 100.0%, which is a cell too wide


def size(box: Box, look: Look) -> tuple[int, int]:
    """Its least width and height, with its border."""
    if box.joint:
        return _JOINT_SIZE
    texts = [box.title if look.has_border else shape_of(box.role) + box.title, *box.lines]
    width = max(min(max(map(cleaned_width, texts)), look.longest_title), _SHORTEST_TITLE)
    title_width = min(cleaned_width(box.title), look.longest_title)
    if box.tag:
        width = max(width, title_width + 1 + cleaned_width(box.tag))
    columns, rows = _body_size(box, look)
    width, height = max(width, columns), len(texts) + rows
    if not look.has_border:
        return width, height
    if look.is_sideways and height > 1:  # the title stands in the top border
        height -= 1
        if box.role == "utility":  # between two wide corners
            width = max(width, title_width + 2)
    if not look.is_tight:
        width += 3 - width % 2  # padding, and an odd width, which has a middle
    return width + 2, height + 2


def _body_size(box: Box, look: Look) -> tuple[int, int]:
    """Of what stands beneath the title and the text."""
    if box.reading is not None and look.level >= Level.LIKELIEST:
        return gauges.size(box.reading, look.bar_width)
    if box.bars and look.level == Level.BARS:
        rows = len(box.bars) + 1 if box.omitted else len(box.bars)
        return _label_width(box, look) + 1 + look.bar_width + _percent_width(look), rows
    if box.bars and look.level == Level.LIKELIEST:
        return _label_width(box, look) + len(" 99%"), 1
    return 0, 0


def _label_width(box: Box, look: Look) -> int:
    longest = _LONGEST_TIGHT_LABEL if look.is_tight else _LONGEST_LABEL
    return min(max(cleaned_width(label) for label, _ in box.bars), longest)


def _label_room(box: Box, look: Look, room: int) -> int:
    """A state's whole name matters more than a long bar, so the bars give up as much as half of their length."""
    shortest_bar = max(look.bar_width // 2, _SHORTEST_BAR)
    longest_label = max(cleaned_width(label) for label, _ in box.bars)
    return min(longest_label, room - 1 - shortest_bar - _percent_width(look))


def _percent_width(look: Look) -> int:
    return len("99%") if look.is_tight else len(" 99.9%")


def lines(
    name: str, box: Box, look: Look, shape: tuple[int, int], is_lit: bool, edges: Mapping[tuple[int, int], Span]
) -> list[Line]:
    """`edges` has what the edges would draw in its border, by column and row within the box."""
    width, height = shape
    border_role, title_role = _roles(box, is_lit)
    if not look.has_border:
        return _chip(name, box, look, shape, title_role)
    frame = _Frame(name, border_of(box), border_role, width, edges)
    top_port, bottom_port, left_port, right_port = frame.border.ports
    padding = "" if look.is_tight else " "
    room = width - 2 - 2 * len(padding)
    contents = _contents(name, box, look, room)
    if look.is_sideways and contents:
        drawn = [frame.titled_top(box, padding, title_role)]
    else:
        drawn = [frame.rule(0, top_port)]
        title = _title(box, room, is_centred=not contents or box.role == "utility")
        contents.insert(0, [span(title, title_role, name)])
    margin = [Span(padding, "plain", name)] if padding else []
    for y, content in enumerate(_filled(contents, height - 2, Span(" " * room, "plain", name)), 1):
        left_side, right_side = frame.border.sides_at(y, height)
        left, right = frame.cell(0, y, left_side, left_port), frame.cell(width - 1, y, right_side, right_port)
        drawn.append([left, *margin, *content, *margin, right])
    return [*drawn, frame.rule(height - 1, bottom_port)]


class _Frame(NamedTuple):
    """One box's border, with the edges that meet it."""

    name: str
    border: Border
    role: str
    width: int
    edges: Mapping[tuple[int, int], Span]

    def cell(self, x: int, y: int, plain: str, port: str) -> Span:
        """A line joins the border at a port, and an arrowhead stands in it."""
        edge = self.edges.get((x, y))
        if edge is None:
            return span(plain, self.role, self.name)
        if edge.text in _LINE_ENDS:
            return span(port, self.role, self.name)
        return span(edge.text, "arrowhead" if edge.role == "edge" else edge.role, self.name)

    def rule(self, y: int, port: str) -> Line:
        """The top or the bottom."""
        met = sorted(x for x, row in self.edges if row == y)
        plain = self.border.rule(y == 0, self.width, met)
        line, start = [], 0
        for x in met:
            line += [span(plain[start:x], self.role, self.name), self.cell(x, y, self.border.across, port)]
            start = x + 1
        return [*line, span(plain[start:], self.role, self.name)]

    def titled_top(self, box: Box, padding: str, title_role: str) -> Line:
        left, right, _, _ = self.border.corners
        between = self.width - len(left + right)
        title = padding + _title(box, between - 2 * len(padding)).rstrip() + padding
        rest = self.border.across * (between - cleaned_width(title)) + right
        return linked([span(left, self.role), span(title, title_role), span(rest, self.role)], self.name)


def _filled(contents: list[Line], height: int, blank: Span) -> list[Line]:
    """In the middle of a box that has grown for its arrowheads."""
    spare = height - len(contents)
    return [*[[blank]] * (spare // 2), *contents[:height], *[[blank]] * (spare - spare // 2)]


def _chip(name: str, box: Box, look: Look, shape: tuple[int, int], title_role: str) -> list[Line]:
    """A box with a background in place of a border. A mark, or an underline, says that it is observed."""
    width, height = shape
    box = box._replace(title=(_HIDDEN_MARK if box.is_hidden else shape_of(box.role)) + box.title)
    if box.observed and look.level == Level.NAMES and cleaned_width(box.title) < width:
        box = box._replace(title=_chosen_mark(box) + box.title)
    role = {"title": "chip", "observed": "observed chip"}.get(title_role, title_role)
    if look.is_square and role == "chip":
        role = "square"
    title = [span(_title(box, width, is_centred=not look.is_sideways), role, name)]
    details = [[part._replace(role="chip detail") for part in line] for line in _contents(name, box, look, width)]
    if box.observed:
        details = [[part._replace(role="observed chip detail") for part in line] for line in details]
    return _filled([title, *details], height, span("▏".ljust(width), "chip detail", name))


def _chosen_mark(box: Box) -> str:
    return SUPPOSED_MARK if box.is_supposed else _CHOSEN_MARK


def _roles(box: Box, is_lit: bool) -> tuple[str, str]:
    """Of the border, and of the title."""
    if box.is_selected:
        return "observed" if box.observed else "keyword", "tab"
    if box.observed:
        return "observed", "lit" if is_lit else "observed"
    if is_lit:
        return "path", "lit"
    return "edge" if box.role == "chance" else box.role, "title"


def _title(box: Box, room: int, is_centred: bool = False) -> str:
    """The tag, or at least its first word, keeps its place at the end. The name is cut only if even that needs it."""
    whole = cleaned_width(box.title)
    for needed, tag in product((whole, min(whole, _SHORTEST_NAME)), (box.tag, box.tag.partition(" ")[0])):
        left = room - 1 - cleaned_width(tag)
        if tag and left >= needed:
            return span(f"{_abridged(box, left)} {tag}").text
    indent = max(room - cleaned_width(box.title), 0) // 2 if is_centred else 0
    return " " * indent + _abridged(box, room - indent)


def _abridged(box: Box, room: int) -> str:
    """Names that are cut keep their ends, where they often differ. Of `Name = state`, the name gives way first."""
    title = span(box.title).text
    if cleaned_width(title) <= room or room < _SHORTEST_NAME:
        return fitted(title, room)
    name, equals, state = title.rpartition(" = ")
    ending = title[-(room // 3) :]
    if box.observed and equals and room - cleaned_width(equals + state) >= _SHORTEST_NAME:
        ending = equals + state
    else:
        name = title
    return fitted(name, room - cleaned_width(ending)) + ending


def _contents(name: str, box: Box, look: Look, room: int) -> list[Line]:
    contents = [[span(fitted(text, room), "name", name)] for text in box.lines]
    if box.reading is not None and look.level >= Level.LIKELIEST:
        contents += gauges.contents(box, look.bar_width, room, lambda option: _link(name, box, option))
    elif box.lack and look.level >= Level.LIKELIEST:
        lack = box.lack if len(box.lack) <= room else box.lack.removesuffix(" missing") + "?"
        contents.append([span(fitted(lack, room), "soft", name)])
        if look.level == Level.BARS:
            contents.append([span(fitted(", ".join(label for label, _ in box.bars), room), "dim", name)])
    elif box.histogram and look.level == Level.BARS:
        contents += _histogram_lines(name, box, box.histogram, room)
    elif box.bars and look.level == Level.BARS:
        label_width = _label_room(box, look, room)
        contents += [_bar_line(name, box, index, look, label_width, room) for index in range(len(box.bars))]
        if box.omitted:
            contents.append([span(fitted(f"+ {box.omitted:,} more", room), "dim", name)])
    elif box.bars and look.level == Level.LIKELIEST:
        contents.append(_summary(name, box, room))
    return contents


def _histogram_lines(name: str, box: Box, shown: "Histogram", room: int) -> list[Line]:
    """As many as its bars and the count of those left out would take."""

    def link(state: int | None) -> str | StateLink:
        return name if state is None else _link(name, box, shown.states[state])

    height = len(box.bars) + 1
    if box.chosen is None:
        return histogram.draw(shown, room, height, link)
    return [_summary(name, box, room), *histogram.draw(shown, room, height - 1, link, "observed bar")]


def _share(probability: Number | None) -> float | None:
    """A formula has no length."""
    return None if probability is None or is_formula(probability) else as_float(probability)


def _percent(share: float | None, is_whole: bool) -> str:
    """Whole percentages never make what is only unlikely look impossible, nor the likely certain."""
    if share is None:
        return ""
    if is_whole:
        text = f"{share:.0%}"
        if 0 < share < 1:
            return {"0%": "<1%", "100%": ">99"}.get(text, text)
        return text[: len("99%")]
    return f"{share:.1%}" if share < _ROUNDS_TO_ALL else "100%"


def _link(name: str, box: Box, label: str | None) -> str | StateLink:
    return StateLink(name, label) if box.is_choosable and label is not None else name


def _summary(name: str, box: Box, room: int) -> Line:
    if box.chosen is not None:
        return [span(fitted(f"{_chosen_mark(box)} {box.chosen}", room), "observed", _link(name, box, box.chosen))]
    label, probability = max(box.bars, key=lambda bar: _share(bar[1]) or 0)
    percent = _percent(_share(probability), is_whole=True)
    if not percent:
        return [Span(" " * room, "plain", name)]
    link = _link(name, box, label)
    return [span(fitted(label, room - len(percent) - 1), "state", link), span(f" {percent}", "number", link)]


def _bar_line(name: str, box: Box, index: int, look: Look, label_width: int, room: int) -> Line:
    label, probability = box.bars[index]
    share, link = _share(probability), _link(name, box, label)
    percent_width = _percent_width(look)
    prior = _share(box.priors[index]) if box.priors and box.chosen is None else None
    bar = ghost_bar(share or 0, prior, room - label_width - 1 - percent_width)
    if box.chosen is None:
        label_role, figure = "state", span(_percent(share, look.is_tight).rjust(percent_width), "number")
    elif box.chosen == label:
        label_role, figure = "observed", span(_CHOSEN_MARK.center(percent_width), "observed")
        bar = [part._replace(role="observed bar") for part in bar]
    else:
        label_role, figure = "dim", span("○".center(percent_width), "dim")
    return linked([span(fitted(label, label_width) + " ", label_role), *bar, figure], link)
