"""Loading examples and files."""

from pathlib import Path

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.files import suffix
from probtui.core.base.words import counted, listed, printable
from probtui.core.document.figures import Grid, Marked
from probtui.core.formats.networks import read_network
from probtui.core.inference.guards import impossible, is_possible
from probtui.core.probability.observations import Observations
from probtui.sessions import examples as bundled
from probtui.sessions.commands.scripts import run_script
from probtui.sessions.state import State
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def load(turn: Turn) -> Result:
    node = turn.parser.path()
    turn.parser.finish()
    with node.blamed():
        path = turn.source(node, ".prob")
        if not path.suffix and not path.exists():
            hint = did_you_mean(node.text, bundled.summaries()) or "`examples` lists the examples"
            raise ProbError(f"no example or file is called {node.text}", hint)
        if suffix(path) == ".prob":
            state, notes = run_script(turn, path)
        else:
            state, notes = _load_network(turn.state, path)
    name = path.name if turn.used else path.stem
    turn.state = state._replace(title=printable(name))
    arrows = sum(len(table.parents) for table in state.network)
    sizes = [counted(len(state.network), "variable"), counted(arrows, "arrow")]
    if state.evidence:
        sizes.append(counted(len(state.evidence), "observation"))
    return Result(notes=[f"Loaded {name}: {', '.join(sizes)}.", *notes])


def _load_network(state: State, path: Path) -> tuple[State, list[str]]:
    """Another program's file. The findings saved in it become the standing evidence."""
    contents = read_network(path)
    network, findings = contents.network, contents.findings
    notes = list(contents.notes)
    if findings:
        if not is_possible(network, findings):
            reason = impossible(network, findings).message
            raise ProbError(f"{path.name} has saved findings, and {reason}", "remove the wrong finding from the file")
        notes.append(f"Observed {listed(map(str, findings))}, from the saved findings. `retract` drops them.")
    return state.cleared()._replace(network=network, evidence=Observations.of(findings)), notes


def examples(turn: Turn) -> Result:
    rows = [(Marked(f"load {name}", "code"), summary) for name, summary in bundled.summaries().items()]
    rows += [
        (Marked("heredity family0", "code"), "CS50 AI's families, up to family2: who carries the gene?"),
        (Marked("pagerank corpus0", "code"), "CS50 AI's corpora, up to corpus2: which page matters most?"),
        (Marked("learn tennis using naive", "code"), "Fourteen days of weather: will there be a game?"),
    ]
    return Result(figures=[Grid([], rows)], notes=["`probtui replay --step lesson-bayes` plays a lesson line by line."])
