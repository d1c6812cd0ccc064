"""Giving a table, or some of its rows, by a named distribution."""

from collections.abc import Iterable, Mapping
from copy import copy

from probtui.core.analysis.restating import Restatement, restated
from probtui.core.analysis.table_rows import known_rows, with_more_parents
from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import exact_text
from probtui.core.base.words import counted, listed, printable, spelled
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.distributions.distribution import Discrete, Finite
from probtui.core.probability.distributions.table import NamedRow, NamedTable, Statement, whole_values
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import NOW, Variable, world_count
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.open_tables import declare_open, put_open
from probtui.sessions.commands.editing.restating import Subject, follow
from probtui.sessions.commands.editing.table_syntax import (
    Condition,
    covered_worlds,
    named_states,
    names_a_state,
    to_go,
)
from probtui.sessions.language.distribution_calls import DistributionCall
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

Cases = Mapping[tuple[int, ...], Finite]  # a distribution for each world of the variables that a call names

_ECHOED_STATES = 4
_MOST_WIDENINGS = 3  # a variable in time may be its own argument; if it still widens after so many, it always will


def define_named(editor: Editor, name: Node, given: Node, call: Node) -> list[str]:
    """Returns the notes."""
    if name.text in editor.network:
        editor.refuse_other_roles(editor.network[name.text])
    for _ in range(_MOST_WIDENINGS):
        typed = DistributionCall(call, editor.resolver)
        condition = named_states(editor.resolver.terms(given.parts), given)
        if _stays_open(editor, name, typed, condition):
            declare_open(editor, name, typed)
            old = _with_parents(editor, editor.network[editor.resolver.variable(name).name], condition, typed)
            return put_open(editor, old, condition, typed)
        with call.blamed():
            cases = _cases(typed, condition)
            needed = _values(cases.values())
        found = editor.resolver.find_variable(name)
        if found and is_open(found):  # it now has a last state
            editor.put(CPD(found))
            editor.declare(Variable(found.name, _states(needed)))
            return _put(editor, editor.network[found.name].variable, condition, typed, cases, declares=True)
        variable = found or declare_named(editor, name, _states(needed))
        declares = not found or _is_declared_by_distribution(editor, variable)
        lacking = needed - set(whole_values(variable))
        if not lacking:
            with call.blamed():
                return _put(editor, variable, condition, typed, cases, declares)
        if not declares:
            raise _misfit(variable, call, lacking)
        _restate(editor, variable, {*needed, *map(int, variable.states)})
    raise call.error(f"the values of {name.text} would spread further at every step", "keep its arguments in bounds")


def _stays_open(editor: Editor, name: Node, call: DistributionCall, condition: Condition) -> bool:
    """Whether the table, after this line, has a variable with no last state."""
    if call.is_endless or any(map(is_open, (*call.variables, *condition))):
        return True
    found = editor.resolver.find_variable(name)
    return found is not None and names_a_state(condition) and any(map(is_open, editor.network[found.name].family))


def _cases(call: DistributionCall, condition: Condition) -> Cases:
    arguments = {variable: condition.get(variable) for variable in call.variables}
    limits.DISTRIBUTION_ROWS.check(world_count(variable for variable, state in arguments.items() if state is None))
    cases = {}
    for world in progress.tracked(f"working out {call.kind.name}", list(covered_worlds(arguments))):
        distribution = call.distribution(world)
        assert isinstance(distribution, Finite)
        cases[tuple(world.values())] = distribution
    return cases


def _values(distributions: Iterable[Discrete]) -> set[int]:
    supports = {(each.values[0], each.values[-1]) for each in distributions}
    limits.STATES.check(max(last - first + 1 for first, last in supports))
    values: set[int] = set()
    for first, last in supports:
        values.update(range(first, last + 1))
        limits.STATES.check(len(values))
    return values


def _states(values: Iterable[int]) -> tuple[str, ...]:
    return tuple(str(exact_text(value)) for value in sorted(values))


def declare_named(editor: Editor, name: Node, states: tuple[str, ...]) -> Variable:
    """X[0] is the start of a variable in time, as X[t] is its step."""
    if name.kind not in ("name", "string", "index") or editor.resolver.names.has_state(name.text):
        raise name.error(
            f"a distribution is for a whole variable, and {name.text} is not one", "name only the variable"
        )
    declared = name
    if name.kind == "index":
        timeless, index = name.parts[0].text, name.parts[-1].text.replace(" ", "")
        if isinstance(editor.model, TemporalModel) and timeless in editor.model.steps:
            return editor.resolver.variable(name)  # for its error
        if not index.isdecimal() or index == "0":
            declared = name._replace(text=timeless + NOW)
    for each in editor.names_over_time(declared):
        editor.declare(Variable(printable(each), states).checked())
    return editor.resolver.variable(name)


