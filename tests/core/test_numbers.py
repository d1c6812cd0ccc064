import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

from probtui.core.base.algebra.formulas import parameter
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import (
    approximate,
    as_float,
    as_fraction,
    as_real,
    is_approximate,
    is_formula,
    is_rational,
)


def test_each_number_is_of_exactly_one_kind():
    numbers = [1, Fraction(1, 3), 0.5, Decimal("1e-500"), parameter("p")]
    assert [is_rational(number) for number in numbers] == [True, True, False, False, False]
    assert [is_approximate(number) for number in numbers] == [False, False, True, True, False]
    assert [is_formula(number) for number in numbers] == [False, False, False, False, True]


def test_conversions_keep_the_value():
    assert as_float(Fraction(1, 4)) == 0.25
    assert as_fraction(Decimal("1e-500")) == Fraction(1, 10**500)
    assert max([0.5, Fraction(2, 3), Decimal("0.6")], key=as_real) == Fraction(2, 3)


@pytest.mark.parametrize("convert", [as_real, as_float, as_fraction, approximate])
def test_a_formula_is_refused_where_a_number_is_needed(convert):
    with pytest.raises(ProbError, match="p holds a parameter"):
        convert(parameter("p"))


def test_importing_the_algebra_does_not_load_sympy():
    modules = "probtui.core.base.algebra.formulas, probtui.core.document.recheck, probtui.core.inference.arithmetic"
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'sympy' not in sys.modules"], check=True)
