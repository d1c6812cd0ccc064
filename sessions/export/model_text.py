"""A model as the lines that would type it."""

from collections.abc import Iterable, Iterator

from probtui.core.base.numbers import Number, exact_text, is_rational, terminating_text
from probtui.core.base.words import quoted, spelled
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.facts import Facts
from probtui.core.models.heredity import Family, trait
from probtui.core.models.joint import JointPart
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.models.temporal import NOW, TemporalModel
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.stale import up_to_date
from probtui.core.probability.variable import BOOLEAN, Variable, worlds
from probtui.sessions.state import State


def model_lines(state: State) -> Iterator[str]:
    model = state.model
    for name in state.notebook.parameters:
        yield f"param {name}"
    if isinstance(model, TemporalModel):
        yield from _declarations_in_time(model)
        yield from _tables(model.network)
    else:
        network = network_of(model)
        yield from map(_declaration, network.variables)
        yield from _tables(network)
    if isinstance(model, Facts):
        for fact in model.facts:
            yield f"given {fact.query} = {_number(fact.value)}"
    yield from _losses(state)
    yield from _factors(state)
    for event in known_traits(state):
        yield f"observe {event}"


def known_traits(state: State) -> list[Event]:
    """Who has the trait is part of a family, where other evidence is part of a question."""
    if not isinstance(state.model, Family):
        return []
    traits = {trait(name) for name in state.model.people}
    return [event for event in state.evidence.observed.others if traits.issuperset(event.variables)]


def _declarations_in_time(model: TemporalModel) -> Iterator[str]:
    for table in model.static:
        yield _declaration(table.variable)
    for name, table in model.steps.items():
        yield _declaration(table.variable._replace(name=name), NOW)


def _declaration(variable: Variable, index: str = "") -> str:
    states = "" if variable.states == BOOLEAN else f" in {{{', '.join(map(_name, variable.states))}}}"
    return f"var {_name(variable.name)}{index}{states}"


def _tables(network: BayesNet) -> Iterator[str]:
    for table in network:
        lines = list(_table(table, network))
        if lines:
            yield ""
            yield from lines


def _table(table: CPD, network: BayesNet) -> Iterator[str]:
    if isinstance(table, JointPart) and _is_whole_joint(table, network):
        if not table.parents:  # the first part speaks for them all
            yield from _joint_table(table)
    elif isinstance(table, NoisyOr):
        head = f"P({quoted(table.name)} | {_names(table.parents)})"
        yield f"{head} = noisy_or({_numbers(table.strengths)}) leak={_number(table.leak)}"
    elif not table.is_blank:
        for index in worlds(table.parents):
            yield from _row(table, index)
    elif table.parents:
        yield f"{_names(table.parents)} -> {quoted(table.name)}"


def _is_whole_joint(table: JointPart, network: BayesNet) -> bool:
    """Whether no part of the joint table has been replaced since it was typed."""
    parts = (network[variable.name] for variable in table.variables)
    return all(isinstance(part, JointPart) and part.joint is table.joint for part in parts)


def _joint_table(table: JointPart) -> Iterator[str]:
    if table.is_complete:
        yield f"P({_names(table.variables)}) = <{_numbers(table.joint.flat)}>"
        return
    for world, cell in zip(worlds(table.variables), table.source.typed.cells):
        if cell is not None:
            yield f"{table.source.cell_name(world)} = {_number(cell)}"


def _row(table: CPD, index: Index) -> Iterator[str]:
    """As a list if it is complete, and otherwise cell by cell."""
    row, head = table.cells.row(index), table.row_name(index)
    known = {state: cell for state, cell in enumerate(row) if cell is not None}
    if len(known) == len(row):
        yield f"{head} = <{_numbers(known.values())}>"
        return
    conditions = head.removeprefix(f"P({spelled(table.name)}")
    for state, cell in known.items():
        yield f"P({Is.state(table.variable, state)}{conditions} = {_number(cell)}"


def _losses(state: State) -> Iterator[str]:
    for action, typed in state.notebook.losses.items():
        loss = up_to_date(typed, state.network.names, f"the loss of {action}")
        scope = f" | {_names(loss.variables)}" if loss.variables else ""
        yield f"loss {quoted(action)}{scope} = <{_numbers(loss.values.flat)}>"


def _factors(state: State) -> Iterator[str]:
    for name, typed in state.notebook.factors.items():
        if typed.variables:
            factor = up_to_date(typed, state.network.names, f"the factor {name}")
            yield f"factor {quoted(name)}({_names(factor.variables)}) = <{_numbers(factor.values.flat)}>"


def _name(name: str) -> str:
    return quoted(name) if "[" in name else spelled(name)


def _names(variables: Iterable[Variable]) -> str:
    return ", ".join(quoted(variable.name) for variable in variables)


def _number(number: Number) -> str:
    decimal = terminating_text(number) if is_rational(number) else None
    return decimal or exact_text(number) or repr(number)


def _numbers(numbers: Iterable[Number]) -> str:
    return ", ".join(map(_number, numbers))
