"""The same model, with its endless variables cut into other states."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Array, is_formula
from probtui.core.base.words import spelled
from probtui.core.models.bayes_net import BayesNet, NetworkModel, network_of
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions import tails
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.listed_values import listed_starts
from probtui.core.probability.distributions.open_table import OpenTable, Unresolved
from probtui.core.probability.distributions.table import NamedRow, Statement, whole_values
from probtui.core.probability.events import Event
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.names import Names
from probtui.core.probability.observations import Observations
from probtui.core.probability.spans import CoarseError, Span, is_open, is_wide, spans_from, values_up_to
from probtui.core.probability.stages import cell_count
from probtui.core.probability.standing import Standing
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.language.distribution_calls import DistributionCall
from probtui.sessions.language.function_values import Values
from probtui.sessions.language.long_sums import running_table
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.quantities import state_value
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.running_totals import RunningTotal, long_terms, running_total
from probtui.sessions.state import State

FIRST_DEPTH = math.log(1e-18)  # of the mass beyond a horizon: less than a float or a random draw can tell from none
LAST_DEPTH = 8 * FIRST_DEPTH  # a sum that has not settled beyond this is given up
_MOST_SINGLE_WORLDS = 20_000  # of the variables that are taken value by value, to settle a comparison exactly
_MOST_RUNNING_VALUES = 64  # of each term instead, where the terms are taken in one at a time
_MOST_FUNCTION_CELLS = 2_000_000  # a larger table keeps apart only the values that are asked about
_MOST_TRIES = 4  # to settle a function's comparison


class NoHorizonError(ProbError):
    """With a parameter, nothing says how far the mass goes."""


class Cut(NamedTuple):
    """How each variable with a distribution is to be cut. Functions follow from their parents."""

    starts: Mapping[str, frozenset[int]] = {}  # where its states begin
    listed: frozenset[str] = frozenset()  # those that also have a state for each value that matters
    empty: Mapping[str, Sequence[Span]] = {}  # where a listed variable cannot be, so that one state will do
    far: frozenset[str] = frozenset()  # those that have a state for each value up to a horizon, and none beyond
    depth: float = FIRST_DEPTH  # the logarithm of the share of the mass that a horizon leaves out
    reach: int = 0  # that share is of the mass from this value on

    def finer(self, network: BayesNet, error: CoarseError) -> "Cut | None":
        """One that may settle it exactly, if there is any hope of that."""
        names = [name for name in sources(network, error.names) if name not in self.far]
        if not error.starts or not names:
            return None
        starts = {name: self.starts.get(name, frozenset()) for name in names}
        if error.is_direct and names == error.names:
            finer = {name: old.union(error.starts) for name, old in starts.items()}
        else:
            end = max(map(abs, error.starts)) + 1
            while end <= _MOST_SINGLE_WORLDS and all(old.issuperset(range(end)) for old in starts.values()):
                end *= 2
            is_running = error.is_running or any(_is_running(network[name]) for name in error.names)
            if end ** len(names) > _MOST_SINGLE_WORLDS and not (is_running and end <= _MOST_RUNNING_VALUES):
                return None
            finer = {name: old.union(range(end)) for name, old in starts.items()}
        return None if finer == starts else self._replace(starts={**self.starts, **finer})

    def farther(self, network: BayesNet, names: Iterable[str]) -> "Cut":
        """These go out to a horizon, and so do those on which their distributions depend."""
        above = reach(sources(network, names), lambda name: _open_parents(network, name))
        return self._replace(far=self.far.union(sources(network, above)))


def _is_running(table: CPD) -> bool:
    return bool(table.formula and long_terms(parsed_event(table.formula)))


def _open_parents(network: BayesNet, name: str) -> list[str]:
    return [parent.name for parent in network[name].parents if is_open(parent)]


def open_names(network: BayesNet) -> list[str]:
    return [variable.name for variable in network.variables if is_open(variable)]


def sources(network: BayesNet, names: Iterable[str]) -> list[str]:
    """The endless variables with distributions of their own, of which these are functions."""
    found = reach(names, lambda name: _open_parents(network, name) if network[name].formula else ())
    return [name for name in found if is_open(network[name].variable) and not network[name].formula]


def cut_state(state: State, cut: Cut) -> State:
    """Raises `CoarseError` if the standing evidence cannot be said in the new states."""
    assert isinstance(state.model, NetworkModel)
    model = state.model.with_network(_cut_network(state, cut))
    resolver = Resolver(model.names, parameters=state.notebook.parameters)
    scenarios = {name: _standing_again(standing, resolver) for name, standing in state.notebook.scenarios.items()}
    notebook = state.notebook._replace(scenarios=scenarios)
    return state._replace(model=model, evidence=_standing_again(state.evidence, resolver), notebook=notebook)


def _cut_network(state: State, cut: Cut) -> BayesNet:
    """A function's comparisons are settled by cutting further, where that is enough."""
    hopeless: set[str] = set()
    tries: dict[str, list[Cut]] = {}  # for each function, the cuts that did not settle it
    while True:
        cutter = _Cutter(state, cut)
        network = cutter.network()
        unsettled = [(name, error) for name, error in cutter.errors.items() if name not in hopeless]
        if not unsettled:
            return network
        name, error = unsettled[0]
        tries.setdefault(name, []).append(cut)
        finer = cut.finer(network, error) if len(tries[name]) <= _MOST_TRIES else None
        if finer is None:
            hopeless.add(name)
        cut = finer or tries[name][0]


