"""Functions in arithmetic, and the closed forms that they give."""

import math
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from support import answer, cli, refusal, run, started, values, working

from probtui.core.base.algebra.checking import Evaluated
from probtui.core.base.function_table import FUNCTIONS
from probtui.core.base.numbers import ClosedForm, typed_text
from probtui.core.models.bayes_net import BayesNet
from probtui.sessions.assist.completion import complete

IRRATIONAL_MODEL = ("var A, B", "P(a) = exp(-1)", "P(b | a) = 1 - exp(-2)", "P(b | ¬a) = sqrt(2)/2")
JOINT = math.exp(-1) * (1 - math.exp(-2))
POSTERIOR = JOINT / (JOINT + (1 - math.exp(-1)) * math.sqrt(2) / 2)


def value(*lines):
    (found,) = values(answer(*lines))
    return found


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("4 * C(13, 5) / C(52, 5)", "33/16660"),
        ("52! / (5! 47!)", "2598960"),
        ("5! / sqrt(16)", "30"),
        ("multinomial(1, 4, 4, 2)", "34650"),
        ("perm(5, 7) + C(5, 7)", "0"),
        ("2^3! - 3!^2 + -3!", "22"),
        ("(8/27)^(-2/3)", "9/4"),
        ("log(8, 4) + log10(0.001) + log2(1/4)", "-7/2"),
        ("(ln(2) + ln(3)) / ln(6)", "1"),
        ("sqrt(3 + 2sqrt(2)) - sqrt(2)", "1"),
        ("floor(exp(50))", "5184705528587072464087"),
        ("ceil(1 + exp(-1000)) + floor(1 - exp(-1000))", "2"),
        ("min(pi, 3, 2 e) + 1/oo", "3"),
    ],
)
def test_rational_results_are_fractions(line, expected):
    result = answer(line)
    assert values(result) == [Fraction(expected)]
    assert isinstance(result.rows[0].value, Fraction)
    assert working(result)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1 - exp(-1e-20)", -math.expm1(-1e-20)),
        ("ln(1 + 1e-50)", math.log1p(1e-50)),
        ("ln(1 + exp(-500))", math.log1p(math.exp(-500))),
        ("sqrt(1e40 + 1) - 1e20", 5e-21),
        ("0.3^0.12345", 0.3**0.12345),
        ("-(1/3) log2(1/3) - (2/3) log2(2/3)", math.log2(3) - 2 / 3),
    ],
)
def test_the_float_is_right_where_digits_cancel(line, expected):
    result = answer(line)
    assert result.to_json()["rows"][0]["value"] == pytest.approx(expected, rel=1e-14, abs=0)
    assert working(result)


@pytest.mark.parametrize("seed", range(25))
def test_closed_forms_agree_with_floats_and_read_back(seed):
    rng = random.Random(seed)

    def term():
        number = Fraction(rng.randint(2, 9), rng.randint(1, 5))
        name, function = rng.choice([("exp", math.exp), ("sqrt", math.sqrt), ("ln", math.log), ("log2", math.log2)])
        return f"{name}({number})", function(number)

    (a, x), (b, y), (c, z) = term(), term(), term()
    result = answer(f"({a} - 2 {b}) / (3 + {c})")
    (found,) = values(result)
    assert float(found) == pytest.approx((x - 2 * y) / (3 + z))
    assert value(typed_text(found)) == found
    assert working(result)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.name)
def test_each_function_agrees_with_sympy_and_is_offered(function):
    arguments = [Fraction(7), Fraction(3)][: function.arguments.count(",") + 1]
    checked = Evaluated.called(function.name, [Evaluated.number(argument) for argument in arguments])
    assert checked.agrees_with(Evaluated.number(function.of(arguments)))
    assert function.usage in repr(answer("help functions"))
    assert f"{function.name}(" in [found.text for found in complete(f"1 + {function.name}", BayesNet())]


def test_closed_forms_have_an_order():
    numbers = [value(line) for line in ("oo", "pi", "22/7", "1 + exp(-900)", "1", "1 - exp(-900)", "-oo")]
    assert sorted(numbers, reverse=True) == [numbers[place] for place in (0, 2, 1, 3, 4, 5, 6)]


