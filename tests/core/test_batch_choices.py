"""Which way a table of cases is answered, and that each way gives the joint distribution's answer."""

import numpy as np
import pytest

import probtui
from probtui.core.inference import batch_posteriors

STATES = [f"s{number}" for number in range(24)]
FAMILIES = {"A": "", "B": "A", "C": "A", "D": "BC", "E": "D"}


def diamond():
    """Its variables have so many states that its steps are matrix products."""
    rng, network, tables = np.random.default_rng(0), probtui.Network(), []
    for name, parents in FAMILIES.items():
        weights = rng.integers(1, 9, size=(len(STATES) ** len(parents), len(STATES)))
        rows = weights / weights.sum(axis=1, keepdims=True)
        network = network.add(name, STATES, list(parents), rows.tolist())
        tables.append(rows.reshape([len(STATES)] * (len(parents) + 1)))
    return network, tables


@pytest.mark.parametrize("node_products", [0, 10**9], ids=["one by one", "together"])
def test_both_ways_give_the_same_answers(monkeypatch, node_products):
    monkeypatch.setattr(batch_posteriors, "_NODE_PRODUCTS", node_products)
    network, tables = diamond()
    seen = {name: [None, *np.random.default_rng(ord(name)).choice(STATES, 19).tolist()] for name in "BCE"}
    found = network.batch(seen)["A"]
    for case, states in enumerate(zip(*seen.values())):
        allowed = [np.array([state in (None, each) for each in STATES], dtype=float) for state in states]
        joint = np.einsum("a,ab,ac,bcd,de,b,c,e->a", *tables, *allowed, optimize=True)
        assert found[case] == pytest.approx(joint / joint.sum())


def test_a_plan_is_made_again_only_for_many_more_cases(monkeypatch):
    made, make = [], batch_posteriors.BatchPlan

    def noted(families, known, supports, runs):
        made.append(runs)
        return make(families, known, supports, runs)

    monkeypatch.setattr(batch_posteriors, "BatchPlan", noted)
    network = probtui.Network().add("A", ["a", "b"], [], [[0.5, 0.5]])
    for count in (20, 40, 400, 20):
        network.batch({"A": ["a", None] * (count // 2)})
    assert made == [20, 400]
