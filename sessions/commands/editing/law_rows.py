"""`P(…) = numbers`, in a model that has continuous variables."""

from collections.abc import Callable

from probtui.core.analysis.table_rows import known_rows
from probtui.core.base.words import listed, spelled
from probtui.core.probability.conditional import Term
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import as_membership
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.law_tables import call_of, define_law, put_laws
from probtui.sessions.commands.editing.table_syntax import Body
from probtui.sessions.language.constants import called_function
from probtui.sessions.language.syntax import Node


def define_numbers(
    editor: Editor, left: Node, right: Node, body: Body, as_usual: Callable[[Editor], list[str]]
) -> list[str]:
    """`as_usual` puts the numbers in a discrete table. Returns the notes."""
    resolver = editor.resolver
    if continuous := resolver.continuous_variables(left):
        name = spelled(continuous[0].name)
        raise left.error(
            f"{continuous[0].name} is continuous, so it has a density and no table of numbers",
            f"give it a law, such as {name} ~ normal(0, sd=1); to mark an answer, begin the line with `check`",
        )
    if body.kind == "cell" and len(left.parts) == 1 and resolver.continuous_variables(body.node):
        return _chance(editor, left.parts[0], right, body.node)
    if continuous := resolver.continuous_variables(right) or resolver.continuous_variables(body.node):
        parent = continuous[0]
        raise (right if right.parts else body.node).error(
            f"{parent.name} is continuous, so a table of numbers cannot cover its values",
            f"use sigmoid(…) or probit(…) of it; or name a range first, as in `High := {spelled(parent.name)} > 7`",
        )
    tables = [editor.network[variable.name] for variable in _variables(resolver.terms(left.parts))]
    for table in tables:
        if isinstance(table, ContinuousTable):
            return _some_cases(editor, table, len(tables) == 1 and bool(right.parts), left, as_usual)
    return as_usual(editor)


def _variables(terms: tuple[Term, ...]) -> list[Variable]:
    memberships = [as_membership(term) for term in terms if not isinstance(term, Variable)]
    return [*(term for term in terms if isinstance(term, Variable)), *(each.variable for each in memberships if each)]


def _chance(editor: Editor, name: Node, given: Node, node: Node) -> list[str]:
    """`P(heads | Bias) = Bias` is Bernoulli, and `Phi(…)` is a probit."""
    function = called_function(node)
    if function and function.name == "Phi":
        return define_law(editor, name, given, node._replace(parts=(node._replace(text="probit"), *node.parts[1:])))
    return define_law(editor, name, given, call_of("bernoulli", node))


def _some_cases(
    editor: Editor, table: ContinuousTable, has_condition: bool, left: Node, as_usual: Callable[[Editor], list[str]]
) -> list[str]:
    """Rows in which the continuous parents make no difference. They are typed as if there were none."""
    if not has_condition or not table.discrete_parents:
        raise left.error(
            f"{table.name} depends on {listed(parent.name for parent in table.parents)} so far, so it needs a law",
            f"such as {table.example}; to start its table afresh, type `forget {spelled(table.name)}` first",
        )
    editor.put(CPD(table.variable, table.discrete_parents))
    as_usual(editor)
    typed = editor.network[table.name]
    if typed.parents != table.discrete_parents:
        raise left.error(
            f"every row of {table.name} must have the same discrete parents", "draw a new one first, with ->"
        )
    rows = ContinuousTable(table.variable, typed.parents, {}).with_rows(known_rows(typed))
    editor.put(table)
    return put_laws(editor, table, rows.with_parents(table.parents).laws, ())
