"""A number that is very near a fraction is never taken for it, and a repeated root counts once."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest

from probtui.core.base.algebra.closed_forms import pi
from probtui.core.base.algebra.equations import roots
from probtui.core.base.algebra.formulas import parameter
from probtui.core.base.errors import TooLargeError
from probtui.core.base.functions.powers import exp, ln, power, sqrt
from probtui.core.base.numbers import difference, natural_log, product, total
from probtui.sessions.session import Session


def test_a_tiny_power_is_not_lost_beside_one():
    tiny, logarithm = power(pi(), -3000), -3000 * math.log(math.pi)
    assert natural_log(ln(total((1, tiny)))) == pytest.approx(logarithm)
    assert natural_log(difference(exp(tiny), 1)) == pytest.approx(logarithm)
    assert natural_log(difference(sqrt(total((1, tiny))), 1)) == pytest.approx(logarithm - math.log(2))


def test_a_sixth_difference_of_exp_is_the_sixth_power_of_its_step():
    step = Fraction(1, 10**400)
    terms = [product(((-1) ** k * math.comb(6, k), exp((k - 3) * step))) for k in range(7)]
    assert natural_log(total(terms)) == pytest.approx(-2400 * math.log(10))


def test_what_cannot_be_told_from_zero_is_refused():
    with pytest.raises(TooLargeError, match="cannot be told from 0"):
        ln(total((1, product([exp(-22000)] * 3))))


def test_a_double_irrational_root_is_one_exact_root():
    p, root = parameter("p"), sqrt(Fraction(1, 2))
    assert roots(power(difference(p, root), 2), p) == [root]


def test_a_product_that_returns_to_the_range_of_floats_is_a_float():
    assert product((Decimal("1e-400"), Decimal("1e350"))) == 1e-50


def test_an_exact_root_just_past_one_is_no_probability():
    session = Session()
    for line in ("param p", "var A: {yes, no}", "P(A=yes) = p"):
        session.run(line)
    assert session.run("solve P(A=yes) = 1 for p").rows[0].value == 1
    assert "no value of p" in str(session.run("solve P(A=yes) = 1 + 1e-13 for p").error)


def test_an_equation_of_high_degree_is_solved_without_factoring():
    p = parameter("p")
    found = roots(total((power(power(p, 100), 4), p, Fraction(-1, 2))), p)
    assert [root**400 + root for root in found] == pytest.approx([0.5, 0.5])


def test_a_power_with_too_many_terms_is_refused():
    with pytest.raises(TooLargeError, match="terms in a power"):
        power(total(map(parameter, "pqrs")), 100)
