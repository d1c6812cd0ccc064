"""The lines run so far and their answers, with derivations that fold and unfold."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Outline, outline
from probtui.core.models.bayes_net import BayesNet
from probtui.sessions.assist.highlighting import highlight
from probtui.sessions.views.document import Block
from probtui.sessions.views.result import Result
from probtui.tui.app.messages import Compute, Light, RunLine
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import blocks
from probtui.tui.render.spans import Line, span, wrapped

# The whole transcript is drawn again when its width changes, so what it keeps is bounded.
_KEPT_ENTRIES = 200
_KEPT_ROWS = 6000  # of one table
_KEPT_CHARACTERS = 2000  # of the line that was typed
_SUBSTEPS_AT_ONCE = 50  # about a screenful, each time that a step is unfolded further
_PROMPT = "› "


class Entry:
    """One line and its answer. Made away from the screen's thread, since a derivation may take a while."""

    def __init__(self, content: Sequence[Block], head: Line | None = None) -> None:
        self.blocks = [_bounded(block) for block in content]
        self.head = head
        # Working ends in its answer, but a page of help or a long table starts at its top.
        self.reads_from_top = not any(
            isinstance(block, Outline) and block.step.rule not in ("Working", "Exact") for block in content
        )
        self.is_error = False
        self.answer_row = 0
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
        return Entry(result.document(detail), head)

    def lines(self, room: int, afresh: bool = False) -> list[Line]:
        """Kept from the last time, if the room is the same."""
        if afresh or room != self._drawn_for_room:
            head = wrapped(self.head, room, hanging=len(_PROMPT)) if self.head else ()
            self._lines = [*head, *blocks.draw(self.blocks, room, interactive=True)]
            self._drawn_for_room = room
        return self._lines

    def nodes(self) -> Iterator[Outline]:
        """Every step that shows, at any depth."""
        return _nodes(self.blocks)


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

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "fold(True)", "Unfold", key_display="→"),
        Binding("left", "fold(False)", "Fold", key_display="←"),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.entries: list[Entry] = []

    def add(self, entry: Entry) -> None:
        self.entries = [*self.entries[-_KEPT_ENTRIES:], entry]
        self.cursor = None
        self.redraw()

    def replace(self, entries: Sequence[Entry]) -> None:
        self.entries = list(entries)
        self.cursor = None
        self.redraw()

    def redraw(self, follow: bool = True) -> None:
        """To `follow` is to scroll to the latest entry."""
        lines: list[Line] = []
        for index, entry in enumerate(self.entries):
            if index > 0:
                lines.append([])
            lines.extend(entry.lines(self.room))
        self.show(lines, wide=len(self.entries) == 1)
        if not follow:
            return
        if self.entries and self.entries[-1].reads_from_top:
            latest = self.entries[-1].lines(self.room)
            # Forced, since a pane that has only now overflowed has no scrollbar yet, and would refuse.
            self.scroll_to(y=len(lines) - len(latest), animate=False, force=True)
        else:
            self.scroll_end(animate=False, immediate=False, x_axis=False)

    def latest_rows(self) -> int:
        return len(self.entries[-1].lines(self.room)) if self.entries else 0

    def answer_rows(self) -> int:
        """Those of the latest entry that come after its working."""
        return self.latest_rows() - self.entries[-1].answer_row if self.entries else 0

    def latest_is_error(self) -> bool:
        return bool(self.entries) and self.entries[-1].is_error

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
            return lambda: self.redraw(follow=False)

        self.post_message(Compute(work))


def _unfold_further(node: Outline) -> None:
    shown = len(node.children)
    wanted = shown + _SUBSTEPS_AT_ONCE
    steps = node.step.substeps(wanted + 1)  # one extra, to learn whether there are more
    node.children = [*node.children, *outline(steps[shown:wanted], Detail.BRIEF)]
    node.cut = len(steps) > len(node.children)
