"""Tables whose states depend on a parameter's value, as those of binomial(n, p) do, follow a new value."""

from collections.abc import Collection, Iterable, Mapping

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.numbers import Number, is_rational
from probtui.core.base.words import spelled
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import Event
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.standing import Standing
from probtui.sessions.commands.command import Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.functions import Function
from probtui.sessions.commands.editing.potentials import DeclarePotential
from probtui.sessions.commands.editing.tables import Define
from probtui.sessions.commands.editing.utilities import DeclareUtility
from probtui.sessions.language.conditions import ConditionReader
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.sized import defining_lines, holds_parameter, sized_names
from probtui.sessions.state import State
from probtui.sessions.valued import as_typed, with_values


def tables_naming(state: State, names: Collection[str]) -> list[CPD]:
    """Those whose distribution or formula holds one of these parameters."""
    if not isinstance(state.model, NetworkModel):
        return []
    return [table for table in state.model.network if holds_parameter(table, names)]


def is_whole(value: Number) -> bool:
    return is_rational(value) and value.denominator == 1


def typed_with(state: State, kept: Mapping[str, Number]) -> State:
    """As it was typed, but new lines take these values."""
    typed = as_typed(state)
    return typed.with_notebook(typed.notebook._replace(parameters={**typed.notebook.parameters, **kept}))


def with_sizes(state: State, names: Iterable[str]) -> State:
    return state.with_notebook(state.notebook._replace(sizes=state.notebook.sizes.union(names)))


def revalued(context: CommandContext, state: State, values: Mapping[str, Number]) -> State:
    """With just these values, and with the tables that they call for."""
    notebook = state.notebook
    changed = [name for name in notebook.sizes if values.get(name) != notebook.values.get(name)]
    if not changed:
        return with_values(state, values)
    sizes = {name: value for name, value in values.items() if name in notebook.sizes}
    try:
        resized = _stated_again(context, typed_with(state, sizes), changed)
    except TooLargeError:  # for formulas, though perhaps not for numbers
        resized = with_sizes(_stated_again(context, typed_with(state, values), changed), values)
    return with_values(resized, values)


def freed(context: CommandContext, state: State, name: str) -> State:
    """With one parameter a symbol again."""
    values = state.notebook.values
    if name not in values:
        return state
    return revalued(context, state, {other: value for other, value in values.items() if other != name})


def _stated_again(context: CommandContext, state: State, names: Collection[str]) -> State:
    """The lines that hold these parameters are run again, and then the rules that read what they define."""
    if not isinstance(state.model, NetworkModel):
        return state
    before, network = state, state.model.network
    for table in (network[name] for name in sized_names(network, names)):
        _refuse_losing_rows(table)
        for line in defining_lines(table):
            state = _after_line(context.supposing(state), line, table)
    resolver, scenarios = Resolver(state.model.names), state.notebook.scenarios
    evidence = _restored(before.evidence, state.evidence, resolver, "`retract` it first")
    scenarios = {
        name: _restored(old, scenarios[name], resolver, f"`scenario drop {spelled(name)}` first")
        for name, old in before.notebook.scenarios.items()
    }
    return state._replace(evidence=evidence, notebook=state.notebook._replace(scenarios=scenarios))


def _restored(old: Standing, new: Standing, resolver: Resolver, hint: str) -> Standing:
    """A variable that starts afresh loses its evidence, which a new value of a parameter must not bring about."""
    if len(new) >= len(old):
        return new
    kept = set(map(str, new))
    for condition in (each for each in old if str(each) not in kept):
        refusal = ProbError(f"with that value the states change, and {condition} could not stand", hint)
        if not isinstance(condition, Event | Intervention):
            raise refusal
        try:
            new = new.updated(ConditionReader(resolver).conditions([parsed_event(str(condition))]))
        except ProbError:
            raise refusal from None
    return new


def _after_line(context: CommandContext, line: str, table: CPD) -> State:
    parser = Parser(line, context.state.notebook.parameters)
    try:
        return _request(parser, table).run(context).state or context.state
    except ProbError as error:
        error.message, error.span = f"in {line}: {error.message}", None  # its place is in a line that was not typed
        raise


def _request(parser: Parser, table: CPD) -> Runnable:
    if table.role == "utility":
        return DeclareUtility.parse(parser)
    if table.role == "potential":
        return DeclarePotential.parse(parser)
    return Function.parse(parser) if table.formula else Define.parse(parser)


def _refuse_losing_rows(table: CPD) -> None:
    if isinstance(table, NamedTable) and any(line.covers(row) for line in table.statements() for row in table.typed):
        raise ProbError(
            f"a row of {table.name} was typed over its distribution, and would be lost",
            f"`forget {spelled(table.name)}` first",
        )
