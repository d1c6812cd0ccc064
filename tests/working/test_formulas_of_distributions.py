"""The working cites a named distribution's formula, in a few lines whatever its size."""

import pytest
from marker import marked

HEADS = ("new", "Heads ~ binomial(10, 0.3)")
COINS = (
    "new",
    "var Coin in {fair, bent}",
    "P(Coin) = uniform",
    "P(Heads | fair) = binomial(10, 1/2)",
    "P(Heads | bent) = binomial(10, 3/4)",
)
KEPT = (*HEADS, "Kept ~ binomial(Heads, 1/2)")
CASES = {
    "one value": (*HEADS, "P(Heads=7)"),
    "a short sum": (*HEADS, "P(Heads < 2)"),
    "two tails": ("new", "X ~ binomial(40, 1/2)", "P(X < 15 or X > 25)"),
    "a condition": (*HEADS, "P(Heads > 4 | Heads > 1)"),
    "a complement": ("new", "Aces ~ hypergeometric(N=52, K=4, n=5)", "P(Aces >= 1)"),
    "uniform": ("new", "X ~ uniform(1..100)", "P(X > 70)"),
    "bayes": (*COINS, "P(Coin | Heads=7)"),
    "total probability": (*COINS, "P(Heads >= 9)"),
    "do": (*COINS, "P(Heads=7 | do(bent))"),
    "many causes": (*KEPT, "P(Heads=4 | Kept=2)"),
    "a parameter": ("new", "param p", "X ~ binomial(5, p)", "P(X=2)"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_working(case, snapshot):
    assert marked(*CASES[case]) == snapshot


def test_it_cites_the_formula():
    assert "C(10, 7) · (3/10)⁷ · (7/10)³" in marked(*CASES["one value"])
    assert "1 − P(Aces=0)" in marked(*CASES["a complement"])


@pytest.mark.parametrize(
    "lines",
    [
        (*KEPT, "P(Heads | Kept=2)"),
        (*KEPT, "P(Kept | Heads > 8)"),
        (*KEPT, "P(Heads > 20)"),
        (*COINS, "P(Heads=7 | Coin likelihood <1, 3>)"),
        (*COINS, "set arithmetic float", "P(fair | Heads > 7)"),
        (*COINS[:-1], "P(Heads=7 | fair)"),
        ("new", "X ~ binomial(300, 0.3)", "P(X >= 100)"),
    ],
)
def test_it_holds_and_is_short(lines):
    assert len(marked(*lines).splitlines()) < 60
