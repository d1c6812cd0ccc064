"""`show`: the model, or some of its tables."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from probtui.core.base.words import listed
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.derivation.arrows import cut_notes
from probtui.core.derivation.from_data.credible import credible_figures
from probtui.core.document.answers import Message
from probtui.core.document.decision_figures import decision_sentences, diagram_sentences, payoff_grid
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pictures import cut_drawing, missing_text, table_grid, table_title
from probtui.core.document.step import Claim
from probtui.core.models.bayes_net import network_of
from probtui.core.models.facts import Facts
from probtui.core.models.joint import Joint, JointPart, whole_joints
from probtui.core.models.markov_net import MarkovNet
from probtui.core.models.temporal import as_temporal, step_called
from probtui.core.models.valuing import values_text
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.draws import stated_lines
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import names_text
from probtui.core.probability.variable import labels, worlds
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.markov_display import markov_shown
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.views.graphs import view_named, view_of

_MOST_ROWS = 500  # of a table; `write` gives them all
_MOST_DRAWN = 40  # variables; more would seldom fit the width of a page

# More than these would not fit on a line.
_MOST_WORKED_CELLS = 6  # that show their calculation
_MOST_STATES = 8
_MOST_PARENTS = 12


class Show(NamedTuple):
    variables: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Show":
        return Show(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        model = context.required_model()
        if len(self.variables) == 1 and self.variables[0].kind == "name":
            view = view_named(model, self.variables[0].text)
            if view:
                return _viewed(context.state, view)
        if isinstance(model, MarkovNet):
            shown = markov_shown(context, model, self.variables)
        elif self.variables:
            shown = _tables(context.state, [_table(context, node) for node in self.variables])
        elif isinstance(model, Facts):
            shown = Message(figures=[str(fact) for fact in model.facts])
        else:
            shown = _overview(context.state)
        values = context.state.notebook.values
        return Outcome(replace(shown, notes=[*shown.notes, f"With {values_text(values)}."]) if values else shown)


def _viewed(state: State, view: str) -> Outcome:
    """The Network pane keeps to this view."""
    changed = None if view == state.notebook.view else state.with_notebook(state.notebook._replace(view=view))
    return Outcome(view_of(state, view), changed)


def _table(context: CommandContext, node: Node) -> CPD:
    """In a model in time, a name with no time means the table of every step."""
    model = context.state.model
    if step := step_called(model, node.text):
        return as_temporal(model).network[step.name]
    variable = context.resolver.variable(node)
    return network_of(model, [variable])[variable.name]


def _tables(state: State, tables: Sequence[CPD]) -> Message:
    figures: list[Claim] = []
    joints = whole_joints(list(state.network)) if any(isinstance(table, JointPart) for table in tables) else {}
    for joint, parts in joints.items():
        if any(table in parts for table in tables):
            figures += _joint_figures(joint)
    for table in tables:
        if isinstance(table, JointPart) and table.source in joints:
            continue
        if table.role != "chance":
            figures += _node_figures(state, table)
            continue
        stated = stated_lines(table, state.model.names.hands)[:_MOST_ROWS]
        figures += [line for line in stated if line not in figures]
        if not table.is_wide:
            figures += _table_figures(table)
    notes = []
    for intervention in state.evidence.interventions:
        if any(table.variable == intervention.variable for table in tables):
            notes.append(f"While {intervention} stands, the table of {intervention.variable.name} is not used.")
    return Message(figures=figures, notes=notes)


def _node_figures(state: State, table: CPD) -> list[Claim]:
    """Of a decision or a utility."""
    if isinstance(table, Decision):
        return [*decision_sentences(InfluenceDiagram(state.network), table)]
    figures: list[Claim] = [Marked(table_title(table), "heading")]
    if table.formula:
        figures.append(f"{table.name} := {table.formula}")
    if isinstance(table, Utility) and len(table.terms) <= 1:
        figures.append(payoff_grid(table, _MOST_ROWS))
    return figures


def _table_figures(table: CPD) -> list[Claim]:
    """A named distribution says all that a wide table of its numbers would."""
    heading = Marked(table_title(table), "heading")
    if isinstance(table, ContinuousTable):
        return [heading, *islice(table.lines(readable), _MOST_ROWS), *filter(None, [missing_text(table)])]
    lines = table.lines()[:_MOST_ROWS] if isinstance(table, NamedTable) else []
    if any(map(is_open, table.family)) and (lines or table.formula):
        return [heading, *(lines or [f"{table.name} := {table.formula}"]), f"States: {_states_text(table)}"]
    if isinstance(table, NamedTable) and table.variable.size > _MOST_STATES and not table.typed:
        return [heading, *lines, *filter(None, [missing_text(table)])]
    is_worked = table.variable.size <= _MOST_WORKED_CELLS and not lines
    return [heading, *lines, table_grid(table, most=_MOST_ROWS, working=is_worked), *credible_figures(table)]


def _joint_figures(joint: Joint) -> list[Claim]:
    cells = islice(zip(worlds(joint.variables), joint.cells), _MOST_ROWS)
    rows: list[list[Cell]] = [[*labels(joint.variables, world), cell or 0] for world, cell in cells]
    header = [*(variable.name for variable in joint.variables), "P"]
    return [Marked(joint.name, "heading"), Grid(header, rows, len(joint.cells) - len(rows))]


def _states_text(table: CPD) -> str:
    if table.role == "utility":
        return "(a utility)"
    if table.role == "decision":
        return f"{listed(table.variable.states, 'or', _MOST_STATES)} (a decision)"
    if table.variable.is_continuous:
        return "continuous"
    if not is_open(table.variable):
        return listed(table.variable.states, "or", _MOST_STATES)
    if isinstance(table, NamedTable) and table.named:
        first = min(row.distribution.first for row in table.named.values())
        return f"{first}, {first + 1}, {first + 2}, … with no end"
    return f"the values of {table.formula}" if table.formula else "whole numbers, with no end"


def _overview(state: State) -> Message:
    network, interventions = network_of(state.model, state.evidence.horizon()), state.evidence.interventions
    fixed = {item.variable: item.state for item in interventions if item.state is not None}
    joints = whole_joints(list(network))
    if not fixed and [len(parts) for parts in joints.values()] == [len(network)]:
        return Message(figures=_joint_figures(next(iter(joints))))
    rows = []
    for table in network:
        parents = ", ".join(network.parents(table.name)[:_MOST_PARENTS])
        if table.is_wide and table.parents:
            parents = names_text(table.parents)
        if parents and table.variable in fixed:
            parents += " (cut)"
        rows.append((Marked(table.name, "name"), _states_text(table), parents))
    listing = Grid(["variable", "states", "parents"], rows)
    is_drawn = len(network) <= _MOST_DRAWN and not any(table.is_wide for table in network)
    figures: list[Claim] = [cut_drawing(network, fixed), listing] if is_drawn else [listing]
    figures += [line for hand in network.names.hands for line in hand.lines()[:_MOST_ROWS]]
    notes = [
        f"{joint.name} is one table: the arrows among its variables are only the chain rule's." for joint in joints
    ]
    if isinstance(state.model, InfluenceDiagram):
        notes += diagram_sentences(state.model)
    if state.notebook.hidden:
        notes.append(f"Hidden: {listed(state.notebook.hidden)}.")
    if len(network) > _MOST_DRAWN:
        notes.append(f"{len(network):,} variables are too many to draw here. The app's Network pane shows them all.")
    return Message(figures=figures, notes=[*notes, *cut_notes(network, interventions)])