def test_how_closed_forms_are_shown():
    assert repr(answer("1 - exp(-2) - 2 exp(-2)")).endswith("= 1 − 3·exp(−2) ≈ 0.5940")
    assert repr(answer("sqrt(2)/2")) == "sqrt(2)/2 ≈ 0.7071"
    assert answer("log2(3)").to_json()["rows"] == [{"key": [], "value": math.log2(3), "exact": "log(3)/log(2)"}]
    assert answer("oo").to_json()["rows"] == [{"key": [], "value": None, "exact": "oo"}]
    assert "C(52, 5) = 52! / (5! 47!) = 2598960" in working(answer("1 / C(52, 5)"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1000000000!", "too many digits"),
        ("C(10**9, 5*10**8)", "too many digits"),
        ("exp(10**100)", "too many digits"),
        ("e^e^e^e^e", "too many digits"),
        ("sqrt(2)^(10^9)", "too many digits"),
        ("log(3)", "ln(3)"),
        ("sqrt(-1)", "negative"),
        ("(-8)^(1/3)", "negative"),
        ("ln(0)", "no logarithm"),
        ("2.5!", "not a count"),
        ("5!!", "two meanings"),
        ("C(3)", "2 arguments"),
        ("oo - oo", "no value"),
        ("1/(ln(6) - ln(2) - ln(3))", "divides by zero"),
        ("__import__(1)", "no function"),
    ],
)
def test_refusals(line, cause):
    assert cause in refusal(started(), line)


@pytest.mark.parametrize("method", ["", "using enumeration", "using elimination", "using bayes", "using junction"])
def test_closed_forms_as_cells(method):
    result = answer("new", *IRRATIONAL_MODEL, f"P(a | b) {method}")
    assert isinstance(result.rows[0].value, ClosedForm)
    assert float(result.rows[0].value) == pytest.approx(POSTERIOR)
    assert working(result)


def test_closed_forms_in_floats_and_samplers():
    session = started(*IRRATIONAL_MODEL)
    assert sum(values(run(session, "P(A | b)"))) == 1
    assert values(run(session, "P(a | b) using weighting seed=1")) == [pytest.approx(POSTERIOR, abs=0.02)]
    assert values(run(session, "set arithmetic float", "P(a | b)")) == [pytest.approx(POSTERIOR)]


def test_closed_forms_are_written_and_typeset(tmp_path):
    session = started(*IRRATIONAL_MODEL, "P(b | a) = ln(2)", "C(5, 2) P(b)")
    before = values(run(session, "P(a | b)"))
    run(session, f'export "{tmp_path}/key.tex"', f'write "{tmp_path}/model.prob"')
    assert values(answer(f'load "{tmp_path}/model.prob"', "P(a | b)")) == before
    assert all(piece in (tmp_path / "key.tex").read_text() for piece in (r"\binom{5}{2}", r"\sqrt{2}", "e^{-1}"))


@pytest.mark.parametrize(("typed", "holds"), [("0.7071", True), ("1/sqrt(2)", True), ("0.7", False), ("oo", False)])
def test_check_takes_a_decimal_or_a_closed_form(typed, holds):
    assert answer(f"check sqrt(2)/2 = {typed}").holds is holds


def test_functions_of_variables():
    session = started("load dice", "Root := floor(sqrt(Sum))")
    assert values(run(session, "P(Root)")) == [Fraction(3, 36), Fraction(23, 36), Fraction(10, 36)]
    assert values(run(session, "P(Red! != 6, Red!=4, !Blue=1, Red > pi)")) == [Fraction(10, 36)]
    assert "irrational" in refusal(session, "Bad := sqrt(Red)")


def test_a_declared_name_wins():
    assert value("new", "param C, e", "C(3) + e at C=2, e=1") == 7
    assert "variable" in refusal(started("var e"), "2 * e")


def test_the_log_likelihood_of_a_long_sequence(tmp_path):
    (tmp_path / "tosses.txt").write_text("h\nt\n" * 50_000)
    model = ["var Coin[t] in {h, t}", "P(Coin[0]) = uniform", "P(Coin[t] | Coin[t-1]) = <<0.9, 0.1>, <0.2, 0.8>>"]
    found = value("new", *model, f'observe Coin[0..] from "{tmp_path}/tosses.txt"', "ln(P(evidence))")
    assert found == pytest.approx(math.log(0.5) + 50_000 * math.log(0.1) + 49_999 * math.log(0.2))


def test_rational_answers_need_no_sympy():
    lines = ["sqrt(16)", "log2(8)", "C(52, 5)", "8^(2/3) + exp(0) + ln(1)", "let n = 5", "n!"]
    script = (
        f"import sys, probtui; s = probtui.Session(); print(all(s.run(x).ok for x in {lines}), 'sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True False\n"


def test_a_key_may_ask_for_closed_forms(tmp_path):
    (tmp_path / "key.prob").write_text("check 1 - exp(-2) = 0.8647\ncheck ln(4) = ln(4)\ncheck C(5, 2) = 10\n")
    (tmp_path / "answers.prob").write_text("check 1 - exp(-2) = 0.865\ncheck ln(4) = 2 ln(2)\ncheck C(5, 2) = 5!\n")
    assert "mean 2.0 of 3" in cli("mark", str(tmp_path / "key.prob"), str(tmp_path / "answers.prob")).stdout
