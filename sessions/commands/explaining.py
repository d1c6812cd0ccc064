"""The most probable explanations."""

from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.core.derivation import maximising
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Grid, Marked
from probtui.core.inference.explanations import MOST_TIES, most_probable
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import Event, separate
from probtui.core.probability.variable import Variable, labels
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def mpe(turn: Turn) -> Result:
    evidence = turn.evidence()
    observed, _ = separate(evidence)
    return best_assignment(
        turn, "mpe", [variable for variable in turn.numeric_network().variables if variable not in observed], evidence
    )


def maximum_a_posteriori(turn: Turn) -> Result:
    variables = turn.resolver.variables(turn.parser.events())
    return best_assignment(turn, f"map {written(variables)}", variables, turn.evidence())


def best_assignment(turn: Turn, name: str, variables: Sequence[Variable], evidence: Sequence[Event]) -> Result:
    turn.parser.finish()
    if not variables:
        raise ProbError("every variable is observed, so there is nothing left to explain")
    found, board = most_probable(turn.network, variables, evidence, turn.mode), Board(turn.network, turn.mode)
    rows = [Row(labels(variables, world.values()), found.probability) for world in found.worlds]
    result = Result(
        f"{name} | {written(evidence)}" if evidence else name, [variable.name for variable in variables], rows
    )
    result.derive = lambda: maximising.derive(board, variables, evidence, found)
    if len(rows) > 1:
        result.notes.append(f"A tie of {len(rows)}{' or more' * (len(rows) == MOST_TIES)}.")
    if len(variables) > 6:  # too wide for a row, so it stands on end
        result.figures = [
            Grid([], [(Marked(v.name, "name"), *(row.key[at] for row in rows[:4])) for at, v in enumerate(variables)])
        ]
        result.keyless = True
    return result
