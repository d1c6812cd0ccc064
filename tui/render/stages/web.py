"""A PageRank walk: the web, and beneath it the table of its ranks beside their plot."""

from collections.abc import Sequence

from probtui.core.base.words import counted
from probtui.core.document.figures import Plot
from probtui.sessions.walks.web_stage import Page, WebStage
from probtui.tui.render.bars import marked_bar
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.arrange import GUTTER, side_by_side
from probtui.tui.render.spans import Line, Span, cleaned_width, fitted, gap, linked, shortened, span, width, wrapped
from probtui.tui.render.webs.graph import PERSONAL_MARK, WebGraph
from probtui.tui.render.webs.plan import grid_within, least_height

# In cells.
_GRAPH_SHARE = 0.46  # of the height
_LEAST_GRAPH = 9  # two rows of boxes
_LEAST_PANELS = 4  # rows; with fewer, the table and the plot say too little
_TALLEST_PANELS = 32
_ROOMY_PANELS = 11  # with more rows, some can be blank
_TABLE_SHARE = 0.46  # of the width
_LEAST_PLOT = 30
_NAMES_SHARE = 0.34  # of the table
_NAME_IN_LEGEND = 6  # it takes at most one part in so many
_SHORTEST_BAR = 6
_AROUND_NAME = len("▸★ ")
_AROUND_ONE = 3  # columns, and rows, of a page and its neighbours
_LEAST_TITLED = 8  # a lower plot needs its title's row
_LEAST_PLOTTED = 5  # rows; a lower plot says nothing


def draw(stage: WebStage, room: int, height: int) -> list[Line]:
    graph_height = max(int(height * _GRAPH_SHARE), _LEAST_GRAPH)
    if stage.is_whole:  # then it may take the room of the table and the plot
        pages = stage.pages
        graph_height = max(graph_height, least_height(len(pages), room))
    else:
        columns, rows = grid_within(room, graph_height)
        pages = stage.pages[: max(min(columns, _AROUND_ONE) * min(rows, _AROUND_ONE), 2)]
    graph = WebGraph(stage, pages, room, graph_height)
    lines = [_legend(stage, len(pages), len(graph.links), room), *graph.lines()]
    spare = height - len(lines)
    if spare > _ROOMY_PANELS:
        lines = [lines[0], [], *lines[1:], []]
        spare -= 3  # those two, and one above the caption
    if spare >= _LEAST_PANELS:
        lines += _panels(stage, room, min(spare, _TALLEST_PANELS))
    return lines


