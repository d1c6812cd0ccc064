"""All the mistakes that an answer to a typed question could show. Each is worked the wrong way, for real."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from probtui.core.base.errors import ProbError
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.solving import Solution
from probtui.core.document.answers import Numbers
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Row
from probtui.core.probability.random_variables import RandomVariable, Value
from probtui.core.tutor.mistakes.chains import miscounted_times, never_reached
from probtui.core.tutor.mistakes.mistake import MistakesByRow, WrongAnswer, by_row
from probtui.core.tutor.mistakes.moments import statistic_mistakes
from probtui.sessions.commands.asking import statistics, utilities
from probtui.sessions.commands.asking.decisions import Decide
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.command import Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.observing.chains import Predict
from probtui.sessions.commands.observing.markov import Matrix, Reach, TimeTo
from probtui.sessions.commands.tutoring import typed_densities
from probtui.sessions.commands.tutoring.check_lines import parse_question
from probtui.sessions.commands.tutoring.decision_mistakes import decision_mistakes
from probtui.sessions.commands.tutoring.rewording import Rewording, Wording
from probtui.sessions.commands.tutoring.wrong_models import other_chances, other_experiments, other_odds
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.random_variables import RandomVariableReader
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.statistic_names import is_of_decisions, is_statistic
from probtui.sessions.language.syntax import Node
from probtui.sessions.language.tokens import tokenize


def likely_mistakes(
    context: CommandContext, question: str, right: Sequence[Row], own: MistakesByRow = ()
) -> MistakesByRow:
    """For each of the first rows. `own` are those of a plain query. None is worked out until it is asked for."""
    text = question[: next((token.start for token in tokenize(question) if token.sign == "using"), None)]
    try:
        request = parse_question(Parser(text, context.state.notebook.parameters)).request
    except ProbError:
        return own
    asked = _of_decisions(context.supposing(context.state), request)
    if asked:
        return by_row(right, decision_mistakes(asked, right, context.mode))
    first = _likeliest(context, text, request)
    if context.state.model.names.has_continuous:
        first = chain(typed_densities.continuous_mistakes(context, request, right), first)
    if isinstance(request, Evaluate) and is_statistic(request.expression):
        with suppress(ProbError):
            own = _of_statistic(context.supposing(context.state), request.expression, right)
    return by_row(right, first, own, _less_likely(context, text, request, right))


def _of_decisions(context: CommandContext, request: Request) -> utilities.Asked | None:
    """`decide` asks for the expected utilities of the first decision that is left."""
    model = context.state.model
    with suppress(ProbError):
        if isinstance(request, Evaluate) and is_of_decisions(request.expression):
            return utilities.read(context, request.expression)
        if isinstance(request, Decide) and isinstance(model, InfluenceDiagram):
            given = context.given(request.evidence)
            return utilities.Asked("EU", model, given, variables=Solution(model, given).decisions[:1])
    return None


def _likeliest(context: CommandContext, text: str, request: Request) -> Iterator[WrongAnswer]:
    """These come before the general mistakes, which may give the same number for a vaguer reason."""
    if isinstance(request, Evaluate):
        wording = Wording(text, [request.expression])
        rewordings = chain(wording.countings(), wording.boundaries(), other_experiments(context.state.model, text))
        yield from _answered(context, rewordings)


def _less_likely(context: CommandContext, text: str, request: Request, right: Sequence[Row]) -> Iterator[WrongAnswer]:
    model = context.state.model
    if isinstance(request, Evaluate):
        wording = Wording(text, [request.expression])
        steps = wording.steps() if isinstance(model, TemporalModel) else ()
        yield from _answered(context, chain(steps, other_chances(model, text), wording.other_comparisons()))
    elif isinstance(request, Predict):
        yield from _answered(context, Wording(text, [request.question.subject]).steps(request.question.ahead))
    elif isinstance(request, Matrix):
        yield from _answered(context, Wording(text, []).steps(request.steps))
    elif isinstance(request, TimeTo | Reach):
        yield from miscounted_times(right) if isinstance(request, TimeTo) else [never_reached(right)]
        yield from _answered(context, chain(Wording(text, request.goal).boundaries(), other_odds(model, text)))


def _answered(context: CommandContext, rewordings: Iterable[Rewording]) -> Iterator[WrongAnswer]:
    for name, said, question, edits, digits in rewordings:
        session = context.session.inner(context.state)
        with suppress(ProbError):
            for line in edits:
                session.run(line).raise_if_failed()
            answer = session.run(question).answer
            if isinstance(answer, Numbers):
                yield WrongAnswer(name, said, answer.rows, digits)


def _of_statistic(context: CommandContext, node: Node, right: Sequence[Row]) -> MistakesByRow:
    """A variable that `:=` defines is read as its formula, since that is what is worked by hand."""
    statistic, given = statistics.read(context, node, _no_inner_question)
    if len(right[0].key) != len(given.columns):  # the facts leave it open
        return []
    model, (first, *others) = context.state.model, statistic.parts
    if isinstance(first, Value) and not others and not statistic.is_in_bits:
        network = shown_network(model, first.variables)
        formula = network[first.variable.name].formula if first.variable.name in network else None
        if formula:
            reader = RandomVariableReader(context.resolver, _no_inner_question)
            with suppress(ProbError):
                statistic = statistic._replace(sides=[[reader.number(parsed_event(formula))]])
    return statistic_mistakes(model, statistic, given, right, context.mode)


def _no_inner_question(node: Node) -> RandomVariable:
    raise node.error("a question within a question has no usual mistakes")
