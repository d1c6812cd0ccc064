"""`potential`, `A -- B` and `moralise`: building a Markov network."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from probtui.core.analysis.moralising import as_potential, moralised
from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed, spelled
from probtui.core.document.answers import said
from probtui.core.models.markov_net import Edge, PotentialNode, as_markov
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.arrows import crossed_links_notes, refuse_as_new_name
from probtui.sessions.commands.editing.declaring import variable_names
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.node_lines import NodeLine
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class DeclarePotential(NamedTuple):
    line: NodeLine

    @staticmethod
    def parse(parser: Parser) -> "DeclarePotential":
        return DeclarePotential(NodeLine.parse(parser, "potential Friends(A, B) = <30, 5, 1, 10>"))

    def run(self, context: CommandContext) -> Outcome:
        editor, line = markov_editor(context), self.line
        name, new = _timeless_name(editor, line.name), []
        for node in line.arguments.parts if line.arguments else ():
            if node.kind in ("name", "string") and not editor.network.names.find_states(node.text):
                is_new = not editor.resolver.find_variable(node)
                variable = _declared(context, editor, node)
                if is_new:
                    new.append(variable.name)
        if new:
            editor.notes.append(f"New, and true or false: {listed(new)}.")
        old = editor.network[name] if name in editor.network else PotentialNode(name, ())
        if not isinstance(old, PotentialNode):
            raise line.name.error(f"{name} is a variable", f"choose another name, such as phi({spelled(name)})")
        old.variable.checked()
        if not line.arguments and not line.body and not old.parents:
            raise line.name.error("a potential needs its variables", f"as in potential {spelled(name)}(A, B) = <…>")
        return editor.outcome(line.put(editor, old))


class Edges(NamedTuple):
    groups: Sequence[Sequence[Node]]

    @staticmethod
    def parse(parser: Parser) -> "Edges":
        for token in parser.tokens:
            if token.sign in ("->", "<-", "<", ">"):
                hint = "an arrow is A -> B, and an edge A -- B"
                raise ProbError("a network has arrows or undirected edges, not both", hint, (token.start, token.end))
        signs = parser.edge_signs()
        starts = [parser.next.start, *(end for _, end in signs)]
        ends = [*(start for start, _ in signs), parser.tokens[-1].start]
        groups = []
        for start, end in zip(starts, ends):
            part = parser.part(start, max(start, end))
            groups.append(variable_names(part))
            part.finish()
        parser.skip_rest()
        return Edges(groups)

    def run(self, context: CommandContext) -> Outcome:
        limits.LINKS_IN_A_LINE.check(sum(len(left) * len(right) for left, right in pairwise(self.groups)))
        editor = markov_editor(context)
        groups = [[_declared(context, editor, node) for node in group] for group in self.groups]
        for left, right in pairwise(groups):
            for ends in product(left, right):
                editor.put(Edge.between(editor.network, *ends))
        editor.notes += crossed_links_notes(self.groups, ["--"] * (len(groups) - 1))
        return editor.outcome(" -- ".join(", ".join(variable.name for variable in group) for group in groups) + ".")


class Moralise(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Moralise":
        return Moralise()

    def run(self, context: CommandContext) -> Outcome:
        model, state = context.required_model(), context.state
        if not model.is_directed:
            return Outcome(said("This is a Markov network already."))
        if isinstance(model, TemporalModel) or model.has_propositions:
            raise ProbError(f"only a Bayesian network can be moralised, and this is {model.kind}")
        if any(standing.interventions for standing in (state.evidence, *state.notebook.scenarios.values())):
            raise ProbError("do() cuts arrows, and a Markov network has none", "drop the interventions first")
        network = context.network
        markov = moralised(network)
        married = [
            f"{first} -- {second}"
            for first, second in markov.edges
            if first not in network.parents(second) and second not in network.parents(first)
        ]
        notes = [f"This is now a Markov network with {counted(len(markov.edges), 'edge')}."]
        if markov.potentials:
            notes.append(f"Its potentials are the tables, as {listed(each.name for each in markov.potentials)}.")
        if married:
            notes.append(f"Parents of one child are joined: {listed(married)}.")
        return Outcome(said(*notes), state._replace(model=markov))


def put_function(editor: Editor, table: CPD) -> None:
    """`X := …` is a potential that is 1 where X has that value, and else 0. So neither Z nor the others change."""
    network, name = editor.network, f"phi_{table.name}"
    holding = network.children_of(table.name)
    if any(other != name for other in holding):
        raise ProbError(
            f"{table.name} is tied to others already, by a potential or an edge",
            "choose a new name; a constraint is a potential, as in potential Same(A, B) := A = B",
        )
    if name not in holding:
        name = as_markov(editor.model).unused_name(name)
    editor.put(as_potential(table, name))
    editor.notes.append(f"The potential {name} says so: it is 1 where that holds, and 0 elsewhere.")


def markov_editor(context: CommandContext) -> Editor:
    editor = Editor(context.state)
    editor.adopt(editor.state, as_markov(editor.model))
    return editor


def _timeless_name(editor: Editor, node: Node) -> str:
    if node.kind != "string" and node.text.replace(" ", "").endswith(("[t]", "[t-1]", "[t+1]")):
        raise node.error("a Markov network has no time", "declare a variable for each step, as X1 and X2")
    return editor.names_over_time(node)[0]


def _declared(context: CommandContext, editor: Editor, node: Node) -> Variable:
    """A new name is true or false."""
    name = _timeless_name(editor, node)
    variable = editor.resolver.find_variable(node)
    if variable is None:
        if node.kind != "string" and "-" in name.split():
            raise node.error("an edge has two dashes", "as in A -- B")
        refuse_as_new_name(context, editor.resolver, node)
        variable = Variable(name).checked()
        editor.declare(variable)
    if editor.network[variable.name].role != "chance":
        raise node.error(f"{variable.name} is a potential, and a variable is needed here")
    return variable
