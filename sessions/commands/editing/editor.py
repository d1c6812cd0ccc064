"""Editing a model's tables. For a model in time they are its template's, so no command needs to know of time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeGuard

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.base.words import listed, printable, spelled
from probtui.core.document.answers import said
from probtui.core.models import joint, noisy_or, temporal
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import NOW, Variable, split_time
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.editing import diagram_edits, draw_edits, propagation
from probtui.sessions.language.constants import constant
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.spellings import with_index
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State


class Editor:
    """One line's edits, made one at a time. `outcome` gives the state with them all."""

    def __init__(self, state: State, nodes: Iterable[Node] = ()) -> None:
        """The times that the line's `nodes` name say where time starts, and which way it looks."""
        if not isinstance(state.model, NetworkModel):
            raise ProbError(f"that edits a Bayesian network, and this is {state.model.kind}", "type `new` first")
        indexes = {index for node in nodes for index in _indexes(node)}
        self.state = state
        self._model = _starting_at_first_table(state, state.model, indexes)
        self._looks_ahead = "t+1" in indexes
        self._start = self._model.start if _is_in_time(self._model) else None  # of time, if there is any
        self._has_redeclared = False
        self.network = self._before = self._model.network
        self.notes: list[str] = []

    @property
    def resolver(self) -> Resolver:
        model, parameters = self._model, self.state.notebook.parameters
        if not _is_in_time(model):
            return Resolver(self.network.names, parameters)
        names = model.editing_names if self.network is model.network else self.network.names
        return Resolver(names, parameters, looks_ahead=self._looks_ahead)

    def number(self, node: Node) -> Number:
        return constant(node, self.state.notebook.parameters)

    def put(self, table: CPD) -> None:
        for member in table.family:
            _refuse_tally(member)
        if table.role == "chance" and table.name in self.network:
            self.refuse_other_roles(self.network[table.name])
        self._model.admit(table)
        if not table.has_laws and table.has_continuous:
            table = _with_no_laws_yet(table)
        self.network = self.network.with_table(table)

    def names_over_time(self, node: Node) -> list[str]:
        """`X[t]` stands for three variables of the template. Any other name is just itself."""
        name = printable(node.text)
        if node.kind == "string":
            return [name]
        if name.startswith(("+", "-", "¬", "~", "!")):
            raise node.error(f"{name} is an event, and a variable is needed here", f"write {name[1:].upper()}")
        if not name.replace(" ", "").endswith(NOW):
            self._refuse_later_time(node, name)
            return [name]
        timeless = name.rpartition("[")[0].strip()
        timed = filter(None, map(split_time, self.network.tables))
        times = [time for other, time in timed if other == timeless]  # as after `X[1] ~ …`
        if self._start is None:
            self._start = min(times, default=0)
        if strays := [f"{timeless}[{time}]" for time in times if time != self._start]:
            raise node.error(
                f"{strays[0]} is a variable of its own so far, and time starts at {self._start}",
                "`rename` it or `delete` it first",
            )
        return [timeless + index for index in temporal.TemporalModel(BayesNet(), self._start).indexes]

    def _refuse_later_time(self, node: Node, name: str) -> None:
        """Where there is an X[t], X[3] is a copy of it, and must not be declared as a variable of its own."""
        timed = split_time(name)
        if not timed or name in self.network:
            return
        model = self.model
        if _is_in_time(model):
            with node.blamed():
                model.editing_names.refuse_timeless(timed[0], name)

    def declare(self, variable: Variable) -> None:
        """Declare a variable, or start one afresh with other states. Its arrows stay, and its numbers do not."""
        if variable.name not in self.network:
            self.put(CPD(variable))
            return
        old = self.network[variable.name].variable
        if old == variable:
            return
        self._has_redeclared = True
        affected = self.tables_with(variable.name)
        for table in affected:
            *parents, child = (variable if member == old else member for member in table.family)
            blank = table.blank(child, parents)
            if table.declares and table.variable != old:  # its next distribution still gives it its states
                blank.declares = True
            self.put(blank)
        if emptied := [table.name for table in affected if not table.is_blank]:
            self.notes.append(
                f"The numbers of {listed(emptied)} no longer fit, and were erased; `undo` brings them back."
            )

    def tables_with(self, name: str) -> list[CPD]:
        """The variable's own, and its children's."""
        return [self.network[member] for member in (name, *self.network.children_of(name))]

    @staticmethod
    def refuse_other_roles(table: CPD) -> None:
        """Before an edit of its probabilities."""
        name = spelled(table.name)
        hints = {
            "decision": f"`do {name}=…` fixes the choice, and `var {name} in {{…}} numbers=erase` leaves it to chance",
            "potential": f"give its numbers with potential {name}(…) = <…>",
            "utility": f"give its payoffs with utility {name}(…) = <…>, or utility {name} := …",
        }
        if table.role in hints:
            raise ProbError(f"{table.name} is a {table.role}, and has no probabilities", hints[table.role])

    def refuse_counts(self, node: Node) -> None:
        """count(red) serves as a variable in questions, but has no table to edit."""
        if self.network.names.hands:
            for part in node.descendants():
                _refuse_tally(self.resolver.find_variable(part))

    def refuse_unfinished_joint(self, tables: Iterable[CPD]) -> None:
        """Before an edit that makes conditional tables of a joint one: a few of its cells would fix no row."""
        for table in tables:
            if isinstance(table, joint.JointPart) and not table.is_complete:
                raise ProbError(
                    f"the joint table {table.source.name} is unfinished, and that would lose its cells",
                    f"finish it, or `forget {spelled(table.name)}` first",
                )

    def keep_first_table(self, name: str) -> None:
        """Before a change to the table of X[t]: if the first time has been using it, that time keeps it as it is."""
        model, timeless = self.model, name.removesuffix(NOW)
        if not _is_in_time(model) or not name.endswith(NOW) or self.network[name].is_blank:
            return
        if model.starts_like_a_step(timeless):
            first = model.first(timeless)
            has_rule = isinstance(first, noisy_or.NoisyOr) or first.is_named or first.has_laws
            self.put(first if has_rule else CPD(first.variable, first.parents, first.cells))

    def reparent(self, table: CPD, parents: Sequence[Variable]) -> CPD:
        """Give a variable other parents. That would lose its rows or its arrows, so it must have none to lose."""
        blank = CPD(table.variable, parents)
        self.put(blank)  # first, since a cycle is the greater fault
        if not table.is_blank or not set(table.parents).issubset(parents):
            now = f"depends on {listed(parent.name for parent in table.parents)}" if table.parents else "has no parents"
            hint = f"to start its table afresh, type `forget {spelled(table.name)}` first"
            if set(table.parents) < set(parents):
                more = ", ".join(spelled(parent.name) for parent in parents if parent not in table.parents)
                hint = f"`{more} -> {spelled(table.name)}` keeps its numbers; {hint}"
            elif set(parents) < set(table.parents):
                rest = listed(parent.name for parent in table.parents if parent not in parents)
                hint = f"name {rest} after the bar too, with a row for each state; {hint}"
            raise ProbError(f"{table.name} {now} so far, and every row must have the same parents", hint)
        return blank

    @property
    def model(self) -> NetworkModel:
        """With the edits so far."""
        model = self._model.with_network(self.network)
        if self._start is not None and not _is_in_time(model):
            has_other_nodes = not model.is_directed or not self.network.has_only_chance_nodes
            if model.has_propositions or has_other_nodes:
                raise ProbError(f"{model.kind} cannot have variables in time", "type `new` first")
            return temporal.TemporalModel(self.network, self._start)
        return model

    def adopt(self, state: State, model: NetworkModel) -> None:
        """Go on from an edit that has changed more than the tables."""
        self.state, self._model, self.network = state, model, model.network
        self._start = model.start if _is_in_time(model) else None

    def outcome(self, *notes: str) -> Outcome:
        state, model, before = self.state, self.model, self._before
        if before.names.hands:
            draw_edits.refuse_broken_hands(before, self.network)
        if self._has_redeclared or before.names.hands != self.network.names.hands:  # a count may have lost its meaning
            state = propagation.after_erasing(state, model.names, self.notes)
        is_diagram = model.is_directed and not isinstance(model, BayesNet)
        if is_diagram and sum(table.role == "decision" for table in before) > 1:
            self.notes += diagram_edits.order_notes(before, self.network)
        return Outcome(said(*notes, *self.notes), state._replace(model=model))


