"""The lines run so far and their answers, with derivations that fold and unfold."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Outline, outline
from probtui.core.models.bayes_net import BayesNet
from probtui.sessions.assist.highlighting import highlight
from probtui.sessions.views.document import Block
from probtui.sessions.views.result import Result
from probtui.tui.app.messages import Compute, Light, RunLine
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import blocks
from probtui.tui.render.spans import Line, cleaned_width, span, width, wrapped

# The whole transcript is drawn again when its width changes, so what it keeps is bounded.
_KEPT_ENTRIES = 200
_KEPT_ROWS = 6000  # of one table
_KEPT_CHARACTERS = 2000  # of the line that was typed
_SUBSTEPS_AT_ONCE = 50  # about a screenful, each time that a step is unfolded further
_LEAD_SHARE = 4  # what leads up to a long answer stays in sight if it takes at most a quarter of the pane
_PROMPT = "› "


class Entry:
    """One line and its answer. Made away from the screen's thread, since a derivation may take a while."""

    def __init__(self, content: Sequence[Block], head: Line | None = None) -> None:
        self.blocks = [_bounded(block) for block in content]
        self.head = head
        self.answer_block = _working_length(content)  # where the answer begins, after the working
        self.reads_from_top = True  # whether an answer too long for the pane shows its top, and not its end
        self.failure: Result | None = None
        # Of the lines as they were last drawn.
        self.answer_row = 0
        self.widest = 0
        self._lines: list[Line] = []
        self._drawn_for_room = 0

    @staticmethod
    def of(result: Result, network: BayesNet, line: str | None = None, detail: Detail | None = None) -> "Entry":
        """A result under its line, in which the place of any error is marked."""
        fault = range(*result.error.span) if result.error and result.error.span else range(0)
        typed = (line or result.input)[:_KEPT_CHARACTERS]
        head = [span(_PROMPT, "handle")]
        for text, role, start in highlight(typed, network):
            head.append(span(text, "fault" if start in fault else role))
        if detail is None:
            detail = result.settings.detail(True)
        entry = Entry(result.document(detail), head)
        if _figures_lead_up_to(result.answer):
            entry.answer_block += len(result.answer.figures)
        if result.error:
            entry.failure = result
        return entry

    def lines(self, room: int, afresh: bool = False) -> list[Line]:
        """Kept from the last time, if the room is the same."""
        if afresh or room != self._drawn_for_room:
            working, answer = self.blocks[: self.answer_block], self.blocks[self.answer_block :]
            lines = [*self._head_lines(room), *blocks.draw(working, room, interactive=True)]
            if working and answer and isinstance(working[-1], Outline):
                lines.append([])
            self.answer_row = len(lines)
            self._lines = [*lines, *blocks.draw(answer, room, interactive=True)]
            self.widest = max(map(width, self._lines), default=0)
            self._drawn_for_room = room
        return self._lines

    def _head_lines(self, room: int) -> list[Line]:
        """A line that takes several rows has the place of its error quoted beneath it."""
        lines = list(wrapped(self.head, room, hanging=len(_PROMPT))) if self.head else []
        if not self.failure or not self.failure.error:
            return lines
        quote_and_caret = list(blocks.caret(self.failure.input, self.failure.error, room))
        is_quoted_whole = cleaned_width(self.failure.input) <= room - 2 * len(_PROMPT)
        return [*lines, *(quote_and_caret[1:] if is_quoted_whole else quote_and_caret)]

    def first_row_in_sight(self, room: int, height: int) -> int:
        """Working ends in its answer, so its end shows. But a page of help or a long table starts at its top."""
        for_end = len(self.lines(room)) - height
        if for_end <= 0 or not self.reads_from_top:
            return for_end
        if self.answer_row <= height // _LEAD_SHARE:
            return 0
        return min(for_end, self.answer_row)

    def nodes(self) -> Iterator[Outline]:
        """Every step that shows, at any depth."""
        return _nodes(self.blocks)


def _figures_lead_up_to(answer: Answer) -> bool:
    """Otherwise they are the answer itself, as a tornado is."""
    if isinstance(answer, Numbers):
        return not answer.display.in_figures
    return isinstance(answer, Verdict)


def _working_length(content: Sequence[Block]) -> int:
    """How many blocks there are up to the last step. Long fractions, though folded like one, belong to the answer."""
    ends = [at + 1 for at, block in enumerate(content) if isinstance(block, Outline) and block.step.rule != "Exact"]
    return max(ends, default=0)


def _nodes(content: Iterable[Block]) -> Iterator[Outline]:
    for block in content:
        if isinstance(block, Outline):
            yield block
            yield from _nodes(block.children)


def _bounded(block: Block) -> Block:
    if isinstance(block, Grid) and len(block.rows) > _KEPT_ROWS:
        return Grid(block.header, block.rows[:_KEPT_ROWS], block.omitted + len(block.rows) - _KEPT_ROWS)
    return block


