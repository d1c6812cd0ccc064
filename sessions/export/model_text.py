"""A model as the lines that would type it."""

from collections.abc import Iterator

from probtui.core.base.numbers import Number, exact_text, is_rational, terminating_text
from probtui.core.base.words import quoted, spelled
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import trait
from probtui.core.models.joint import JointPart
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.factor import Factor
from probtui.core.probability.stale import up_to_date
from probtui.core.probability.variable import BOOLEAN, Variable, worlds
from probtui.sessions.state import State


def model_lines(state: State) -> Iterator[str]:
    yield from (f"param {name}" for name in state.parameters)
    template = state.template
    network = template.network if template else state.network
    yield from (_declaration(table.variable) for table in (template.static if template else network))
    for name, table in template.steps.items() if template else ():
        yield _declaration(table.variable._replace(name=name), "[t]")
    for table in network:
        yield from ["", *lines] if (lines := list(_table(table, network))) else []
    yield from (f"given {fact.query} = {_number(fact.value)}" for fact in state.facts)
    names = state.network.names
    for action, loss in state.losses.items():
        loss = up_to_date(loss, names, f"the loss of {action}")
        scope = f" | {_scope(loss)}" if loss.variables else ""
        yield f"loss {quoted(action)}{scope} = <{', '.join(map(_number, loss.values.flat))}>"
    for name, factor in state.factors.items():
        if factor.variables:
            factor = up_to_date(factor, names, f"the factor {name}")
            yield f"factor {quoted(name)}({_scope(factor)}) = <{', '.join(map(_number, factor.values.flat))}>"
    yield from (f"observe {event}" for event in known_traits(state))


def known_traits(state: State) -> list[Event]:
    """Who has the trait is part of a family, where other evidence is part of a question."""
    traits = {trait(name) for name in state.family.people} if state.family else set()
    return [event for event in state.evidence.others if traits.issuperset(event.variables)]


def _scope(factor: Factor) -> str:
    return ", ".join(quoted(variable.name) for variable in factor.variables)


def _name(name: str) -> str:
    return quoted(name) if "[" in name else spelled(name)


def _declaration(variable: Variable, index: str = "") -> str:
    states = "" if variable.states == BOOLEAN else f" in {{{', '.join(map(_name, variable.states))}}}"
    return f"var {_name(variable.name)}{index}{states}"


def _number(number: Number) -> str:
    return (terminating_text(number) if is_rational(number) else None) or exact_text(number) or repr(number)


def _table(table: CPD, network: BayesNet) -> Iterator[str]:
    if isinstance(table, JointPart) and all(
        getattr(network[v.name], "joint", None) is table.joint for v in table.variables
    ):
        if not table.parents and not table.is_complete:
            cells = zip(worlds(table.variables), table.source.typed)
            yield from (f"{table.source.cell_name(w)} = {_number(cell)}" for w, cell in cells if cell is not None)
        elif not table.parents:
            yield (
                f"P({', '.join(quoted(v.name) for v in table.variables)}) "
                f"= <{', '.join(map(_number, table.joint.flat))}>"
            )
        return
    if isinstance(table, NoisyOr):
        causes = ", ".join(quoted(parent.name) for parent in table.parents)
        yield (
            f"P({quoted(table.name)} | {causes}) = noisy_or({', '.join(map(_number, table.strengths))}) "
            f"leak={_number(table.leak)}"
        )
        return
    if table.is_blank and table.parents:
        yield f"{', '.join(quoted(parent.name) for parent in table.parents)} -> {quoted(table.name)}"
    for index in () if table.is_blank else worlds(table.parents):
        row, head = table.cells.row(index), table.row_name(index)
        if None not in row:
            yield f"{head} = <{', '.join(map(_number, row))}>"
            continue
        for at, cell in enumerate(row):
            if cell is not None:
                yield (
                    f"P({Is.state(table.variable, at)}{head.removeprefix(f'P({spelled(table.name)}')} = {_number(cell)}"
                )
