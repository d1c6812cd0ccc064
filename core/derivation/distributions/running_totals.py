"""The working for a sum, `max` or `min` of many terms: its distribution after each of them."""

from collections.abc import Iterator, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.results import by_conditioning, result_step
from probtui.core.derivation.rules.logic import atoms
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step
from probtui.core.inference.problem import Problem
from probtui.core.models.running_sum import RunningSum
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event
from probtui.core.probability.stages import StagedRelation, stage_tables
from probtui.core.probability.variable import Variable, world_count

_MOST_CASES = 20_000  # more take over a second to list
_RULE = "One term at a time"
_REASON = "Carry the distribution of the result so far. Each new result gets the chances of all the ways to reach it."


def derive(board: Board, query: Conditional, rows: Sequence[Row]) -> list[Step]:
    """No steps, unless the query speaks of such a total, and no other rule could write it out."""
    values = [row.value for row in rows]
    chain = _chain(board, query)
    if chain:
        each = Step(_RULE, [_REASON], lambda: _after_each_term(board, chain), Detail.FULL)
        return [each, result_step(board, query, values)]
    if not _staged((*query.events, *query.evidence)):
        return []
    reason = Step(_RULE, [_REASON])
    if query.contexts:
        return [reason]
    if query.targets or not query.evidence:
        return [reason, result_step(board, query, values)]
    return [reason, *by_conditioning(board, query, values[0])]


def refuse_many_cases(query: Conditional) -> None:
    """For a method's own working, which takes a comparison case by case."""
    for event in _staged((*query.events, *query.evidence)):
        if world_count(event.variables) > _MOST_CASES:
            raise ProbError(
                f"{event} has too many cases for that method to write out",
                "leave out `using`, or name the total with := and ask about that",
            )


def _staged(events: Sequence[Event]) -> list[StagedRelation]:
    return [atom for atom in atoms(events) if isinstance(atom, StagedRelation)]


def _chain(board: Board, query: Conditional) -> Sequence[CPD]:
    """The table of each term, if the query asks about one total and nothing else."""
    if query.right:
        return ()
    if len(query.left) == 1 and isinstance(query.left[0], StagedRelation):
        event = query.left[0]
        return stage_tables(event.stages, event.variables, Variable("\0total"))  # no user's name can hold a NUL
    if len(query.asked) == 1 and isinstance(board.network[query.asked[0].name], RunningSum):
        return board.network[query.asked[0].name].parts()
    return ()


def _after_each_term(board: Board, chain: Sequence[CPD]) -> Iterator[Step]:
    """The last term gives the answer itself."""
    links = {table.variable for table in chain}
    read: list[Variable] = []
    for count, table in enumerate(chain[:-1], 1):
        own = [parent for parent in table.parents if parent not in links]
        read += own
        chances = Problem([*board.network.factors(read), *chain[:count]], (), [table.variable]).solve(board.mode)
        rows = [[result, chance] for result, chance in zip(table.variable.states, chances.flat) if chance != 0]
        yield Step(f"After term {count}", [Grid(["so far", "P"], rows)], variables=names_of(own))
