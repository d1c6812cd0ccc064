"""The stationary distribution of a variable in time."""

from collections.abc import Sequence

from probtui.core.base.linear import EXACT_STATES
from probtui.core.base.number_types import Mode
from probtui.core.base.words import listed
from probtui.core.derivation import balance
from probtui.core.document.answers import Numbers, Working
from probtui.core.inference.hidden_markov import HiddenMarkovModel
from probtui.core.inference.stationary import ClosedClass, closed_classes
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import as_events
from probtui.core.probability.variable import worlds

_NAMED_STATES = 5  # of a class, in a note


def stationary_distribution(model: TemporalModel, name: str, mode: Mode = "auto") -> Numbers:
    """If the chain has several closed classes, one distribution for each."""
    chain = HiddenMarkovModel(model, [name], {}, 0, exact=False)
    if mode != "float" and chain.size <= EXACT_STATES:
        chain = HiddenMarkovModel(model, [name], {}, 0, exact=True)
    for hidden in chain.hidden:
        model.steps[hidden].require_every_row("a stationary distribution needs it")
    transition, state_names = chain.transitions.usual, _state_names(chain)
    classes = closed_classes(transition)
    has_several = len(classes) > 1

    rows = []
    for number, closed in enumerate(classes, 1):
        (chances,) = chain.marginal(closed.distribution, name).tolist()
        for state, chance in zip(model.steps[name].variable.states, chances):
            rows.append(Row((f"class {number}", state) if has_several else (state,), chance))
    return Numbers(
        title=f"stationary {name}",
        columns=["class", name] if has_several else [name],
        rows=rows,
        notes=_notes(classes, state_names),
        working=Working(lambda: balance.derive(transition, state_names, classes[0].distribution)),
    )


def _state_names(chain: HiddenMarkovModel) -> list[str]:
    if len(chain.variables) == 1:
        return chain.state_names
    return [f"({written(as_events(dict(zip(chain.variables, world))))})" for world in worlds(chain.variables)]


def _notes(classes: Sequence[ClosedClass], state_names: Sequence[str]) -> list[str]:
    notes = []
    if len(classes) > 1:
        members = (listed((state_names[state] for state in closed.states), most=_NAMED_STATES) for closed in classes)
        sets = listed("{" + names + "}" for names in members)
        notes.append(
            f"There are several stationary distributions, as it never leaves any of {sets}. "
            "Each mixture of these is one too."
        )
    for closed in classes:
        if closed.period > 1:
            notes.append(
                f"The chain is periodic, with period {closed.period}: "
                "this is its long-run average, but it need not settle there."
            )
    return notes