def _is_declared_by_distribution(editor: Editor, variable: Variable) -> bool:
    tables = (editor.network[name] for name in Subject(editor, variable).names)
    return any(table.declares for table in tables)


def _misfit(variable: Variable, call: Node, lacking: set[int]) -> ProbError:
    return call.error(
        f"{call.text} can be {listed(_states(lacking), 'or', _ECHOED_STATES)}, and {variable.name} has no such state",
        f"{variable.name} can be {listed(variable.states, 'or')}: declare it again with `var`, or `delete` it first",
    )


def _put(
    editor: Editor, variable: Variable, condition: Condition, call: DistributionCall, cases: Cases, declares: bool
) -> list[str]:
    old = _with_parents(editor, editor.network[variable.name], condition, call)
    parents = old.parents
    check_size(old.family)
    statement = Statement(tuple(condition.get(parent) for parent in parents), call.pieces(parents))
    places = [parents.index(each) for each in call.variables]
    rows = {
        index: NamedRow(cases[tuple(index[place] for place in places)], statement) for index in statement.rows(parents)
    }
    named = {**old.named, **rows} if isinstance(old, NamedTable) else rows
    numbers = old.typed if isinstance(old, NamedTable) else known_rows(old)
    typed = {index: row for index, row in numbers.items() if index not in rows}
    table = NamedTable(variable, parents, named, typed)
    table.declares = declares
    editor.put(table)
    if declares and not typed and not Subject(editor, variable).in_time:
        _restate(editor, variable, _values(row.distribution for row in named.values()))
    return _notes(editor.network[variable.name], statement, declares)


def _with_parents(editor: Editor, table: CPD, condition: Condition, call: DistributionCall) -> CPD:
    """A parent that is only an argument comes and goes with the lines that name it."""
    parents = list(dict.fromkeys([*condition, *call.variables]))
    if isinstance(table, NamedTable) and not table.is_blank:
        statements = list(table.statements())
        arguments = {table.parents[place] for statement in statements for place in statement.arguments}
        if len(arguments) == len(table.parents) and statements[0].is_for_every_row and not names_a_state(condition):
            return CPD(table.variable, parents)
        if set(table.parents) - arguments <= set(parents) and set(condition) <= set(table.parents):
            return with_more_parents(table, [parent for parent in parents if parent not in table.parents])
    return table if set(parents) == set(table.parents) else editor.reparent(table, parents)


def _restate(editor: Editor, variable: Variable, values: set[int]) -> None:
    """Give a variable these states. Each number follows its own, and the children's distributions fill new rows."""
    subject, states = Subject(editor, variable), _states(values)
    if states == variable.states:
        return
    limits.STATES.check(len(states))
    change = Restatement.by_name(subject.variable, subject.variable._replace(states=states))
    change = change._replace(in_time=subject.in_time)
    children = {child: editor.network[child] for name in subject.names for child in editor.network.children_of(name)}
    follow(editor, change, restated(editor.network, change))
    for name in subject.names:
        table = copy(editor.network[name])
        if isinstance(table, NamedTable):
            table.declares = True
            editor.put(table)
    for name, before in children.items():
        if name in subject.names or before.is_blank:
            continue
        if isinstance(before, NamedTable):
            _state_again(editor, before, subject)
        missing = editor.network[name].missing_rows
        if missing > before.missing_rows:
            editor.notes.append(f"{name} now lacks {counted(missing, 'row')}.")


def _state_again(editor: Editor, table: NamedTable, parent: Subject) -> None:
    """Those of a child's lines that cover every state of the parent, whatever they now are."""
    for statement in table.statements():
        if any(each.name in parent.names and at is not None for each, at in zip(table.parents, statement.condition)):
            continue
        parser = Parser(statement.line(table.variable, table.parents, is_short=False), editor.state.notebook.parameters)
        left, given = parser.arithmetic().parts
        parser.expect("=")
        try:
            define_named(editor, left.parts[0], given, parser.arithmetic())
        except ProbError as error:
            raise error.within(f"in {statement.line(table.variable, table.parents)}") from None


def _notes(table: CPD, statement: Statement, declares: bool) -> list[str]:
    said = statement.line(table.variable, table.parents)
    states = table.variable.states
    names_its_range = ".." in said and not table.parents
    if declares and not table.missing_rows and not names_its_range:
        said += f", from {states[0]} to {states[-1]}."
    notes = [said + to_go(table.missing_rows)]
    if table.cells.inexact:
        notes.append(
            f"The fractions of {spelled(table.name)} would be too long to work with, so its table holds floats."
        )
    return notes
