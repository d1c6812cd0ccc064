"""Conditioning a linear-Gaussian network in the kind of number that suits it.

Conditioning subtracts one variance from another. Where floats would lose too many digits by that, as with 1e-12 beside
1e12 or with a variance of 0, the work is done again in long decimals.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, localcontext
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.algebra.formulas import simplified
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import (
    WIDE_RANGE,
    Array,
    Number,
    approximate,
    as_float,
    from_decimal,
    is_approximate,
    is_formula,
    near_fraction,
    total,
)
from probtui.core.inference.continuous.gaussian import (
    Gaussian,
    Innovation,
    Regression,
    given_first,
    given_several,
    joint,
)

_QUICK_PRODUCTS = 20_000  # of fractions, in about a tenth of a second
_LEAST_SHARE = 1e-6  # of the numbers that it came from; a float that cancels to this still has ten digits
_SHARE_OF_A_MEAN = 1e-7  # a mean is not squared on the way, so its square counts for less than a variance
_SPARE_DIGITS = 60  # of a long decimal, beyond those that the range of the model's own numbers can cancel
_SAFE_EXPONENT = 50  # of a variance; whatever comes of such variances is within the range of floats
_ROUNDED_DIGITS = 15  # at the end of a long decimal; what cancels down to these is 0


class Conditioned(NamedTuple):
    posterior: Gaussian  # of the variables that were kept
    innovations: Sequence[Innovation]  # one for each measurement; with a variance of 0, the others determine it


def conditioned(
    regressions: Sequence[Regression], measured: Mapping[int, Number], kept: Sequence[int], mode: Mode, cases: int = 1
) -> Conditioned:
    """`cases` is how many such networks the answer needs, which decides whether fractions are quick."""
    numbers = [*measured.values(), *(number for regression in regressions for number in regression.numbers)]
    products = cases * _products(regressions, measured, kept)
    if any(map(is_formula, numbers)):
        limits.GAUSSIAN_FORMULA_PRODUCTS.check(products, "give some parameters values")
        return _exactly(regressions, measured, kept)
    is_wanted = mode == "exact" or (mode == "auto" and products <= _QUICK_PRODUCTS)
    if is_wanted and not any(map(is_approximate, numbers)):
        limits.GAUSSIAN_EXACT_PRODUCTS.check(products, "`set arithmetic float` answers in floating point")
        return _exactly(regressions, measured, kept)
    return FloatJoint(regressions).conditioned(measured, kept) or _in_long_decimals(regressions, measured, kept)


def _products(regressions: Sequence[Regression], measured: Mapping[int, Number], kept: Sequence[int]) -> int:
    building = sum(place * len(regression.parents) for place, regression in enumerate(regressions))
    return building + sum((left + len(kept)) ** 2 for left in range(len(measured)))


def _one_at_a_time(
    gaussian: Gaussian, values: Sequence[Number], tidied: Callable[[Gaussian, int], Gaussian]
) -> Conditioned:
    """The measured variables come first. `tidied` is told how many of them are gone."""
    innovations = []
    for count, value in enumerate(values):
        progress.report("conditioning", count, len(values))
        gaussian = tidied(gaussian, count)
        innovations.append(Innovation(-gaussian.mean[0] + value, gaussian.covariance[0, 0]))
        gaussian = given_first(gaussian, value)
    return Conditioned(tidied(gaussian, len(values)), innovations)


def _exactly(regressions: Sequence[Regression], measured: Mapping[int, Number], kept: Sequence[int]) -> Conditioned:
    def lowest_terms(number: Number) -> Number:
        if is_formula(number):
            return simplified(number)
        return total([number]) if isinstance(number, int) else number

    def tidied(gaussian: Gaussian, gone: int) -> Gaussian:
        return _each_number(gaussian, lowest_terms)

    prior = joint(regressions, lambda numbers: np.array(list(map(lowest_terms, numbers)), dtype=object))
    posterior, innovations = _one_at_a_time(prior.marginal([*measured, *kept]), list(measured.values()), tidied)
    return Conditioned(posterior, [Innovation(*map(lowest_terms, innovation)) for innovation in innovations])


def _each_number(gaussian: Gaussian, change: Callable[[Number], Number]) -> Gaussian:
    return Gaussian(*(np.asarray(np.frompyfunc(change, 1, 1)(array), dtype=object) for array in gaussian))


def _floats(numbers: Sequence[Number]) -> Array:
    return np.array(numbers, dtype=float)


def _scales(regressions: Sequence[Regression], variances: Array, weight: Callable[[Number], Number]) -> Array:
    """For each variable, the largest term that went into its variance. Rounding errors are in proportion to that."""
    scales = variances.tolist()
    for place, regression in enumerate(regressions):
        for parent, factor in zip(regression.parents, map(weight, regression.weights)):
            scales[place] = max(scales[place], scales[parent] * factor * factor)
    return np.array(scales, dtype=variances.dtype)


class FloatJoint:
    """A network's joint Gaussian in floats, which may be kept for many queries."""

    def __init__(self, regressions: Sequence[Regression]) -> None:
        self._regressions = regressions

    @cached_property
    def _prior(self) -> Gaussian:
        return joint(self._regressions, _floats)

    @cached_property
    def _least_variances(self) -> Array:
        """Those that can still be trusted."""
        mean, covariance = self._prior
        scales = _scales(self._regressions, covariance.diagonal(), as_float)
        return np.asarray(np.maximum(scales, _SHARE_OF_A_MEAN * mean**2) * _LEAST_SHARE)

    def conditioned(self, measured: Mapping[int, Number], kept: Sequence[int]) -> Conditioned | None:
        """None if floats cannot be trusted with it."""
        places = [*measured, *kept]
        with suppress(np.linalg.LinAlgError, ArithmeticError), np.errstate(over="raise", invalid="raise"):
            posterior, innovations = given_several(self._prior.marginal(places), _floats(list(measured.values())))
            variances = np.concatenate(
                [_floats([each.variance for each in innovations]), posterior.covariance.diagonal()]
            )
            if (variances > self._least_variances[places]).all():
                return Conditioned(posterior, innovations)
        return None


