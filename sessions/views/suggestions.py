"""Something to type first."""

from probtui.core.base.words import spelled
from probtui.core.probability.events import Is
from probtui.sessions.state import State


def first_query(state: State) -> str:
    """From an effect back to a cause, which is what one most often wants of a network."""
    network = state.network
    if not network:
        return "load train"
    if state.notebook.title == "train" and "Train" in network:
        return "P(Rain | train=delayed)"
    effect = network[max(network.position, key=network.position.__getitem__)].variable
    cause = network.ancestral([effect.name])[0].variable
    if cause == effect:
        return f"P({spelled(cause.name)})"
    return f"P({spelled(cause.name)} | {Is.state(effect, 0)})"
