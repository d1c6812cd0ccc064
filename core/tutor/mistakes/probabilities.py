"""The usual mistakes in a probability: in conditioning, in logic, in assuming independence, and in arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from probtui.core.base.expression import Expression, minus, over, plus, times
from probtui.core.base.numbers import Number, Rational, difference, is_rational, product, quotient, total
from probtui.core.derivation.board import Board
from probtui.core.derivation.work import Work
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Not, Or, separate
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.tutor.mistakes.mistake import MOST_TRIED_SINGLY, NEAR_MISS_DIGITS, Mistake, where_defined

Probability = Callable[[Sequence[Event], Sequence[Event]], Number]  # of some events, given others

# Nobody works a larger problem by hand, and each part of it costs a query.
_MOST_FACTORS = 12
_MOST_TERMS = 5000
_MOST_VARIABLES = 5000  # in a network, such as one unrolled far in time; merely finding its factors takes long

_PAIR = 2  # with more alternatives, inclusion–exclusion is too long to write out
_EARLY_ROUNDINGS = (2, 3, 4)  # decimal places
OPPOSITE = "That is the probability of the opposite."
_NOT_INDEPENDENT = "That multiplies as if they were independent, and they are not."


class ProbabilityMistakes:
    """For the query P(events | evidence), in order of how usual they are."""

    def __init__(
        self, board: Board, query: Conditional, probability: Probability, describe: Callable[[Event], str]
    ) -> None:
        self.board = board
        self.events = query.events
        self.evidence = query.evidence
        self.probability = probability
        self.describe = describe  # a piece of evidence, as the user gave it
        self.term = board.p

    def __iter__(self) -> Iterator[Mistake]:
        return where_defined(
            self._not_normalised(),
            self._reversed(),
            self._ignored_evidence(),
            self._complement(),
            self._double_counted(),
            self._independent_events(),
            self._independent_alternatives(),
            self._independent_evidence(),
            self._naive_bayes(),
            self._dropped_factor(),
            self._rounded_early(),
        )

    @property
    def _alternatives(self) -> Sequence[Event]:
        """The parts of `a or b`, if that is what is asked."""
        if len(self.events) == 1 and isinstance(self.events[0], Or):
            return self.events[0].parts
        return ()

    @property
    def _has_several_conditions(self) -> bool:
        return 1 < len(self.evidence) <= MOST_TRIED_SINGLY

    # Conditioning

    def _not_normalised(self) -> Iterator[Mistake]:
        if not self.evidence:
            return
        both = (*self.events, *self.evidence)
        yield not_normalised(self.board, Conditional(self.events, self.evidence), self.probability(both, ()))

    def _reversed(self) -> Iterator[Mistake]:
        if not self.evidence:
            return
        likelihood = self.term(self.evidence, self.events)
        yield Mistake(
            "reversed",
            self.probability(self.evidence, self.events),
            "That is the conditional the other way round. Bayes' rule turns one into the other.",
            "Bayes' rule",
            likelihood,
            over(times((likelihood, self.term(self.events))), self.term(self.evidence)),
        )

    def _ignored_evidence(self) -> Iterator[Mistake]:
        def given_only(kept: Sequence[Event], said: str) -> Mistake:
            wrong, right = self.term(self.events, kept), self.term(self.events, self.evidence)
            return Mistake("ignored-evidence", self.probability(self.events, kept), said, "Conditioning", wrong, right)

        if self.evidence:
            yield given_only((), "That is the prior: the evidence was not used.")
        if self._has_several_conditions:
            for ignored in self.evidence:
                rest = [event for event in self.evidence if event != ignored]
                yield given_only(rest, f"That leaves out {self.describe(ignored)}.")

    # Logic

    def _complement(self) -> Iterator[Mistake]:
        asked = And(self.events) if len(self.events) > 1 else self.events[0]
        opposite = self.term([Not(asked)], self.evidence)
        value = difference(1, self.probability(self.events, self.evidence))
        yield Mistake("complement", value, OPPOSITE, wrong=opposite, right=minus(1, opposite))

    def _double_counted(self) -> Iterator[Mistake]:
        parts = self._alternatives
        if not parts:
            return
        added = plus(self.term([part], self.evidence) for part in parts)
        right: Expression = self.term(self.events, self.evidence)
        if len(parts) == _PAIR:
            right = minus(added, self.term(parts, self.evidence))
        yield Mistake(
            "double-counted",
            total(self.probability([part], self.evidence) for part in parts),
            "Adding counts twice the worlds where both hold. Take those away once.",
            "Inclusion–exclusion",
            added,
            right,
        )

    # Independence that does not hold

    def _independent_events(self) -> Iterator[Mistake]:
        events, evidence = self.events, self.evidence
        if not 1 < len(events) <= _MOST_FACTORS:
            return
        value = product(self.probability([event], evidence) for event in events)
        wrong = times(self.term([event], evidence) for event in events)
        right = times(self.term([event], (*events[:at], *evidence)) for at, event in enumerate(events))
        yield _assumed_independent(value, "Product rule", wrong, right)

    def _independent_alternatives(self) -> Iterator[Mistake]:
        parts, evidence = self._alternatives, self.evidence
        if not parts:
            return
        none_holds = product(difference(1, self.probability([part], evidence)) for part in parts)
        wrong = minus(1, times(self.term([Not(part)], evidence) for part in parts))
        right = minus(1, self.term([Not(part) for part in parts], evidence))
        yield _assumed_independent(difference(1, none_holds), "Inclusion–exclusion", wrong, right)

    def _independent_evidence(self) -> Iterator[Mistake]:
        """P(e₁) P(e₂) for the denominator."""
        if not self._has_several_conditions:
            return
        apart = product(self.probability([event], ()) for event in self.evidence)
        value = quotient(self.probability((*self.events, *self.evidence), ()), apart)
        wrong = times(self.term([event]) for event in self.evidence)
        yield _assumed_independent(value, "Total probability", wrong, self.term(self.evidence))

    def _naive_bayes(self) -> Iterator[Mistake]:
        """P(e₁ | x) P(e₂ | x) for the likelihood."""
        if not self._has_several_conditions:
            return

        def score(case: Sequence[Event]) -> Number:
            likelihoods = [self.probability([event], case) for event in self.evidence]
            return product([self.probability(case, ()), *likelihoods])

        scores = [score(self.events), score([Not(And(self.events))])]
        if total(scores) != 0:
            wrong = times(self.term([event], self.events) for event in self.evidence)
            right = self.term(self.evidence, self.events)
            yield _assumed_independent(quotient(scores[0], total(scores)), "Likelihood", wrong, right)

    # Arithmetic

    def _dropped_factor(self) -> Iterator[Mistake]:
        (asked, compound), (observed, compound_evidence) = separate(self.events), separate(self.evidence)
        is_assignment = not compound and not compound_evidence and asked.keys().isdisjoint(observed)
        if not is_assignment or len(self.board.network) > _MOST_VARIABLES:
            return
        work = Work(self.board, list(asked), observed, conditional=False)
        if work.has_holes or work.term_count > _MOST_TERMS or not 1 < len(work.tables) <= _MOST_FACTORS:
            return
        factors = [Factor.of(table).reduced(work.observed) for table in work.tables]
        terms = [self.board.entry(table, {**work.observed, **asked}) for table in work.tables]
        for at, table in enumerate(work.tables):
            ones = Factor(factors[at].variables, factors[at].values * 0 + 1)  # its variables are still summed over
            weights = multiplied([*factors[:at], ones, *factors[at + 1 :]]).onto(work.targets)
            is_normalised = observed or not self.board.has_arrows
            value = quotient(weights.at(asked), total(weights.values.flat)) if is_normalised else weights.at(asked)
            said = f"The product is missing the factor of {table.name}."
            wrong = times(terms[:at] + terms[at + 1 :])
            yield Mistake("dropped-factor", value, said, "Chain rule", wrong, times(terms), NEAR_MISS_DIGITS)

    def _rounded_early(self) -> Iterator[Mistake]:
        if not self.evidence:
            return
        top, bottom = self.probability((*self.events, *self.evidence), ()), self.probability(self.evidence, ())
        if not is_rational(top) or not is_rational(bottom):
            return
        for places in _EARLY_ROUNDINGS:
            said = f"The numbers were rounded to {places} places before dividing. Round only the result."
            numerator = _rounded(top, places)
            # The denominator was rounded whole, or added up from its rounded terms.
            for denominator in (_rounded(bottom, places), numerator + _rounded(bottom - top, places)):
                if numerator and denominator:
                    value, wrong = numerator / denominator, over(float(numerator), float(denominator))
                    yield Mistake("rounded-early", value, said, "Normalise", wrong, over(top, bottom), NEAR_MISS_DIGITS)


def not_normalised(board: Board, query: Conditional, value: Number) -> Mistake:
    joint = board.p((*query.events, *query.evidence))
    said = "That is the joint probability. It still has to be divided by the probability of the evidence."
    return Mistake("not-normalised", value, said, "Normalise", joint, over(joint, board.p(query.evidence)))


def _assumed_independent(value: Number, rule: str, wrong: Expression, right: Expression) -> Mistake:
    return Mistake("assumed-independent", value, _NOT_INDEPENDENT, rule, wrong, right)


def _rounded(number: Rational, places: int) -> Fraction:
    """Halves go up, as by hand."""
    return Fraction(int(number * 10**places + Fraction(1, 2)), 10**places)
