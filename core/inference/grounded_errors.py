"""Working on a grounded query, with any error in the user's own words."""

from collections.abc import Iterator
from contextlib import contextmanager

from probtui.core.base.errors import ImpossibleError
from probtui.core.base.number_types import Mode
from probtui.core.inference.grounding import Grounded, ground
from probtui.core.models.model import Model
from probtui.core.probability.query import Query


@contextmanager
def grounding(model: Model, query: Query, mode: Mode) -> Iterator[Grounded]:
    """As `ground`. Within it, impossible evidence is named as it was given, not by the reports that stand for it."""
    grounded = ground(model, query, mode)
    try:
        yield grounded
    except ImpossibleError as error:
        raise grounded.explained(error) from None
