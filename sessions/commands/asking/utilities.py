"""EU, MEU and VPI: from the typed question to its answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.words import spelled
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.expected_loss import LOSSES_UNUSED, LossDiagram
from probtui.core.decisions.information import value_of_information
from probtui.core.decisions.options import expected_utilities, expected_utility
from probtui.core.decisions.solving import Solution
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.choices.choice_board import ChoiceBoard
from probtui.core.derivation.choices.expected_utility import NO_BARS, meu_answer, option_answer, options_answer
from probtui.core.derivation.choices.information import information_answer
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import Observed, as_events, separate
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.names import Names
from probtui.core.probability.query import Query, in_case
from probtui.core.probability.stale import up_to_date
from probtui.core.probability.variable import Variable, labels, world_count
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.statistic_names import STATISTICS
from probtui.sessions.language.syntax import Node

_HOW_TO_DECIDE = "declare one, as in `decision Umbrella in {take, leave}`"
_MOST_HINTED = 12  # payoffs, in the line that an error suggests


class Asked(NamedTuple):
    """A question about an influence diagram."""

    name: str  # EU, MEU or VPI
    diagram: InfluenceDiagram
    given: Query
    chosen: Observed = {}  # the options that an EU names
    variables: Sequence[Variable] = ()  # the decisions that an EU leaves bare, or those that a VPI would find out

    @property
    def title(self) -> str:
        if self.name == "MEU":
            return f"MEU({self.given.given_text})"
        return f"{self.name}({self.given.titled(written((*as_events(self.chosen), *self.variables)))})"

    def answer(self, mode: Mode) -> Numbers:
        name, diagram, given, chosen, variables = self
        if given.columns:
            return _case_by_case(self, mode)
        if name == "MEU":
            return meu_answer(self.title, Solution(diagram, given, mode))
        if name == "VPI":
            return information_answer(self.title, value_of_information(diagram, variables, given, mode))
        if not variables:
            option = expected_utility(diagram, chosen, given, mode)
            return option_answer(self.title, option, partial(ChoiceBoard, diagram, given, mode))
        settings = (Intervention(decision, option) for decision, option in chosen.items())
        given = given._replace(interventions=(*settings, *given.interventions))
        options = expected_utilities(diagram, variables, given, mode)
        return options_answer(self.title, variables, options, Solution(diagram, given, mode))


def _case_by_case(asked: Asked, mode: Mode) -> Numbers:
    """A bare variable after the bar gives a row for each of its states that can occur."""
    columns = asked.given.columns
    limits.OPTION_QUERIES.check(world_count(columns), "give some of the conditions a state")
    if asked.name == "EU":
        hint = "give some of the conditions a state; `policy` has the best option in every case"
        limits.OPTION_CASES.check(world_count((*columns, *asked.variables)), hint)
    cases: dict[tuple[str, ...], Numbers] = {}
    for world in assignments(columns):
        with suppress(ImpossibleError):
            key = labels(columns, tuple(world.values()))
            cases[key] = asked._replace(given=in_case(asked.given, world)).answer(mode)
    if not cases:
        raise ImpossibleError("the evidence is impossible")

    def step(case: Numbers) -> Step:
        steps = [step for step in case.working.steps if not step.is_aside] if case.working else []
        return Step("", [str(case.title)], lambda: steps, Detail.KEY)

    return Numbers(
        title=asked.title,
        columns=[*next(iter(cases.values())).columns, *names_of(columns)],
        rows=[Row((*row.key, *key), row.value) for key, case in cases.items() for row in case.rows],
        working=Working(lambda: list(map(step, cases.values()))),
        display=NO_BARS,
    )


def answer(context: CommandContext, node: Node, using: Using) -> Numbers:
    if using.method:
        raise node.error(f"{node.text} is found by elimination, and takes no method", "leave out `using`")
    asked = read(context, node)
    with node.blamed():
        return with_remarks(context, asked.diagram, asked.answer(context.mode))


def read(context: CommandContext, node: Node) -> Asked:
    head, *sides = node.parts or (node, Node("side", "", node.span))
    name, subjects = STATISTICS[head.text], [part for side in sides[:-1] for part in side.parts]
    if sides[1:-1]:
        raise node.error(f"{name} takes one list", "part its items with commas")
    context.required_model()
    typed = context.conditions.given(sides[-1].parts, bare=True)
    variables = _to_find_out(context, subjects) if name == "VPI" else []
    context.queries.append(typed._replace(targets=tuple(variables)))
    given = typed.under(context.state.evidence)
    with node.blamed():
        diagram = diagram_of(context, given._replace(targets=tuple(variables)))
        if name != "MEU":
            first_decision(diagram)
    if name != "EU":
        return Asked(name, diagram, given, variables=variables)
    chosen, bare = _options(context, diagram, subjects)
    not_overruled = tuple(each for each in given.interventions if each.variable not in chosen)
    return Asked(name, diagram, given._replace(interventions=not_overruled), chosen, bare)


def _to_find_out(context: CommandContext, nodes: Sequence[Node]) -> Sequence[Variable]:
    resolver = context.resolver
    nodes = list(resolver.conjuncts(nodes))
    try:
        return resolver.variables(nodes)
    except ProbError:
        for node in nodes:
            if not isinstance(resolver.term(node), Variable):
                hint = f"to find out just whether it holds, name that first: Known := {node.text}"
                raise node.error(f"VPI takes variables, and {node.text} is an event", hint) from None
        raise


def _options(
    context: CommandContext, diagram: InfluenceDiagram, nodes: Sequence[Node]
) -> tuple[Observed, list[Variable]]:
    """Those that are chosen, and the decisions that are named with none."""
    decisions = [table.variable for table in diagram.decisions]
    chosen: dict[Variable, int] = {}
    bare: list[Variable] = []
    among_decisions = Resolver(Names(decisions))
    resolver = among_decisions if isinstance(diagram, LossDiagram) else context.resolver
    for node in resolver.conjuncts(nodes):
        # An option may share its name with a state of a chance variable, as when it is a guess at that.
        is_an_option = among_decisions.names.find_states(node.text) and not resolver.names.find_variables(node.text)
        term = (among_decisions if is_an_option else resolver).term(node)
        states, others = ({}, []) if isinstance(term, Variable) else separate([term])
        named = [term] if isinstance(term, Variable) else list(states)
        if others or not set(named) <= set(decisions):
            first = decisions[0]
            hint = f"as in EU({spelled(first.name)}={spelled(first.states[0])} | …), with the evidence after the bar"
            raise node.error(f"{node.text} is no decision, and no option of one", hint)
        if any(decision in chosen or decision in bare for decision in named):
            raise node.error(f"{named[0].name} is named twice", "a decision takes one option")
        chosen.update(states)
        bare += [decision for decision in named if decision not in states]
    return chosen, bare


def diagram_of(context: CommandContext, query: Query) -> InfluenceDiagram:
    """The model, or else the diagram that its losses stand for."""
    model, typed = context.required_model(), context.state.notebook.losses
    if isinstance(model, InfluenceDiagram) and model.utilities:
        return model
    if isinstance(model, InfluenceDiagram):
        first = model.decisions[0].variable
        line = f"utility U({spelled(first.name)}) = <{', '.join(map(str, range(min(first.size, _MOST_HINTED))))}>"
        raise ProbError("the model has no utility to say what is best", f"give the payoffs, as in `{line}`")
    model.factorised(query.horizon())  # facts refuse, since no loss would help them
    if not typed:
        hint = f"{_HOW_TO_DECIDE}, or give each action a loss, as in `loss treat | Disease = <1, 5>`"
        raise ProbError("there is no decision, and no action has a loss yet", hint)
    losses = {action: up_to_date(loss, model.names, f"the loss of {action}") for action, loss in typed.items()}
    return LossDiagram.of(model, losses, query)


def first_decision(diagram: InfluenceDiagram) -> Variable:
    if not diagram.decisions:
        raise ProbError("the model has no decision", _HOW_TO_DECIDE)
    return diagram.decisions[0].variable


def with_remarks(context: CommandContext, diagram: InfluenceDiagram, numbers: Numbers) -> Numbers:
    """On the losses, which only `decide` takes as they were typed."""
    if not context.state.notebook.losses:
        return numbers
    is_of_losses = isinstance(diagram, LossDiagram)
    note = "Each utility is a loss, negated." if is_of_losses else LOSSES_UNUSED
    return replace(numbers, notes=[*numbers.notes, note])
