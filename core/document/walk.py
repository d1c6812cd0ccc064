"""One stepper for every algorithm that can be watched: a walk is a row of frames."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.number_types import Mode
from probtui.core.document.figures import Cell, Drawing, Stage
from probtui.core.document.step import Claim, Step
from probtui.core.models.model import Model
from probtui.core.probability.events import Event
from probtui.core.probability.standing import Standing

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.models.pagerank import Ranking


class Shortcut(NamedTuple):
    """A key of the walk's screen, and the line that it types."""

    key: str
    label: str
    line: str


class Frame(NamedTuple):
    title: str
    content: Sequence[Claim | Step]
    picture: Drawing | None = None
    shortcuts: Sequence[Shortcut] = ()
    stage: Stage | None = None  # in place of the picture
    caption: Cell = ""  # the one sentence beneath it
    board: Sequence[Step] = ()  # the working so far, which a screen shows in place of the content; the last is new


class Walk:
    """Frames are made on demand, so a walk may have millions. `focus` is the box that the user has selected."""

    title = ""
    unit = "round"
    first, last = 0, 0
    focusable: Sequence[str] = ()
    typical: Sequence[Step | Claim] = ()  # by these all the frames' notation is chosen; with none, each chooses its own

    def frame(self, number: int, focus: str | None) -> Frame:
        raise NotImplementedError

    def place(self, number: int) -> str:
        """Where a frame stands, in the words of every counter."""
        return f"{self.unit} {number:,} of {self.last:,}"

    @property
    def extent(self) -> str:
        """What `goto` says of a number that is no frame's."""
        return f"the {self.unit}s run from {self.first} to {self.last:,}"

    def find(self, events: Sequence[Event]) -> int | None:
        """The frame that shows this assignment, if the walk has such frames."""
        return None


class Scene(NamedTuple):
    """What a walk is made from. It is made again when this changes, so it can follow the evidence."""

    model: Model
    evidence: Standing
    mode: Mode
    digits: int
    ranking: "Ranking | None" = None  # of the corpus last ranked


WalkMaker = Callable[[Scene], Walk]


class View(NamedTuple):
    """A frame, and where it stands in its walk."""

    walk: Walk
    number: int
    frame: Frame
    focus: str | None

    @property
    def place(self) -> str:
        return self.walk.place(self.number)

    @property
    def on_board(self) -> "View":
        return self._replace(frame=self.frame._replace(content=self.frame.board or self.frame.content))
