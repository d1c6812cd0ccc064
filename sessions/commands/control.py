"""Settings, undo, and moving between front ends."""

from probtui.core.base.errors import ProbError
from probtui.core.probability.names import choose
from probtui.sessions.commands.choices import SETTINGS
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.storage.changes import Undoing
from probtui.sessions.storage.rerun import rebuilt
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_QUOTED_LENGTH = 200  # characters; a line may hold a whole table


def change(turn: Turn) -> Result:
    if not turn.parser.at_end:
        name, value = _setting(turn.parser)
        turn.update(settings=turn.state.settings._replace(**{name: value}))  # type: ignore[arg-type]
    return Result(notes=[", ".join(f"{name} {value}" for name, value in turn.state.settings._asdict().items())])


def _setting(parser: Parser) -> tuple[str, int | str]:
    """A setting's name and its new value, with or without `=` between them."""
    node = parser.label("a setting", ("=",)) if parser.ahead().sign == "=" else parser.word("a setting")
    with node.blamed():
        name = list(SETTINGS)[choose(node.text, list(SETTINGS), "setting")]
    parser.accept("=")
    node = parser.word(f"a value for {name}")
    value = node.text.lower()
    if value not in SETTINGS[name]:
        choices = "from 1 to 15" if name == "digits" else f"one of {', '.join(SETTINGS[name])}"
        raise node.error(f"{name} cannot be {node.text}", f"it is {choices}")
    return name, int(value) if name == "digits" else value


def new(turn: Turn) -> Result:
    turn.state = turn.state.cleared()
    return Result(notes=["There is no model now. `var` declares a variable, and `undo` goes back."])


def undo(turn: Turn) -> Result:
    count = 1 if turn.parser.at_end else whole(turn.parser.arithmetic(), "the count", 1)
    session, changes = turn.session, turn.session.changes
    if not changes.length:
        raise ProbError("there is nothing to undo")
    # A saved session spells out the files that it loaded, so its `undo` may go further back than a typed one.
    if count > (changes.length if session.reading else len(changes.states)):
        raise ProbError("undo does not go back that far")
    undone, remaining = changes.without_last(count)
    if count <= len(changes.states):
        turn.state = changes.states[-count]
    else:
        turn.state, remaining = rebuilt(session, remaining)
    turn.undoing = Undoing(undone, remaining)
    earliest = undone[-1].line.strip()[:_QUOTED_LENGTH]
    return Result(notes=[f"Undid `{earliest}`{' and all after it' if count > 1 else ''}."])


def app(turn: Turn) -> Result:
    return Result(action="app")


def repl(turn: Turn) -> Result:
    return Result(action="repl")


def clear(turn: Turn) -> Result:
    return Result(action="clear")


def leave(turn: Turn) -> Result:
    return Result(action="quit")
