"""`X ~ binomial(…)`: typing it, asking about it, and editing round it."""

import math
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from marker import page
from scipy import stats
from support import refusal, run, started, values

from probtui.core.document.step import Detail
from probtui.core.tutor.variation import Variation
from probtui.sessions.assist.completion import complete

COINS = ("var Coin in {fair, bent}", "P(Coin) = uniform")


def value(session, line):
    (number,) = values(run(session, line))
    return number


def binomial(n, p, k):
    return math.comb(n, k) * p**k * (1 - p) ** (n - k) if k <= n else 0


def states(session, name):
    return [int(state) for state in session.state.network[name].variable.states]


@pytest.mark.parametrize(
    "line",
    ["X ~ Bin(4, 1/4)", "X∼B(p=25%, n=2*2)", "P(X) = binomial(4, p=0.25)", "X ~ Binomial(trials=C(4, 1), p=1/4)"],
)
def test_the_spellings_agree(line):
    assert value(started(line), "P(X=1)") == Fraction(27, 64)


def test_a_tilde_is_still_not():
    session = started("var Rain", "Rain ~ bernoulli(0.3)", "Dry := ~rain", "filter ~ bernoulli(1/2)")
    assert value(session, "P(~rain)") == value(session, "P(dry)") == Fraction(7, 10)
    run(session, "observe ~rain")
    assert value(session, "P(dry)") == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_mixture_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    sizes = [rng.randint(1, 7) for _ in range(2)]
    first, second, kept = (Fraction(rng.randint(1, 9), 10) for _ in range(3))
    session = started(
        *COINS,
        f"P(Heads | fair) = binomial({sizes[0]}, {first})",
        f"Kept ~ binomial(Heads + 1, {kept})",
        f"Heads | bent ~ binomial({sizes[1]}, {second})",
    )
    weights = [
        sum(binomial(n, p, heads) * binomial(heads + 1, kept, 2) for heads in range(n + 1))
        for n, p in zip(sizes, (first, second))
    ]
    assert values(run(session, "P(Coin | Kept=2)")) == [weight / sum(weights) for weight in weights]
    assert states(session, "Kept") == list(range(max(sizes) + 2))


def test_the_states_follow_the_latest_line():
    session = started("N ~ uniform(1..6)", "K ~ binomial(N, 1/2)", "N ~ uniform(2..3)")
    assert (states(session, "N"), states(session, "K")) == ([2, 3], [0, 1, 2, 3])
    run(session, "K ~ binomial(1, 1/2)")
    assert not session.state.network.parents("K")


def test_copies_are_independent():
    assert value(started("A, B ~ uniform(1..6)"), "P(A = B)") == Fraction(1, 6)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("X ~ binomial(10, 1.5)", "p, the chance of success, must be between 0 and 1"),
        ("X ~ binomial(2.5, 0.5)", "n, the number of trials, must be a whole number"),
        ("X ~ binomial(10)", "needs p"),
        ("X ~ binomial(10, 0.5, n=3)", "given twice"),
        ("X ~ binomial(10, q)", "no variable or parameter is called q"),
        ("X ~ binomial(V, V/2)", "where V=3"),
        ("X ~ binomial(10**9, 0.5)", "too many states"),
        ("X ~ binomal(1, 0.5)", "did you mean binomial"),
        ("X ~ hypergeometric(52, 4, 5)", "N=52, K=4, n=5; for successes, failures, draws write N=52+4"),
        ("X ~ hypergeometric(N=5, K=6, n=2)", "at most 5"),
        ("V ~ binomial(5, 0.5)", "V has no such state"),
        ("V ~ binomial(V, 0.5)", "cycle"),
        ("P(V=1) = binomial(3, 0.5)", "whole variable"),
        ("X, X ~ bernoulli(0.5)", "named twice"),
        ("X ~ 3", "expected a distribution"),
    ],
)
def test_bad_lines_are_refused_by_name(line, words):
    assert words in refusal(started("var V in 0..3"), line)


def test_a_file_states_it_as_typed_and_follows_a_renaming():
    session = started(*COINS, "P(H | fair) = Bin(8, 0.5)", "P(H | bent) = <1, 0, 0, 0, 0, 0, 0, 0, 0>")
    run(session, "K ~ binomial(2 * H, 1/3)", "rename H to Heads", "write m.prob")
    text = Path("m.prob").read_text(encoding="utf-8")
    assert "P(Heads | Coin=fair) = Bin(8, 0.5)" in text and "K ~ binomial(2 * Heads, 1/3)" in text
    assert values(run(started("load m.prob"), "P(K)")) == values(run(session, "P(K)"))


def test_a_state_that_changes_its_value_unties_the_table():
    session = started("N ~ uniform(1..2)", "K ~ binomial(N, 1/2)", "rename N=2 to 7")
    assert not session.state.network["K"].is_named
    assert value(session, "P(K=2 | N=7)") == Fraction(1, 4)


def test_a_worksheet_states_it_and_a_variant_changes_its_chance():
    session = started("Heads ~ binomial(100, 0.3)", "P(Heads=30)", "export sheet.md")
    assert "binomial(100, 0.3)" in Path("sheet.md").read_text(encoding="utf-8")
    lines = {Variation(random.Random(seed)).model(session.state.model)["Heads"].lines()[0] for seed in range(8)}
    assert len(lines) > 1 and all(line.startswith("Heads ~ binomial(100, 0.") for line in lines)


def test_a_model_in_time():
    session = started("X[0] ~ uniform(2..2)", "X[t] ~ binomial(4, X[t-1]/4)")
    expected = sum(binomial(4, Fraction(1, 2), k) * binomial(4, Fraction(k, 4), 0) for k in range(5))
    assert value(session, "P(X[2]=0)") == expected
    assert "spread further" in refusal(session, "X[t] ~ uniform(X[t-1]..(X[t-1] + 1))")


def test_a_parameter():
    assert str(value(started("param p", "X ~ binomial(3, p)"), "P(X=3)")) == "p**3"


def test_a_thousand_trials_are_exact_and_shown_where_the_mass_is():
    session = started("X ~ binomial(1000, 0.3)")
    assert value(session, "P(X=500)") == binomial(1000, Fraction(3, 10), 500)
    result = run(session, "P(X)")
    text = page(result, Detail.NONE)
    assert len(result.rows) == 1001 and "300..304" in text and len(text.splitlines()) < 30


def test_ten_thousand_are_floats_that_say_so_and_do_not_underflow():
    session = started("X ~ binomial(10000, 0.3)")
    result = run(session, "P(X > 3050)")
    assert values(result) == [pytest.approx(stats.binom.sf(3050, 10000, 0.3))]
    assert "fractions of X would be too long" in page(result, Detail.NONE)
    assert float(value(session, "P(X=0)").ln()) == pytest.approx(10000 * math.log(0.7))


def test_a_long_sum_needs_no_table_over_all_its_terms():
    dice = [f"D{number}" for number in range(12)]
    session = started(f"{', '.join(dice)} ~ uniform(1..6)", f"Total := {' + '.join(dice)} - 12")
    ways = Counter({0: 1})
    for _ in dice:
        ways = sum((Counter({before + face: count for before, count in ways.items()}) for face in range(6)), Counter())
    expected = [Fraction(ways[total], 6**12) for total in sorted(ways)]
    run(session, "rename D0 to First", "write sum.prob")
    assert values(run(session, "P(Total)")) == values(run(started("load sum.prob"), "P(Total)")) == expected


def test_completion_offers_them():
    assert [found.text for found in complete("X ~ bi", started().state.network)] == ["binomial("]
