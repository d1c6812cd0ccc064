"""The working of expectations, spreads and entropies."""

import pytest
from marker import marked

COINS = [
    "var Coin in {fair, bent}",
    "P(Coin) = uniform",
    "P(Heads | fair) = binomial(10, 1/2)",
    "P(Heads | bent) = binomial(10, 3/4)",
    "Kept ~ binomial(Heads, 1/2)",
]
DICE = [f"X{number}" for number in range(1, 21)]


@pytest.mark.parametrize(
    "lines",
    [
        ["load dice", "E[Sum]"],
        ["load dice", "E[Red * Blue | Sum >= 10]"],
        ["load dice", "E[Sum | Red]"],
        ["load dice", "Var(Red)"],
        ["load dice", "Corr(Red, Sum)"],
        ["load dice", "Var(E[Sum | Red])"],
        ["load train", "I(Rain; Train)"],
        ["load burglary", "Cov(B, E | a)"],
        ["load student", "H(Grade | Intelligence)"],
        ["load weather", "E[(Weather[1]=sun) + (Weather[2]=sun)]"],
        [*COINS, "E[Kept]"],
        [*COINS, "Var(Heads)"],
        [f"{', '.join(DICE)} ~ uniform(1..6)", f"SD({' + '.join(DICE)})"],
    ],
    ids=lambda lines: lines[-1][:30],
)
def test_working(lines, snapshot):
    assert marked(*lines) == snapshot


def test_the_shortest_rule_is_chosen():
    assert "Linearity" in marked("load dice", "E[Sum]")
    assert "Independence" in marked("load dice", "E[Red * Blue]")
    assert "x · P(x)" in marked("load dice", "E[max(Red, Blue)]")
    assert "E[Heads | fair] = 10 · 1/2 = 5" in marked(*COINS, "E[Heads | fair]")
    assert "Total expectation" in marked(*COINS, "E[Heads]")
