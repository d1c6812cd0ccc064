"""Giving a variable a distribution with no last state, or one whose argument has none."""

from probtui.core.base.errors import ProbError
from probtui.core.base.words import printable, spelled
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.bernoulli import Bernoulli
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.distributions.table import NamedTable, Statement
from probtui.core.probability.spans import is_open, spans_from
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import Condition, to_go
from probtui.sessions.commands.endless.cutting import stated_rows
from probtui.sessions.commands.endless.shown_cut import lacks_values, state_after_edit
from probtui.sessions.language.distribution_calls import DistributionCall
from probtui.sessions.language.syntax import Node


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
        named = stated_rows(variable, parents, stated, editor.resolver)
        editor.put(OpenTable(variable, parents, named, stated))
        state = state_after_edit(editor.state._replace(model=editor.model))
    except ProbError as error:
        raise call.node.error(error.message, error.hint) from None
    assert isinstance(state.model, NetworkModel)
    editor.adopt(state, state.model)

    table = editor.network[variable.name]
    assert isinstance(table, OpenTable)
    said = statement.line(variable, parents)
    laws = [row.distribution for row in table.named.values() if row.statement == statement]
    if table.missing_rows and not lacks_values(table):
        said += to_go(table.missing_rows)
    elif is_open(variable):
        said += ", with no last state."
    conventions = {law.convention for law in laws} - {""}
    return [said, *(conventions if len(conventions) == 1 else ())]