class _Cutter:
    def __init__(self, state: State, cut: Cut) -> None:
        self._old, self._cut, self._notebook = network_of(state.model), cut, state.notebook
        self._tables: dict[str, CPD] = {}
        self.errors: dict[str, CoarseError] = {}  # of the functions that these states do not settle

    def network(self) -> BayesNet:
        touched = [table for table in self._old if any(map(is_open, table.family))]
        for table in sorted(touched, key=lambda each: self._old.position[each.name]):
            parents = [self._tables[each.name].variable if is_open(each) else each for each in table.parents]
            if table.formula:
                self._tables[table.name] = self._function(table, parents)
            elif isinstance(table, OpenTable):
                self._tables[table.name] = self._named(table, parents)
            elif is_open(table.variable):
                self._tables[table.name] = OpenTable(self._variable(table.variable, []), parents, {}, ())
            else:
                self._tables[table.name] = CPD(table.variable, parents)
        return self._old.replacing(self._tables)

    def _resolver(self, parents: Sequence[Variable]) -> Resolver:
        return Resolver(Names(parents), parameters=self._notebook.parameters)

    def _function(self, table: CPD, parents: Sequence[Variable]) -> CPD:
        try:
            resolver, formula = self._resolver(parents), parsed_event(table.formula)
            running = running_total(resolver, formula) if is_open(table.variable) else None
            if running and running.is_long:
                return self._running(table, running)
            values = Values.of(resolver, formula)
        except CoarseError as error:
            self.errors[table.name] = error
            states = (Span(None, -1), Span(0, None)) if is_open(table.variable) else table.variable.states
            blank = Unresolved(Variable(table.name, states), parents)
            blank.formula = table.formula
            return blank
        if is_open(table.variable):
            is_large = world_count(parents) * len(values.states) > _MOST_FUNCTION_CELLS
            if is_large and table.name not in self._cut.listed:
                values = Values(values.parents, *self._in_spans(table.name, values.outcomes, values.states))
            return values.table(Variable(table.name, values.states), range(len(values.states)), table.formula)
        return values.table(table.variable, values.places_in(table.variable) or (), table.formula)

    def _running(self, table: CPD, running: RunningTotal) -> CPD:
        outcomes, states = running.as_states()
        if table.name not in self._cut.listed and cell_count(running.stages) > _MOST_FUNCTION_CELLS:
            outcomes, states = self._in_spans(table.name, outcomes, states)
        staged = running_table(table.name, running, outcomes, states)
        staged.formula = table.formula
        return staged

    def _in_spans(self, name: str, outcomes: Array, states: Sequence[str]) -> tuple[Array, tuple[str, ...]]:
        """A function's outcomes and states, with the states joined except where a question needs them apart."""
        starts = sorted(self._cut.starts.get(name, ()))
        spans = [state if isinstance(state, Span) else Span(state_value(state), state_value(state)) for state in states]
        groups = [list(group) for _, group in groupby(spans, lambda span: _place(span, starts))]
        places = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return places[outcomes], tuple(Span(group[0].low, group[-1].high) for group in groups)

    def _named(self, table: OpenTable, parents: Sequence[Variable]) -> OpenTable:
        named = table.named
        if any(map(is_open, parents)):
            named = stated_rows(table.variable, parents, table.stated, self._resolver(parents))
        variable = self._variable(table.variable, [row.distribution for row in named.values()])
        return OpenTable(variable, parents, named, table.stated)

    def _variable(self, variable: Variable, laws: Sequence[Discrete]) -> Variable:
        if not is_open(variable):
            return variable
        name, cut, laws = variable.name, self._cut, list(dict.fromkeys(laws))
        first = min((law.first for law in laws), default=0)
        if name in cut.far and laws:
            return Variable(name, values_up_to(first, max(_horizon(name, law, cut) for law in laws)))
        starts = set(cut.starts.get(name, ()))
        if name in cut.listed:
            listed, empty = listed_starts(laws, max(starts, default=first)), cut.empty.get(name, ())
            starts |= {start for start in listed if not any(span.holds(start) for span in empty)}
        if any(is_formula(number) for law in laws for number in law.numbers):
            starts.add(first + 1)  # the first mass shows which values a parameter may take
        return Variable(name, spans_from(first, starts))


