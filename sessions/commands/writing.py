"""`write`: the model as a file."""

from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.base.words import listed
from probtui.core.formats.networks import READERS, network_text
from probtui.core.formats.networks.writing import is_rounded
from probtui.sessions.commands.saving import store, target
from probtui.sessions.export.model_text import known_traits, model_lines
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def write(turn: Turn) -> Result:
    path, _ = target(turn)
    if not turn.network:
        raise ProbError("there is no model to write")
    learned = turn.state.learned
    if learned and learned.continuous:
        raise ProbError(
            f"{learned.continuous[0]} is a measurement, which no format of networks holds", "`save` keeps the session"
        )
    if suffix(path) == ".prob":
        result = store(turn, path, "\n".join([*model_lines(turn.state), ""]), "the model")
        if len(turn.state.evidence) > len(known_traits(turn.state)):
            result.notes.append("The standing evidence is no part of a model; `save` keeps it.")
        return result
    if turn.state.facts:
        raise ProbError("only a .prob file can hold facts")
    result = store(
        turn,
        path,
        network_text(turn.network, path),
        "the model" if not turn.state.template else f"the model as far as {turn.network.variables[-1].name}",
    )
    if suffix(path) in READERS and (rounded := [table.name for table in turn.network if is_rounded(table)]):
        result.notes.append(
            f"Fractions in the table of {listed(rounded, most=4)} were rounded to 17 digits. "
            "A .prob file keeps them exact."
        )
    if suffix(path) == ".xdsl" and any(len(table.parents) > 1 for table in turn.network):
        result.notes.append("For pyAgrum, write .bif: it reads the parents in any .xdsl file in the wrong order.")
    parts = {"the evidence": turn.state.evidence, "the losses": turn.state.losses, "the factors": turn.state.factors}
    if left_out := [name for name, part in parts.items() if part]:
        result.notes.append(f"This file does not hold {listed(left_out, 'or')}; `save` keeps everything.")
    return result
