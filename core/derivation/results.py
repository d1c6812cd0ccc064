"""The steps that many derivations share: the line that states an answer, conditioning, and the value of α."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from probtui.core.base.expression import Equation, Expression, Operation, concluding, equation, over, plus, vector
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.derivation.board import Board, names_of
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, as_events
from probtui.core.probability.variable import Variable

RESULT = "Result"  # the rule of a last step, which a line that already states the answer may leave out

Explain = Callable[[str, Conditional, Number], Step]  # a probability as one step that opens into its own derivation


def as_answer(values: Sequence[Number], targets: Sequence[Variable]) -> Expression:
    """A distribution is a vector, and the probability of an event is one number."""
    return vector(values) if targets else values[0]


def answered(board: Board, query: Conditional, values: Sequence[Number], working: Expression | None = None) -> Equation:
    """`P(…) = working = answer`."""
    return equation(board.p(query.left, query.right), working, as_answer(values, query.targets))


def result_step(board: Board, query: Conditional, values: Sequence[Number], working: Expression | None = None) -> Step:
    return Step(RESULT, [concluding(answered(board, query, values, working))], variables=names_of(query.asked))


def concluded(steps: Sequence[Step]) -> list[Step]:
    """With the last equation marked as the answer."""
    *earlier, last = steps
    *claims, answer = last.claims
    marked = concluding(answer) if isinstance(answer, Equation) else answer
    return [*earlier, replace(last, rule=last.rule or (RESULT if earlier else ""), claims=[*claims, marked])]


def observed_step(board: Board, query: Conditional, values: Sequence[Number]) -> Step:
    return Step("Observed", ["The evidence settles it.", concluding(answered(board, query, values))])


def by_conditioning(
    board: Board, query: Conditional, value: Number, explain: Explain | None = None, both: Sequence[Event] = ()
) -> list[Step]:
    """P(a | b) = P(a, b) / P(b). `both` may say (a, b) more simply. With no `explain`, the two are only quoted."""
    both = tuple(both or dict.fromkeys((*query.events, *query.evidence)))
    top, bottom = board.probability(both), board.probability(query.evidence)
    steps = [Step("Conditioning", [equation(board.p(*query), over(board.p(both), board.p(query.evidence)))])]
    if explain:
        steps.append(explain("Numerator", Conditional(both), top))
        steps.append(explain("Denominator", Conditional(query.evidence), bottom))
    return [*steps, result_step(board, query, [value], over(top, bottom))]


def by_context(query: Conditional, rows: Sequence[Row]) -> dict[Conditional, list[Row]]:
    """P(X | Y) with Y bare is a question for each state of Y that can occur. Gives those, each with its own rows."""
    questions: dict[Conditional, list[Row]] = {}
    for row in rows:
        labels = zip(query.contexts, row.key[len(query.targets) :])
        context = as_events({variable: variable.states.index(label) for variable, label in labels})
        questions.setdefault(Conditional(query.left, (*context, *query.evidence)), []).append(row)
    return questions


def normaliser(weights: Iterable[Number]) -> Number:
    """The books' α."""
    return quotient(1, total(weights))


def normalise_step(query: Conditional, alpha: Expression, weights: Sequence[Number]) -> Step:
    """The value of α or, where that is written 1/Z, of Z."""
    if isinstance(alpha, Operation):
        claim = equation(alpha.operands[-1], plus(weights), total(weights))
    else:
        claim = equation(alpha, over(1, plus(weights)), normaliser(weights))
    return Step("Normalise", [claim], variables=names_of(query.targets))
