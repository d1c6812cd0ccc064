"""Questions that one row of a table answers, by the local Markov property."""

from collections.abc import Sequence

from probtui.core.base.expression import Equation, concluding, equation
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board
from probtui.core.derivation.results import answered
from probtui.core.derivation.rules import logic
from probtui.core.document.step import Step
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.joint import JointPart
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Observed, as_events, separate

_MOST_ORIGINS = 12  # cells of one row whose own working is shown


def has_observed_descendant(network: BayesNet, name: str, observed: Observed) -> bool:
    """The variable itself counts as one."""
    descendants = reach([name], network.children_of)
    return any(variable.name in descendants for variable in observed)


def derive(board: Board, query: Conditional, values: Sequence[Number]) -> list[Step]:
    """The steps to a row of a table, with the lookup last; none, if no row answers the query."""
    table = answering_table(board.network, query)
    if table is None:
        return []
    observed, _ = separate(query.evidence)
    fixed, _ = separate(query.events)
    parents = {parent: observed[parent] for parent in table.parents}
    direct = Conditional(query.left, as_events(parents))
    states = fixed.values() or range(table.variable.size)
    cells = [(table.name, (*parents.values(), state)) for state in states]

    steps = []
    if len(observed) > len(parents):
        steps.append(independence_step(board, query, table, direct.evidence))
    origins = [origin for origin in (cell_origin(board, table, index) for _, index in cells[:_MOST_ORIGINS]) if origin]
    if origins:
        rule, _ = origins[0]
        steps.append(Step(rule, [claim for _, claim in origins], variables=table.scope, cells=cells))
    steps.append(
        Step("Table lookup", [concluding(answered(board, direct, values))], variables=table.scope, cells=cells)
    )
    return steps


def independence_step(board: Board, query: Conditional, table: CPD, parents: Sequence[Event]) -> Step:
    """Of all the evidence, only the parents' states count."""
    reason = f"Given its parents, {table.name} is independent of all but its descendants."
    claim = equation(board.p(query.left, query.right), board.p(query.left, parents))
    return Step("Conditional independence", [reason, claim], variables=table.scope)


def answering_table(network: BayesNet, query: Conditional) -> CPD | None:
    """The table of the one variable asked about, if all its parents are observed and no descendant is."""
    observed, compound_evidence = separate(query.evidence)
    _, compound_events = separate(query.events)
    if compound_evidence or compound_events or len(query.asked) != 1:
        return None
    if not query.targets and logic.split(query.events):
        return None
    table = network[query.asked[0].name]
    if isinstance(table, JointPart) or not all(parent in observed for parent in table.parents):
        return None
    if has_observed_descendant(network, table.name, observed):
        return None
    return table


def cell_origin(board: Board, table: CPD, index: Index) -> tuple[str, Equation] | None:
    """The rule and the working behind a cell that was not simply given, such as a noisy-OR's."""
    origin = table.origin(index)
    if not origin:
        return None
    rule, working = origin
    return rule, equation(board.entry(table, dict(zip(table.family, index))), *working.sides)
