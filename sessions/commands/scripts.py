"""Running the lines of a .prob file that `load` names."""

from pathlib import Path

from probtui.core import limits, progress
from probtui.core.errors import ProbError
from probtui.sessions.record import Loaded
from probtui.sessions.script import changed_inputs, read_script
from probtui.sessions.state import State
from probtui.sessions.turn import Turn


def run_script(turn: Turn, path: Path) -> tuple[State, list[str]]:
    """The state after the file's lines, run quietly in a session of their own."""
    outer, script = turn.session, read_script(path)
    if any(path.samefile(other) for other in outer.reading if other.exists()):
        raise ProbError(f"{path.name} loads itself")
    inner = type(outer)()
    inner.state, inner.reading = turn.state.cleared(), (*outer.reading, path)
    inner.loads = outer.loads if outer.reading else inner.loads
    limits.LOAD_DEPTH.check(len(inner.reading))
    limits.LOADS.check(next(inner.loads))
    notes = []
    for line in script.lines:
        progress.report(f"reading {path.name}", line.number, script.lines[-1].number)
        result, place = inner.run(line.text), f"{path.name}, line {line.number}"
        if result.error:
            raise result.error.within(place)
        notes += [
            f"{place}: {note}"
            for note in (*changed_inputs(line, inner.entries), *(result.notes if result.skipped else ()))
        ]
    if turn.used:
        turn.loaded = Loaded(inner.entries, script.is_session, inner.last)
        if script.is_session or not outer.entries:
            outer.opened[path.resolve()] = turn.used[-1].digest
    turn.cursor = inner.cursor
    return inner.state, notes[:20]
