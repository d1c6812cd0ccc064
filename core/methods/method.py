"""The record that describes a method, and the task that a method is given."""

import os
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import terminating_text
from probtui.core.derivation.board import Board
from probtui.core.document.answers import Numbers
from probtui.core.inference.grounding import Grounded, ground
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

Refusal: TypeAlias = ProbError
OptionValue: TypeAlias = int | Sequence[Fraction] | Sequence[Variable]

_SEED_BYTES = 2  # few enough digits to copy by hand


class Option(NamedTuple):
    """A `count` is a whole number from 1, a `seed` one from 0, and `draws` are numbers from 0 up to 1."""

    name: str
    kind: Literal["count", "seed", "draws", "variables"]


class Task:
    """A query on a model, with the options that were given for its method."""

    def __init__(
        self, model: Model, query: Query, mode: Mode, options: Mapping[str, OptionValue] | None = None
    ) -> None:
        self.model = model
        self.query = query
        self.mode = mode
        self.options = options or {}

    @cached_property
    def grounded(self) -> Grounded:
        return ground(self.model, self.query, self.mode)

    @property
    def conditional(self) -> Conditional:
        """The query as plain events, on `grounded.model`."""
        return self.grounded.conditional

    @cached_property
    def board(self) -> Board:
        """The grounded network, with the notation for its working."""
        return Board(self.grounded.network, self.mode)

    def number(self, name: str) -> int | None:
        value = self.options.get(name)
        return value if isinstance(value, int) else None

    def draws(self, name: str) -> list[Fraction]:
        return [value for value in self._items(name) if isinstance(value, Fraction)]

    def variables(self, name: str) -> list[Variable]:
        return [value for value in self._items(name) if isinstance(value, Variable)]

    def _items(self, name: str) -> Sequence[Fraction | Variable]:
        value = self.options.get(name, ())
        return () if isinstance(value, int) else value


def new_seed() -> int:
    return int.from_bytes(os.urandom(_SEED_BYTES))


def checked_draw(number: Fraction) -> Fraction:
    if not 0 <= number < 1:
        raise ProbError(f"a draw lies from 0 up to 1, and {terminating_text(number) or number} does not")
    return number


def always(task: Task) -> Refusal | None:
    return None


class Method(NamedTuple):
    """Help, completion and refusals all come from this."""

    name: str
    summary: str
    answer: Callable[[Task], Numbers]  # the rows and their working; the title and the columns are added for it
    applies: Callable[[Task], Refusal | None] = always
    options: Sequence[Option] = ()
    long_names: Sequence[str] = ()  # as the books have them, in lower case and with no apostrophes or hyphens
    is_exact: bool = True
