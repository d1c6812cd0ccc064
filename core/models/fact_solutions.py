"""The distributions that meet some facts, and the values that they give a probability.

Linear facts leave a cone of weights, and a linear program bounds any query. Where products are left, one of their
factors is called x. If that makes them linear, a sweep of x from 0 to 1 finds every solution. If it does not, the
answer lies between what the linear facts allow and what some samples reach, and is exact only where those two meet.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from threading import RLock
from typing import NamedTuple

from probtui.core.base import progress
from probtui.core.base.algebra.algebraic_numbers import Algebraic
from probtui.core.base.algebra.cylindrical_decomposition import Budget, OutOfWorkError, Place, Share, sweep
from probtui.core.models.fact_cone import Cone
from probtui.core.models.fact_extremes import End, ends_of, span_of
from probtui.core.models.fact_system import System
from probtui.core.models.fact_values import Span, Values, merged
from probtui.core.probability.conditional import Conditional

EFFORT = 24_000_000  # operations for each stage of a search: about a second

_SWEPT_FACTORS = 8  # that are tried as x
_SAMPLES = 40
_RETRIES = 4  # of a trial value that proves impossible
_TRIAL_PARTS = 17  # a trial value lies so many 17ths through its range; no textbook's number falls on these
_PLAIN_TRIAL = 7
_COST_OF_A_PIVOT = 2000  # in operations, apart from its arithmetic


class Part(NamedTuple):
    """The solutions in which a factor has one value, or lies in one stretch of values."""

    system: System  # with the factor fixed
    place: Place | None = None
    end: Algebraic | None = None  # of a stretch
    source: tuple[System, Conditional] | None = None  # the system before, and the factor

    @property
    def x(self) -> Algebraic:
        """The factor's value, or the start of its stretch. With no factor, any number will do."""
        return self.place.start if self.place else Algebraic.of(Fraction(0))

    @property
    def is_linear(self) -> bool:
        """Then every point of its cone is a solution."""
        return not self.system.products