def _place(span: Span, starts: Sequence[int]) -> int:
    return 0 if span.low is None else bisect_right(starts, span.low)


def _horizon(name: str, law: Discrete, cut: Cut) -> int:
    if any(map(is_formula, law.numbers)) and law.last is None:
        raise NoHorizonError(
            f"that needs every value of {name}, and with a parameter no formula is known for it",
            "give the parameter a value, with `at` or `let`",
        )
    last = tails.horizon(law, cut.depth, cut.reach)
    limits.HORIZON.check(last, f"it needs each value of {name} apart, and {law} has too many that matter")
    return last


def stated_rows(
    variable: Variable, parents: Sequence[Variable], stated: Sequence[Statement], resolver: Resolver
) -> dict[Index, NamedRow]:
    """The rows that these typed lines give. Where an argument is a wide state, they give none."""
    limits.DISTRIBUTION_ROWS.check(world_count(parents))
    rows: dict[Index, NamedRow] = {}
    values = None if is_open(variable) else set(whole_values(variable))
    for statement in stated:
        call = DistributionCall(Parser(statement.call(parents), resolver.parameters).arithmetic(), resolver)
        laws: dict[Index, Discrete] = {}
        for index in statement.rows(parents):
            world = {parents[place]: index[place] for place in statement.arguments}
            case = tuple(world.values())
            rows.pop(index, None)
            if any(is_wide(parent.states[state]) for parent, state in world.items()):
                continue
            if case not in laws:
                laws[case] = call.distribution(world)
                if values is not None and (laws[case].last is None or not values.issuperset(laws[case].values)):
                    raise ProbError(
                        f"{laws[case]} has values that {variable.name} lacks",
                        f"`delete {spelled(variable.name)}` first",
                    )
            rows[index] = NamedRow(laws[case], statement)
    return rows


def _standing_again(standing: Standing, resolver: Resolver) -> Standing:
    """What speaks of an endless variable is read again, as it was typed."""
    if not any(map(is_open, standing.horizon())):
        return standing
    observed = Observations(series=standing.observed.series)
    for event in standing.observed.others:
        observed = observed.with_event(event_again(event, resolver))
    interventions = tuple(intervention_again(item, resolver) for item in standing.interventions)
    return replace(standing, observed=observed, interventions=interventions)


def event_again(event: Event, resolver: Resolver) -> Event:
    """The same event, in the states that the resolver has."""
    return resolver.event(parsed_event(str(event))) if any(map(is_open, event.variables)) else event


def intervention_again(item: Intervention, resolver: Resolver) -> Intervention:
    if not is_open(item.variable):
        return item
    variable = resolver.names.variable(item.variable.name)
    if item.state is None or variable.is_continuous:
        return Intervention(variable, item.state, item.value)
    return Intervention(variable, resolver.state_named(variable, item.variable.states[item.state]))


def next_cut(cut: Cut, network: BayesNet, error: CoarseError) -> Cut:
    """A finer one; or else one that goes out to a horizon; or else a further horizon."""
    functions = [name for name in error.names if error.is_direct and network[name].formula]
    noted = cut._replace(
        starts={**cut.starts, **{name: cut.starts.get(name, frozenset()).union(error.starts) for name in functions}}
    )
    finer = noted.finer(network, error) or noted.farther(network, error.names)
    if finer != cut:
        return finer
    joined = {name for name in error.names if network[name].formula} - cut.listed
    if joined and not error.is_direct:  # their values may have been joined, to keep their tables small
        return cut._replace(listed=cut.listed | joined)
    named = max(map(abs, error.starts), default=0)
    if named > cut.reach:
        return cut._replace(reach=named)
    if not error.starts or cut.depth < LAST_DEPTH:
        raise ProbError(error.message, error.hint, error.span)
    return cut._replace(depth=2 * cut.depth)
