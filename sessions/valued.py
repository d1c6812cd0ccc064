"""The state once parameters have values.

Its model, evidence and the rest hold the numbers, so no question, pane or sampler needs to know of `let`. The notebook
keeps them as they were typed too, for edits and for other values.
"""

from collections.abc import Mapping
from operator import is_

from probtui.core.base.algebra import formulas
from probtui.core.base.numbers import Number, is_formula
from probtui.core.models.valuing import Valuation
from probtui.sessions.state import Parts, State, Valued


def with_values(state: State, values: Mapping[str, Number], before: Valued | None = None) -> State:
    """With just these values. Any part that is as it was in `before` is not worked out again."""
    typed = state.notebook.valued.typed if state.notebook.valued else state.parts
    free = {name: _symbol(state, name) for name in state.notebook.parameters if name not in values}
    parameters = {**state.notebook.parameters, **free, **values}
    if not values:
        return state.with_parts(typed, state.notebook._replace(parameters=parameters, valued=None))

    valuation = Valuation(values)
    is_same_model = before is not None and before.values == values and before.typed.model is typed.model
    parts = Parts(
        before.parts.model if before and is_same_model else valuation.of_model(typed.model),
        valuation.of_evidence(typed.evidence),
        {action: valuation.of_factor(loss, f"the loss of {action}") for action, loss in typed.losses.items()},
        {name: valuation.of_factor(factor, f"the factor {name}") for name, factor in typed.factors.items()},
        {name: valuation.of_evidence(evidence) for name, evidence in typed.scenarios.items()},
    )
    return state.with_parts(parts, state.notebook._replace(parameters=parameters, valued=Valued(values, typed, parts)))


def _symbol(state: State, name: str) -> Number:
    now = state.notebook.parameters[name]
    return now if is_formula(now) else formulas.parameter(name)


def as_typed(state: State) -> State:
    return with_values(state, {}) if state.notebook.valued else state


def is_settled(state: State) -> bool:
    """False after an edit of the numbers, which the parts as typed know nothing of."""
    valued = state.notebook.valued
    if valued is None:
        return not state.notebook.values
    return all(map(is_, state.parts, valued.parts))
