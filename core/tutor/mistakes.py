"""What each usual mistake would give on this very model. A diagnosis is a match, never a guess."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, minus, over, plus, times
from probtui.core.base.numbers import Number, difference, is_rational, product, quotient, total
from probtui.core.derivation.board import Board, Work
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Not, Or, separate
from probtui.core.probability.factor import Factor, multiplied

Probability = Callable[[Sequence[Event], Sequence[Event]], Number]
_SMALL_WORK = 5000


class Mistake(NamedTuple):
    name: str
    value: Number
    said: str
    rule: str  # the step at which the two ways part
    wrong: Expression = None
    right: Expression = None
    digits: int = 2  # how many must be typed before a match means something


class Mistakes:
    """For the query P(events | evidence), in order of how usual they are."""

    def __init__(self, board: Board, query: Conditional, probability: Probability) -> None:
        self.board, self.query, self.p, self.term = board, query, probability, board.p
        self.events, self.evidence = query.events, query.evidence

    def __iter__(self) -> Iterator[Mistake]:
        for kind in (self._conditional, self._logical, self._independent, self._dropped, self._rounded):
            with suppress(ProbError):  # a slip whose own result is not defined cannot be the one that was made
                yield from kind()

    def _conditional(self) -> Iterator[Mistake]:
        events, evidence, term = self.events, self.evidence, self.term
        if not evidence:
            return
        both, goal = (*events, *evidence), term(events, evidence)
        with suppress(ProbError):
            said = "That is the joint probability. It still has to be divided by the probability of the evidence."
            yield Mistake(
                "not-normalised", self.p(both, ()), said, "Normalise", term(both), over(term(both), term(evidence))
            )
        with suppress(ProbError):
            said = "That is the conditional the other way round. Bayes' rule turns one into the other."
            right = over(times((term(evidence, events), term(events))), term(evidence))
            yield Mistake("reversed", self.p(evidence, events), said, "Bayes' rule", term(evidence, events), right)
        yield Mistake(
            "ignored-evidence",
            self.p(events, ()),
            "That is the prior: the evidence was not used.",
            "Conditioning",
            term(events),
            goal,
        )
        for ignored in evidence if 1 < len(evidence) <= 8 else ():
            rest = [event for event in evidence if event != ignored]
            yield Mistake(
                "ignored-evidence",
                self.p(events, rest),
                f"That leaves out {ignored}.",
                "Conditioning",
                term(events, rest),
                goal,
            )

    def _logical(self) -> Iterator[Mistake]:
        events, evidence, term = self.events, self.evidence, self.term
        goal, opposite = term(events, evidence), term([Not(And(events) if events[1:] else events[0])], evidence)
        yield Mistake(
            "complement",
            difference(1, self.p(events, evidence)),
            "That is the probability of the opposite.",
            "Result",
            opposite,
            minus(1, opposite),
        )
        if len(events) == 1 and isinstance(events[0], Or):
            parts = events[0].parts
            added = plus(term([part], evidence) for part in parts)
            said = "Adding counts twice the worlds where both hold. Take those away once."
            right = minus(added, term(parts, evidence)) if len(parts) == 2 else goal
            yield Mistake(
                "double-counted",
                total(self.p([part], evidence) for part in parts),
                said,
                "Inclusion–exclusion",
                added,
                right,
            )

    def _independent(self) -> Iterator[Mistake]:
        events, evidence, term = self.events, self.evidence, self.term
        said, name = "That multiplies as if they were independent, and they are not.", "assumed-independent"
        if 1 < len(events) <= 12:
            right = times(term([event], (*events[:at], *evidence)) for at, event in enumerate(events))
            yield Mistake(
                name,
                product(self.p([e], evidence) for e in events),
                said,
                "Product rule",
                times(term([e], evidence) for e in events),
                right,
            )
        if len(events) == 1 and isinstance(events[0], Or):
            parts = events[0].parts
            wrong = minus(1, times(term([Not(part)], evidence) for part in parts))
            value = difference(1, product(difference(1, self.p([part], evidence)) for part in parts))
            yield Mistake(
                name, value, said, "Inclusion–exclusion", wrong, minus(1, term([Not(part) for part in parts], evidence))
            )
        if 1 < len(evidence) <= 8:
            apart = product(self.p([event], ()) for event in evidence)
            yield Mistake(
                name,
                quotient(self.p((*events, *evidence), ()), apart),
                said,
                "Total probability",
                times(term([e]) for e in evidence),
                term(evidence),
            )
            cases = (events, (Not(And(events)),))
            scores = [product([self.p(case, ()), *(self.p([event], case) for event in evidence)]) for case in cases]
            if total(scores) != 0:
                yield Mistake(
                    name,
                    quotient(scores[0], total(scores)),
                    said,
                    "Likelihood",
                    times(term([e], events) for e in evidence),
                    term(evidence, events),
                )

    def _dropped(self) -> Iterator[Mistake]:
        (fixed, rest), (observed, compound) = separate(self.events), separate(self.evidence)
        work = Work(self.board, list(fixed), observed, conditional=False)
        if (
            rest
            or compound
            or work.has_holes
            or work.term_count > _SMALL_WORK
            or not 1 < len(work.tables) <= 12
            or fixed.keys() & observed.keys()
        ):
            return
        factors = [Factor.of(table).reduced(observed) for table in work.tables]
        terms = [self.board.entry(table, {**observed, **fixed}) for table in work.tables]
        for at, table in enumerate(work.tables):
            ones = Factor(factors[at].variables, factors[at].values * 0 + 1)
            weights = multiplied([*factors[:at], ones, *factors[at + 1 :]]).onto(work.targets)
            value = quotient(weights.at(fixed), total(weights.values.flat)) if observed else weights.at(fixed)
            said = f"The product is missing the factor of {table.name}."
            yield Mistake(
                "dropped-factor", value, said, "Chain rule", times(terms[:at] + terms[at + 1 :]), times(terms), digits=3
            )

    def _rounded(self) -> Iterator[Mistake]:
        top, bottom = self.p((*self.events, *self.evidence), ()), self.p(self.evidence, ())
        for places in (2, 3, 4) if self.evidence and is_rational(top) and is_rational(bottom) else ():
            for a, b in (
                (_round(top, places), _round(bottom, places)),
                (_round(top, places), _round(top, places) + _round(bottom - top, places)),
            ):
                if a and b:
                    said = f"The numbers were rounded to {places} places before dividing. Round only the result."
                    yield Mistake(
                        "rounded-early", a / b, said, "Normalise", over(float(a), float(b)), over(top, bottom), digits=3
                    )


def _round(number: Fraction, places: int) -> Fraction:
    return Fraction(int(number * 10**places + Fraction(1, 2)), 10**places)
