"""Giving laws to a continuous variable, or to a discrete child of one."""

from collections.abc import Mapping, Sequence
from copy import copy

from probtui.core.analysis.table_rows import as_laws, numbers_if_discrete
from probtui.core.base import limits, progress
from probtui.core.base.graph import reach
from probtui.core.base.words import counted, listed, spelled
from probtui.core.models.chance_ranges import refuse_stray_chances
from probtui.core.probability.cells import Index
from probtui.core.probability.continuous.discrete_laws import DiscreteLaw, Threshold, Trials
from probtui.core.probability.continuous.events import Between
from probtui.core.probability.continuous.laws import Law
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.catalogue import kind_called
from probtui.core.probability.distributions.table import whole_values
from probtui.core.probability.spans import is_open, refuse_endless
from probtui.core.probability.variable import BOOLEAN, REAL, Variable, world_count
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.named_tables import declare_named
from probtui.sessions.commands.editing.restating import Subject
from probtui.sessions.commands.editing.table_syntax import (
    Condition,
    covered_rows,
    covered_worlds,
    named_state,
    named_states,
    names_a_state,
    to_go,
)
from probtui.sessions.language.law_calls import LINKS, LawCall, density_of, true_state
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import LOGICAL, Node

_ECHOED_ROWS = _ECHOED_STATES = 4


def is_law(editor: Editor, given: Node, call: Node) -> bool:
    resolver = _resolver(editor)
    has_continuous = resolver.continuous_variables(given) or resolver.continuous_variables(call)
    return bool(has_continuous or density_of(call)) or call.parts[0].text.lower() in LINKS


def call_of(name: str, argument: Node, *options: Node) -> Node:
    """A call that the line implies, and did not type."""
    return Node("call", argument.text, argument.span, (Node("name", name, argument.span), argument, *options))


def define_law(editor: Editor, name: Node, given: Node, node: Node) -> list[str]:
    """Returns the notes."""
    if density_of(node):
        _make_continuous(editor, name)  # first, since in time its mean may name itself
    call = LawCall(node, _resolver(editor))
    condition = named_states(editor.resolver.terms(given.parts), given)
    condition |= {each: condition.get(each) for each in (*call.variables, *call.continuous)}
    refuse_endless(condition, f"{node.text} cannot have a row for each")
    limits.DISTRIBUTION_ROWS.check(world_count(condition))
    variable, state = _child(editor, name, call, condition)
    condition = _with_bare_as_true(editor.network[variable.name], condition, call)
    # A state that is named stands for "true" while the law is made.
    seen = variable if state is None else variable._replace(states=BOOLEAN)

    table = _with_parents(editor, variable, condition)
    laws = {}
    with node.blamed():
        for index in progress.tracked(f"working out {node.text}", covered_rows(table, condition)):
            law = call.law(dict(zip(table.parents, index)), seen, table.continuous_parents)
            laws[index] = law.of_state(state) if isinstance(law, DiscreteLaw) and state is not None else law
        return put_laws(editor, table, laws, list(condition))


def define_function(editor: Editor, name: Node, expression: Node) -> list[str]:
    """`Y := 2*X + 1` is a law of variance 0, and `High := Cost > 7` a threshold."""
    if name.kind == "name" and name.text.endswith("]"):  # after `:=` it was read as one word
        timeless, _, index = name.text[:-1].rpartition("[")
        name = name._replace(kind="index", parts=(name._replace(text=timeless), name._replace(text=index)))
    nothing = Node("side", "", name.span)
    if expression.kind not in LOGICAL:
        no_noise = Node("keyword", "", name.span, (Node("name", "var", name.span), Node("number", "0", name.span)))
        return define_law(editor, name, nothing, call_of("normal", expression, no_noise))
    event = _resolver(editor).event(expression)
    if not isinstance(event, Between):
        raise expression.error(
            f"{expression.text} is not one interval of continuous variables",
            "name each interval first, as in `High := Cost > 7`, and then combine the names",
        )
    refuse_continuous(editor, name)
    variable = editor.resolver.find_variable(name) or declare_named(editor, name, BOOLEAN)
    law = Threshold(event.form, true_state(variable, expression), event.low, event.high)
    table = ContinuousTable(variable, event.variables, {})
    return put_laws(editor, table, {tuple(0 for _ in event.variables): law}, event.variables)


def put_laws(editor: Editor, table: ContinuousTable, laws: Mapping[Index, Law], named: Sequence[Variable]) -> list[str]:
    """A continuous parent comes and goes with the rows that name it. Returns the notes."""
    old = editor.network[table.name]
    new = table.with_laws({**table.laws, **laws})
    used_before = {parent for law in table.laws.values() for parent in table.used_parents(law)}
    used = {parent for law in new.laws.values() for parent in new.used_parents(law)}
    unused = used_before - used - set(named)
    if unused:
        new = new.with_parents([parent for parent in new.parents if parent not in unused])
    editor.put(numbers_if_discrete(new))
    network = editor.network
    refuse_stray_chances(network, (network[name] for name in reach([new.name], network.children_of)))

    if dropped := [parent.name for parent in old.parents if parent not in new.parents]:
        editor.notes.append(f"{new.name} no longer depends on {listed(dropped)}; `undo` brings that back.")
    typed = table.with_laws(laws)
    notes = [typed.line(index, readable) for index in laws]
    if len(notes) > _ECHOED_ROWS:
        notes = [f"Set {counted(len(notes), 'row')} of the table of {new.name}."]
    notes[-1] += to_go(new.missing_rows)
    return notes


