"""Moving through a walk."""

from probtui.core.base.errors import ProbError
from probtui.core.derivation.elimination_walk import EliminationWalk
from probtui.core.derivation.step_walk import StepWalk
from probtui.core.document.walk import Cursor
from probtui.core.probability.names import choose
from probtui.sessions.commands.registry import find_command
from probtui.sessions.language.constants import whole
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def walk(turn: Turn) -> Result:
    parser, cursor = turn.parser, turn.cursor
    if cursor and parser.next.text.lower() in cursor.modes and parser.ahead().kind == "end":
        return _show(turn, Cursor(cursor.modes, parser.advance().text.lower(), focus=cursor.focus))
    if parser.at_end and cursor and (not turn.session.last or turn.session.last.walks is cursor.modes):
        return _show(turn, cursor)
    command = None if parser.at_end else find_command(parser)
    if command and (command.name == "walk" or command.is_confined(parser)):
        raise ProbError(f"{command.name} has no steps to walk through")
    result = command.run(turn) if command else turn.session.last
    if not result or not (result.walks or result.derive):
        raise ProbError("there is nothing to walk through", "try `walk P(Rain | train=delayed)`")
    state = turn.state
    if not result.walks:
        result.walks = {"steps": lambda _: StepWalk(result.query or "", result.steps, state)}
    turn.answer = result if command else None
    return _show(turn, Cursor(result.walks, next(iter(result.walks))))


def _show(turn: Turn, cursor: Cursor) -> Result:
    turn.parser.finish()
    turn.cursor, view = cursor.view(turn.state)
    return Result(view=view)


def _here(turn: Turn) -> Cursor:
    if not turn.cursor:
        raise ProbError("no walk is under way", "start one with `walk P(…)`, `heredity family0` or `pagerank corpus0`")
    turn.cursor, _ = turn.cursor.settled(turn.state)
    return turn.cursor


def _move(turn: Turn, direction: int) -> Result:
    cursor = _here(turn)
    distance = 1 if turn.parser.at_end else whole(turn.parser.arithmetic(), "the distance")
    return _show(turn, cursor._replace(number=cursor.number + direction * distance))


def forward(turn: Turn) -> Result:
    return _move(turn, 1)


def back(turn: Turn) -> Result:
    return _move(turn, -1)


def first(turn: Turn) -> Result:
    return _show(turn, _here(turn)._replace(number=0))


def last(turn: Turn) -> Result:
    cursor, walk = _here(turn).settled(turn.state)
    return _show(turn, cursor._replace(number=walk.last))


def goto(turn: Turn) -> Result:
    cursor, walk = _here(turn).settled(turn.state)
    nodes = turn.parser.events()
    if len(nodes) == 1 and nodes[0].kind == "number":
        number = whole(nodes[0], f"the {walk.unit}")
        if not walk.first <= number <= walk.last:
            raise nodes[0].error(f"the {walk.unit}s run from {walk.first} to {walk.last:,}")
        return _show(turn, cursor._replace(number=number))
    found = walk.find(turn.resolver.events(nodes))
    if found is None:
        raise ProbError(f"the {walk.unit}s of this walk have only numbers", "as in `goto 3`")
    return _show(turn, cursor._replace(number=found))


def focus(turn: Turn) -> Result:
    cursor, walk = _here(turn).settled(turn.state)
    node = turn.parser.label("a name", ())
    with node.blamed():
        name = walk.focusable[choose(node.text, walk.focusable, "box in this walk")]
    return _show(turn, cursor._replace(focus=name))


def eliminate(turn: Turn) -> Result:
    cursor, walk = _here(turn).settled(turn.state)
    if not isinstance(walk, EliminationWalk):
        raise ProbError("this walk is not an elimination", "start one with `walk P(…) using elimination`")
    node = turn.parser.event()
    variable = turn.resolver.variable(node)
    with node.blamed():
        chosen = walk.choosing(variable, cursor.number)
    return _show(turn, Cursor({"steps": lambda _: chosen}, "steps", chosen.turns[variable]))
