"""`delete`, `remove`, `merge` and `reverse`: edits whose new tables are worked out from the old model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from probtui.core.analysis.divergence import forgotten_bits
from probtui.core.analysis.restating import Restatement
from probtui.core.analysis.reversal import Reversal, with_reversed_arrow
from probtui.core.analysis.surgery import with_merged_states, without_arrow, without_variable
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, printable
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.derivation.structure.surgery import reversal_steps
from probtui.core.document.answers import Working
from probtui.core.document.hints import hinted
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.fact_statements import variables_in
from probtui.core.models.facts import Facts
from probtui.core.models.markov_net import MarkovNet
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.draws import refuse_wide
from probtui.core.probability.variable import NOW, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.arrow_costs import ranked_arrows
from probtui.sessions.commands.editing.arrows import Arrows
from probtui.sessions.commands.editing.declaring import variable_name
from probtui.sessions.commands.editing.diagram_edits import knowledge_notes, refuse_reversing
from probtui.sessions.commands.editing.draw_edits import without_draw
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.lost_rules import lost_rule_notes
from probtui.sessions.commands.editing.markov_edits import delete_node, remove_edge
from probtui.sessions.commands.editing.potentials import Edges
from probtui.sessions.commands.editing.propagation import after_deleting
from probtui.sessions.commands.editing.restating import Subject, follow
from probtui.sessions.commands.editing.surgery_report import (
    has_missing_rows,
    named_rows,
    surgery_outcome,
    weighing_mode,
    with_let_values,
)
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Arrow(NamedTuple):
    parent: Node
    child: Node

    @staticmethod
    def parse(parser: Parser, command: str) -> "Arrow":
        groups, signs = Arrows.parse(parser)
        first = groups[0][0]
        if len(signs) != 1 or any(len(group) > 1 for group in groups):
            hint = f"`delete {first.text}` takes a variable away" if command == "remove" and not signs else None
            raise first.error(f"{command} takes one arrow", hint or f"as in {command} Rain -> Train")
        return Arrow(first, groups[1][0]) if signs == ["→"] else Arrow(groups[1][0], first)

    def ends(self, editor: Editor) -> tuple[Variable, Variable]:
        if not editor.model.is_directed:
            raise ProbError(
                "a Markov network has no arrows", "to take an edge away, name it as in `remove A -- B`", self.span
            )
        parent, child = editor.resolver.variable(self.parent), editor.resolver.variable(self.child)
        parents = editor.network.parents(child.name)
        if parent.name not in parents:
            hint = f"{child.name} depends on {listed(parents)}" if parents else f"{child.name} has no parents"
            if child.name in editor.network.parents(parent.name):
                hint = f"there is one from {child.name} to {parent.name}"
            raise ProbError(f"there is no arrow from {parent.name} to {child.name}", hint, self.span)
        return parent, child

    @property
    def span(self) -> tuple[int, int]:
        ends = (*self.parent.span, *self.child.span)
        return min(ends), max(ends)


class Remove(NamedTuple):
    arrow: Arrow | None
    edge: Edges | None = None

    @staticmethod
    def parse(parser: Parser) -> "Remove":
        if parser.edge_signs():
            return Remove(None, Edges.parse(parser))
        return Remove(None if parser.at_end else Arrow.parse(parser, "remove"))

    def run(self, context: CommandContext) -> Outcome:
        if self.edge:
            return remove_edge(Editor(context.state), self.edge.groups)
        if not self.arrow:
            return Outcome(ranked_arrows(context))
        editor = Editor(context.state)
        parent, child = self.arrow.ends(editor)
        editor.refuse_unfinished_joint([editor.network[child.name]])
        refuse_wide([editor.network[child.name]], "removing an arrow")
        surgery = without_arrow(editor.network, parent, child, weighing_mode(context))
        editor.network = surgery.after
        if editor.network[child.name].role == "decision":
            editor.notes += knowledge_notes(InfluenceDiagram(editor.network), child.name, parent)
        arrow = f"{parent.name} → {child.name}"
        return surgery_outcome(
            context, editor, [surgery], f"remove {arrow}", f"Removed {arrow}.", "The joint distribution"
        )


class Delete(NamedTuple):
    name: Node

    @staticmethod
    def parse(parser: Parser) -> "Delete":
        name = variable_name(parser)
        if "--" in name.text and name.kind != "string":
            raise name.error("delete takes a variable or a potential", "`remove A -- B` takes an edge away")
        if parser.at("->", "<-", ","):
            hint = "delete them one by one" if parser.at(",") else "`remove A -> B` takes an arrow away"
            raise parser.unexpected("the end of the line", hint)
        return Delete(name)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        subject, model = Subject.named(editor, self.name), editor.model
        if isinstance(model, MarkovNet):
            return delete_node(editor, model, self.name)
        name, surgeries = subject.variable.name, []
        if fewer := without_draw(editor.network, subject.variable):
            editor.adopt(after_deleting(editor.state, fewer.names, editor.notes), model.with_network(fewer))
            return editor.outcome(f"Deleted {name}. By symmetry, the other draws are distributed as they were.")
        for copy in reversed(subject.names):  # in time, its own transition goes first
            if editor.network.children_of(copy):
                refuse_wide(editor.tables_with(copy), f"deleting {name}")
            editor.refuse_unfinished_joint(editor.tables_with(copy))
            surgeries.append(without_variable(editor.network, editor.network[copy].variable, weighing_mode(context)))
            editor.network = surgeries[-1].after
        if isinstance(model, Facts):
            for fact in model.facts:
                if subject.variable in variables_in(fact):
                    raise self.name.error(f"the fact {fact} speaks of {name}", "`undo` takes back a fact")
            model = Facts(model.facts, editor.network)
        elif isinstance(model, TemporalModel) and list(model.steps) == [name] and subject.in_time:
            model = editor.network
        else:
            model = editor.model
        editor.adopt(after_deleting(editor.state, model.names, editor.notes), model)
        said = f"Deleted {name}."
        return surgery_outcome(context, editor, surgeries, f"delete {name}", said, "The joint distribution of the rest")


class Merge(NamedTuple):
    name: Node
    states: Sequence[Node]
    new: Node

    @staticmethod
    def parse(parser: Parser) -> "Merge":
        example = "as in merge Rain {light, heavy} as wet"
        name = variable_name(parser)
        parser.accept("in")
        parser.expect("{", example)
        states = parser.separated(lambda: parser.label("a state", (",", "}")))
        parser.expect("}", example)
        parser.expect("as", example)
        return Merge(name, states, parser.label("the new state's name"))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        if not editor.model.is_directed:
            hint = "declare it again with numbers=erase, and type its potentials for the new states"
            raise ProbError("merging states would change the edges of a Markov network, so it is not offered", hint)
        subject, name = Subject.named(editor, self.name), printable(self.new.text)
        old = subject.variable
        states = sorted({editor.resolver.state(old, node) for node in self.states})
        if len(states) == 1:
            raise self.states[0].error("merging needs two states or more", "`rename` gives one state another name")
        if name in old.states and old.states.index(name) not in states:
            raise self.new.error(f"{old.name} has a state called {name} already", "list it too, or choose another name")
        change = Restatement.merging(old, states, name)._replace(in_time=subject.in_time)
        with self.new.blamed():
            change.new.checked()
        network, surgeries = editor.network, []
        for index in reversed(subject.indexes):  # in time, the chances add up before the rows are compared
            editor.refuse_unfinished_joint(editor.tables_with(old.name + index))
            refuse_wide(editor.tables_with(old.name + index), "merging")
            surgeries.append(with_merged_states(network, change.at(index), weighing_mode(context)))
            network = surgeries[-1].after
        if not subject.in_time:
            editor.notes += _forgotten(context, editor.network, change)
        follow(editor, change, network)
        merged = [old.states[state] for state in states]
        title = f"merge {old.name} {{{', '.join(merged)}}} as {name}"
        said = f"Merged {listed(merged)}: {old.name} can be {listed(change.new.states, 'or')}."
        return surgery_outcome(context, editor, surgeries, title, said, "Over the new states, the joint distribution")


def _forgotten(context: CommandContext, network: BayesNet, change: Restatement) -> list[str]:
    """A note on what the merged variable no longer says of itself, where there are the numbers for one."""
    with suppress(ProbError):
        bits = forgotten_bits(with_let_values(context, network), change)
        return [f"{change.old.name} itself has lost {bits:.4f} bits of entropy."]
    return []


class Reverse(NamedTuple):
    arrow: Arrow

    @staticmethod
    def parse(parser: Parser) -> "Reverse":
        return Reverse(Arrow.parse(parser, "reverse"))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        parent, child = self.arrow.ends(editor)
        names = [parent.name, child.name]
        refuse_reversing(editor.network, *names)
        editor.refuse_unfinished_joint(editor.network[name] for name in names)
        refuse_wide((editor.network[name] for name in names), "reversing an arrow")
        model = editor.model
        if isinstance(model, TemporalModel):
            if parent.name.rpartition("[")[2] != child.name.rpartition("[")[2]:
                raise ProbError("only an arrow within one time can be reversed", span=self.arrow.span)
            if parent.name.endswith(NOW) and not all(model.starts_like_a_step(n.removesuffix(NOW)) for n in names):
                editor.keep_first_table(parent.name)
                editor.keep_first_table(child.name)
        with self.arrow.child.blamed():
            reversal = with_reversed_arrow(editor.network, parent, child)
        editor.network = reversal.after

        outcome = editor.outcome(*_reversal_notes(reversal))
        if all(reversal.before[name].is_blank for name in names) or reversal.before[child.name].has_laws:
            return outcome
        title = f"reverse {parent.name} → {child.name}"
        working = Working(lambda: reversal_steps(reversal, context.mode))
        return outcome._replace(answer=replace(outcome.answer, title=title, working=working), asked_in=context.state)


def _reversal_notes(reversal: Reversal) -> list[str]:
    parent, child = names = [reversal.parent.name, reversal.child.name]
    before = [reversal.before[name] for name in names]
    after = [reversal.after[name] for name in names]
    notes = [f"Reversed it: {child} → {parent}."]
    for name in names:
        known = {*reversal.before.parents(name), *names}
        gained = [other for other in reversal.after.parents(name) if other not in known]
        if gained:
            notes.append(f"{name} now depends on {listed(gained)} too.")
    if all(table.is_blank for table in before):
        return notes
    notes += [line for table in after if isinstance(table, ContinuousTable) for line in table.lines(readable)]
    lacking = [table.name for table in after if has_missing_rows(table)]
    if lacking:
        notes.append(hinted(f"Rows of {listed(lacking)} rest on missing ones, and are missing", "`undo` goes back"))
    else:
        notes.append("The joint distribution is as it was.")
    if reversal.impossible:
        rows = named_rows(reversal.after[parent], reversal.impossible)
        notes.append(f"The case of {rows} cannot occur, so there {parent} keeps its old row.")
    for old, new in zip(before, after):
        notes += lost_rule_notes(old, new)
    return notes
