"""The usual mistakes with continuous variables. Most take a standard deviation for a variance, or the other way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, as_float, square
from probtui.core.methods.asking import ask
from probtui.core.methods.hybrid_statistics import ask_density
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Row
from probtui.core.probability.continuous.laws import Density, Law, LinearGaussian
from probtui.core.probability.continuous.linear import Linear
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.distributions.exponential import Exponential
from probtui.core.probability.evidence import Measurement, Measurements
from probtui.core.probability.query import Query
from probtui.core.probability.variable import BEFORE, MOMENTS, NOW
from probtui.core.tutor.mistakes.mistake import WrongAnswer
from probtui.core.tutor.mistakes.probabilities import OPPOSITE

SD_FOR_VARIANCE, VARIANCE_FOR_SD = "sd-for-variance", "variance-for-sd"
_, _VARIANCE = MOMENTS


def with_variances(rows: Sequence[Row], change: Callable[[Number], Number]) -> list[Row]:
    return [Row(key, change(value) if _VARIANCE in key else value) for key, value in rows]


def in_the_answer(right: Sequence[Row], statistic: str = "") -> Iterator[WrongAnswer]:
    """`statistic` is the name of the one that was asked, if any was."""
    not_squared = "That has the standard deviation where the variance belongs. The variance is its square."
    no_root = "That has the variance where the standard deviation belongs. The standard deviation is its square root."
    with suppress(ProbError):
        if statistic == "Var":
            yield WrongAnswer(SD_FOR_VARIANCE, not_squared, [Row(key, sqrt(value)) for key, value in right])
        elif statistic == "SD":
            yield WrongAnswer(VARIANCE_FOR_SD, no_root, [Row(key, square(value)) for key, value in right])
        elif any(_VARIANCE in row.key for row in right):
            yield WrongAnswer(SD_FOR_VARIANCE, not_squared, with_variances(right, sqrt))
            yield WrongAnswer(VARIANCE_FOR_SD, no_root, with_variances(right, square))


def unmeasured(model: Model, query: Query, mode: Mode) -> Iterator[WrongAnswer]:
    others = tuple(item for item in query.evidence if not isinstance(item, Measurement | Measurements))
    if len(others) < len(query.evidence):
        said = "That is the answer before anything is measured. The measurements change it."
        with suppress(ProbError):
            yield WrongAnswer("ignored-measurement", said, ask(model, query._replace(evidence=others), mode).rows)


def in_bayes_rule(model: Model, query: Query, right: Sequence[Row], mode: Mode) -> Iterator[WrongAnswer]:
    """Of a probability given measurements: P(h | x) = p(x | h) P(h) / p(x), where p is a density."""
    measurements = [item for item in query.evidence if isinstance(item, Measurement)]
    asked = query.own_part.targets
    if not measurements or len(query.columns) > len(asked) or any(variable.is_continuous for variable in asked):
        return
    before = query._replace(evidence=tuple(item for item in query.evidence if item not in measurements))
    with suppress(ProbError):
        priors = [as_float(row.value) for row in ask(model, before, mode).rows]
        density = as_float(ask_density(model, measurements, before._replace(targets=()), mode).value)
        posteriors = [as_float(row.value) for row in right]
        if not asked:  # an event, whose opposite is the other hypothesis
            priors.append(1 - priors[0])
            posteriors.append(1 - posteriors[0])

        def wrong(name: str, said: str, values: Iterable[float]) -> WrongAnswer:
            return WrongAnswer(name, said, [Row(row.key, value) for row, value in zip(right, values)])

        joints = [posterior * density for posterior in posteriors]
        said = "That is the prior times the density. It still has to be divided by the total of those products."
        yield wrong("not-normalised", said, joints)
        if all(priors):
            likelihoods = [joint / prior for joint, prior in zip(joints, priors)]
            said = "That is the conditional the other way round: the measurement's density. Bayes' rule turns it round."
            yield wrong("reversed", said, likelihoods)
            if any(likelihoods):
                said = "That compares the densities alone. Each must first be multiplied by its prior."
                yield wrong("ignored-prior", said, (likelihood / sum(likelihoods) for likelihood in likelihoods))
        yield wrong("complement", OPPOSITE, (1 - each for each in posteriors))


def in_the_model(model: Model, solve: Callable[[Model], Sequence[Row]]) -> Iterator[WrongAnswer]:
    """The question is answered again, in the model as it was misread."""
    if not isinstance(model, NetworkModel):
        return
    tables = [table for table in model.network if isinstance(table, ContinuousTable)]

    def solved(name: str, misread: Callable[[ContinuousTable, Law], Law], said: str) -> Iterator[WrongAnswer]:
        with suppress(ProbError):
            network = model.network.replacing({table.name: _with_laws(table, misread) for table in tables})
            yield WrongAnswer(name, said, solve(model.with_network(network)))

    said = "That takes the model's standard deviations for variances. Square them first."
    yield from solved(SD_FOR_VARIANCE, partial(_with_variance, sqrt), said)
    said = "That takes the model's variances for standard deviations, and so squares them."
    yield from solved(VARIANCE_FOR_SD, partial(_with_variance, square), said)
    said = "That mixes up the rate and the mean. An exponential's mean is 1 / rate."
    yield from solved("rate-for-mean", _rate_for_mean, said)
    if isinstance(model, TemporalModel):  # a Kalman filter
        said = "That leaves out the predict step. Move the belief on, and widen it, before each update."
        yield from solved("no-prediction", _standing_still, said)
        said = "That predicts with no noise. Each predict step adds the transition's variance."
        yield from solved("no-process-noise", _noiseless, said)


def _with_laws(table: ContinuousTable, misread: Callable[[ContinuousTable, Law], Law]) -> ContinuousTable:
    return table.mapped(lambda _, law: misread(table, law))


def _with_variance(change: Callable[[Number], Number], _: ContinuousTable, law: Law) -> Law:
    return replace(law, variance=change(law.variance)) if isinstance(law, LinearGaussian) else law


def _rate_for_mean(_: ContinuousTable, law: Law) -> Law:
    if isinstance(law, Density) and isinstance(law.distribution, Exponential):
        return Density(Exponential(law.distribution.mean))
    return law


def _own_past(table: ContinuousTable) -> tuple[int, ...]:
    """A weight of 1 for the variable itself a step before, and of 0 for each other parent."""
    before = table.name.removesuffix(NOW) + BEFORE
    return tuple(int(parent.name == before) for parent in table.continuous_parents)


def _standing_still(table: ContinuousTable, law: Law) -> Law:
    is_moving = isinstance(law, LinearGaussian) and any(_own_past(table))
    return LinearGaussian(Linear(0, _own_past(table)), 0) if is_moving else law


def _noiseless(table: ContinuousTable, law: Law) -> Law:
    return LinearGaussian(law.mean, 0) if isinstance(law, LinearGaussian) and any(_own_past(table)) else law
