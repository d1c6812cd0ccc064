"""Questions about the graph alone: what separates its variables, its equivalence class, and its induced width."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from probtui.core.analysis.independence import graph_under
from probtui.core.analysis.separating import Separating
from probtui.core.analysis.width import HEURISTICS, EliminationGraph, elimination_graph
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.derivation.arrows import cut_notes
from probtui.core.derivation.board import names_of
from probtui.core.derivation.structure.equivalence import equivalence_listing
from probtui.core.derivation.structure.separating import independence_listing, separator_listing
from probtui.core.derivation.structure.width import width_by_each_heuristic, width_of_order
from probtui.core.document.answers import Answer, Listing
from probtui.core.document.figures import Marked
from probtui.core.methods.elimination import ORDER
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.events import separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.core.tutor.structure import arrow_faults, independence_faults, separator_faults
from probtui.sessions.commands.asking.independence import GraphReader, graph_of, rests_on_a_joint_table
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import option_values
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_Kind = TypeVar("_Kind", bound=Answer)

_SIDES = "write `separate A, B`, or with sets `separate {A, B}, {C}`"


class _GraphQuestion(NamedTuple):
    """The network that a line is about, with its conditions."""

    network: BayesNet
    given: Query
    notes: Sequence[str]

    @staticmethod
    def of(context: CommandContext, conditions: Sequence[Node], about: Sequence[Variable] = ()) -> "_GraphQuestion":
        model = context.required_model()
        typed = GraphReader(context).conditions(conditions)
        if repeated := [variable.name for variable in about if variable in typed.own_part.contexts]:
            raise ProbError(f"{repeated[0]} is named twice", "what is asked about cannot also be given")
        context.queries.append(typed)
        given = typed.under(context.state.evidence)
        network = graph_of(model, given._replace(targets=tuple(about)).horizon())
        return _GraphQuestion(network, given, cut_notes(network, given.interventions))

    def over_all_times(self, context: CommandContext) -> "_GraphQuestion":
        """For a question about every variable, of which a model in time has no end."""
        model = context.state.model
        if not isinstance(model, TemporalModel):
            return self
        last = model.time_of(self.network.variables[-1])
        return self._replace(notes=[*self.notes, f"Time is unrolled from {model.start} to {last}."])

    def refuse_joint_table(self, about: Sequence[Variable] = ()) -> None:
        """With none named, the question is about every variable."""
        if rests_on_a_joint_table(self.network, self.given._replace(targets=tuple(about or self.network.variables))):
            raise ProbError("a joint table, or a run of draws, has no arrows to read", "`A ⊥ B | C` tests its numbers")

    def titled(self, answer: _Kind, question: str) -> _Kind:
        title = self.given.titled(question)
        figures = answer.figures
        if isinstance(answer, Listing):
            figures = [Marked(title, "heading"), *figures]
        return replace(answer, title=title, figures=figures, notes=[*answer.notes, *self.notes])


class Separate(NamedTuple):
    left: Node
    right: Node
    conditions: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Separate":
        start = parser.next.start
        sides = parser.events()
        if parser.accept("from", "⊥"):
            sides = [parser.node("list", start, *sides), parser.node("list", start, *parser.events())]
        elif len(sides) == 1 and sides[0].kind == "and":
            sides = list(sides[0].parts)
        if len(sides) != 2:
            raise parser.node("sides", start).error("there must be two sides to separate", _SIDES)
        return Separate(sides[0], sides[1], parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        sides = [_variables(context, [side]) for side in (self.left, self.right)]
        for side, node in zip(sides, (self.left, self.right)):
            if not side:
                raise node.error("each side needs a variable", _SIDES)
        left, right = map(names_of, sides)
        if repeated := [name for name in left if name in right]:
            raise self.right.error(f"{repeated[0]} is named twice", "the two sides must differ")
        both = [*sides[0], *sides[1]]
        asked = _GraphQuestion.of(context, self.conditions, both)
        asked.refuse_joint_table(both)
        separating = Separating(asked.network, asked.given, context.state.notebook.hidden)
        answer = separator_listing(separating, left, right)
        answer = replace(answer, faults_of=partial(separator_faults, separating, left, right))
        return Outcome(asked.titled(answer, f"separate {_side_text(left)}, {_side_text(right)}"))


def _variables(context: CommandContext, nodes: Iterable[Node]) -> tuple[Variable, ...]:
    """Sets may be nested, as in `separate {A, B} from C`."""
    return context.resolver.variables(inner for node in nodes for member in items(node) for inner in items(member))


def _side_text(names: Sequence[str]) -> str:
    return spelled(names[0]) if len(names) == 1 else f"{{{', '.join(map(spelled, names))}}}"


class Independences(NamedTuple):
    subjects: Sequence[Node]
    conditions: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Independences":
        return Independences(parser.subjects(()), parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        subjects = _variables(context, self.subjects)
        asked, names = _GraphQuestion.of(context, self.conditions, subjects), names_of(subjects)
        asked.refuse_joint_table()
        separating = Separating(asked.network, asked.given, context.state.notebook.hidden)
        if len(names) > 1:
            pairs, count = separating.unjoined_pairs(names)
        else:
            asked = asked.over_all_times(context)
            known = names_of(_observed(asked.given))
            unobserved = [name for name in asked.network.tables if name not in known]
            pairs, count = separating.unjoined_pairs(unobserved, *names)
        answer = independence_listing(separating, pairs, count)
        answer = replace(answer, faults_of_rows=partial(independence_faults, separating, answer))
        if answer.rows and (beyond := sorted(separating.observed.difference(names))):
            answer = replace(answer, notes=[f"Each line takes {listed(beyond)} as given too.", *answer.notes])
        return Outcome(asked.titled(answer, f"independences {', '.join(map(spelled, names))}".strip()))


def _observed(given: Query) -> list[Variable]:
    """Those whose states are known, though they need not be named."""
    observed, _ = separate(given.hard_part.evidence)
    return [*given.hard_part.contexts, *observed]


class Equivalent(NamedTuple):
    conditions: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Equivalent":
        return Equivalent(parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        if isinstance(context.state.model, TemporalModel):
            raise ProbError("time directs the arrows of a model in time", "`independences` lists what it states")
        if not context.state.model.is_directed:
            raise ProbError("`equivalent` compares arrows, and a Markov network has none", "try `independences`")
        if isinstance(context.state.model, InfluenceDiagram):
            raise ProbError("no data directs the arrows of decisions and utilities", "it is for a Bayesian network")
        if self.conditions and GraphReader(context).conditions(self.conditions).evidence:
            raise self.conditions[0].error("evidence changes no arrow", "only do(…) can follow the bar here")
        asked = _GraphQuestion.of(context, self.conditions)
        asked.refuse_joint_table()
        asked = asked._replace(given=Query(interventions=asked.given.interventions))
        answer = equivalence_listing(graph_under(asked.network, asked.given))
        hidden = context.state.notebook.hidden
        notes = [f"This supposes data on the hidden {listed(hidden)} too."] if hidden else []
        answer = replace(answer, notes=[*answer.notes, *notes], faults_of_rows=partial(arrow_faults, answer))
        return Outcome(asked.titled(answer, "equivalent"))


class Width(NamedTuple):
    conditions: Sequence[Node]
    order: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Width":
        options = parser.options([ORDER.name])
        conditions = parser.evidence([ORDER.name])
        options |= parser.options([ORDER.name])
        if not parser.at_end and not parser.at("="):  # which `check` puts before an answer
            raise parser.unexpected("the end of the line", "an order is written order=[A, B] or order=min-fill")
        return Width(conditions, options.get(ORDER.name))

    def run(self, context: CommandContext) -> Outcome:
        context.required_model()
        order = option_values(context, [ORDER], {ORDER.name: self.order})[ORDER.name] if self.order else None
        named = [each for each in order if isinstance(each, Variable)] if isinstance(order, list) else []
        if self.order and len(set(named)) < len(named):
            raise self.order.error("a variable is eliminated only once", "name each at most once")
        asked = _GraphQuestion.of(context, self.conditions, named).over_all_times(context)
        graph, notes = _graph_and_notes(asked.network, asked.given)
        if isinstance(order, str):
            answer, question = width_of_order(graph, (), HEURISTICS[order]), f"width order={order}"
        elif order is None:
            answer, question = width_by_each_heuristic(graph), "width"
        else:
            left = set(graph.variables)
            answer = width_of_order(graph, [variable for variable in named if variable in left])
            question = f"width order=[{', '.join(map(spelled, names_of(named)))}]"
        return Outcome(asked.titled(replace(answer, notes=[*answer.notes, *notes]), question))


def _graph_and_notes(network: BayesNet, given: Query) -> tuple[EliminationGraph, list[str]]:
    """A variable whose state is known is in no factor."""
    known = dict.fromkeys([*_observed(given), *(each.variable for each in given.interventions)])
    variables = [variable for variable in network.variables if variable not in known]
    if not variables:
        raise ProbError("every variable is given, so there is none to eliminate")
    notes = [f"What is given needs no elimination, so the graph leaves out {listed(names_of(known))}."]
    return elimination_graph(network, given, variables), notes if known else []