def _is_in_time(model: NetworkModel) -> "TypeGuard[temporal.TemporalModel]":
    """A plain network is told apart first, so that it does not wait for `temporal` to be imported."""
    return not isinstance(model, BayesNet) and isinstance(model, temporal.TemporalModel)


def _refuse_tally(variable: Variable | None) -> None:
    if isinstance(variable, Tally):
        raise ProbError(f"{variable.name} is no variable of the model", f"name it first: Count := {variable.name}")


def _with_no_laws_yet(table: CPD) -> CPD:
    from probtui.core.probability.continuous.table import ContinuousTable  # noqa: PLC0415 - most models are discrete

    blank = ContinuousTable(table.variable, table.parents, {})
    if not table.is_blank or table.role != "chance":
        raise blank.no_cells()
    return blank


def _indexes(node: Node) -> Iterator[str]:
    """The time of each variable in the node: `3`, `t` or `t+1`."""
    for part in node.descendants():
        if part.kind == "index":
            yield part.parts[-1].text.replace(" ", "")
        elif part.kind in ("name", "string") and (timed := split_time(with_index(part.text) or part.text)):
            yield str(timed[1])


def _starting_at_first_table(state: State, model: NetworkModel, indexes: set[str]) -> NetworkModel:
    """Time starts wherever the first table is given."""
    if not _is_in_time(model) or model.has_first_table or len(indexes) != 1:
        return model
    (index,) = indexes
    if not index.isdecimal() or int(index) == model.start:
        return model
    start, evidence = int(index), state.evidence
    times = [model.time_of(variable) for variable in evidence.horizon()]
    is_observed = any((states[:start] != UNKNOWN).any() for states in evidence.observed.series.values())
    if is_observed or any(time is not None and time < start for time in times):
        raise ProbError(f"time cannot start at {start}, since an earlier time is observed", "`retract` first")
    return model.starting_at(start)
