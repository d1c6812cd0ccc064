"""Marking answers about continuous variables, such as `normal(7/2, var=2)`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.functions.powers import sqrt
from probtui.core.base.numbers import Number, quotient
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.inference.continuous.conjugacy import as_beta
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.distributions.catalogue import density_called
from probtui.core.probability.distributions.normal import MEAN, PRECISION, SD, VARIANCE, Normal
from probtui.core.probability.variable import MOMENTS
from probtui.core.tutor.mistakes import continuous
from probtui.core.tutor.mistakes.mistake import MistakesByRow, WrongAnswer, where_defined
from probtui.core.tutor.verdicts import mark, right_verdict, wrong_verdict
from probtui.sessions.commands.asking.calculating import single
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.command import Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import TypedAnswer
from probtui.sessions.commands.tutoring.typed_numbers import submission
from probtui.sessions.language.distribution_calls import by_name
from probtui.sessions.language.statistic_names import STATISTICS, is_plain_query
from probtui.sessions.language.syntax import Node


def continuous_mistakes(context: CommandContext, request: Request, right: Sequence[Row]) -> Iterator[WrongAnswer]:
    def solve(model: Model) -> Sequence[Row]:
        answer = request.run(context.supposing(context.state._replace(model=model))).answer
        return answer.rows if isinstance(answer, Numbers) else []

    model = context.state.model
    asked = request.expression if isinstance(request, Evaluate) else None
    statistic = STATISTICS[asked.parts[0].text] if asked and asked.kind == "statistic" else ""
    yield from continuous.in_the_answer(right, statistic)
    if asked and is_plain_query(asked):
        query = context.supposing(context.state).query(asked)
        yield from continuous.unmeasured(model, query, context.mode)
        yield from continuous.in_bayes_rule(model, query, right, context.mode)
    yield from continuous.in_the_model(model, solve)


def typed_density(right: Numbers, typed: TypedAnswer) -> Node | None:
    """The call, if that is the whole answer, and one variable's posterior was asked."""
    match typed.numbers:
        case [[node]] if node.kind == "call" and density_called(node.parts[0].text):
            return node if [row.key for row in right.rows] == [(moment,) for moment in MOMENTS] else None
    return None


def _spread(name: str, variance: Number) -> Number:
    if name == SD.name:
        return sqrt(variance)
    return quotient(1, variance) if name == PRECISION.name and variance != 0 else variance


def mark_density(context: CommandContext, right: Numbers, call: Node, mistakes: MistakesByRow) -> Verdict:
    """Any but a normal must be just the distribution that the answer names."""
    kind = density_called(call.parts[0].text)
    if kind is None or kind is Normal:
        return _mark_normal(context, right, call, mistakes)
    with call.blamed():
        typed = kind.of({name: single(context, node).value for name, node in by_name(kind, call).items()}, {})
    names = {str(each) for each in (typed, as_beta(typed)) if each}
    name = right.fields.get("distribution")
    if name in names:
        return right_verdict(right, "Right.")
    return wrong_verdict(right, f"{call.text} is not right. `steps` shows the working.", None)


def _mark_normal(context: CommandContext, right: Numbers, call: Node, mistakes: MistakesByRow) -> Verdict:
    """Its spread is compared as it was typed, so that a rounded sd is right to its own digits."""
    numbers = by_name(Normal, call)
    name = next(argument.name for argument in (SD, VARIANCE, PRECISION) if argument.name in numbers)
    as_typed = replace(right, rows=continuous.with_variances(right.rows, partial(_spread, name)))
    of_mean, of_variance = mistakes or ((), ())
    of_spread = where_defined(mistake._replace(value=_spread(name, mistake.value)) for mistake in of_variance)
    typed = submission(context, call, [numbers[MEAN.name], numbers[name]], right)
    verdict = mark(as_typed, typed, [of_mean, of_spread])
    if verdict.holds and not right.fields.get("is_normal"):
        said = f"{call.text} is not right. It has the right mean and variance, but the distribution is not normal."
        return wrong_verdict(right, said, "not-normal")
    return replace(verdict, numbers=right)
