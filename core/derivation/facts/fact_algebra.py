"""Facts that take algebra: call one probability x, write another fact in terms of it, and solve that equation."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from typing import NamedTuple

from probtui.core.base.algebra.algebraic_numbers import Algebraic
from probtui.core.base.algebra.cylindrical_decomposition import Budget, Place, Share, coefficients_of
from probtui.core.base.algebra.integer_polynomials import Coefficients
from probtui.core.base.expression import (
    Expression,
    Operation,
    Term,
    concluding,
    equation,
    minus,
    over,
    raised,
)
from probtui.core.base.numbers import Real
from probtui.core.derivation.facts.fact_board import FactBoard
from probtui.core.derivation.facts.fact_proofs import Proof
from probtui.core.derivation.facts.fact_rules import Quantity
from probtui.core.derivation.facts.fact_stated_rules import written_sum
from probtui.core.derivation.writing import linear_sum, separated
from probtui.core.document.figures import Sentence
from probtui.core.document.step import Claim, Step
from probtui.core.models.fact_examples import value_in
from probtui.core.models.fact_solutions import EFFORT
from probtui.core.models.fact_statements import Comparison, Fact
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional

_TRIAL = Fraction(7, 17)  # stands for x while the chain of rules is sought
_MOST_SEARCHES = 12  # each is for one choice of the unknown and of the fact that is the equation


class _Unknown(NamedTuple):
    """A probability to call x, with each value that the facts leave it and the answer that goes with that."""

    probability: Conditional
    roots: Sequence[Algebraic]
    answers: Sequence[Real]
    board: FactBoard  # for the least root


def derive(facts: Facts, query: Conditional) -> list[Step]:
    """No steps, unless named rules lead from one unknown to an equation and to the query."""
    equations: list[Fact | Comparison] = [fact for fact in reversed(facts.facts) if isinstance(fact, Fact)]
    equations += [fact for fact in reversed(facts.facts) if isinstance(fact, Comparison) and fact.sign == "="]
    unknowns = [*_swept(facts, query), *_settled(facts, query)]
    for unknown, fact in islice(product(unknowns, equations), _MOST_SEARCHES):
        rest = [Fact(unknown.probability, _TRIAL), *(other for other in facts.facts if other is not fact)]
        proof = Proof(unknown.board, query, rest, fact.queries)
        if all(proof.book.quantity(each) in proof.known for each in (query, *fact.queries)):
            steps = _InTermsOfX(proof, unknown).steps(fact)
            if steps:
                return steps
    return []


def _swept(facts: Facts, query: Conditional) -> Iterator[_Unknown]:
    """The factor that made the products linear, if it has only a few values."""
    parts = sorted(facts.solutions.parts, key=lambda part: part.x)
    factors = {part.source[1] for part in parts if part.source}
    if len(factors) == 1 and all(part.is_linear and not part.end for part in parts):
        answers = [value for value in (value_in(facts, part, query) for part in parts) if value is not None]
        if len(answers) == len(parts):
            yield _Unknown(factors.pop(), [part.x for part in parts], answers, FactBoard(facts, parts[0]))


def _settled(facts: Facts, query: Conditional) -> Iterator[_Unknown]:
    """Probabilities that linear facts relate to others, and settle without stating them."""
    answer = facts.values(query).only
    if answer is None or not facts.is_linear:
        return
    stated = [fact.query for fact in facts.facts if isinstance(fact, Fact)]
    related = [each for fact in facts.facts if not isinstance(fact, Fact) for each in reversed(fact.queries)]
    for probability in dict.fromkeys(related):
        if probability not in stated and not probability.targets and not probability.contexts:
            values = facts.values(probability)
            if values.only is not None:
                yield _Unknown(probability, [values.spans[0].low], [answer], FactBoard(facts))


class _InTermsOfX:
    """A proof's chain, worked again with x in place of its trial value. To a recheck, x is the least root."""

    def __init__(self, proof: Proof, unknown: _Unknown) -> None:
        self.proof = proof
        self.roots = unknown.roots
        self.answers = unknown.answers
        self.unknown = proof.book.quantity(unknown.probability)
        self.x = Term("x", value=self.roots[0].number)
        self.place = Place(self.roots[0], True, Budget(EFFORT))
        self.shares = {self.unknown: self.place.x}
        self.divisors: list[Share] = []

    def steps(self, fact: Fact | Comparison) -> list[Step]:
        proof = self.proof
        lemmas = [step for query in fact.queries for step in self._steps_to(proof.book.quantity(query))]
        left, right = self._sides(fact)
        polynomial = coefficients_of(self._share(minus(left, right)).top)
        later = list(self._steps_to(proof.goal))
        divides_by_zero = any(
            root.sign_of(coefficients_of(divisor.top)) == 0 for divisor in self.divisors for root in self.roots
        )
        degree = len(polynomial) - 1
        if degree == 0 or divides_by_zero:
            return []
        content = math.gcd(*polynomial) * (1 if polynomial[-1] > 0 else -1)
        standard = _written(tuple(coefficient // content for coefficient in polynomial), self.x, is_descending=True)
        solving: list[Claim] = [equation(standard, 0), self._roots(has_more=degree > len(self.roots))]
        if degree == 1:
            solving = [equation(self.x, self.roots[0].number)]
        return [
            Step("The unknown", [Sentence(["Let ", equation(self.x, proof.term(self.unknown)), "."])]),
            *lemmas,
            Step("Solve", [equation(left, right), *solving]),
            *later,
            *self._results(),
        ]

    def _sides(self, fact: Fact | Comparison) -> tuple[Expression, Expression]:
        def in_x(query: Conditional) -> Expression:
            return self._expression(self.proof.book.quantity(query), self.x)

        if isinstance(fact, Fact):
            return in_x(fact.query), fact.value
        return written_sum(fact.left, in_x), written_sum(fact.right, in_x)

    def _steps_to(self, goal: Quantity) -> Iterator[Step]:
        """Those that have not been shown yet."""
        proof = self.proof
        for quantity in proof.chain(goal):
            rule = proof.known[quantity].rule
            if rule and quantity not in self.shares:
                put_in = rule.formula(*(self._expression(needed, self.x) for needed in rule.needs))
                self.shares[quantity] = self._share(put_in)
                symbols = rule.formula(*map(proof.term, rule.needs))
                sides = (proof.term(quantity), symbols, put_in, self._expression(quantity, self.x))
                yield Step(rule.name, [equation(*sides)])

    def _roots(self, has_more: bool) -> Sentence:
        roots = (equation(self.x._replace(value=root.number), root.number) for root in self.roots)
        return Sentence([separated(roots, " or "), ". No other root agrees with the facts." if has_more else "."])

    def _results(self) -> Iterator[Step]:
        goal = self.proof.goal
        for root, answer in zip(self.roots, self.answers):
            put_in = self._expression(goal, root.number) if goal != self.unknown else None
            rule = "Result" if root is self.roots[0] else "Or"
            yield Step(rule, [concluding(equation(self.proof.term(goal)._replace(value=answer), put_in, answer))])

    def _expression(self, quantity: Quantity, x: Expression) -> Expression:
        share = self.shares.get(quantity) or Share.of(self.proof.known[quantity].value)
        if share.is_constant:
            return share.fraction
        top, bottom = (_written(coefficients_of(half), x) for half in (share.top, share.bottom))
        return top if bottom == 1 else over(top, bottom)

    def _share(self, expression: Expression) -> Share:
        if isinstance(expression, Term):
            return self.place.x
        if not isinstance(expression, Operation):
            assert isinstance(expression, int | Fraction), "rules only do arithmetic"
            return Share.of(Fraction(expression))
        operands = [self._share(operand) for operand in expression.operands]
        if expression.sign == "^":
            base, exponent = operands
            return reduce(lambda a, b: _operated("·", a, b), [base] * int(exponent.fraction))
        if expression.sign == "/":
            self.divisors.append(operands[1])
        return reduce(lambda a, b: _operated(expression.sign, a, b), operands)


def _operated(sign: str, a: Share, b: Share) -> Share:
    if sign == "·":
        return Share.lowest(a.top * b.top, a.bottom * b.bottom)
    if sign == "/":
        return Share.lowest(a.top * b.bottom, a.bottom * b.top)
    other = b.top if sign == "+" else -b.top
    return Share.lowest(a.top * b.bottom + other * a.bottom, a.bottom * b.bottom)


def _written(polynomial: Coefficients, x: Expression, is_descending: bool = False) -> Expression:
    """By its powers: the highest first, unless that would start with a minus."""
    powers = [None, x, *(raised(x, power) for power in range(2, len(polynomial)))]
    terms = list(zip(polynomial, powers))
    return linear_sum(reversed(terms) if is_descending or polynomial[-1] > 0 else terms)