def _decimal(number: Number) -> Decimal:
    fraction = near_fraction(number)
    return Decimal(fraction.numerator) / fraction.denominator


def _in_long_decimals(
    regressions: Sequence[Regression], measured: Mapping[int, Number], kept: Sequence[int]
) -> Conditioned:
    hint = "the model is nearly singular, so floating point will not do; ask about fewer variables at once"
    limits.GAUSSIAN_DECIMAL_PRODUCTS.check(_products(regressions, measured, kept), hint)
    places = [*measured, *kept]

    def built() -> tuple[Gaussian, Array]:
        prior = joint(regressions, lambda numbers: np.array(list(map(_decimal, numbers)), dtype=object))
        return prior, _scales(regressions, prior.covariance.diagonal(), _decimal)

    with localcontext(WIDE_RANGE) as context:
        _, scales = built()  # roughly, to learn how many digits can cancel
        sizes = [*scales, *(_decimal(regression.variance) for regression in regressions)]
        exponents = [Decimal(size).adjusted() for size in sizes if size] or [0]
        context.prec = _SPARE_DIGITS + 2 * (max(exponents) - min(exponents))
        limits.DIGITS.check(context.prec)
        prior, scales = built()
        noise = scales[places] * Decimal(10) ** (_ROUNDED_DIGITS - context.prec)

        def tidied(gaussian: Gaussian, gone: int) -> Gaussian:
            is_known = gaussian.covariance.diagonal() <= noise[gone:]
            gaussian.covariance[is_known, :] = gaussian.covariance[:, is_known] = 0
            gaussian.mean[is_known & (gaussian.mean**2 <= noise[gone:])] = 0
            return gaussian

        values = list(map(_decimal, measured.values()))
        posterior, innovations = _one_at_a_time(prior.marginal(places), values, tidied)
    innovations = [Innovation(*map(_rounded, each)) for each in innovations]
    if max(map(abs, exponents)) < _SAFE_EXPONENT:  # for a large matrix this is far quicker
        return Conditioned(Gaussian(*(array.astype(float) for array in posterior)), innovations)
    return Conditioned(_each_number(posterior, _rounded), innovations)


def _rounded(number: Number) -> Number:
    return from_decimal(number) if isinstance(number, Decimal) else approximate(number)
