"""What follows `utility` or `potential`: a name, its variables, and its numbers as a table or by a formula."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, printable, spelled
from probtui.core.document.decision_figures import payoff_text
from probtui.core.probability.conditional import Term
from probtui.core.probability.cpd import check_size
from probtui.core.probability.factor_node import FORBIDDEN, FactorNode
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.commands.editing.declaring import variable_name
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.lost_rules import lost_rule_notes
from probtui.sessions.commands.editing.table_syntax import (
    Condition,
    covered_rows,
    flattened,
    named_states,
    names_a_state,
    read_body,
    to_go,
)
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.language.utility_formulas import formula_node

_FORBIDDEN_WORDS = ("forbidden", "-inf", "-∞", "-oo", "-infinity")


class NodeLine(NamedTuple):
    name: Node
    arguments: Node | None  # variables, or states of them; with no brackets, those that it has already
    body: Node | None
    formula: str = ""  # the body as it was typed, if it follows :=

    @staticmethod
    def parse(parser: Parser, example: str) -> "NodeLine":
        name, arguments = variable_name(parser), None
        if parser.accept("("):
            start = parser.next.start
            arguments = parser.node("side", start, *([] if parser.at(")") else parser.events()))
            parser.expect(")")
        if parser.at_end:
            return NodeLine(name, arguments, None)
        if parser.accept(":="):
            start = parser.next.start
            expression = parser.event()
            return NodeLine(name, arguments, expression, printable(parser.typed_since(start)))
        parser.expect("=", f"as in {example}")
        body = read_body(parser)
        if body.kind not in ("cell", "list") or body.rescales:
            raise body.node.error("expected the numbers", f"as in {example}; a formula follows :=")
        return NodeLine(name, arguments, body.node)

    def put(self, editor: Editor, old: FactorNode) -> str:
        """Put the node that the line makes of the old one. Returns what to say of it."""
        condition: Condition = dict.fromkeys(old.parents)
        if self.arguments:
            condition = named_states([_term(editor, node) for node in self.arguments.parts], self.arguments)
        with (self.arguments or self.name).blamed():
            if self.body and self.formula:
                new = self._by_formula(editor, old, condition, self.body)
            elif self.body:
                new = _with_numbers(editor, old, condition, self.body)
            else:
                new = _with_parents(old, condition)
            editor.put(new)
        if dropped := [parent.name for parent in old.parents if parent not in new.parents]:
            editor.notes.append(f"{new.name} no longer depends on {listed(dropped)}.")
        if names_a_state(condition):
            editor.notes += lost_rule_notes(old, new)
        return self._said(new, condition)

    def _by_formula(self, editor: Editor, old: FactorNode, condition: Condition, expression: Node) -> FactorNode:
        if names_a_state(condition):
            raise ProbError(f"a formula gives every {old.noun}, so name no state in the brackets")
        for node in expression.descendants():
            if isinstance(editor.network.tables.get(node.text), FactorNode):
                hint = "utilities add already" if old.role == "utility" else "potentials multiply already"
                raise node.error(f"{node.text} is a {old.role}, so no formula can read it", hint)
        new = formula_node(old, expression, self.formula, editor.resolver)
        if not self.arguments:
            return new
        if unlisted := [parent.name for parent in new.parents if parent not in condition]:
            raise ProbError(f"the formula reads {listed(unlisted)} too", "add to the brackets, or leave them out")
        return old.of_terms(new.name, list(condition), new.terms, new.formula)

    def _said(self, node: FactorNode, condition: Condition) -> str:
        parents = listed(parent.name for parent in node.parents)
        said = f"{node.name} is a {node.role}" + (f" of {parents}." if parents else ".")
        if self.body and None not in condition.values() and not (self.formula and parents):
            (index,) = covered_rows(node, condition)
            said = f"{node.row_name(index)} = {payoff_text(node.entries[index])}"
        return said + to_go(node.missing_entries, node.noun)


def _term(editor: Editor, node: Node) -> Term:
    """A variable's exact name stands for all its states, even where a question would take `rain` as an event."""
    return editor.network[node.text].variable if node.text in editor.network else editor.resolver.term(node)


def _with_parents(old: FactorNode, condition: Condition) -> FactorNode:
    """For a line that does not give every payoff, and so must lose none."""
    parents = list(condition)
    if set(parents) == set(old.parents):
        return old
    if not old.is_blank:
        now = f"depends on {listed(parent.name for parent in old.parents)}" if old.parents else "is constant"
        raise ProbError(
            f"{old.name} {now} so far, and every {old.noun} must have the same variables",
            f"an arrow into it keeps its payoffs, and `forget {spelled(old.name)}` erases them"
            if old.role == "utility"
            else "give all its numbers at once, or choose another name",
        )
    return old.blank(old.variable, parents)


def _with_numbers(editor: Editor, old: FactorNode, condition: Condition, body: Node) -> FactorNode:
    """Those for every world of the bare variables, the last varying fastest."""
    bare = [parent for parent, state in condition.items() if state is None]
    check_size(list(condition))
    node = old.blank(old.variable, bare) if len(bare) == len(condition) else _with_parents(old, condition)
    numbers = [_entry(editor, old, item) for item in flattened(body, bare)]
    if len(numbers) != world_count(bare):
        raise _miscounted(body, old, bare, len(numbers))
    entries = node.entries.copy()
    for index, number in zip(covered_rows(node, condition), numbers):
        entries[index] = number
    return type(old)(old.name, node.parents, entries)


def _entry(editor: Editor, old: FactorNode, node: Node) -> Number | None:
    if node.kind == "?":
        return None
    word = node.text.replace(" ", "").replace("−", "-")
    is_parameter = word.removeprefix("-") in editor.state.notebook.parameters
    if old.role == "utility" and word.lower() in _FORBIDDEN_WORDS and not is_parameter:
        return FORBIDDEN
    try:
        return editor.number(node)
    except ProbError as error:
        if any(editor.resolver.find_variable(part) for part in node.descendants() if part.kind == "name"):
            error.hint = "a formula of variables follows := in place of ="
        elif old.role == "utility" and error.message.startswith("expected a number"):
            error.hint = "a payoff is a number, a parameter, or the word forbidden"
        raise


def _miscounted(body: Node, old: FactorNode, bare: Sequence[Variable], count: int) -> ProbError:
    hint = f"name what it depends on, as in {old.role} {spelled(old.name)}(Umbrella, Weather) = <…>"
    if bare:
        hint = f"one for each case of {listed(parent.name for parent in bare)}, the last varying fastest"
    return body.error(f"{old.name} needs {counted(world_count(bare), old.noun)} here, not {count}", hint)
