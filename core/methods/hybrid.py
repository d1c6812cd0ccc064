"""Exact answers where a query needs continuous variables."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import combinations

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError
from probtui.core.base.lazy_sequence import LazySequence
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, approximate, is_formula
from probtui.core.base.words import listed
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.continuous.curves import interval_figures, posterior_figures
from probtui.core.derivation.continuous.mixtures import posterior_steps
from probtui.core.derivation.continuous.probabilities import probability_steps
from probtui.core.document.answers import Display, Json, Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.marginals import Mixture, NormalMarginal, TruncatedMarginal
from probtui.core.inference.continuous.posterior import Moment, Posterior
from probtui.core.inference.continuous.relevance import needs_continuous
from probtui.core.inference.continuous.solution import OnlyEstimableError
from probtui.core.methods.long_series import through_the_smoother
from probtui.core.methods.method import BY_QUADRATURE, Method, Refusal, Task
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.continuous.laws import Density
from probtui.core.probability.continuous.linear import LinearForm
from probtui.core.probability.query import Query, in_case
from probtui.core.probability.variable import MOMENTS, Variable

MEAN, VARIANCE = MOMENTS
COVARIANCE, PROBABILITY = "covariance", "probability"
_WITHIN_RANGE = "This holds while each bound lies within the range of its density."


def _applies(task: Task) -> Refusal | None:
    return None if needs_continuous(task.model, task.query) else Refusal("this needs no continuous variable")


@contextmanager
def naming_the_estimate(question: str) -> Iterator[None]:
    """A refusal to be exact gives the line that would estimate the answer."""
    try:
        yield
    except OnlyEstimableError as error:
        raise OnlyEstimableError(error.message, error.hint or estimating_hint(question)) from None


def estimating_hint(question: str) -> str:
    """A question that shortens its evidence cannot be typed."""
    if "…" in question or ".." in question:
        return "to estimate it, end the line with: using weighting"
    return f"to estimate it: {question} using weighting"


def quadrature_notes(hybrids: Iterable[Hybrid]) -> list[str]:
    """Once they have been asked all that is wanted."""
    solutions = (each for hybrid in hybrids for solved in hybrid.solved.values() for each in solved.solutions.values())
    names = dict.fromkeys(name for solution in solutions for name in solution.integrated)
    return [f"{BY_QUADRATURE} no formula here gives the integral for {listed(names)}."] if names else []


def _with_quadrature_notes(numbers: Numbers, hybrid: Hybrid) -> Numbers:
    notes = quadrature_notes([hybrid])
    return replace(numbers, notes=[*numbers.notes, *notes], assumptions=notes)


def in_mode(value: Number, mode: Mode) -> Number:
    return approximate(value) if mode == "float" and not is_formula(value) else value


def _answer(task: Task) -> Numbers:
    def of_condensed(model: Model, query: Query) -> Numbers:
        return _answer(Task(model, query, task.mode))

    with naming_the_estimate(str(task.query)):
        if numbers := through_the_smoother(task.model, task.query, (), task.mode, of_condensed):
            return numbers
        has_continuous_target = any(target.is_continuous for target in task.query.own_part.targets)
        return _moments(task) if has_continuous_target else _probabilities(task)


def _probabilities(task: Task) -> Numbers:
    hybrid, asked = Hybrid(task.model, task.query, task.mode), task.query.own_part
    rows = [Row(key, in_mode(value, task.mode)) for key, value in hybrid.rows(asked.left, asked.contexts)]
    if asked.contexts:
        return _with_quadrature_notes(Numbers(rows=rows, working=Working(partial(_each_context, task))), hybrid)
    numbers = Numbers(
        rows=rows,
        notes=[_WITHIN_RANGE] if _assumes_a_range(hybrid, rows) else [],
        figures=LazySequence(partial(interval_figures, task.model, hybrid)),
        working=Working(partial(probability_steps, hybrid, rows)),
    )
    return _with_quadrature_notes(numbers, hybrid)


def _assumes_a_range(hybrid: Hybrid, rows: Sequence[Row]) -> bool:
    """P(U < a) = a/10 holds only for 0 ≤ a ≤ 10. A normal has no ends."""
    laws = (law for block in hybrid.discretised for table in block.tables for law in table.laws.values())
    return any(is_formula(row.value) for row in rows) and any(isinstance(law, Density) for law in laws)


def _moments(task: Task) -> Numbers:
    asked = task.query.own_part
    continuous = [target for target in asked.targets if target.is_continuous]
    limits.ANSWER_ROWS.check(len(continuous) * (len(continuous) + 3) // 2, "`posterior` leaves out the covariances")
    left = [term for term in asked.left if term not in continuous]
    hybrid = Hybrid(task.model, task.query, task.mode, [[LinearForm.of(target) for target in continuous]])
    posteriors = hybrid.posteriors(0, left, asked.contexts)
    if not posteriors:
        raise ImpossibleError(f"{task.query} has no mean, since what stands with it before the bar cannot occur")

    rows = []
    for case, posterior in posteriors.items():
        found = [Row(key, posterior.value(moment)) for key, moment in moments_of(continuous).items()]
        if left:
            found.insert(0, Row((PROBABILITY,) if len(continuous) == 1 else ("", PROBABILITY), posterior.probability))
        rows += [Row((*key, *case), in_mode(value, task.mode)) for key, value in found]
    columns = moment_columns(continuous)
    columns += names_of(column for column in task.query.columns if not column.is_continuous)

    is_one = len(continuous) == 1 and list(posteriors) == [()]
    mixture = posteriors[()].marginal() if is_one else None
    steps = partial(_each_context, task) if asked.contexts else partial(posterior_steps, hybrid, posteriors, left)
    numbers = Numbers(
        rows=rows,
        columns=columns,
        display=Display(bars=False),
        figures=LazySequence(partial(posterior_figures, task.model, hybrid, posteriors)),
        notes=_description(mixture, task.mode) if mixture else _joint_description(list(posteriors.values())),
        fields=_fields(mixture) if mixture else {},
        working=Working(steps),
    )
    return _with_quadrature_notes(numbers, hybrid)


def moments_of(variables: Sequence[Variable]) -> dict[tuple[str, ...], Moment]:
    """By the keys of their rows."""
    moments: dict[tuple[str, ...], Moment] = {}
    for at, variable in enumerate(variables):
        name = (variable.name,) if len(variables) > 1 else ()
        moments[(*name, MEAN)] = Moment("E", at, at)
        moments[(*name, VARIANCE)] = Moment("Var", at, at)
    for (first, one), (second, other) in combinations(enumerate(variables), 2):
        moments[f"{one.name}, {other.name}", COVARIANCE] = Moment("Cov", first, second)
    return moments


def moment_columns(variables: Sequence[Variable]) -> list[str]:
    return names_of(variables) if len(variables) == 1 else ["variable", "moment"]


def _description(mixture: Mixture, mode: Mode) -> list[str]:
    first = mixture.components[0].marginal
    if len(mixture.components) > 1:
        ending = ", so it is not normal" if isinstance(first, NormalMarginal | TruncatedMarginal) else ""
        return [f"A mixture of {len(mixture.components):,} components{ending}."]
    if mixture.name:
        return [f"That is {mixture.name}."]
    reason = ", since the evidence cuts it off" if isinstance(first, TruncatedMarginal) else ""
    return [f"It is not normal{reason}."]


def _joint_description(posteriors: Sequence[Posterior]) -> list[str]:
    most = max(len(posterior.components) for posterior in posteriors)
    return [f"These are the moments of a mixture, of up to {most:,} components."] if most > 1 else []


def _fields(mixture: Mixture) -> dict[str, Json]:
    def plain(number: Number) -> float | None:
        return None if is_formula(number) else float(number)

    components: list[Json] = [
        {"case": case, "weight": plain(weight), MEAN: plain(each.mean), VARIANCE: plain(each.variance)}
        for case, weight, each in mixture.components
    ]
    is_normal = len(components) == 1 and isinstance(mixture.components[0].marginal, NormalMarginal)
    return {"distribution": mixture.name, "is_normal": is_normal, "components": components}


def _each_context(task: Task) -> list[Step]:
    """Each state of the bare conditions is a query of its own."""

    def steps(case: Query) -> Sequence[Step]:
        working = _answer(Task(task.model, case, task.mode)).working
        return working.steps if working else ()

    cases = (in_case(task.query, world) for world in assignments(task.query.own_part.contexts))
    return [Step(case.given_text, [str(case)], partial(steps, case), Detail.KEY) for case in cases]


METHOD = Method(
    "hybrid", "Condition each Gaussian, and weigh the discrete cases by their densities.", _answer, _applies
)
