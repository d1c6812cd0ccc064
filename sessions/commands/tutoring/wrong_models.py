"""The model that a mistake works in: the typed one, with a distribution or an urn typed again wrongly."""

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from probtui.core.base.numbers import Number, typed_text
from probtui.core.base.words import spelled
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.table import NamedTable, Statement
from probtui.core.probability.urn import Urn
from probtui.core.probability.variable import world_count, worlds
from probtui.core.tutor.mistakes.distributions import (
    KEPT_OUT,
    PUT_BACK,
    SWAPPED,
    Confusion,
    other_counting,
    p_swapped,
    without_replacement,
)
from probtui.core.tutor.mistakes.mistake import NEAR_MISS_DIGITS
from probtui.sessions.commands.tutoring.rewording import Rewording

_MOST_TABLES = 4  # each costs the whole question again
_MOST_RETYPED_ROWS = 30  # of one table, each of which is a line to run
_TWO_WAYS = 2  # as up and down, or to stay and to leave
_SHARE = re.compile(r"\b(\d{1,9}) */ *([1-9]\d{0,8})\b")  # as the 4/52 of binomial(5, 4/52)

Confuse = Callable[[Discrete, str], Confusion | None]  # from a distribution, and its call as it was typed


def other_experiments(model: Model, question: str) -> Iterator[Rewording]:
    """With replacement for without and the reverse, and a wait that is counted in the other way."""
    for hand in model.names.hands[:_MOST_TABLES]:
        wrong = hand._replace(urn=Urn(hand.urn.contents, not hand.urn.replaces))
        name, said = ("without-replacement", KEPT_OUT) if hand.urn.replaces else ("with-replacement", PUT_BACK)
        forgetting = [f"forget {spelled(draw.name)}" for draw in hand.draws] if hand.choosers else []
        yield Rewording(name, said, question, [*forgetting, *wrong.lines()])
    yield from _confused(model, question, lambda right, call: other_counting(right))


def other_chances(model: Model, question: str) -> Iterator[Rewording]:
    yield from _confused(model, question, lambda right, call: p_swapped(right))
    yield from _confused(model, question, _without_replacement)


def other_odds(model: Model, question: str) -> Iterator[Rewording]:
    """Of a chain whose steps go one of two ways: with the two swapped, and with the two alike."""
    tables = model.steps.values() if isinstance(model, TemporalModel) else ()
    swapped, fair = [], []
    for table in (table for table in tables if world_count(table.parents) <= _MOST_RETYPED_ROWS):
        for index in worlds(table.parents):
            row = table.cells.row(index)
            ways = [state for state, cell in enumerate(row) if cell != 0]
            if len(ways) == _TWO_WAYS and None not in row:
                one, other = ways
                swapped.append(_row_line(table, index, {one: row[other], other: row[one]}))
                fair.append(_row_line(table, index, dict.fromkeys(ways, Fraction(1, 2))))
    if swapped:
        yield Rewording("p-swapped", SWAPPED, question, swapped)
        said = "That holds in a fair game, where a step is as likely to go one way as the other. Here it is not."
        yield Rewording("equally-likely", said, question, fair, NEAR_MISS_DIGITS)


def _row_line(table: CPD, index: tuple[int, ...], cells: Mapping[int, Number | None]) -> str:
    texts = (str(typed_text(cells.get(state, 0))) for state in range(table.variable.size))
    return f"{table.row_name(index)} = <{', '.join(texts)}>"


def _without_replacement(right: Discrete, call: str) -> Confusion | None:
    share = _SHARE.search(call)
    return without_replacement(right, int(share[1]), int(share[2])) if share else None


def _confused(model: Model, question: str, confuse: Confuse) -> Iterator[Rewording]:
    """In each table alone, and then in all of them."""
    if not isinstance(model, NetworkModel):
        return
    tables = [table for table in model.network if isinstance(table, NamedTable)]
    tables.sort(key=lambda table: table.name.casefold() not in question.casefold())  # those that it names come first
    retyped = (_retyped(table, question, confuse) for table in tables[:_MOST_TABLES])
    found = [rewording for rewording in retyped if rewording]
    yield from found
    if len(found) > 1 and len({rewording.name for rewording in found}) == 1:
        yield found[0]._replace(edits=[line for rewording in found for line in rewording.edits])


def _retyped(table: NamedTable, question: str, confuse: Confuse) -> Rewording | None:
    wrong: dict[tuple[int | None, ...], Confusion] = {}
    for index, (right, statement) in table.named.items():
        confusion = confuse(right, statement.call(table.parents))
        if confusion:
            wrong[index if statement.arguments else statement.condition] = confusion
        if len(wrong) > _MOST_RETYPED_ROWS:
            return None
    if not wrong:
        return None
    statements = (Statement(condition, (each.distribution.text(),)) for condition, each in wrong.items())
    first = next(iter(wrong.values()))
    lines = [statement.line(table.variable, table.parents) for statement in statements]
    return Rewording(first.name, first.said, question, lines)
