"""Giving a variable another name or other states, with no number lost."""

import math
from collections.abc import Sequence

from probtui.core.analysis.restating import Restatement, restated
from probtui.core.analysis.table_rows import known_rows
from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed, spelled
from probtui.core.inference.guards import is_possible
from probtui.core.learning.model import Learned
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.facts import Facts
from probtui.core.models.joint import JointPart
from probtui.core.models.temporal import TemporalModel, step_called
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Is
from probtui.core.probability.factor_node import FactorNode
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import NOW, Variable
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.propagation import Respeller, after_restating, with_formulas
from probtui.sessions.language.syntax import Node


class Subject:
    """The variable that a line edits. One in time goes by its name alone, and has three copies in the template."""

    def __init__(self, editor: Editor, variable: Variable) -> None:
        model, timeless = editor.model, variable.name.rpartition("[")[0]
        self.indexes: Sequence[str] = [""]
        self.variable = variable
        self.in_time = isinstance(model, TemporalModel) and timeless in model.steps
        if isinstance(model, TemporalModel) and self.in_time:
            self.indexes = model.indexes
            self.variable = variable._replace(name=timeless)

    @staticmethod
    def named(editor: Editor, node: Node) -> "Subject":
        step = None if editor.resolver.find_variable(node) else step_called(editor.model, node.text)
        return Subject(editor, step or editor.resolver.variable(node))

    @property
    def names(self) -> list[str]:
        """In the tables."""
        return [self.variable.name + index for index in self.indexes]

    @property
    def spelling(self) -> str:
        return spelled(self.variable.name + (NOW if self.in_time else ""))


def follow(editor: Editor, change: Restatement, network: BayesNet) -> None:
    """Take on the network that a change has led to, and bring all else into line."""
    old, parameters = editor.model, editor.state.notebook.parameters
    network = with_formulas(editor.network, network, change, parameters, editor.notes)
    if change.is_renaming and isinstance(old, Facts):
        respeller = Respeller(old.names, network.names, change, parameters)
        model: NetworkModel = Facts([respeller.fact(fact) for fact in old.facts], network)
    elif change.is_renaming and isinstance(old, Learned):
        model = old.renamed(change, network)
    else:
        model = old.with_network(network)
    respeller = Respeller(old.names, model.names, change, parameters)
    editor.adopt(after_restating(editor.state, respeller, editor.notes), model)


def restate(editor: Editor, subject: Subject, states: tuple[str, ...]) -> None:
    """Each number follows its state."""
    old = subject.variable
    if is_open(old):
        raise ProbError(f"{old.name} has no last state, so that would drop some", "to start afresh, add numbers=erase")
    change = Restatement.by_name(old, old._replace(states=states))._replace(in_time=subject.in_time)
    tables = [table for name in subject.names for table in editor.tables_with(name)]
    dropped = [state for state, place in enumerate(change.places) if place is None]
    _refuse_dropping(editor, subject, dropped, states)

    network = restated(editor.network, change)
    added = [state for state in states if state not in old.states]
    if added and any(not editor.network[name].is_blank for name in subject.names):
        editor.notes.append(f"{listed(added)} {'has' if len(added) == 1 else 'have'} probability 0.")
    if dropped and any(not table.is_blank for table in tables):
        editor.notes.append(f"Dropped {listed(old.states[state] for state in dropped)}, with any rows for that case.")
    filled = list(dict.fromkeys(table.name for table in tables if not table.is_blank))
    for name in filled:
        editor.notes.extend(_missing_rows(network[name], change))
    follow(editor, change, network)
    for name in filled:
        table = editor.network[name]
        if isinstance(table, FactorNode) and table.missing_entries:
            editor.notes.append(f"{table.name} lacks {counted(table.missing_entries, table.noun)}.")


def _missing_rows(table: CPD, change: Restatement) -> list[str]:
    """A note on the rows for the new states."""
    axes = [axis for axis, parent in enumerate(table.parents) if change.index_in(parent.name) is not None]
    added = [place for place, sources in enumerate(change.sources) if not sources]
    if not axes or not added or isinstance(table, JointPart | FactorNode):
        return []
    first = [0 for _ in table.parents]
    first[axes[0]] = added[0]
    known = [size - len(added) if axis in axes else size for axis, size in enumerate(table.shape[:-1])]
    count = math.prod(table.shape[:-1]) - math.prod(known)
    row = table.row_name(tuple(first))
    if count == 1:
        return [f"{table.name} lacks the row {row}."]
    return [f"{table.name} lacks {counted(count, 'row')}, from {row} on."]


def _refuse_dropping(editor: Editor, subject: Subject, dropped: Sequence[int], states: Sequence[str]) -> None:
    old = subject.variable
    likely = [old.states[state] for state in dropped if _has_probability(editor, subject, state)]
    if not likely:
        return
    added = [state for state in states if state not in old.states]
    if added:
        way = f"`rename {subject.spelling}={spelled(likely[0])} to {spelled(added[0])}` keeps its numbers"
    else:
        kept = next(state for state in reversed(states) if state in old.states)
        merged = ", ".join(map(spelled, [kept, *likely]))
        way = f"`merge {subject.spelling} {{{merged}}} as {spelled(kept)}` keeps the numbers"
    raise ProbError(
        f"that would drop {listed(likely)}, whose probability is not 0", f"{way}; to start afresh, add numbers=erase"
    )


def _has_probability(editor: Editor, subject: Subject, state: int) -> bool:
    """Whether a number that was given makes the state possible."""
    for name in subject.names:
        table = editor.network[name]
        if isinstance(table, JointPart):
            numbers = list(table.joint.take([state], len(table.parents)).flat)
        else:
            numbers = [row[state] for row in known_rows(table).values()]
        if all(number is None or number == 0 for number in numbers):
            continue
        follows_decision = any(above.role == "decision" for above in editor.network.ancestral([name]))
        if subject.in_time or follows_decision or is_possible(editor.network, [Is.state(table.variable, state)]):
            return True
    return False
