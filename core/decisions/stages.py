"""A diagram under some evidence, laid out in time: what is known at each decision, and what each can affect.

Stage 0 is the start, where only the evidence is known. Stage k is just after the kth decision that is left to make.
Nothing that was known is ever forgotten.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.graph import path_back, reach
from probtui.core.base.number_types import Mode
from probtui.core.decisions.comparing import Interval
from probtui.core.decisions.utility_values import missing_payoff
from probtui.core.inference.grounding import ground
from probtui.core.inference.guards import impossible, is_possible, require_rows
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility, with_even_decisions
from probtui.core.probability.events import Event, as_events, mentioned
from probtui.core.probability.potential import Potential
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable


class Diagram(Protocol):
    """As much of an influence diagram as solving it needs."""

    network: BayesNet
    utilities: list[Utility]

    @property
    def intervals(self) -> list[Interval]: ...

    @property
    def decisions(self) -> list[Decision]: ...

    def with_decisions_set(self, query: Query) -> Query: ...


def refuse_utilities(diagram: Diagram, variables: Iterable[Variable]) -> None:
    names = {utility.name for utility in diagram.utilities}
    for variable in variables:
        if variable.name in names:
            raise ProbError(f"{variable.name} is a utility, and has no states", "ask for EU(…) or MEU()")


class Requisite(NamedTuple):
    """All that the posterior of some variables depends on, at some stage."""

    tables: list[CPD]
    known: list[Variable]  # apart from the evidence
    events: Sequence[Event]  # the evidence that the tables mention

    @property
    def factors(self) -> list[Potential]:
        """The tables as plain factors, since those of their known parents have cancelled."""
        return [Potential(table.name, table.family, table.cells) for table in self.tables]


class Stages:
    def __init__(
        self,
        diagram: Diagram,
        given: Query,
        mode: Mode,
        knowing: Sequence[Variable] = (),
        one_of: Sequence[Variable] = (),
    ) -> None:
        """`knowing` are variables that will be seen before the first decision, whatever the arrows say.

        One of the variables in `one_of` will be seen too, but it may be any of them. So none of those is barren,
        and none is sure to block a path.
        """
        self.diagram = diagram
        self.given = diagram.with_decisions_set(given)
        self._set = {intervention.variable.name for intervention in self.given.interventions}
        self.decisions = [table.variable for table in diagram.decisions if table.name not in self._set]
        self._check(knowing)

        payoff_variables = [parent for utility in diagram.utilities for parent in utility.parents]
        self.grounded = ground(diagram.network, self.given._replace(targets=(*knowing, *one_of)), mode)
        network, events = self.grounded.network, self.grounded.evidence
        if events and not is_possible(network, events):
            raise self.grounded.explained(impossible(network, events))

        # The engine takes wide tables apart, and makes each compound event an observed variable.
        seen = [parent for table in diagram.decisions for parent in table.parents]
        needed = dict.fromkeys((*knowing, *one_of, *seen, *self.decisions, *payoff_variables))
        whole = Problem.on(network, events, list(needed))
        self.network = BayesNet(with_even_decisions(whole.cpds))
        self.observed = {self.network[name].variable: state for name, state in whole.observed.items()}
        self.events = as_events(self.observed)
        self._known_from = self._stages_of_knowing(knowing)
        self._perhaps_known = {variable.name for variable in one_of}
        self._checked: set[str] = set()

    def _check(self, knowing: Sequence[Variable]) -> None:
        if not self.diagram.utilities:
            raise ProbError("there is no utility to say what is best", "add one, as in `utility U(A, B) = <…>`")
        hard = self.given.hard_part
        for variable in hard.contexts:
            raise ProbError(f"{variable.name} needs a state here", f"such as {variable.name}={variable.states[0]}")
        in_evidence = [*mentioned(hard.evidence), *(item.variable for item in self.given.soft)]
        refuse_utilities(self.diagram, (*self.given.horizon(), *knowing))
        self.refuse_consequences([*in_evidence, *knowing], self.decisions)

    def refuse_consequences(self, variables: Iterable[Variable], decisions: Sequence[Variable]) -> None:
        """What a decision affects cannot be known before that decision is made."""
        network = self.diagram.network

        def causes(name: str) -> Sequence[str]:
            return network.parents(name) if name in network and name not in self._set else ()

        ancestors = reach((variable.name for variable in variables), causes)
        for decision in decisions:
            if decision.name in ancestors:
                effect = path_back(ancestors, decision.name)[-1]
                hint = f"say what was decided, as in | {decision.name}={decision.states[0]}"
                if effect == decision.name:
                    raise ProbError(f"{effect} is a decision, so it is chosen and not found out", hint)
                raise ProbError(
                    f"{effect} depends on the decision {decision.name}, so it cannot be known before that is made", hint
                )

    def _stages_of_knowing(self, knowing: Sequence[Variable]) -> dict[str, int]:
        known_from = {variable.name: 1 for variable in knowing}
        known_from.update((variable.name, 0) for variable in self.observed)
        stage = 1
        for table in self.diagram.decisions:
            for name in table.scope:
                known_from.setdefault(name, stage)
            if table.name not in self._set:
                stage += 1
        return known_from

    def is_known(self, name: str, stage: int) -> bool:
        return name in self._known_from and self._known_from[name] <= stage

    def unknown(self, variables: Iterable[Variable], stage: int) -> list[Variable]:
        return [variable for variable in variables if not self.is_known(variable.name, stage)]

    @cached_property
    def _informative_from(self) -> dict[str, int]:
        """The first stage at which each variable, or a descendant of it, is known. Until then it is barren."""
        never = len(self.decisions) + 1
        stages: dict[str, int] = {}
        for name in reversed(self.network.position):
            below = [stages[child] for child in self.network.children[name]]
            own = 0 if name in self._perhaps_known else self._known_from.get(name, never)
            stages[name] = min([own, *below])
        return stages

    @cached_property
    def _last_cause(self) -> dict[str, int]:
        stages = {decision.name: stage for stage, decision in enumerate(self.decisions, start=1)}
        for name in self.network.position:
            stages.setdefault(name, max((stages[parent] for parent in self.network.parents(name)), default=0))
        return stages

    @cached_property
    def utilities(self) -> dict[int, list[Utility]]:
        """By the stage of the last decision that can affect them."""
        found: dict[int, list[Utility]] = {}
        for utility in self.diagram.utilities:
            for addend in utility.addends():
                found.setdefault(self.last_affecting(addend.parents), []).append(addend)
        return found

    def in_order(self, known: Iterable[Variable]) -> tuple[Variable, ...]:
        """In the order in which they become known."""
        return tuple(sorted(known, key=lambda variable: self._places[variable.name]))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self._known_from)}

    def last_affecting(self, variables: Iterable[Variable]) -> int:
        """The stage of the last decision that can affect any of these variables, or 0 if none can."""
        return max((self._last_cause[variable.name] for variable in variables), default=0)

    def requisite(self, variables: Sequence[Variable], stage: int) -> Requisite:
        """Bayes ball (Shachter, 1998). Only a table that unknown variables link to these can matter."""
        network = self.network

        def linked(name: str) -> list[str]:
            names = [parent for parent in network.parents(name) if not self.is_known(parent, stage)]
            if not self.is_known(name, stage):
                names += [child for child in network.children[name] if self._informative_from[child] <= stage]
            return names

        unknown = [variable.name for variable in self.unknown(variables, stage)]
        tables = [network[name] for name in sorted(reach(unknown, linked), key=network.position.__getitem__)]
        members = dict.fromkeys((*variables, *(member for table in tables for member in table.family)))
        known = [member for member in members if self.is_known(member.name, stage) and member not in self.observed]
        events = as_events({member: self.observed[member] for member in members if member in self.observed})
        return Requisite(tables, known, events)

    def require_rows(self, tables: Iterable[CPD]) -> None:
        """Refuse if some policy could lead to a missing row of these tables."""
        unchecked = [table for table in tables if table.name not in self._checked]
        require_rows(self.network, self.events, unchecked)
        self._checked.update(table.name for table in unchecked)

    def require_payoffs(self, utility: Utility) -> None:
        """Refuse if some policy could lead to a payoff that is missing."""
        if not utility.missing_entries:
            return
        can_arise = Problem.on(self.network, self.events, utility.parents).possible()
        for index in np.argwhere(can_arise & (utility.entries == np.array(None))).tolist():
            raise missing_payoff(utility, tuple(index))
