"""Observing and retracting a run of times."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import MissingRowError, ProbError, TooLargeError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted
from probtui.core.formats.series import read_series
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.guards import impossible, is_possible, is_possible_alone
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import Template
from probtui.core.probability.events import Event, mentioned
from probtui.core.probability.names import choose, matching
from probtui.core.probability.observations import UNKNOWN, Observations, at_time
from probtui.core.probability.variable import Variable, split_time
from probtui.sessions.language.constants import items, whole
from probtui.sessions.language.resolver import is_sequence, sequence_times
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn


class Span(NamedTuple):
    """Some times of one variable. With no stop, all from the start on."""

    variable: Variable  # with no index in its name
    start: int
    stop: int | None

    def includes(self, variable: Variable) -> bool:
        name, time = split_time(variable.name) or ("", 0)
        return name == self.variable.name and self.start <= time and (self.stop is None or time < self.stop)

    def retracted_from(self, evidence: Observations) -> tuple[Observations, list[str]]:
        """The evidence with nothing on these times, and the words for what has gone."""
        states = evidence.series.get(self.variable, np.empty(0, dtype=int))
        stop = len(states) if self.stop is None else min(self.stop, len(states))
        others = [event for event in evidence.others if any(map(self.includes, event.variables))]
        rest = evidence.without(others.__contains__).without_times(self.variable, self.start, stop)
        gone = Observations().with_series(self.variable, 0, states).between(self.start, stop)
        return rest, [*gone.summary(), *map(str, others)]


class Run(NamedTuple):
    """States observed one after another. One with no last time takes the place of all later observations."""

    span: Span
    states: Array

    def observed_in(self, evidence: Observations) -> tuple[Observations, str]:
        variable, start, stop = self.span.variable, self.span.start, self.span.start + len(self.states)
        note = f"Observed {variable.name} from time {start} to {stop - 1}."
        if self.span.stop is None:
            evidence, later = Span(variable, stop, None).retracted_from(evidence)
            if later:
                note += f" That retracts {', '.join(later)}; [{start}..{stop - 1}] would keep later times."
        return evidence.with_series(variable, start, self.states), note


def template_of(turn: Turn) -> Template:
    if not turn.state.template:
        raise ProbError(
            "no variable changes over time", "declare one, as in `var Weather[t] in {sun, rain}`, or `load weather`"
        )
    return turn.state.template


def timed_variable(turn: Turn, node: Node) -> Variable:
    steps = template_of(turn).steps
    with node.blamed():
        name = list(steps)[choose(node.text, list(steps), "variable in time")]
    return Variable(name, steps[name].variable.states)


def named_span(turn: Turn, node: Node) -> Span | None:
    """`Umbrella`, `Umbrella[t]`, `Umbrella[2..]` or `Umbrella[2..5]`. None for anything else."""
    template = turn.state.template
    if not template:
        return None
    if node.kind == "index" and is_sequence(node):
        return _span(turn, node)
    name = node.parts[0] if node.kind == "index" and node.text.endswith("[t]") else node
    if matching(name.text, list(template.steps)) and not template.names.find_variables(name.text):
        return Span(timed_variable(turn, name), template.start, None)
    return None


def _span(turn: Turn, head: Node) -> Span:
    variable, first_time = timed_variable(turn, head.parts[0]), template_of(turn).start
    bounds = head.parts[1].parts
    start = whole(bounds[0], "the first time", first_time)
    return Span(variable, start, whole(bounds[1], "the last time", start) + 1 if len(bounds) > 1 else None)


def read_run(turn: Turn, node: Node) -> Run:
    """`X[0..] = [a, b]`, or `X[0..] from FILE`."""
    head = node.parts[0] if node.kind == "=" else node
    span, resolver = _span(turn, head), turn.resolver
    if node.kind == "=":
        states = [UNKNOWN if item.kind == "?" else resolver.state(span.variable, item) for item in items(node.parts[1])]
        if not states:
            raise node.error("the sequence names no state")
    else:
        turn.parser.expect("from", "give the states, as in = [yes, no], or `from FILE`")
        file = turn.parser.path()
        sheet = turn.parser.options(["sheet"]).get("sheet")
        with file.blamed():
            state_of = partial(resolver.state_named, span.variable)
            states = read_series(turn.source(file), span.variable, state_of, sheet.text if sheet else None)
    sequence_times(head, len(states))
    return Run(span, np.array(states))


def refuse_overlap(runs: Sequence[Run], events: Sequence[Event]) -> None:
    """One line may give each time once."""
    for number, (span, states) in enumerate(runs):
        others = [at_time(run.span.variable, run.span.start) for at, run in enumerate(runs) if at != number]
        others += mentioned(event for event in events if len(event.variables) == 1)
        for variable in filter(span.includes, others):
            if span._replace(stop=span.start + len(states)).includes(variable):
                raise ProbError(f"this line observes {variable.name} twice", "keep one of them")
            raise ProbError(
                f"{span.variable.name}[{span.start}..] takes the place of every later time, {variable.name} too",
                f"give the last time of its {counted(len(states), 'state')}",
            )


def refuse_impossible(template: Template, network: BayesNet, evidence: Observations) -> None:
    """Wherever that can be told. If it cannot, the first query will."""
    parts = [part for table in template.network for part in table.parts()]
    is_plain = evidence.is_simple and all(is_possible_alone(evidence.about(v)) for v in mentioned(evidence.others))
    if is_plain and not any(part.cells.has_zero for part in parts):
        return
    if not evidence.others and not any(part.cells.symbolic for part in parts):
        series = {variable.name: states for variable, states in evidence.series.items()}
        with suppress(MissingRowError, TooLargeError):
            Chain(template, (), series, evidence.last_time, exact=False).refuse_impossible()
            return
    with suppress(TooLargeError):
        if not is_possible(network, evidence):
            raise impossible(network, evidence)
