"""The stationary distribution of a variable in time."""

from collections.abc import Sequence

from probtui.core.base.linear import EXACT_STATES
from probtui.core.base.number_types import Mode
from probtui.core.base.words import listed
from probtui.core.derivation import balance
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Step
from probtui.core.inference.hidden_markov import HiddenMarkovModel
from probtui.core.inference.stationary import ClosedClass, closed_classes
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import as_events
from probtui.core.probability.variable import worlds

_NAMED_STATES = 5  # of a class, in a note
_SUMMED_CLASSES = 4  # in the working; they show the pattern


def stationary_distribution(model: TemporalModel, name: str, mode: Mode = "auto") -> Numbers:
    """If the chain has several closed classes, one distribution for each."""
    chain = HiddenMarkovModel(model, [name], {}, 0, exact=False)
    if mode != "float" and chain.size <= EXACT_STATES:
        chain = HiddenMarkovModel(model, [name], {}, 0, exact=True)
    for hidden in chain.hidden:
        model.steps[hidden].require_every_row("a stationary distribution needs it")
    classes = closed_classes(chain.transitions.usual)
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
        notes=_notes(classes, _state_names(chain)),
        working=Working(lambda: _steps(chain, name, classes)),
    )


def _steps(chain: HiddenMarkovModel, name: str, classes: Sequence[ClosedClass]) -> list[Step]:
    steps = balance.derive(chain.transitions.usual, chain.state_names, classes)
    if len(chain.variables) == 1:
        return steps
    names = ", ".join(variable.name for variable in chain.variables)
    sums = [balance.summed_out(chain, name, closed.distribution) for closed in classes[:_SUMMED_CLASSES]]
    return [Step("States", [f"A state of the chain is ({names})."]), *steps, *sums]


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
    for period in sorted({closed.period for closed in classes}):
        if period > 1:
            notes.append(
                f"The chain is periodic, with period {period}: "
                "this is its long-run average, but it need not settle there."
            )
    return notes
