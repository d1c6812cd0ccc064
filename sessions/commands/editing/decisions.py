"""`decision`: declaring a choice, which makes the model an influence diagram."""

from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.decisions.diagram import InfluenceDiagram, with_decisions
from probtui.core.decisions.expected_loss import LOSSES_UNUSED
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.facts import Facts
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import Declare
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class DeclareDecision(NamedTuple):
    declaration: Declare
    has_options: bool

    @staticmethod
    def parse(parser: Parser) -> "DeclareDecision":
        has_options = any(token.sign in ("in", "=", ":", "{") for token in parser.tokens)
        return DeclareDecision(Declare.parse(parser), has_options)

    def run(self, context: CommandContext) -> Outcome:
        editor = diagram_editor(context)
        names = [node_name(editor, node) for node in self.declaration.names]
        for node, name in zip(self.declaration.names, names):
            if name in editor.network:
                with node.blamed():
                    _make_a_decision(editor, editor.network[name])
            if self.has_options or name not in editor.network:  # with no options, a variable keeps its states
                self.declaration.declare(context, editor, node, "decision")
            _make_a_decision(editor, editor.network[name])
        options = {name: listed(editor.network[name].variable.states, "or") for name in names}
        return editor.outcome(*(f"{name} is a decision: {text}." for name, text in options.items()))


def _make_a_decision(editor: Editor, table: CPD) -> None:
    name = spelled(table.name)
    if table.role == "utility":
        raise ProbError(f"{table.name} is a utility", f"choose another name, or `delete {name}` first")
    if not table.is_blank:
        raise ProbError(f"{table.name} has probabilities, and a decision has none", f"`forget {name}` erases them")
    put_node(editor, Decision(table.variable, table.parents))


def diagram_editor(context: CommandContext) -> Editor:
    """For a line that adds a decision or a utility."""
    editor = Editor(context.state)
    model = editor.model
    if isinstance(model, TemporalModel | Facts) or not model.is_directed:
        raise ProbError(f"{model.kind} cannot have decisions or utilities", "`loss` and `decide` work on any model")
    if not isinstance(model, BayesNet | InfluenceDiagram):
        editor.notes.append(f"This was {model.kind}. As an influence diagram it keeps only the tables.")
    if context.state.notebook.losses and not isinstance(model, InfluenceDiagram):
        editor.notes.append(LOSSES_UNUSED)
    return editor


def node_name(editor: Editor, node: Node) -> str:
    name, *later = editor.names_over_time(node)
    if later:
        raise node.error("an influence diagram has no time", "declare a node for each step, as Move1 and Move2")
    return name


def put_node(editor: Editor, table: CPD) -> None:
    editor.put(table)
    editor.adopt(editor.state, with_decisions(editor.network))
