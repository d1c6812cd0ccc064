"""What a worksheet states before its questions: the model, and the soft evidence and interventions that stand."""

from collections.abc import Iterator, Sequence

from probtui.core.base.words import counted
from probtui.core.document.figures import Marked
from probtui.core.document.pictures import WHOLE_DIAGRAM, cut_drawing, network_drawing, table_grid, table_title
from probtui.core.models.facts import Facts
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood, SoftEvidence
from probtui.sessions.state import State
from probtui.sessions.views.document import Block

_LARGEST_DRAWN = 4 * WHOLE_DIAGRAM  # variables; a larger diagram does not fit a page

Condition = Intervention | SoftEvidence


def model_blocks(state: State) -> Iterator[Block]:
    network = state.network
    if not network:
        return
    yield Marked("The model", "section")
    if isinstance(state.model, Facts):
        yield from map(str, state.model.facts)
        return
    if len(network) > _LARGEST_DRAWN:
        yield f"{state.notebook.title}, with {counted(len(network), 'variable')}."
        return
    yield network_drawing(network, (), {}, list(network.tables))
    if len(network) > WHOLE_DIAGRAM:
        return
    for table in network:
        if not table.is_blank:
            yield Marked(table_title(table), "heading")
            yield table_grid(table)


def standing_conditions(state: State) -> list[Condition]:
    """Those whose notation needs a word of explanation, as events and measurements do not."""
    soft = [item for item in state.evidence.soft if isinstance(item, Likelihood | Jeffrey)]
    return [*state.evidence.interventions, *soft]


def condition_blocks(state: State, conditions: Sequence[Condition]) -> Iterator[Block]:
    yield Marked("From here on", "section")
    if not conditions:
        yield "No intervention and no soft evidence stands."
        return
    yield from map(_explained, conditions)
    fixed = {item.variable: item.state for item in state.evidence.interventions if item.state is not None}
    if fixed and len(state.network) <= _LARGEST_DRAWN:
        yield cut_drawing(state.network, fixed)
    yield Marked("A probability is under only the conditions that are written in it.", "note")


def _explained(condition: Condition) -> str:
    variable = condition.variable
    if isinstance(condition, Intervention):
        return f"{condition}: {variable.name} is set by intervention, which cuts any arrows into it."
    states = ", ".join(variable.states)
    if isinstance(condition, Jeffrey):
        order = f" for {states}" if condition.is_by_state else ""
        return f"{condition}: by Jeffrey's rule, this is to be the posterior{order}."
    return f"{condition}: a report has come, whose chances are in these ratios for {states} (virtual evidence)."
