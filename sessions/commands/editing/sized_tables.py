"""Tables whose states depend on a parameter's value, as those of binomial(n, p) do, follow a new value."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from string import digits

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.numbers import Number, is_rational
from probtui.core.base.words import spelled
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.table import NamedTable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.functions import Function
from probtui.sessions.commands.editing.tables import Define
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.tokens import tokenize
from probtui.sessions.state import State
from probtui.sessions.valued import as_typed, with_values


def words_in(line: str) -> set[str]:
    """The n of `2n` is one."""
    return {token.text.lstrip(digits) for token in tokenize(line) if token.kind == "word"}


def tables_naming(state: State, names: Collection[str]) -> list[CPD]:
    """Those whose distribution or formula holds one of these parameters."""
    if not isinstance(state.model, NetworkModel):
        return []
    return [table for table in state.model.network if any(_holds(line, names) for line in _lines(table))]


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
    """The lines that hold these parameters are run again, and then the formulas that read what they define."""
    if not isinstance(state.model, NetworkModel):
        return state
    network, stale = state.model.network, {table.name for table in tables_naming(state, names)}
    for table in sorted(network, key=lambda table: network.position[table.name]):
        if table.formula and any(parent.name in stale for parent in table.parents):
            stale.add(table.name)
        if table.name in stale:
            _refuse_losing_rows(table)
            for line in _lines(table):
                state = _after_line(context.supposing(state), line, is_formula=bool(table.formula))
    return state


def _after_line(context: CommandContext, line: str, is_formula: bool) -> State:
    parser = Parser(line, context.state.notebook.parameters)
    request = Function.parse(parser) if is_formula else Define.parse(parser)
    try:
        return request.run(context).state or context.state
    except ProbError as error:
        error.message, error.span = f"in {line}: {error.message}", None  # its place is in a line that was not typed
        raise


def _lines(table: CPD) -> Iterator[str]:
    if table.formula:
        yield f"{spelled(table.name)} := {table.formula}"
    elif isinstance(table, NamedTable):
        for statement in table.statements():
            yield statement.line(table.variable, table.parents, is_short=False)


def _holds(line: str, names: Collection[str]) -> bool:
    return not words_in(line).isdisjoint(names)


def _refuse_losing_rows(table: CPD) -> None:
    if isinstance(table, NamedTable) and any(line.covers(row) for line in table.statements() for row in table.typed):
        raise ProbError(
            f"a row of {table.name} was typed over its distribution, and would be lost",
            f"`forget {spelled(table.name)}` first",
        )
