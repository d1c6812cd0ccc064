"""The working of first-step analysis, classes and transition matrices."""

import pytest
from marker import marked

RUIN = [
    "new",
    "param p",
    "var Coins[t] in 0..4",
    "var Bet[t] in {-1, 1}",
    "P(Bet[t]) = <3/5, 2/5>",
    "Coins[t] := Coins[t-1] + Bet[t] * (0 < Coins[t-1] < 4)",
]


@pytest.mark.parametrize(
    "line", ["reach Coins=4", "time to Coins in {0, 4}", "time to Coins=4", "classes Coins", "matrix Coins steps=3"]
)
def test_gamblers_ruin(line, snapshot):
    assert marked(*RUIN, line) == snapshot


def test_gamblers_ruin_with_a_parameter(snapshot):
    assert marked(*RUIN, "P(Bet[t]) = <1 - p, p>", "reach Coins=4") == snapshot


@pytest.mark.parametrize(
    "line",
    [
        "time to Weather=rain",
        "time to return to sun",
        "time to return to Weather",
        "classes Weather",
        "matrix Weather steps=2",
    ],
)
def test_weather(line, snapshot):
    assert marked("load weather", "retract", line) == snapshot


@pytest.mark.parametrize("scan", ["", "sweep"])
def test_gibbs_sampler(scan, snapshot):
    assert marked("load sprinkler", f"matrix gibbs {scan} | sprinkler, wetgrass") == snapshot
