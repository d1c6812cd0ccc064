"""Filtering, prediction, smoothing and Viterbi."""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

from probtui.core.document.answers import Numbers
from probtui.core.inference.timeline import Timeline
from probtui.core.methods import in_time, kalman
from probtui.core.models.temporal import as_temporal
from probtui.core.probability.variable import Variable, split_time
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.observing import particles
from probtui.sessions.commands.observing.sequences import Span, named_span, timed_variable
from probtui.sessions.commands.using import named_method
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, is_sequence

_METHODS = {"particles": ["particle", "particle filter", "particle filtering", "pf", "sequential monte carlo"]}
_PARTICLE_OPTIONS = ("n", "seed", "particles", "draws")


class _Times(NamedTuple):
    """What a line asks about, once its names are known."""

    timeline: Timeline
    name: str
    times: range
    typed: str  # the variable with its times, if the line gave any


class _ByTime(NamedTuple):
    """`X | evidence ahead=n`, where X may name its times, as in `Weather[10]` or `Weather[2..5]`."""

    subject: Node
    evidence: Sequence[Node]
    ahead: Node | None
    particles: Mapping[str, Node] | None = None  # the options, after `using particles`

    @staticmethod
    def parse(parser: Parser) -> "_ByTime":
        question = _ByTime(parser.arithmetic(), *_evidence_and_option(parser, "ahead"))
        if not parser.accept("using"):
            return question
        if not (parser.at("particles") and parser.ahead().sign == "="):  # `using particles=[…]` says it once
            named_method(parser, _METHODS)
        options = parser.options([*_PARTICLE_OPTIONS, "ahead"])
        if parser.at("|", "given"):
            raise parser.unexpected("the end of the line", "the evidence comes before the method: filter X | … using …")
        return question._replace(ahead=options.pop("ahead", question.ahead), particles=options)

    def filtered(self, context: CommandContext, command: str) -> Numbers:
        timeline, name, times, typed = self.resolved(context, is_prediction=command == "predict")
        if self.particles is None:
            digits = context.state.settings.digits
            numbers: Numbers = _tasks(timeline).filtered(timeline, name, times, digits, command, typed)
            return numbers
        return particles.by_particles(context, self.particles, f"{command} {typed or name}", timeline, name, times)

    def resolved(self, context: CommandContext, is_prediction: bool = False) -> _Times:
        span = _named_times(context, self.subject)
        name = span.variable.name if span else whole_variable(context, self.subject, "")
        timeline = _timeline(context, self.evidence)
        if self.ahead and span and span.stop is not None:
            raise self.ahead.error(f"{self.subject.text} already gives the time", "drop ahead=, or the index")
        times = self._usual_times(context, timeline, is_prediction)
        if not span:
            return _Times(timeline, name, times, "")
        if is_prediction and span.start <= timeline.last_evidence:
            raise self.subject.error(
                f"time {span.start} is not after the last observation, at {timeline.last_evidence}",
                "use filter or smooth for it",
            )
        stop = span.stop or max(times.stop, span.start + 1)
        return _Times(timeline, name, range(span.start, stop), self.subject.text)

    def _usual_times(self, context: CommandContext, timeline: Timeline, is_prediction: bool) -> range:
        """Unless ahead= says how far, they go on as far as any intervention."""
        now = max(timeline.last_evidence, timeline.model.start)
        first, least_ahead = (now + 1, 1) if is_prediction else (timeline.model.start, 0)
        if self.ahead:
            return range(first, now + whole(self.ahead, "ahead", least_ahead, context.resolver.values) + 1)
        return range(first, max(now + least_ahead, timeline.last) + 1)


class Filter(NamedTuple):
    question: _ByTime

    @staticmethod
    def parse(parser: Parser) -> "Filter":
        return Filter(_ByTime.parse(parser))

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(self.question.filtered(context, "filter"))


class Predict(NamedTuple):
    question: _ByTime

    @staticmethod
    def parse(parser: Parser) -> "Predict":
        return Predict(_ByTime.parse(parser))

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(self.question.filtered(context, "predict"))


class Smooth(NamedTuple):
    question: _ByTime

    @staticmethod
    def parse(parser: Parser) -> "Smooth":
        question = _ByTime.parse(parser)
        if question.particles is not None:
            raise question.subject.error(
                "particles cannot smooth: after a few resamplings they all share one past",
                "`filter … using particles` estimates each time from the evidence up to it",
            )
        return Smooth(question)

    def run(self, context: CommandContext) -> Outcome:
        timeline, name, times, typed = self.question.resolved(context)
        return Outcome(_tasks(timeline).smoothed(timeline, name, times, context.state.settings.digits, typed))


class Viterbi(NamedTuple):
    """The path from the first observed time, as in the books. Earlier times are summed out."""

    subjects: Sequence[Node]
    evidence: Sequence[Node]
    first: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Viterbi":
        return Viterbi(parser.separated(parser.arithmetic), *_evidence_and_option(parser, "from"))

    def run(self, context: CommandContext) -> Outcome:
        hint = "from= gives the first time of the path, and `map` takes any times"
        names = list(dict.fromkeys(whole_variable(context, node, hint) for node in self.subjects))
        timeline = _timeline(context, self.evidence)
        first = timeline.first
        if self.first:
            first = whole(self.first, "from", timeline.model.start)
            if first > timeline.last:
                raise self.first.error(f"the observations end at time {timeline.last}")
        return Outcome(_tasks(timeline).most_likely_sequence(timeline, names, first))


def _tasks(timeline: Timeline) -> ModuleType:
    """Two modules offer the same tasks."""
    return kalman if timeline.model.names.has_continuous else in_time


def _evidence_and_option(parser: Parser, name: str) -> tuple[list[Node], Node | None]:
    """The option may stand before the evidence, or after it."""
    options = parser.options([name])
    evidence = parser.evidence([name])
    options |= parser.options([name])
    return evidence, options.get(name)


def _timeline(context: CommandContext, evidence: Sequence[Node]) -> Timeline:
    return Timeline(as_temporal(context.state.model), context.given(evidence), context.mode)


def _named_times(context: CommandContext, node: Node) -> Span | None:
    """None for a variable in time that is named with no index."""
    if span := named_span(context, node):
        return span if is_sequence(node) else None
    variable = context.resolver.find_variable(node)
    timed = split_time(variable.name) if variable else None
    if variable and timed:
        name, time = timed
        return Span(Variable(name, variable.states), time, time + 1)
    # Each of these raises a more exact error, where it has one.
    if node.kind == "index":
        context.resolver.variable(node)
    timed_variable(context, node)
    raise node.error(f"{node.text} does not change over time")


def whole_variable(context: CommandContext, node: Node, hint: str) -> str:
    span = named_span(context, node)
    if _named_times(context, node) or not span:
        raise node.error(f"{node.text} names a time, and the whole variable is needed here", hint)
    return span.variable.name
