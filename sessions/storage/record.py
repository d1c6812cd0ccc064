"""What a session remembers of each line that succeeded."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from probtui.core.document.answers import without_working
from probtui.sessions.language.tokens import tokenize
from probtui.sessions.state import State
from probtui.sessions.storage.inputs import Used
from probtui.sessions.views.result import Result

WORKING_DEPTH = 100  # the latest states whose lines keep their working; an export runs older lines again


@dataclass(eq=False, repr=False, slots=True)
class Entry:
    """A line that succeeded."""

    line: str
    result: Result
    command: str = ""
    is_question: bool = False
    state: State | None = None  # in which a question was asked, for as long as its working is kept
    used: tuple[Used, ...] = ()
    loaded: "Loaded | None" = None
    changed: bool = False
    undone: tuple["Entry", ...] = ()
    added_seed: bool = False  # `line` has what was left unsaid, such as the seed that was drawn
    differs_from: Path | None = None  # a file that records another answer for this line

    def inputs(self) -> Iterator[Used]:
        """What the line read, and then what the lines of a file that it loaded read."""
        yield from self.used
        for inner in self.loaded.entries if self.loaded else ():
            yield from inner.inputs()

    def loads_chance(self) -> bool:
        """Whether it loads a file that would draw other random numbers another time."""
        return bool(self.loaded and any(inner.added_seed or inner.loads_chance() for inner in self.loaded.entries))

    def drop_working(self) -> None:
        """Keep the answer alone. Derivations, walks and figures each hold on to a whole state."""
        self.state = None
        self.result = replace(self.result, answer=without_working(self.result.answer))


class Loaded(NamedTuple):
    """The lines of a .prob file that a line loaded."""

    entries: Sequence[Entry]
    is_session: bool


class Recent:
    """The entries that still have their working, in a group for each state."""

    def __init__(self) -> None:
        self._groups: deque[list[Entry]] = deque([[]])

    def add(self, entry: Entry) -> None:
        for inner in entry.loaded.entries if entry.loaded else ():
            self.add(inner)
        if entry.changed or entry.undone:
            self._groups.append([])
        self._groups[-1].append(entry)
        if len(self._groups) > WORKING_DEPTH:
            for old in self._groups.popleft():
                old.drop_working()


def flattened(entries: Iterable[Entry], inline: Callable[[Entry], bool] = lambda _: True) -> Iterator[Entry]:
    """The entries, with the lines of loaded files in place of their `load`. Running them gives the same state."""

    def changes(entry: Entry) -> int:
        """How many changes the entry stands for, once it is spelled out."""
        if not (entry.loaded and inline(entry)):
            return 1 if entry.changed else 0
        count = 1  # for the `new` that takes the place of `load`
        for inner in entry.loaded.entries:
            count += changes(inner) - sum(map(changes, inner.undone))
        return count

    for entry in entries:
        undone = sum(map(changes, entry.undone))
        if entry.loaded and inline(entry):
            yield Entry("new" + _comment(entry.line), Result(), "new", changed=True)
            yield from flattened(entry.loaded.entries, inline)
        elif undone > len(entry.undone):  # one `load` has become many changes
            yield replace(entry, line=f"undo {undone}{_comment(entry.line)}")
        else:
            yield entry


def _comment(line: str) -> str:
    """The comment that ends a line, ready to end another."""
    for token in tokenize(line):
        if token.kind == "comment":
            return f"  {line[token.start :]}"
    return ""
