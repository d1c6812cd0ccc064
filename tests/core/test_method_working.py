"""Each method's working under soft evidence and interventions, and with the user's own draws."""

import math
from fractions import Fraction

import pytest
from support import RandomModel, answer, run, values, working

from probtui.core.document.step import Detail

COIN = ("var Coin", "P(coin) = 0.5", "var Copy", "P(Copy | Coin) = <0.9, 0.1, 0.2, 0.8>")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("method", ["junction", "cutset", "propagation"])
def test_messages_reach_the_truncated_product_weighed_by_a_likelihood(method, seed):
    model = RandomModel(seed, zeros=False, polytree=method == "propagation")
    ratios = [1, 4, 2][: model.sizes["V2"]]
    weights = [Fraction(0) for _ in range(model.sizes["V0"])]
    for world, _ in model.joint:
        if world["V1"] == 1:
            truncated = math.prod(model.chance(name, world) for name in model.names if name != "V1")
            weights[world["V0"]] += truncated * ratios[world["V2"]]
    expected = [weight / sum(weights) for weight in weights]

    line = f"P(V0 | do(V1=s1), V2 likelihood <{', '.join(map(str, ratios))}>) using {method}"
    result = run(model.session(), line)
    assert values(result) == list(result.answer.working.steps[-1].claims[-1].sides[-1].items) == expected
    working(result)


def test_a_variable_that_is_set_is_in_no_clique():
    result = answer("load train", "P(Appointment | do(Maintenance=yes)) using junction")
    steps = {step.rule: step.text for step in result.steps}
    assert "Maintenance" not in steps["Moralise"] + steps["Cliques"]


def test_a_report_sends_its_likelihood_as_its_message():
    result = answer(*COIN, "P(Coin | Copy likelihood <1, 4>) using propagation")
    assert "λᵣₑₚₒᵣₜ(Copy) = P(report | Copy)" in working(result)


def test_a_variable_that_is_set_takes_no_draw_and_adds_no_weight():
    result = answer("load train", "P(Rain | do(Maintenance=yes), delayed) using weighting draws=[0.1, 0.5, 0.95, 0.5]")
    assert values(result) == pytest.approx([0.2 / 0.8, 0, 0.6 / 0.8])
    text = working(result, Detail.ALL)
    assert "Maintenance  —  set  yes" in text
    assert "weight = 2/10" in text


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("P(Coin) using prior draws=[0.1, 0.2, 0.7]", "The last draw was not used: too few for another whole sample."),
        ("P(Coin) using prior n=1 draws=[0.1, 0.2, 0.7, 0.3]", "The last 2 draws were not used: n=1 was reached."),
        ("P(Coin | copy) using weighting n=2 draws=[0.1, 0.2, 0.7]", "The last draw was not used: n=2 was reached."),
        ("P(Coin | copy) using gibbs n=1 draws=[0.1, 0.2, 0.7]", "The last draw was not used: n=1 was reached."),
        ("P(Coin) using gibbs draws=[0, 0, 0, 0, 0]", "The last draw was not used: too few for another whole sample."),
        ("P(Coin | coin, copy) using weighting draws=[0.1, 0.2]", "The last 2 draws were not used."),
        ("P(Coin) using prior draws=[0.1, 0.2, 0.7, 0.3]", None),
        ("P(Copy | coin) using rejection draws=[0.1, 0.2, 0.7]", None),  # the second sample is rejected at once
        ("P(Coin) using gibbs draws=[0, 0, 0, 0]", None),
    ],
)
def test_draws_that_are_left_over_are_reported(line, note):
    notes = [text for text in answer(*COIN, line).notes if "not used" in text]
    assert notes == ([note] if note else [])