def refuse_continuous(editor: Editor, name: Node, call: Node | None = None) -> None:
    """Before a variable is given a discrete distribution."""
    variable = editor.resolver.find_variable(name)
    if variable and variable.is_continuous:
        if call:
            with call.parts[0].blamed():
                kind_called(call.parts[0].text)  # an unknown name is the greater fault
        raise name.error(
            f"{variable.name} is continuous, and that is for a discrete variable",
            f"to start afresh, `delete {Subject(editor, variable).spelling}` or declare its states with `var`",
        )


def _make_continuous(editor: Editor, name: Node) -> None:
    """Arrows declare a name as true or false, which counts for nothing until it has numbers."""
    variable = editor.resolver.find_variable(name)
    if not variable:
        declare_named(editor, name, REAL)
        return
    if variable.is_continuous:
        return
    subject, role = Subject(editor, variable), editor.network[variable.name].role
    if role != "chance":
        raise name.error(
            f"{variable.name} is a {role}, and has no density", "choose another name, or `delete` it first"
        )
    tables = [table for each in subject.names for table in editor.tables_with(each)]
    if variable.states != BOOLEAN or not all(table.is_blank and table.role == "chance" for table in tables):
        states = listed(variable.states, "or", _ECHOED_STATES)
        raise name.error(
            f"{variable.name} is discrete, as it can be {states}, and that is a density",
            f"to start afresh, type `var {subject.spelling} continuous` first",
        )
    for each in subject.names:
        editor.declare(Variable(each, REAL))


def _resolver(editor: Editor) -> Resolver:
    """One that takes a parameter for a number even if it has no value, since a law may hold symbols."""
    resolver = copy(editor.resolver)
    resolver.values = editor.state.notebook.parameters
    return resolver


def _child(editor: Editor, name: Node, call: LawCall, condition: Condition) -> tuple[Variable, int | None]:
    """The variable that the line is for, and any state that it names."""
    if call.density:
        return editor.resolver.variable(name), None
    refuse_continuous(editor, name)
    resolver, is_one_trial = editor.resolver, call.link or call.is_one_trial
    is_word = name.kind in ("name", "string", "index")
    is_new = is_word and not resolver.find_variable(name) and not resolver.names.find_states(name.text)
    if is_new and is_one_trial and name.kind == "name" and name.text.islower():  # buys, for Buys=true
        return declare_named(editor, name._replace(text=name.text.capitalize()), BOOLEAN), None
    if is_new and call.link:
        return declare_named(editor, name, BOOLEAN), None
    if is_new or not is_one_trial:
        return _with_counts(editor, name, call, condition), None
    variable, state = named_state(resolver.term(name), name)
    if state is not None and not variable.is_binary:
        raise name.error(f"{call.node.text} is for a variable with two states, and {variable.name} has {variable.size}")
    if state is None and not call.link:
        return _with_counts(editor, name, call, condition), None
    return variable, state


def _with_counts(editor: Editor, name: Node, call: LawCall, condition: Condition) -> Variable:
    """The variable, with a state for each number of successes."""
    most = max(map(call.trials, covered_worlds({each: condition[each] for each in call.variables})))
    limits.STATES.check(most + 1, span=call.node.span)
    states = tuple(map(str, range(most + 1)))
    variable = editor.resolver.find_variable(name)
    if not variable:
        return declare_named(editor, name, states)
    table = editor.network[variable.name]
    is_alone = not editor.network.children_of(variable.name) and not Subject(editor, variable).in_time
    if is_alone and not names_a_state(condition) and _is_declared_by_counts(table) and variable.states != states:
        editor.put(CPD(variable, table.parents))
        editor.declare(Variable(variable.name, states))
        return editor.resolver.variable(name)
    if is_open(variable) or not set(whole_values(variable)).issuperset(range(most + 1)):
        has = listed(variable.states, "or")
        raise call.node.error(
            f"{call.node.text} can be anything from 0 to {most}, and {variable.name} can be {has}",
            f"declare it again first: var {spelled(variable.name)} in 0..{most}",
        )
    return variable


def _is_declared_by_counts(table: CPD) -> bool:
    """Whether its states are just those that its distributions need, so that a new one may replace them."""
    laws = table.laws.values() if isinstance(table, ContinuousTable) else ()
    counts = tuple(map(str, range(table.variable.size)))
    return table.declares or any(
        isinstance(law, Trials) and law.n + 1 == len(counts) and table.variable.states == counts for law in laws
    )


def _with_bare_as_true(table: CPD, condition: Condition, call: LawCall) -> Condition:
    """After `P(X | ¬A)`, a bare A means true, as it does in one cell, if that names only rows that are missing."""
    if not isinstance(table, ContinuousTable) or not table.laws or not set(table.discrete_parents) <= set(condition):
        return condition
    bare = [each for each, state in condition.items() if state is None and each not in call.variables]
    narrowed = condition | {each: each.truth for each in bare if each in table.discrete_parents}
    is_new = table.laws.keys().isdisjoint(covered_rows(table, narrowed))
    return narrowed if is_new else condition


def _with_parents(editor: Editor, variable: Variable, condition: Condition) -> ContinuousTable:
    """A line for every row starts the table afresh. One for some rows has to name the same discrete parents."""
    table, parents = editor.network[variable.name], list(condition)
    if not names_a_state(condition):
        return ContinuousTable(variable, parents, {})
    discrete = {parent for parent in table.parents if not parent.is_continuous}
    if discrete != {parent for parent in parents if not parent.is_continuous}:
        kept = [parent for parent in table.parents if parent.is_continuous and parent not in parents]
        table = editor.reparent(table, [*parents, *kept])
    editor.refuse_unfinished_joint([table])
    return as_laws(table).with_parents([*table.parents, *(each for each in parents if each not in table.parents)])
