"""The file picker: folders, and the files that probtui reads, each with the line that opens it."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from probtui.core.base.words import printable
from probtui.sessions.assist.openings import Choice, Listing, listing, shortest_name
from probtui.tui.app.messages import RunLine, Suggest, Work
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.render.spans import Line, cleaned_width, fitted, span

_MOST_SHOWN = 300  # rows; another letter is quicker than scrolling through more
_WIDEST_NAME = 44  # cells
_PAGE = 10  # rows


class FileList(LineView):
    """A link is a folder's path, or a file's choice."""

    KEYS_TITLE = "The file picker"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open the folder, or type the file's line"),
        Binding("tab", "amend", "Put the line in the prompt, to change it first"),
        Binding("left", "parent", "The folder above"),
        Binding("pagedown", f"move({_PAGE})", "Scroll"),
        Binding("pageup", f"move(-{_PAGE})", "Scroll"),
    ]
    frozen_rows = 2

    def __init__(self, folder: Path, start: Callable[[Work], object], close: Callable[[RunLine | Suggest], object]):
        super().__init__(id="files")
        self.folder = folder
        self.filter = ""
        self._start = start
        self._close = close
        self._listing: Listing | None = None
        self._listed: list[Path | Choice] = []
        self._typed_ahead: list[events.Key] = []  # while the folder is being read

    def on_mount(self) -> None:
        self._open(self.folder)

    def _open(self, folder: Path) -> None:
        self.folder, self.filter, self._listing = folder.resolve(), "", None
        self._start(lambda: partial(self._fill, listing(folder.resolve())))
        self.redraw()

    def _fill(self, found: Listing) -> None:
        if found.folder != self.folder or not self.is_attached:
            return
        self._listing = found
        self._filter_by("")
        keys, self._typed_ahead = self._typed_ahead, []
        for key in keys:
            self._act_on(key)

    def _filter_by(self, text: str) -> None:
        self.filter, self.cursor = text, None
        self.redraw()
        self.scroll_to(y=0, animate=False)

    def redraw(self) -> None:
        found = self._listing or Listing(self.folder, [], [], "Reading the folder…")
        wanted = self.filter.casefold()
        offered: list[Path | Choice] = [*found.choices, *found.folders]
        offered = [each for each in offered if wanted.startswith(".") or not each.name.startswith(".")]
        matching = [each for each in offered if wanted in each.name.casefold()]
        matching.sort(key=lambda each: not each.name.casefold().startswith(wanted))
        self._listed = matching[:_MOST_SHOWN]
        count = f"{len(self._listed):,} of {len(offered):,}"
        if self.cursor not in (*self._listed, self.folder.parent) or self.cursor is None:
            self.cursor = next(iter(self._listed), None)
        if not self.filter and self.folder.parent != self.folder:
            self._listed.insert(0, self.folder.parent)
        name_room = min(max((cleaned_width(each.name) + 1 for each in self._listed), default=0), _WIDEST_NAME)
        rows = [self._row(each, name_room) for each in self._listed]
        if not matching:
            nothing = "No name holds that." if offered else "Nothing here is a file that probtui reads."
            rows.append([span(f"  {found.problem or nothing}", "note")])
        typed = [span(self.filter, "title"), span(" ", "lit")]
        hint = "" if self.filter else " Type to filter"
        self.show([[span("› ", "handle"), *typed, span(hint, "dim")], [], *rows])
        folder = self.folder if self.folder == Path.cwd() else shortest_name(self.folder)
        keys = "Enter opens · Tab edits the line · ← up · Esc closes"
        set_titles(self, f"Open a file · {folder}", f"{count} · {keys}")

    def _row(self, link: Path | Choice, name_room: int) -> Line:
        pointer = span("▸ " if link == self.cursor else "  ", "handle", link)
        if isinstance(link, Path):
            name = ".." if link == self.folder.parent else link.name
            return [pointer, span(fitted(f"{name}/", self.room - 2), "keyword", link)]
        about = fitted(f"  {link.about}", len("  a table of data  "))
        line = fitted(link.line, max(self.room - name_room - len(about) - 2, 1))
        return [
            pointer,
            span(fitted(link.name, name_room), "name", link),
            span(about, link=link),
            span(line, "dim", link),
        ]

    def on_key(self, event: events.Key) -> None:
        if self._act_on(event):
            event.stop()
            event.prevent_default()

    def _act_on(self, event: events.Key) -> bool:
        """Here rather than in bindings, so that Enter keeps its place among the characters typed."""
        if not event.is_printable and event.key not in ("enter", "backspace"):
            return False
        if self._listing is None:
            self._typed_ahead.append(event)
        elif event.key == "enter":
            self.action_choose()
        elif event.key == "backspace" and self.filter:
            self._filter_by(self.filter[:-1])
        elif event.key == "backspace":
            self.action_parent()
        elif event.character == "/":
            self._follow_path()
        else:
            self._filter_by(self.filter + printable(event.character or ""))
        return True

    def _follow_path(self) -> None:
        """A slash ends a folder's name, as it does in a path."""
        places = {"": Path(self.folder.anchor), "~": Path.home(), ".": self.folder, "..": self.folder.parent}
        if self.filter in places:
            self._open(places[self.filter])
        elif (self.folder / self.filter) in self._listed:
            self._open(self.folder / self.filter)
        elif isinstance(self.cursor, Path):
            self._open(self.cursor)

    def entered(self) -> None:
        """The cursor is already on the first name."""

    def action_move(self, step: int) -> None:
        if not self._listed:
            return
        place = next((at + step for at, link in enumerate(self._listed) if link == self.cursor), 0)
        place = min(max(place, 0), len(self._listed) - 1)
        self.cursor = self._listed[place]
        self.redraw()
        self.reveal(place + self.frozen_rows)

    def action_parent(self) -> None:
        self._open(self.folder.parent)

    def action_amend(self) -> None:
        if isinstance(self.cursor, Choice):
            self._close(Suggest(self.cursor.line))
        else:
            self.action_choose()

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, Path):
            self._open(link)
        elif isinstance(link, Choice):
            self._close(RunLine(link.line))


class Picker(ModalScreen[RunLine | Suggest | None]):
    KEYS_TITLE = FileList.KEYS_TITLE
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+l", "dismiss", "Close")]

    def __init__(self, folder: Path, start: Callable[[Work], object]) -> None:
        """`start` runs work away from the screen's thread."""
        super().__init__()
        self.files = FileList(folder, start, self.dismiss)

    def compose(self) -> ComposeResult:
        yield self.files.add_class("pane")
