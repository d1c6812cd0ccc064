"""The states that variables with no last state have between lines, which are those that the panes show."""

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.open_table import OpenTable, Unresolved
from probtui.core.probability.events import separate
from probtui.core.probability.spans import (
    CoarseError,
    Span,
    endless,
    has_wide_state,
    is_open,
    is_wide,
    refuse_endless,
    too_wide,
)
from probtui.sessions.commands.endless.cutting import Cut, NoHorizonError, cut_state, next_cut, open_names
from probtui.sessions.commands.endless.horizons import furthest_named, needed_depth, standing_nodes
from probtui.sessions.state import State


def state_after_edit(state: State) -> State:
    """An edit is refused if it has given numbers to the states of a cut, which the next line may change."""
    network = network_of(state.model)
    for table in network:
        if any(map(is_open, table.family)):
            _check_table(table)
    if isinstance(state.model, TemporalModel):
        raise ProbError("a model in time cannot hold a variable with no last state", "type `new` first")
    notebook = state.notebook
    soft = [item.variable for standing in (state.evidence, *notebook.scenarios.values()) for item in standing.soft]
    factors = (*notebook.losses.values(), *notebook.factors.values())
    in_factors = [variable for factor in factors for variable in factor.variables]
    refuse_endless([*soft, *in_factors], "a list cannot give a number for each")
    return _shown_state(state)


def _check_table(table: CPD) -> None:
    if table.formula or table.is_blank:
        return
    if not isinstance(table, OpenTable):
        variable = next(filter(is_open, reversed(table.family)))
        raise endless(variable, f"a table of numbers for {table.name} cannot cover them all")
    for statement in table.stated:
        named = (parent for parent, state in zip(table.parents, statement.condition) if state is not None)
        refuse_endless(named, f"{table.name} cannot have a line for each")


def _shown_state(state: State) -> State:
    """With the states that matter, and with every row if that can be."""
    network = network_of(state.model)
    cut, shown = _first_cut(state, network)
    fuller = _telling_evidence_apart(cut, network, shown)
    unsettled = filter(lacks_values, network_of(shown.model))
    fuller = fuller.farther(network, [each.name for table in unsettled for each in table.parents if is_open(each)])
    try:
        if fuller != cut:
            shown = cut_state(state, fuller)
        depth = needed_depth(shown, (), fuller) if fuller.far else fuller.depth
        return cut_state(state, fuller._replace(depth=depth)) if depth < fuller.depth else shown
    except (CoarseError, TooLargeError, NoHorizonError):
        return shown


def _first_cut(state: State, network: BayesNet) -> tuple[Cut, State]:
    """In which the standing evidence can be said."""
    cut = Cut(listed=frozenset(open_names(network)), reach=furthest_named(list(standing_nodes(state))))
    while True:
        try:
            return cut, cut_state(state, cut)
        except TooLargeError:  # as for a sum of many: a question may still need only a few states
            if not cut.listed:
                raise
            cut = Cut()
        except CoarseError as error:
            cut = next_cut(cut, network, error)


def _telling_evidence_apart(cut: Cut, network: BayesNet, shown: State) -> Cut:
    """Evidence that leaves one wide state would look as if the value were known."""
    observed, _ = separate(shown.evidence.observed.others)
    for variable, state in observed.items():
        span = variable.states[state]
        if isinstance(span, Span) and is_wide(span) and isinstance(span.low, int):
            starts = too_wide(variable, span).starts or [span.low + 1]
            cut = cut.finer(network, CoarseError([variable], starts, is_direct=True)) or cut
    return cut


def lacks_values(table: CPD) -> bool:
    """Whether some row is missing only because a parent's state is wide."""
    if not isinstance(table, OpenTable):
        return isinstance(table, Unresolved)
    arguments = (table.parents[place] for statement in table.stated for place in statement.arguments)
    return any(map(has_wide_state, arguments))
