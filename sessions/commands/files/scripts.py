"""Running the lines of a .prob file that `load` names."""

from pathlib import Path

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import said
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.examples import LESSON
from probtui.sessions.storage.changes import Changes
from probtui.sessions.storage.record import Loaded
from probtui.sessions.storage.replay import Replayed, changed_notes, replay_line
from probtui.sessions.storage.script import read_script
from probtui.sessions.views.result import Result

_MOST_NOTES = 20  # about single lines, so that they fit on a screen


def run_script(context: CommandContext, path: Path) -> Outcome:
    """The state after the file's lines, run quietly in a session of their own, and what the user should know."""
    script = read_script(path)
    home = context.used[-1].path if context.used else path  # `path` may be a copy, but its lines name files from here
    if any(home.resolve() == other.resolve() for other in context.session.reading):
        raise ProbError(f"{path.name} loads itself")
    inner = context.session.inner(context.state.starting_over())
    limits.LOAD_DEPTH.check(len(inner.reading) + 1)
    limits.LOADS.check(next(inner.loads))
    notes: list[str] = []
    skips: list[str] = []
    differing: list[str] = []
    for line in script.lines:
        progress.report(f"reading {path.name}", line.number, script.lines[-1].number)
        done = replay_line(inner, line, home)
        place = f"{path.name}, line {line.number}"
        if done.result.error:
            raise done.result.error.within(place)
        kept = skips if done.result.skipped else notes
        kept += [f"{place}: {note}" for note in _notes(done)]
        if done.differences:
            differing.append(str(line.number))
    inner.changes = Changes()  # an answer's derivation may keep the inner session alive
    message = said(*_differing_note(path, differing), *_shortened([*notes, *skips]))
    outcome = Outcome(message, inner.state, cursor=inner.cursor, ends_walk=True)
    if context.used:
        return outcome._replace(loaded=Loaded(inner.entries, script.is_session), last=inner.last)
    if path.name.startswith(LESSON):  # its questions can be exported, but it is saved by its name
        return outcome._replace(loaded=Loaded(inner.entries, is_session=False))
    return outcome  # a bundled model, whose lines are no part of the session


def loading_notes(result: Result) -> list[str]:
    """What `load` has to say besides its first note, which only sums the model up."""
    return list(result.notes[1:])


def _notes(done: Replayed) -> list[str]:
    if done.result.skipped:
        return list(done.result.notes)
    if done.entry and done.entry.command == "load":
        return [*changed_notes(done), *loading_notes(done.result)]
    return changed_notes(done)


def _differing_note(path: Path, numbers: list[str]) -> list[str]:
    if not numbers:
        return []
    lines = f"line {numbers[0]}" if len(numbers) == 1 else f"lines {listed(numbers, most=6)}"
    return [f"{path.name}, {lines}: the answer now differs from the recorded one. `probtui replay` shows both."]


def _shortened(notes: list[str]) -> list[str]:
    if len(notes) <= _MOST_NOTES:
        return notes
    return [*notes[:_MOST_NOTES], f"And {counted(len(notes) - _MOST_NOTES, 'more note')}."]
