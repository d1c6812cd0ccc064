"""The kinds of answer. None changes once it is made; `dataclasses.replace` makes another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.immutable import immutable
from probtui.core.base.numbers import Number
from probtui.core.document.figures import Grid
from probtui.core.document.step import Claim, Step
from probtui.core.probability.conditional import Row

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View, WalkMaker

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"

_EVERY_STEP = 10**9


@immutable()
class Working:
    """How an answer was found. Nothing of it is worked out until someone looks."""

    derive: Callable[[], Sequence[Step]] | None = None
    walks: Mapping[str, "WalkMaker"] = field(default_factory=dict)  # the ways to watch it, the usual one first
    opens_walk: bool = False  # the app goes straight to the first of them
    always_shown: bool = False  # the reasons are the answer, as for independence

    @cached_property
    def steps(self) -> Sequence[Step]:
        """With their numbers as they are. `numerals.written` gives them one notation."""
        return Step("", [], self.derive).substeps(_EVERY_STEP)


@immutable(kw_only=True)
class Answer:
    """What every kind has. It is shown in this order: working, figures, whatever the kind adds, notes, closing."""

    title: str | None = None  # the question, as it was understood
    working: Working | None = None
    figures: Sequence[Claim] = ()
    notes: Sequence[str] = ()
    closing: Sequence[Claim] = ()
    lit: Step | None = None  # what to light up in the panes
    fields: Mapping[str, Json] = field(default_factory=dict)  # further fields of the JSON object


class Message(Answer):
    """Words and figures alone."""


class Display(NamedTuple):
    bars: bool = True  # the values are probabilities
    most_rows: int | None = None  # how many the text shows, if not all
    keyless: bool = False  # the figures show the keys, so the text gives only the first value
    in_figures: bool = False  # the figures show the rows, so the text does not repeat them
    barless: frozenset[str] = frozenset()  # among probabilities, the variables whose rows are moments


@immutable(kw_only=True)
class Numbers(Answer):
    """One number, a distribution or a table."""

    rows: Sequence[Row]
    columns: Sequence[str] = ()
    display: Display = field(default_factory=Display)
    question: str | None = None  # how to put it on a worksheet, if not by its title
    assumptions: Sequence[str] = ()  # those of its notes that any answer which builds on it must repeat
    # What answers it: all the numbers, the first number, or the key of the first row, which is the best.
    gist: Literal["all", "first", "best"] = "all"
    cases: Callable[[int], Grid] | None = None  # up to so many of the samples that were handed out, for a worksheet

    @property
    def value(self) -> Number:
        """Where there is just one."""
        (row,) = self.rows
        return row.value


class Item(NamedTuple):
    key: tuple[str, ...]
    value: Number | None = None


@immutable(kw_only=True)
class Listing(Answer):
    """Rows that need have no number: samples, names, predictions."""

    rows: Sequence[Item]
    groups: Sequence[Sequence[str]] = ()  # the members of each row, where a row stands for a set
    # Where any one of many sets would be right: what is wrong with a set of variables, or with None for `none`.
    faults_of: Callable[[Sequence[str] | None], Sequence[str]] | None = None
    # The same for an answer of several rows of variables, such as arrows.
    faults_of_rows: Callable[[Sequence[Sequence[str]]], Sequence[str]] | None = None
    cases: Callable[[int], Grid] | None = None  # up to so many of the rows that were classified, for a worksheet
    columns: Sequence[str] = ()
    display: Display = field(default_factory=Display)


@immutable(kw_only=True)
class Verdict(Answer):
    """Yes or no. The first note says which, and why."""

    holds: bool
    numbers: Numbers | None = None  # the right answer, where one was marked
    by_course: bool = False  # it is what CS50's program prints, though the right answer is another number


class Question(NamedTuple):
    text: str
    solve: Callable[[], Answer]
    line: str = ""  # that asks it, if its answer's title does not
    setup: Sequence[str] | None = None  # the lines that make its model, if that is not the user's


@immutable(kw_only=True)
class Questions(Answer):
    """Set for the user, as by a quiz."""

    questions: Sequence[Question]


@immutable(kw_only=True)
class Shown(Answer):
    """One frame of a walk."""

    view: "View"


@immutable(kw_only=True)
class Failure(Answer):
    """The line was refused."""

    error: ProbError


def said(*notes: str) -> Message:
    return Message(notes=notes)


def without_working(answer: Answer) -> Answer:
    """Its words and numbers alone, which hold on to no model."""
    if isinstance(answer, Questions | Shown):
        return Message(title=answer.title, notes=answer.notes)
    bare = replace(answer, working=None, figures=(), notes=list(answer.notes), closing=(), lit=None)
    if isinstance(bare, Numbers):
        _ = bare.rows[:1], bare.columns[:1]  # lazy ones let go of their model once they are read
        return replace(bare, cases=None)
    if isinstance(bare, Listing):
        return replace(bare, cases=None, faults_of=None, faults_of_rows=None)
    if isinstance(bare, Verdict) and bare.numbers:
        return replace(bare, numbers=replace(bare.numbers, working=None, figures=(), closing=(), lit=None, cases=None))
    return bare
