"""Giving a variable a distribution with no last state, or one whose argument has none; and what other edits may do."""

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, printable, spelled
from probtui.core.models.bayes_net import NetworkModel, network_of
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.bernoulli import Bernoulli
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.distributions.table import NamedTable, Statement
from probtui.core.probability.spans import endless, is_open, spans_from
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.editing.cutting import rows_of
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.shown_cut import lacks_values, shown_state
from probtui.sessions.commands.editing.table_syntax import Condition
from probtui.sessions.language.distribution_calls import DistributionCall
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State


def declare_open(editor: Editor, name: Node, call: DistributionCall) -> None:
    """With states that will do until its distribution is known."""
    if isinstance(editor.model, TemporalModel) or name.kind == "index":
        raise call.node.error(
            f"{call.node.text} has no last state, and a model in time needs one", "use a binomial, or type a table"
        )
    found = editor.resolver.find_variable(name)
    if not found:
        states = ("0", "1") if call.kind is Bernoulli else spans_from(0, ())
        editor.declare(Variable(printable(name.text), states).checked())
        return
    old = editor.network[found.name]
    is_declared = not isinstance(old, NamedTable) or not old.declares
    if is_open(found) or (is_declared and not call.is_endless) or call.kind is Bernoulli:
        return
    if is_declared or (isinstance(old, NamedTable) and old.typed):
        raise call.node.error(
            f"{call.node.text} has no last state, and {found.name} ends at {found.states[-1]}",
            f"`delete {spelled(found.name)}` first: the distribution declares it",
        )
    assert isinstance(old, NamedTable)
    editor.put(CPD(found, old.parents))
    editor.declare(Variable(found.name, spans_from(0, ())))
    editor.put(OpenTable(editor.network[found.name].variable, old.parents, old.named, list(old.statements())))


def put_open(editor: Editor, old: CPD, condition: Condition, call: DistributionCall) -> list[str]:
    """`old` is the table so far, with the parents that it is to have. Returns the notes."""
    variable, parents = old.variable, old.parents
    statement = Statement(tuple(condition.get(parent) for parent in parents), call.pieces(parents))
    earlier = list(old.statements()) if isinstance(old, NamedTable) else []
    stated = [*(each for each in earlier if not statement.covers(each.condition)), statement]
    try:
        named = rows_of(variable, parents, stated, editor.resolver)
        editor.put(OpenTable(variable, parents, named, stated))
        state = kept(editor.state._replace(model=editor.model))
    except ProbError as error:
        raise call.node.error(error.message, error.hint) from None
    assert isinstance(state.model, NetworkModel)
    editor.adopt(state, state.model)

    table = editor.network[variable.name]
    assert isinstance(table, OpenTable)
    said = statement.line(variable, parents)
    laws = [row.distribution for row in table.named.values() if row.statement == statement]
    if table.missing_rows and not lacks_values(table):
        said += f"  ({counted(table.missing_rows, 'row')} to go)"
    elif is_open(variable):
        said += ", with no last state."
    conventions = {law.convention for law in laws} - {""}
    return [said, *(conventions if len(conventions) == 1 else ())]


def kept(state: State) -> State:
    """The state to keep after an edit. One that has given numbers to states that are only a cut is refused."""
    network = network_of(state.model)
    for table in network:
        if any(map(is_open, table.family)):
            _check_table(table)
    if isinstance(state.model, TemporalModel):
        raise ProbError("a model in time cannot hold a variable with no last state", "type `new` first")
    notebook = state.notebook
    soft = (item.variable for standing in (state.evidence, *notebook.scenarios.values()) for item in standing.soft)
    tabled = (
        variable for factor in (*notebook.losses.values(), *notebook.factors.values()) for variable in factor.variables
    )
    for variable in (*soft, *tabled):
        if is_open(variable):
            raise endless(variable, "a list cannot give a number for each")
    return shown_state(state)


def _check_table(table: CPD) -> None:
    if table.formula or table.is_blank:
        return
    if not isinstance(table, OpenTable):
        variable = next(filter(is_open, reversed(table.family)))
        raise endless(variable, f"a table of numbers for {table.name} cannot cover them all")
    for statement in table.stated:
        for parent, state in zip(table.parents, statement.condition):
            if is_open(parent) and state is not None:
                raise endless(parent, f"{table.name} cannot have a line for each")