def _legend(stage: WebStage, pages: int, links: int, room: int) -> Line:
    """The damping, how much of the web is drawn, and the surfer's trail."""
    line = [span("damping ", "dim"), span(f"d = {stage.damping}", "answer"), span(" · ", "dim")]
    if not stage.is_whole:
        centre = "the surfer" if stage.surfer else shortened(stage.selected, room // _NAME_IN_LEGEND)
        line.append(span(f"around {centre}: ", "soft"))
    line += [_count(pages, stage.page_count, "page", after=", "), _count(links, stage.link_count, "link")]
    if stage.personal_count:
        line.append(span(f" · jumps go to {counted(stage.personal_count, f'{PERSONAL_MARK} page')}", "observed"))
    if width(line) > room:
        return next(wrapped(line[1:], room))
    trail = _trail(stage, room - width(line) - GUTTER)
    return [*line, gap(max(room - width(line) - width(trail), 0)), *trail]


def _count(drawn: int, total: int, noun: str, after: str = "") -> Span:
    if drawn < total:
        return span(f"{drawn} of {counted(total, noun)}{after}", "soft")
    return span(counted(total, noun) + after, "dim")


def _trail(stage: WebStage, room: int) -> Line:
    """As many of the latest visits as fit."""
    trail: Line = []
    onward: Line = []  # the arrow from the visit before to those that are in the trail
    for page, by_link in reversed(stage.trail):
        name = span(page.short_name, "dim") if trail else span(f"● {page.short_name}", "observed")
        longer = [name, *onward, *trail]
        if width(longer) > room:
            break
        trail = longer
        onward = [span(" → ", "exact") if by_link else span(" ┄jump┄▶ ", "soft")]
    return trail


def _panels(stage: WebStage, room: int, height: int) -> list[Line]:
    table_room = int(room * _TABLE_SHARE)
    plot_room = room - table_room - GUTTER
    if plot_room < _LEAST_PLOT or height < _LEAST_PLOTTED:
        return _table(stage, room, height)
    curves = plot.draw(_fitted_plot(stage.plot, plot_room, height), plot_room, height)
    return side_by_side(_table(stage, table_room, height), curves, table_room)


def _fitted_plot(whole: Plot, room: int, height: int) -> Plot:
    """A low one has no title, and only the first curves, each of which bears its name."""
    if height >= _LEAST_TITLED:
        title, _, _ = whole.title.partition(" (")
        return whole if cleaned_width(whole.title) <= room else whole._replace(title=shortened(title, room))
    names = list(whole.series)[: height // 2]
    series = {name: whole.series[name] for name in names}
    return whole._replace(title="", series=series, levels={name: whole.levels[name] for name in names})


def _table(stage: WebStage, room: int, height: int) -> list[Line]:
    pages = _rows_that_fit(stage, height - 1)
    is_part = len(pages) < stage.page_count
    corner = f"{len(pages)} of {stage.page_count:,}" if is_part else "page"
    most_for_names = int(room * _NAMES_SHARE)
    names = [page.name for page in pages]
    if max(map(cleaned_width, names)) > most_for_names:
        names = [page.short_name for page in pages]
    names_room = min(max(map(cleaned_width, names)), most_for_names)

    numbers = _number_columns(stage, pages, room - names_room - _AROUND_NAME - _SHORTEST_BAR)
    bar_room = max(room - names_room - _AROUND_NAME - sum(map(len, numbers[0])), 0)

    key = f"┃ {stage.headings[-1]}"
    left = names_room + 1 + bar_room
    heading = f"{corner:<{names_room}} {key}" if max(len(corner), names_room) + len(key) < left else corner
    lines = [[gap(2), span(fitted(heading, left), "soft" if is_part else "dim"), span("".join(numbers[0]), "dim")]]
    is_airy = 2 * len(pages) < height
    for page, name, row in zip(pages, names, numbers[1:]):
        is_selected = page.name == stage.selected
        line = [
            span("▸" if is_selected else " ", "rule"),
            span(PERSONAL_MARK if page.jump_chance else " ", "observed"),
            span(fitted(name, names_room) + " ", "rule" if is_selected else "name"),
            *marked_bar(page.value / stage.full_bar, page.limit / stage.full_bar, bar_room),
            *(span(text, "answer" if text.strip() == page.value_text else "dim") for text in row),
        ]
        if is_airy:
            lines.append([])
        lines.append(linked(line, page.name))
    return lines


def _number_columns(stage: WebStage, pages: Sequence[Page], room: int) -> list[list[str]]:
    """The headings and then each page's numbers, aligned. Short of room, the value is the last column to go."""
    columns = list(zip(stage.headings, *(page.columns for page in pages)))
    widths = [max(map(len, [*column, stage.headings[-2], pages[0].value_text])) + 1 for column in columns]
    while len(columns) > 1 and sum(widths) > room:
        dropped = 0 if len(columns) > 2 else -1  # the first, and then the limit, which the bar marks too
        del columns[dropped], widths[dropped]
    return [[text.rjust(cells) for text, cells in zip(row, widths)] for row in zip(*columns)]


def _rows_that_fit(stage: WebStage, rows: int) -> Sequence[Page]:
    """All, in their order; or else the highest, and the selected page."""
    if len(stage.listed) <= rows:
        return stage.listed
    by_rank = sorted(stage.listed, key=lambda page: -page.limit)
    selected = next(page for page in by_rank if page.name == stage.selected)
    return by_rank[:rows] if selected in by_rank[:rows] else [*by_rank[: rows - 1], selected]
