from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probtui.core.base.expression import Ratio, concluding, equation, minus, over, plus, times, vector
from probtui.core.document.figures import Grid
from probtui.core.document.numerals import Numerals
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline, plain


def numbers(text):
    return [Fraction(word) for word in text.split()]


def written(*claims, wish="auto"):
    numerals = Numerals.suiting(claims, wish, 4)
    return [plain(numerals.claim(claim)) for claim in claims]


def product_of(text):
    value = 1
    for number in numbers(text):
        value *= number
    return equation(times(numbers(text)), value)


@pytest.mark.parametrize(
    ("factors", "line"),
    [
        ("0.7 0.4 0.2", "7/10 · 4/10 · 2/10 = 56/1000"),
        ("0.5 0.2", "5/10 · 2/10 = 10/100"),
        ("1/2 1/4", "1/2 · 1/4 = 1/8"),
        ("1/3 1/2", "1/3 · 1/2 = 1/6"),
        ("2/3 3/4", "2/3 · 3/4 = 6/12"),
        ("0.001 0.002 0.95", "0.001 · 0.002 · 0.95 = 0.0000019"),
    ],
)
def test_a_product_keeps_the_digits_of_its_factors(factors, line):
    assert written(product_of(factors)) == [line]


def test_the_terms_of_a_sum_share_a_denominator_and_only_the_answer_is_reduced():
    a, b, both, either = numbers("0.1 0.213 0.051 0.262")
    claim = concluding(equation(minus(plus([a, b]), both), either))
    assert written(claim) == ["100/1000 + 213/1000 − 51/1000 = 262/1000 = 131/500 = 0.262"]
    assert written(claim, wish="decimal") == ["0.1 + 0.213 − 0.051 = 0.262"]


def test_a_column_shares_a_denominator():
    assert written(Grid((), [[number] for number in numbers("1/36 1/18 1/12")])) == ["1/36\n2/36\n3/36"]


def test_counts_keep_their_digits():
    assert written(equation(times([Ratio(3, 9), Ratio(3, 5)]), Fraction(1, 5))) == ["3/9 · 3/5 = 9/45"]


def test_what_is_rounded_says_so():
    claim = equation(over(1, Fraction("0.213")), Fraction(1000, 213))
    assert written(claim, wish="decimal") == ["1 / 0.213 ≈ 4.695"]
    assert written(equation(vector([0.25, 0.75]), vector([1 / 4, 1 - 1 / 4 + 1e-16]))) == ["⟨0.25, 0.75⟩"]


def test_a_long_fraction_folds_behind_its_decimal_even_when_fractions_are_asked_for():
    long = Fraction(10**37 + 1, 3 * 10**37 + 7)
    assert written(equation(times([long, 1]), long), wish="fraction") == ["0.3333 · 1 ≈ 0.3333"]


@pytest.mark.parametrize("wish", ["auto", "fraction", "decimal"])
@given(st.lists(st.lists(st.fractions(0, 1, max_denominator=40), min_size=1, max_size=4), min_size=1, max_size=4))
def test_a_notation_changes_no_value(wish, terms):
    value = sum(product_of(" ".join(map(str, term))).sides[-1] for term in terms)
    steps = [Step("", [concluding(equation(plus(map(times, terms)), value))])]
    report = recheck(outline([Numerals.suiting(steps, wish, 4).step(steps[0])], Detail.FULL))
    assert not report.wrong and not report.unchecked
