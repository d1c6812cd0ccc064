"""Drawing arrows: `A -> B`."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from probtui.core.analysis.table_rows import with_more_parents
from probtui.core.base import limits
from probtui.core.base.words import listed
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import BEFORE, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import refuse_stray_mark, variable_names
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.lost_rules import lost_rule_notes
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

_LISTED_LINKS = 8  # enough to show the pattern


class Arrows(NamedTuple):
    groups: Sequence[Sequence[Node]]
    signs: Sequence[str]  # → or ←, between each group and the next

    @staticmethod
    def parse(parser: Parser) -> "Arrows":
        groups, signs = [variable_names(parser)], []
        while parser.at("->", "<-") or (parser.at("<") and parser.ahead().sign == "-"):
            sign = parser.advance().sign
            if sign == "<":
                parser.advance()
            signs.append("→" if sign == "->" else "←")
            groups.append(variable_names(parser))
        return Arrows(groups, signs)

    def run(self, context: CommandContext) -> Outcome:
        limits.LINKS_IN_A_LINE.check(sum(len(left) * len(right) for left, right in pairwise(self.groups)))
        editor = Editor(context.state)
        for node in (node for group in self.groups for node in group):
            if not editor.resolver.find_variable(node):
                refuse_as_new_name(context, editor.resolver, node)
                for name in editor.names_over_time(node._replace(text=node.text.replace("[t-1]", "[t]"))):
                    editor.declare(Variable(name).checked())
        for sign, (left, right) in zip(self.signs, pairwise(self.groups)):
            sources, targets = (left, right) if sign == "→" else (right, left)
            for node in targets:
                _add_parents(editor, node, editor.resolver.variables(sources))
        editor.notes += crossed_links_notes(self.groups, self.signs)
        first, *others = (", ".join(node.text for node in group) for group in self.groups)
        return editor.outcome(" ".join([first, *map(" ".join, zip(self.signs, others))]) + ".")


def _add_parents(editor: Editor, node: Node, more: Sequence[Variable]) -> None:
    table = editor.network[editor.resolver.variable(node).name]
    new = [parent for parent in more if parent not in table.parents]
    if not new:
        return
    with node.blamed():
        editor.network.with_table(CPD(table.variable, (*table.parents, *new)))  # a cycle is the greater fault
        editor.refuse_unfinished_joint([table])
        if any(parent.name.endswith(BEFORE) for parent in new):
            editor.keep_first_table(table.name)
        editor.put(with_more_parents(table, new))
    if table.role == "decision":
        editor.notes.append(f"{table.name} is decided knowing {listed(editor.network.parents(table.name))}.")
    if not table.is_blank and any(parent.is_continuous for parent in new):
        editor.notes.append(
            f"{table.name} gives no weight yet to {listed(parent.name for parent in new)}, so no answer has changed."
        )
    elif not table.is_blank:
        editor.notes.append(
            f"The numbers of {table.name} are the same for each state of {listed(parent.name for parent in new)}, "
            "so no answer has changed."
        )
    editor.notes += lost_rule_notes(table, editor.network[table.name])


def crossed_links_notes(groups: Sequence[Sequence[Node]], signs: Sequence[str]) -> list[str]:
    """`A -> B, C -> D` is a diamond, though it looks like a list of two arrows."""
    if all(len(group) == 1 for group in groups[1:-1]):
        return []
    links = [
        f"{first.text} {sign} {second.text}"
        for sign, (left, right) in zip(signs, pairwise(groups))
        for first, second in product(left, right)
    ]
    drawn = listed(links, most=_LISTED_LINKS)
    return [f"Commas list variables, so that is {drawn}. For separate links, type a line for each."]


def refuse_as_new_name(context: CommandContext, resolver: Resolver, node: Node) -> None:
    """Arrows declare the names that are new, so a word that was meant otherwise must not become part of one."""
    if node.kind == "string":
        return
    refuse_stray_mark(context, node)
    if " and " in node.text and not context.session.is_recorded:
        raise node.error(f"{node.text} would be one variable", "list several with commas, or put the name in quotes")
    word, _, rest = node.text.partition(" ")
    if word.islower() and resolver.names.find_variables(rest):
        raise node.error(
            f"no command is called {word}, and no variable {node.text}",
            f'`remove A -> B` takes an arrow away; for a new variable, write "{node.text}" in quotes',
        )
    name, bracket, index = node.text.partition("[")
    if bracket and index not in ("t]", "t-1]"):
        with node.blamed():
            resolver.names.refuse_timeless(name, node.text)
