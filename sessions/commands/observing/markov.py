"""Questions on a Markov chain's transitions: `stationary`, `classes`, `matrix`, `reach` and `time to`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.inference.markov_chain import timeless
from probtui.core.methods import long_run
from probtui.core.methods.chain_setting import Setting
from probtui.core.methods.first_passage import Passage
from probtui.core.methods.transition_matrices import gibbs_matrix, transition_matrix
from probtui.core.models.temporal import TemporalModel, as_temporal
from probtui.core.probability.events import And, Event, Is, mentioned
from probtui.core.probability.names import Names, matching
from probtui.core.probability.variable import NOW, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.observing.chains import whole_variable
from probtui.sessions.commands.observing.sequences import named_span
from probtui.sessions.language.constants import is_constant, items, whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

_SAME_AT_ALL_TIMES = "a chain's transitions are the same at every time"


def _subjects(parser: Parser) -> list[Node]:
    if parser.at_end:
        raise parser.unexpected("a variable in time", f"as in {parser.ahead(-1).text} Weather")
    return parser.separated(parser.arithmetic)


class Stationary(NamedTuple):
    subjects: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Stationary":
        return Stationary(_subjects(parser), parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(long_run.stationary_distribution(_on_variables(context, self.subjects, self.evidence)))


class Classes(NamedTuple):
    subjects: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Classes":
        return Classes(_subjects(parser), parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(long_run.classes_of_states(_on_variables(context, self.subjects, self.evidence)))


class Matrix(NamedTuple):
    subjects: Sequence[Node]
    evidence: Sequence[Node]
    steps: Node | None
    order: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Matrix":
        names = ["steps", "order"]
        subjects = _subjects(parser)
        options = parser.options(names)
        evidence = parser.evidence(names)
        options |= parser.options(names)
        if len(subjects) == 1 and subjects[0].kind == "power" and "steps" not in options:  # as in matrix W^2
            subjects[0], options["steps"] = subjects[0].parts
        return Matrix(subjects, evidence, options.get("steps"), options.get("order"))

    def run(self, context: CommandContext) -> Outcome:
        steps = whole(self.steps, "steps", values=context.resolver.values) if self.steps else 1
        first, *others = self.subjects
        if first.text.lower() in ("gibbs", "gibbs sweep") and not others and not named_span(context, first):
            return self._of_sampler(context, steps, is_sweep=first.text.lower() != "gibbs")
        if self.order:
            raise self.order.error("order= is only for a sampler", "as in matrix gibbs order=[A, B]")
        return Outcome(transition_matrix(_on_variables(context, self.subjects, self.evidence), steps))

    def _of_sampler(self, context: CommandContext, steps: int, is_sweep: bool) -> Outcome:
        model = context.required_model()
        if isinstance(model, TemporalModel):
            raise self.subjects[0].error("a model in time has no last variable to redraw", "name a variable in time")
        order: list[Variable] | None = [] if is_sweep else None
        if self.order:
            order = [context.resolver.variable(node) for node in items(self.order)]
        return Outcome(gibbs_matrix(model, context.given(self.evidence), order, steps, context.mode))


class Reach(NamedTuple):
    goal: Sequence[Node]
    barrier: Sequence[Node]
    start: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Reach":
        goal = _event(parser)
        barrier = _event(parser) if parser.accept("before") else []
        return Reach(goal, barrier, *_start_and_evidence(parser))

    def run(self, context: CommandContext) -> Outcome:
        goal = _on_the_state(context, self.goal)
        barrier = _on_the_state(context, self.barrier, goal) if self.barrier else None
        return Outcome(_passage(context, goal, barrier, self.start, self.evidence).probability(barrier))


class TimeTo(NamedTuple):
    goal: Sequence[Node]
    is_return: bool
    start: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "TimeTo":
        parser.expect("to", "as in time to Coins=4")
        is_return = parser.at("return") and parser.ahead().text.lower() == "to"
        if is_return:
            parser.expect("return")
            parser.expect("to")
        return TimeTo(_event(parser), is_return, *_start_and_evidence(parser))

    def run(self, context: CommandContext) -> Outcome:
        if self.is_return and not self.start and all(named_span(context, node) for node in self.goal):
            return Outcome(long_run.return_times(_on_variables(context, self.goal, self.evidence)))
        passage = _passage(context, _on_the_state(context, self.goal), None, self.start, self.evidence)
        return Outcome(passage.time_to_return() if self.is_return else passage.time())


class _StateNames(Names):
    """The variables of a chain's state. `Weather` and `Weather[t]` are one, at whatever time."""

    def __init__(self, model: TemporalModel) -> None:
        super().__init__(timeless(table.variable) for table in (*model.steps.values(), *model.static))
        self._in_time = list(model.steps)

    def find_variables(self, name: str) -> Sequence[Variable]:
        bare, bracket, _ = name.partition("[")
        if bracket and not name.endswith(NOW) and matching(bare, self._in_time):
            raise ProbError(f"{name} names a time, and {_SAME_AT_ALL_TIMES}", f"write {bare}, with no index")
        return super().find_variables(name.removesuffix(NOW))


def _event(parser: Parser) -> list[Node]:
    nodes = parser.subjects(["before"])
    if not nodes:
        raise parser.unexpected("an event", "such as Coins=4, or Coins in {0, 4}")
    return nodes


def _start_and_evidence(parser: Parser) -> tuple[list[Node], list[Node]]:
    """In either order."""
    evidence = parser.evidence()
    start = []
    if parser.accept("from"):
        parser.accept("=")
        start = _event(parser)
    return start, evidence or parser.evidence()


def _on_the_state(context: CommandContext, nodes: Sequence[Node], goal: Event | None = None) -> Event:
    """A bare number, as in `from 2`, is a state of the goal's variable."""
    resolver = Resolver(_StateNames(as_temporal(context.state.model)), context.state.notebook.parameters)
    if goal and len(goal.variables) == len(nodes) == 1 and is_constant(nodes[0], resolver.values):
        return Is.state(goal.variables[0], resolver.state(goal.variables[0], nodes[0]))
    events = resolver.events(nodes)
    return events[0] if len(events) == 1 else And(events)


def _passage(
    context: CommandContext, goal: Event, barrier: Event | None, start: Sequence[Node], evidence: Sequence[Node]
) -> Passage:
    origin = _on_the_state(context, start, goal) if start else None
    variables = mentioned(event for event in (goal, barrier, origin) if event)
    setting = _setting(context, (variable.name for variable in variables), evidence)
    return Passage(setting, goal, origin, context.state.settings.digits)


def _on_variables(context: CommandContext, subjects: Sequence[Node], evidence: Sequence[Node]) -> Setting:
    return _setting(context, [whole_variable(context, node, _SAME_AT_ALL_TIMES) for node in subjects], evidence)


def _setting(context: CommandContext, names: Iterable[str], evidence: Sequence[Node]) -> Setting:
    model, typed = as_temporal(context.state.model), context.conditions.conditions(evidence)
    return Setting(model, list(dict.fromkeys(names)), typed, context.state.evidence, context.mode)
