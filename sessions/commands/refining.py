"""Running a line on a model that has variables with no last state.

It is run on as few states as can be, and again on more whenever it would have to look inside one. So far its answer
is exact. If no cut will do, as for P(X > Y), the variables are taken value by value out to a horizon, in floats.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.errors import ImpossibleError, ProbError, TooLargeError
from probtui.core.base.numbers import is_approximate, is_formula
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Numbers
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import Event
from probtui.core.probability.query import Query
from probtui.core.probability.spans import CoarseError, Span, is_open, is_wide, refuse_endless, too_wide
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.command import Outcome, Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.endless import cutting
from probtui.sessions.commands.endless.cutting import Cut
from probtui.sessions.commands.endless.horizons import (
    agree,
    furthest_named,
    has_exponential,
    needed_depth,
    refuse_fast_growth,
    standing_nodes,
    unsettled,
)
from probtui.sessions.commands.endless.shown_cut import state_after_edit
from probtui.sessions.commands.using import Using
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.statistic_names import is_statistic
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.views.as_json import tabular

# The commands that start from the fewest states. Any other starts from those that the panes show.
_COARSE = ("query", "check", "walk", "evidence", "explain", "impact", "solve", "decide", "worlds", "plot", "function")
_BY_VALUE = ("sample", "inform")  # they tell every value of every variable apart
_LISTINGS = ("posterior", "compare")
_SURGERY = ("delete", "remove", "reverse")  # they work out new tables of numbers
_BEST = ("map", "mpe")  # as _COARSE, but the answer has to be a single value
_LARGEST_REST = 1e-3  # of the probability, in the last row of a listing
_LONGEST_LISTING = 400  # rows; past this the last one holds what it may
_SHOWN_POWER = 14  # so that the note is true of a sum over several variables too


class Refining(NamedTuple):
    """A request that is run again on finer cuts, until one is fine enough."""

    request: Runnable
    command: str

    def run(self, context: CommandContext) -> Outcome:
        before = context.state
        network = network_of(before.model)
        self._refuse(network, context.resolver)
        outcome = self._outcome(context, before)
        if self.command == "sensitivity":
            _refuse_open_ancestors(context.queries, before)
        after = outcome.state
        if after is None:
            context.queries[:] = _for_panes(context.queries, before)
            return outcome
        is_changed = after.parts != before.parts and not (outcome.undoing or outcome.loaded or outcome.resumed)
        is_edit = is_changed and self.command != "let"  # that puts values into the states as they are
        if not is_edit or not after.model.names.has_open:
            return outcome
        try:
            return outcome._replace(state=state_after_edit(after))
        except ProbError as error:
            if self.command in _SURGERY:
                error.hint = "`forget` that variable first, and then give it a distribution or a formula afresh"
            raise

    def _refuse(self, network: BayesNet, resolver: Resolver) -> None:
        """What needs a number for each state."""
        if self.command == "parameters":
            refuse_endless(network.variables, "its numbers cannot be counted")
        nodes = self._nodes()
        if self.command == "merge":
            refuse_endless(_open_variables(nodes, resolver), "its states cannot be merged")
        lists = [node for node in nodes if node.kind in ("likelihood", "jeffrey") and node.parts[1].kind == "list"]
        subjects = nodes if self.command == "loss" else [part for node in lists for part in node.descendants()]
        refuse_endless(_open_variables(subjects, resolver), "a list cannot give a number for each")

    def _nodes(self) -> list[Node]:
        return [node for part in _parts(self.request) if isinstance(part, Node) for node in part.descendants()]

    @property
    def _is_sampled(self) -> bool:
        return self.command == "sample" or any(
            isinstance(part, Using) and not part.is_exact for part in _parts(self.request)
        )

    @property
    def _asks_a_mean(self) -> bool:
        return any(is_statistic(node) for node in self._nodes())

    def _drawn_by_value(self, resolver: Resolver) -> list[Variable]:
        """For an event, to draw the span in which a value lies is as good, and far quicker if there are many."""
        named = _open_variables(self._nodes(), resolver)
        return [each for each in named if self._asks_a_mean or not any(map(is_wide, each.states[1:-1]))]

    def _outcome(self, context: CommandContext, before: State) -> Outcome:
        network = network_of(before.model)
        everything = frozenset(cutting.open_names(network))
        cut = Cut(reach=furthest_named([*self._nodes(), *standing_nodes(before)]))
        if self.command in _BY_VALUE or (self._is_sampled and self.command == "posterior"):
            cut = cut.farther(network, everything)
        elif self._is_sampled:
            cut = cut.farther(network, [each.name for each in self._drawn_by_value(context.resolver)])
        elif self.command in _LISTINGS:
            cut = cut._replace(listed=everything)
        elif self.command not in (*_COARSE, *_BEST):
            with suppress(CoarseError, ImpossibleError):  # what is impossible there may be beyond a horizon
                return self.request.run(context)

        earlier: Answer | None = None  # from a nearer horizon
        while True:
            cut, outcome = self._on_enough_states(context, before, cut)
            if not cut.far or outcome.state:
                return outcome
            needed = needed_depth(context.state, context.queries, cut)
            if cut.depth <= needed and self._has_settled(context.resolver, network, earlier, outcome.answer):
                return outcome._replace(answer=self._with_horizons(outcome.answer, context.state, cut))
            if cut.depth <= needed and cut.depth < cutting.LAST_DEPTH:
                raise unsettled(cut)
            earlier, cut = outcome.answer, cut._replace(depth=min(needed, 2 * cut.depth))

    def _on_enough_states(self, context: CommandContext, before: State, cut: Cut) -> tuple[Cut, Outcome]:
        """The first cut, from this one on, on which the line can be run."""
        network, has_drawn_back = network_of(before.model), False
        while True:
            try:
                context.start_over(cutting.cut_state(before, cut))
                outcome = self.request.run(context)
                fuller = self._fuller(cut, network, outcome.answer)
            except CoarseError as error:
                fuller = cutting.next_cut(cut, network, error)
            except TooLargeError as error:  # a horizon need not pass every number on the line, as in X + Y = 2000
                if len(cut.far) > 1:
                    error.hint = f"it needs every value of {listed(sorted(cut.far))} at once, and too many matter"
                if not cut.far or not cut.reach or has_drawn_back:
                    raise
                fuller, has_drawn_back = cut._replace(reach=0), True
            except ImpossibleError:  # it may be possible beyond the horizon
                if not cut.far or cut.depth < cutting.LAST_DEPTH:
                    raise
                fuller = cut._replace(depth=2 * cut.depth)
            if fuller == cut:
                return cut, outcome
            cut = fuller

    def _fuller(self, cut: Cut, network: BayesNet, answer: Answer) -> Cut:
        """An answer that lists a variable needs the states that matter, and the best state has to be one value."""
        table = tabular(answer)
        if table is None or not table.rows:
            return cut
        names = [name for name in table.columns if name in network and is_open(network[name].variable)]
        if self.command in _BEST or (isinstance(table, Numbers) and table.gist == "best"):
            is_vague = any(map(is_wide, (state for row in table.rows for state in row.key)))
            return cut.farther(network, names or cutting.open_names(network)) if is_vague else cut
        if names and isinstance(table, Numbers) and table.display.bars and len(table.columns) == 1:
            return _for_listing(cut, network, network[names[0]].variable, table.rows)
        return cut._replace(listed=cut.listed.union(cutting.sources(network, names)))

    def _has_settled(self, resolver: Resolver, network: BayesNet, earlier: Answer | None, answer: Answer) -> bool:
        """A probability is as good as its horizon. A mean may be made in the tail, so it has to stop moving."""
        nodes = self._nodes()
        if self._is_sampled or not self._asks_a_mean:
            return True
        named = [variable.name for variable in map(resolver.find_variable, nodes) if variable]
        formulas = [table.formula for table in network.ancestral(named) if table.formula]
        nodes += [node for formula in formulas for node in parsed_event(formula).descendants()]
        nodes += [part for node in nodes if node.kind == "and" for part in resolver.with_powers(node).descendants()]
        refuse_fast_growth(nodes, network)
        old = tabular(earlier) if earlier else None
        new = tabular(answer)
        if old is None or new is None:
            return new is None
        values = {row.key: row.value for row in new.rows}
        return all(agree(row.value, values.get(row.key), has_exponential(nodes)) for row in old.rows)

    def _with_horizons(self, answer: Answer, state: State, cut: Cut) -> Answer:
        table = tabular(answer)
        values = [row.value for row in table.rows if row.value is not None] if table else []
        is_exact = bool(values) and not any(is_approximate(value) or is_formula(value) for value in values)
        if self._is_sampled or is_exact:
            return answer
        network = network_of(state.model)
        ends = listed(f"{name} up to {network[name].variable.states[-1]}" for name in sorted(cut.far))
        note = f"In floating point, with {ends}. What lies beyond has a probability below 1e-{_SHOWN_POWER}."
        notes = [old for old in answer.notes if not old.startswith("In floating point")]
        return replace(answer, notes=[*notes, note])


def _parts(value: object) -> Iterator[object]:
    """Everything within a request, down to its nodes."""
    yield value
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, tuple | list) and not isinstance(value, Node):
        for part in value:
            yield from _parts(part)


def _open_variables(nodes: Sequence[Node], resolver: Resolver) -> list[Variable]:
    return [variable for variable in map(resolver.find_variable, nodes) if variable and is_open(variable)]


def _refuse_open_ancestors(queries: Sequence[Query], state: State) -> None:
    named = [variable.name for query in queries for variable in query.under(state.evidence).horizon()]
    ancestors = network_of(state.model).ancestral(named)
    refuse_endless((table.variable for table in ancestors), "its cells cannot be varied one by one")


def _for_listing(cut: Cut, network: BayesNet, variable: Variable, rows: Sequence[Row]) -> Cut:
    """No states where it cannot be, and more of them while its last row holds much."""
    if variable.name not in cut.listed:
        empty = [state for (state,), chance in rows if isinstance(state, Span) and chance == 0]
        for (state,), chance in rows:
            if is_wide(state) and chance != 0:
                cut = cut.finer(network, too_wide(variable, state)) or cut
        cut = cut._replace(empty={**cut.empty, variable.name: empty})
        return cut._replace(listed=cut.listed.union([variable.name], cutting.sources(network, [variable.name])))
    (last,), rest = rows[-1]
    is_heavy = not is_formula(rest) and rest > _LARGEST_REST and len(rows) < _LONGEST_LISTING
    if not (is_heavy and isinstance(last, Span) and last.high is None and isinstance(last.low, int)):
        return cut
    further = range(last.low, last.low + len(rows))
    return cut.finer(network, CoarseError([variable], further, is_direct=True)) or cut


def _for_panes(queries: Sequence[Query], state: State) -> list[Query]:
    """In the states that the panes have. Where those cannot say what is given, the panes do not follow the line."""
    resolver = Resolver(state.model.names, parameters=state.notebook.parameters)

    def variable(old: Variable) -> Variable:
        return resolver.names.variable(old.name) if is_open(old) else old

    def followed(query: Query) -> Query:
        evidence = [item for item in query.evidence if not isinstance(item, Variable)]
        if any(is_open(item.variable) for item in query.soft):
            raise CoarseError([])
        given = (cutting.event_again(item, resolver) if isinstance(item, Event) else item for item in evidence)
        settings = (cutting.intervention_again(item, resolver) for item in query.interventions)
        return Query(tuple(map(variable, query.own_part.asked)), tuple(given), tuple(settings))

    try:
        return [followed(query) if any(map(is_open, query.horizon())) else query for query in queries]
    except ProbError:
        return []
