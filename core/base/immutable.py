"""Dataclasses that never change once they are made."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Record = TypeVar("Record")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def immutable(*, eq: bool = False, kw_only: bool = False) -> Callable[[type[Record]], type[Record]]:
    """Like `dataclass(frozen=True)`, but it is mypy that refuses an assignment.

    A guard at run time makes a class twice as slow to define, and every question waits for these classes.
    """
    return dataclass(eq=eq, unsafe_hash=eq, repr=False, kw_only=kw_only)