class Solutions:
    def __init__(self, system: System, effort: int = EFFORT) -> None:
        self.system = system
        self._effort = effort
        self._budget = Budget(effort)
        self._values: dict[tuple[int, int], Values] = {}
        self._lock = RLock()  # the app's panes ask from another thread, and a linear program changes as it is solved

    @contextmanager
    def working(self) -> Iterator[None]:
        """With a fresh budget. If that runs out, the rest of the block is skipped."""
        with self._lock, suppress(OutOfWorkError):
            outer, self._budget.left = self._budget.left, self._effort
            try:
                yield
            finally:
                self._budget.left = outer

    @cached_property
    def exist(self) -> bool | None:
        """None, if that could not be decided."""
        with self._lock:
            needs_algebra = self.system.cone.equations.pivots or self.system.products
            if needs_algebra and self.system.holds_if_independent():
                return True
            if self.system.cone.is_empty:
                return False
            if self._plain_sample or self.linear_parts:
                return True
            return None if self.parts else False

    @cached_property
    def _plain_sample(self) -> Part | None:
        """Most facts that leave room are met at the first try, which needs no algebra."""
        with self.working():
            sample = self._sampled(self.system, random.Random(0), at_ends=False)
            return None if sample.products else Part(sample)
        return None

    @cached_property
    def one_part(self) -> Part | None:
        """Some solutions, in which x has a single value."""
        if not self.exist:
            return None
        if self._plain_sample:
            return self._plain_sample
        if not self.linear_parts:
            return None
        part = self.linear_parts[0]
        if not part.end or not part.source:
            return part
        system, factor = part.source
        with self.working():
            inside = self._fixed(system, factor, Share.of(part.x.rational_before(part.end)))
            return Part(inside) if inside and not inside.products else None
        return None

    # Finding the solutions

    @cached_property
    def parts(self) -> list[Part]:
        """Together they hold every solution."""
        with self.working():
            return self._parted(Part(self.system))
        return [Part(self.system)]

    @cached_property
    def linear_parts(self) -> list[Part]:
        """They hold nothing but solutions."""
        found = [part for part in self.parts if part.is_linear]
        others = [part for part in self.parts if not part.is_linear]
        chance = random.Random(0)
        unfinished = []
        with self.working():
            for number in range(_SAMPLES if others else 0):
                part = others[number % len(others)]
                sample = part._replace(system=self._sampled(part.system, chance, at_ends=number % 3 == 1))
                if sample.is_linear:
                    found.append(sample)
                elif sample.system is not part.system:
                    unfinished.append(sample)
        with self.working():  # the last factor may have only a few values, which no trial would hit
            for sample in unfinished if len(found) < _SAMPLES // 2 else ():
                found += [piece for piece in self._parted(sample) if piece.is_linear]
        return sorted(found, key=lambda part: part.end is not None)  # the quickest first

    def _parted(self, whole: Part) -> list[Part]:
        """Split by the values of a factor, if that tells more. At an irrational place, x is already taken."""
        if whole.is_linear or whole.x.rational is None:
            return [whole]
        for factor in whole.system.unknowns()[:_SWEPT_FACTORS]:
            trial = self._tried(whole.system, factor, _PLAIN_TRIAL)
            if trial and trial.products:
                continue
            parts = []
            for part in self._swept(whole.system, factor):
                if part.end and not part.is_linear:
                    break
                parts.append(part)
            else:
                return [piece for part in parts for piece in self._parted(part)]
        return [whole]

    def _swept(self, system: System, factor: Conditional) -> Iterator[Part]:
        """The places at which the linear constraints can be met."""
        bounds = system.cone.bounds(*system.cone.space.quotient(factor))
        assert bounds, "a product given the impossible is linear"
        low, high = (Algebraic.of(bound.fraction) for bound in bounds)

        def fixed(place: Place) -> System | None:
            return self._fixed(system, factor, place.x)

        for place, end, found in sweep(low, high, fixed, self._budget):
            if found:
                yield Part(found, place, end if place.is_stretch else None, (system, factor))
        for bound in dict.fromkeys((low, high)):
            place = Place(bound, False, self._budget)
            found = fixed(place)
            if found:
                yield Part(found, place, None, (system, factor))

    def _fixed(self, system: System, factor: Conditional, value: Share) -> System | None:
        self._charge(system.cone, len(system.products))
        after = system.where(factor, value)
        return None if after.cone.is_empty else after

    def _charge(self, cone: Cone, more_rows: int = 0) -> None:
        """For a linear program in integers. Polynomials charge for themselves."""
        progress.report("solving the facts", 0, 1)
        rows = len(cone.rows) + more_rows
        self._budget.spend(rows * (_COST_OF_A_PIVOT + rows * (rows + cone.space.count)))

    def _sampled(self, system: System, chance: random.Random, at_ends: bool) -> System:
        """With factors fixed at trial values, until no product is left or a value proves impossible."""
        failures = 0
        while system.products and failures <= _RETRIES:
            unknowns = system.unknowns()
            if not unknowns:
                break
            simplest = [factor for factor in unknowns if len(factor.left) == len(unknowns[0].left)]
            is_at_end = at_ends and not failures
            parts = chance.choice((0, _TRIAL_PARTS)) if is_at_end else chance.randrange(1, _TRIAL_PARTS)
            after = self._tried(system, chance.choice(simplest), parts)
            if after:
                system = after
            else:
                failures += 1
        return system

    def _tried(self, system: System, factor: Conditional, parts: int) -> System | None:
        """With a factor fixed so far through the range that the linear constraints allow it."""
        bounds = system.cone.bounds(*system.cone.space.quotient(factor))
        return self._fixed(system, factor, _between(*bounds, Fraction(parts, _TRIAL_PARTS))) if bounds else None

    # The values of a probability

    def values(self, query: Conditional) -> Values:
        quotient = self.system.cone.space.quotient(query)
        with self._lock:
            if quotient not in self._values:
                self._values[quotient] = self._found(*quotient)
            return self._values[quotient]

    def _found(self, top: int, bottom: int) -> Values:
        settled = self.system.cone.proportion(top, bottom) if self.system.cone.equations.pivots else None
        if settled and self.exist and self.system.is_positive(bottom):  # with no need of a linear program
            value = Algebraic.of(settled.fraction)
            return Values((Span(value, value),), are_all=True)
        if self.system.cone.is_empty:
            return Values((), are_all=True)
        allowed = tuple(_spans(Part(self.system), top, bottom))
        if not self.system.products or not allowed:
            return Values(allowed, are_all=True)
        if allowed[0].is_point and self.system.is_positive(bottom) and self.exist:
            return Values(allowed, are_all=True)
        parts, linear_parts = self.parts, self.linear_parts
        reached: tuple[Span, ...] = ()
        with self.working():
            are_linear = all(part.is_linear for part in parts)
            if not are_linear:
                allowed = merged(span for part in parts for span in self._spans_in(part, top, bottom))
            for part in linear_parts:
                for span in self._spans_in(part, top, bottom):
                    reached = merged((*reached, span))
                if reached == allowed:
                    break
            return Values(reached, are_all=are_linear or reached == allowed)
        return Values(reached, are_all=False)

    def _spans_in(self, part: Part, top: int, bottom: int) -> Iterator[Span]:
        self._charge(part.system.cone)
        if not part.end or not part.source:
            yield from _spans(part, top, bottom)
            return
        system, factor = part.source

        def ends_at(place: Place) -> Sequence[End]:
            fixed = self._fixed(system, factor, place.x)
            if not fixed or (fixed.products and part.is_linear):
                raise OutOfWorkError  # what linear algebra saw along the whole stretch, it may miss at one point
            return ends_of(fixed.cone, top, bottom, place.is_stretch)

        for place, end, ends in sweep(part.x, part.end, ends_at, self._budget):
            if ends:
                yield span_of(ends, place.start, end)


def _spans(part: Part, top: int, bottom: int) -> Iterator[Span]:
    """Of a part that is no stretch."""
    ends = ends_of(part.system.cone, top, bottom, is_stretch=False)
    if ends:
        yield span_of(ends, part.x, part.x)


def _between(low: Share, high: Share, share: Fraction) -> Share:
    above = low.top * high.bottom * (share.denominator - share.numerator) + high.top * low.bottom * share.numerator
    return Share.lowest(above, low.bottom * high.bottom * share.denominator)