class Transcript(LineView):
    """A link is a line to run, or a step's `id(node)`, which is negative on the line that asks for more substeps."""

    KEYS_TITLE = "The working"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "fold(True)", "Unfold", key_display="→"),
        Binding("left", "fold(False)", "Fold", key_display="←"),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.entries: list[Entry] = []
        self._starts: list[int] = []  # the first row of each entry
        self._followed_to: int | None = 0  # where the pane last scrolled by itself; None once a step is unfolded

    def add(self, entry: Entry) -> None:
        self.replace([*self.entries[-_KEPT_ENTRIES:], entry])

    def add_to_latest(self, content: Sequence[Block]) -> None:
        self.entries[-1].blocks += content
        self.entries[-1].lines(self.room, afresh=True)
        self.replace(self.entries)

    def replace(self, entries: Sequence[Entry]) -> None:
        self.entries = list(entries)
        self.cursor = None
        self._followed_to = round(self.scroll_y)
        self.redraw()

    def redraw(self, follow: bool = True) -> None:
        """To `follow` is to scroll to the latest entry. On a resize, a reader who has scrolled away keeps the place."""
        top = round(self.scroll_y)
        is_at_end = self._followed_to is not None and top >= self.max_scroll_y
        if not follow or not self.entries:
            self._draw()
            return
        if top == self._followed_to or is_at_end:
            self._draw()
            self._follow()
            return
        place = max(bisect_right(self._starts, top) - 1, 0)
        rows_in = top - self._starts[place]
        self._draw()
        self.scroll_to(y=self._starts[place] + rows_in, animate=False, force=True)
        if self.cursor is not None:
            self.keep_cursor()

    def _draw(self) -> None:
        room = self.room
        lines: list[Line] = []
        self._starts = []
        for entry in self.entries:
            if self._starts:
                lines.append([])
            self._starts.append(len(lines))
            lines.extend(entry.lines(room))
        self.show_lines(lines, max((entry.widest for entry in self.entries), default=0))

    def _follow(self) -> None:
        """Scroll to the most useful part of the latest entry."""
        if not self.entries:
            return
        has_scrollbar = self.virtual_size.width > self.room and self.styles.overflow_x == "auto"
        height = self.size.height - 1 if has_scrollbar else self.size.height
        self._followed_to = max(self._starts[-1] + self.entries[-1].first_row_in_sight(self.room, height), 0)
        # Forced, since a pane that has only now overflowed has no scrollbar yet, and would refuse.
        self.scroll_to(x=0, y=self._followed_to, animate=False, force=True)
        if round(self.scroll_y) != self._followed_to:  # the scrollbars are not yet laid out
            self.call_after_refresh(self.scroll_to, y=self._followed_to, animate=False, force=True)

    def _show_folding(self) -> None:
        self._followed_to = None
        self._draw()

    def latest_rows(self) -> int:
        return len(self.entries[-1].lines(self.room)) if self.entries else 0

    def answer_rows(self) -> int:
        """Those of the latest entry that come after its working."""
        return self.latest_rows() - self.entries[-1].answer_row if self.entries else 0

    def latest_is_error(self) -> bool:
        return bool(self.entries) and self.entries[-1].failure is not None

    def _find(self, link: Hashable) -> tuple[Entry, Outline] | None:
        """The step that a link stands for, and its entry."""
        if not isinstance(link, int):
            return None
        for entry in reversed(self.entries):
            for node in entry.nodes():
                if id(node) == abs(link):
                    return entry, node
        return None

    def pointed(self, link: Hashable) -> None:
        found = self._find(link)
        if found:
            _, node = found
            self.post_message(Light(node.step))

    def on_blur(self) -> None:
        self.post_message(Light())

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, str):
            self.post_message(RunLine(link))
        elif isinstance(link, int):
            found = self._find(link)
            if found:
                _, node = found
                asks_for_more = link < 0
                self.action_fold(opening=asks_for_more or not node.children)

    def action_fold(self, opening: bool) -> None:
        """Substeps may take a while to make, so that is done in the background."""
        found = self._find(self.cursor)
        if not found:
            return
        entry, node = found
        room = self.room

        def work() -> Callable[[], None]:
            if opening:
                _unfold_further(node)
            else:
                node.children = []
                node.cut = False
            entry.lines(room, afresh=True)
            return self._show_folding

        self.post_message(Compute(work))


def _unfold_further(node: Outline) -> None:
    shown = len(node.children)
    wanted = shown + _SUBSTEPS_AT_ONCE
    steps = node.step.substeps(wanted + 1)  # one extra, to learn whether there are more
    node.children = [*node.children, *outline(steps[shown:wanted], Detail.BRIEF)]
    node.cut = len(steps) > len(node.children)
