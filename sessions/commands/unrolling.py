"""Running a line on a model that has variables with no last state.

It is run on as few states as can be, and again on more whenever it would have to look inside one. So far its answer
is exact. If no cut will do, as for P(X > Y), the variables are taken value by value out to a horizon, in floating point.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.numbers import Number, as_real, close, is_approximate, is_rational, natural_log, total
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.inference.grounding import ground
from probtui.core.inference.queries import probability
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.distributions.tails import Stretch, log_mass
from probtui.core.probability.events import Event
from probtui.core.probability.evidence import Jeffrey, Likelihood
from probtui.core.probability.query import Query
from probtui.core.probability.spans import CoarseError, is_open, is_wide
from probtui.core.probability.variable import Variable
from probtui.sessions.commands import cutting
from probtui.sessions.commands.command import Outcome, Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.cutting import Cut
from probtui.sessions.commands.open_tables import endless, kept
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import constant, is_constant
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.syntax import COMPARISONS, Node
from probtui.sessions.state import State
from probtui.sessions.views.as_json import tabular

# Any other command starts from the states that the panes show.
_QUESTIONS = ("query", "check", "walk", "evidence", "explain", "impact", "solve", "decide", "map", "mpe", "function")
_BY_VALUE = ("sample", "inform")  # they tell every value of every variable apart
_BEST = ("map", "mpe")
_REFUSED = {
    "merge": "its states cannot be merged",
    "parameters": "its numbers cannot be counted",
    "sensitivity": "its cells cannot be varied one by one",
}
_TRUSTED_SHARE = 1e-15  # of the evidence's probability, that may lie beyond the horizons
_FURTHEST_NAMED = 100_000  # a horizon is not pushed out to a larger number just because the line names it
_NEAR_ZERO = 1e-3  # added to two means that may both be rounding errors of 0
_SHOWN_POWER = 14  # so that the note is true of a sum over several variables too


class Unrolled(NamedTuple):
    request: Runnable
    command: str

    def run(self, context: CommandContext) -> Outcome:
        before = context.state
        network = network_of(before.model)
        if self.command in _REFUSED:
            self._refuse(network, context.resolver)
        outcome = self._first_that_will_do(context, before)
        after = outcome.state
        if after is None:
            context.queries[:] = _for_panes(context.queries, before)
            return outcome
        is_changed = after.parts != before.parts and not (outcome.undoing or outcome.loaded or outcome.resumed)
        return outcome._replace(state=kept(after)) if is_changed and after.model.names.has_open else outcome

    def _refuse(self, network: BayesNet, resolver: Resolver) -> None:
        named = list(filter(None, map(resolver.find_variable, self._nodes())))
        for variable in named[:1] if self.command == "merge" else network.variables:
            if is_open(variable):
                raise endless(variable, _REFUSED[self.command])

    def _nodes(self) -> list[Node]:
        return [node for part in _parts(self.request) if isinstance(part, Node) for node in part.descendants()]

    @property
    def _is_sampled(self) -> bool:
        return self.command == "sample" or any(
            isinstance(part, Using) and not part.is_exact for part in _parts(self.request)
        )

    def _first_that_will_do(self, context: CommandContext, before: State) -> Outcome:
        network = network_of(before.model)
        everything = frozenset(cutting.open_names(network))
        cut = Cut(reach=_furthest_named([*self._nodes(), *_standing_nodes(before)]))
        if self.command in _BY_VALUE or (self._is_sampled and self.command == "posterior"):
            cut = cut.farther(network, everything)
        elif self.command in ("posterior", "compare"):
            cut = cut._replace(listed=everything)
        elif self.command not in _QUESTIONS:
            with suppress(CoarseError):
                return self.request.run(context)
        earlier: Answer | None = None  # from a nearer horizon
        while True:
            try:
                context.start_over(cutting.cut_state(before, cut))
                outcome = self.request.run(context)
                _refuse_soft_evidence(context.queries)
            except CoarseError as error:
                cut = cutting.next_cut(cut, network_of(context.state.model), error)
                continue
            except ImpossibleError:
                if not cut.far or cut.depth < cutting.LAST_DEPTH:
                    raise
                cut = cut._replace(depth=2 * cut.depth)
                continue
            fuller = self._fuller(cut, network, outcome.answer)
            if fuller != cut:
                cut = fuller
            elif not cut.far or outcome.state:
                return outcome
            else:
                needed = _needed_depth(context, cut)
                if cut.depth <= needed and self._has_settled(network, earlier, outcome.answer):
                    return outcome._replace(answer=self._with_horizons(outcome.answer, context.state, cut))
                if cut.depth <= needed and cut.depth < cutting.LAST_DEPTH:
                    raise _unsettled(cut)
                earlier, cut = outcome.answer, cut._replace(depth=min(needed, 2 * cut.depth))

    def _fuller(self, cut: Cut, network: BayesNet, answer: Answer) -> Cut:
        """An answer that lists a variable needs the states that matter, and the best state has to be one value."""
        table = tabular(answer)
        if table is None or not table.rows:
            return cut
        names = [name for name in table.columns if name in network and is_open(network[name].variable)]
        if self.command in _BEST or (isinstance(table, Numbers) and table.gist == "best"):
            is_vague = any(map(is_wide, (state for row in table.rows for state in row.key)))
            return cut.farther(network, names or cutting.open_names(network)) if is_vague else cut
        return cut._replace(listed=cut.listed.union(cutting.sources(network, names)))

    def _has_settled(self, network: BayesNet, earlier: Answer | None, answer: Answer) -> bool:
        """A probability is as good as its horizon. A mean may be made in the tail, so it has to stop moving."""
        nodes = self._nodes()
        if self._is_sampled or not any(node.kind == "statistic" or node.text.startswith("E[") for node in nodes):
            return True
        formulas = [table.formula for table in network if table.formula and any(n.text == table.name for n in nodes)]
        _refuse_fast_growth([*nodes, *(n for text in formulas for n in parsed_event(text).descendants())], network)
        old, new = tabular(earlier) if earlier else None, tabular(answer)
        if old is None or new is None:
            return new is None
        values = {row.key: row.value for row in new.rows}
        return all(_agree(row.value, values.get(row.key)) for row in old.rows)

    def _with_horizons(self, answer: Answer, state: State, cut: Cut) -> Answer:
        table = tabular(answer)
        is_inexact = table is not None and any(
            row.value is not None and is_approximate(row.value) for row in table.rows
        )
        if self._is_sampled or not (is_inexact or isinstance(answer, Verdict)):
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


def _standing_nodes(state: State) -> Iterator[Node]:
    for event in state.evidence.observed.others:
        if any(map(is_open, event.variables)):
            yield from parsed_event(str(event)).descendants()


def _furthest_named(nodes: Sequence[Node]) -> int:
    """The largest number with which anything is compared."""
    compared = [part for node in nodes if node.kind in (*COMPARISONS, "in") for part in node.descendants()]
    numbers = [0]
    for node in filter(is_constant, compared):
        with suppress(ProbError):  # the line itself will say what is wrong
            number = constant(node)
            if is_rational(number) and abs(number) <= _FURTHEST_NAMED:
                numbers.append(math.ceil(abs(number)))
    return max(numbers)


def _refuse_soft_evidence(queries: Sequence[Query]) -> None:
    for item in (item for query in queries for item in query.soft):
        if isinstance(item, Likelihood) and is_open(item.variable):
            raise endless(item.variable, "a list cannot give a number for each")
        if isinstance(item, Jeffrey) and is_open(item.variable) and not any(case.text for case in item.cases):
            raise endless(item.variable, "a list cannot give a number for each")


def _needed_depth(context: CommandContext, cut: Cut) -> float:
    """The mass beyond the horizons has to be small beside that of the evidence, however rare that is."""
    state, rarest = context.state, 0.0
    for query in context.queries or [Query()]:
        own = tuple(item for item in query.evidence if not isinstance(item, Variable))
        settings = tuple(item for item in query.interventions if item.state is not None)
        grounded = ground(state.model, Query((), own, settings).under(state.evidence), "float")
        if grounded.evidence:
            with suppress(ProbError):  # as with a parameter, where the answer is a formula
                chance = as_real(probability(grounded.model, grounded.evidence, "float"))
                rarest = min(rarest, natural_log(chance) if chance > 0 else 0.0)
    return rarest + math.log(_TRUSTED_SHARE) - _log_reached(state, cut)


def _log_reached(state: State, cut: Cut) -> float:
    """A horizon leaves out a share of the mass from `reach` on. This is the logarithm of the largest such mass."""
    tables = [network_of(state.model)[name] for name in cut.far]
    laws = {row.distribution for table in tables if isinstance(table, OpenTable) for row in table.named.values()}
    return max((log_mass(law, Stretch(cut.reach)) for law in laws if law.last is None), default=0.0)


def _agree(old: Number | None, new: Number | None) -> bool:
    if old is None or new is None:
        return old is new
    return close(old, new) or close(total((old, _NEAR_ZERO)), total((new, _NEAR_ZERO)))


def _refuse_fast_growth(nodes: Sequence[Node], network: BayesNet) -> None:
    """What grows faster than a power cⁿ may be small at any horizon, and yet have no finite mean."""
    resolver = Resolver(network.names)

    def varies(node: Node) -> bool:
        found = (resolver.find_variable(part) for part in node.descendants())
        return any(variable and is_open(variable) for variable in found)

    def is_linear(node: Node) -> bool:
        if not varies(node) or not node.parts:
            return True
        is_scaling = node.kind == "product" and sum(map(varies, node.parts)) == 1
        return (is_scaling or node.kind in ("sum", "+", "-")) and all(map(is_linear, node.parts))

    for node in filter(varies, nodes):
        function = node.parts[0].text.lower() if node.kind == "call" else ""
        is_tower = (
            node.kind == "power" and varies(node.parts[1]) and (varies(node.parts[0]) or not is_linear(node.parts[1]))
        )
        is_count = (
            node.kind == "factorial" or function == "factorial" or (function == "perm" and varies(node.parts[-1]))
        )
        if is_tower or is_count or (function == "exp" and not is_linear(node.parts[1])):
            raise node.error(
                f"{node.text} may grow too fast to have a mean, and no finite sum can tell",
                "give the variable a bound after the bar",
            )


def _unsettled(cut: Cut) -> ProbError:
    return ProbError(
        f"the sum over the values of {listed(sorted(cut.far))} does not settle, so it may well be infinite",
        "give the variable a bound after the bar",
    )


def _for_panes(queries: Sequence[Query], state: State) -> list[Query]:
    """In the states that the panes have. Where those cannot say what is given, the panes do not follow the line."""
    resolver = Resolver(state.model.names, values=state.notebook.values)

    def variable(old: Variable) -> Variable:
        return resolver.names.variable(old.name) if is_open(old) else old

    def followed(query: Query) -> Query:
        evidence = [item for item in query.evidence if not isinstance(item, Variable)]
        if any(is_open(item.variable) for item in query.soft):
            raise CoarseError([])
        given = (cutting.followed_event(item, resolver) if isinstance(item, Event) else item for item in evidence)
        settings = (cutting.followed_intervention(item, resolver) for item in query.interventions)
        return Query(tuple(map(variable, query.own_part.asked)), tuple(given), tuple(settings))

    try:
        return [followed(query) if any(map(is_open, query.horizon())) else query for query in queries]
    except ProbError:
        return []
