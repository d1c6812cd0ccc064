from fractions import Fraction

import pytest
from support import RandomModel, answer, fractions, given, refusal, run, started, values, working


@pytest.mark.parametrize("seed", range(25))
def test_propagation_on_polytrees(seed):
    model = RandomModel(seed, size=6, polytree=True)
    evidence = model.evidence(seed % 4)
    result = run(model.session(), f"P(V0{given(evidence)}) using propagation")
    assert values(result) == model.posterior("V0", evidence)
    assert "π" in working(result)


def test_propagation_shows_the_loop():
    assert "Rain — Maintenance — Train — Rain" in refusal(started("load train"), "P(Rain | delayed) using propagation")


@pytest.mark.parametrize("seed", range(25))
def test_mpe_and_map_agree_with_brute_force_ties_included(seed):
    model = RandomModel(seed)
    session, evidence = model.session(), model.evidence(seed % 3)
    free = [name for name in model.names if name not in evidence]
    for line, names in (("mpe", free), (f"map {', '.join(free[:2])}", free[:2])):
        weights = {}
        for world, weight in model.joint:
            if evidence.items() <= world.items():
                key = tuple(f"s{world[name]}" for name in names)
                weights[key] = weights.get(key, 0) + weight
        best = max(weights.values())
        result = run(session, line + given(evidence))
        assert dict(result.rows) == {key: best / sum(weights.values()) for key in weights if weights[key] == best}
        assert "Trace back" in working(result)


def test_the_order_is_the_users_and_needs_no_numbers():
    session = started("A -> B -> C -> D")
    notes = run(session, "P(D) using elimination order=[B, A, C]").notes
    assert notes[1].startswith("f₁(C, A) = Σ_b P(b | A) P(C | b): 4 cells")
    view = run(session, "walk P(D) using elimination", "eliminate C", "eliminate A").view
    assert [variable.name for variable in view.walk.turns] == ["C", "A", "B"]
    assert "not waiting" in refusal(session, "eliminate C")
    assert "asked about" in refusal(session, "P(D) using elimination order=[D]")


def test_factors_by_hand_reach_the_posterior():
    lines = ["factor f = P(Rain) * P(Maintenance | Rain)", "factor g = reduce(P(Train | Rain, Maintenance), delayed)"]
    result = answer("load train", *lines, "factor h = normalise(sum(f * g, Maintenance))")
    assert values(result) == fractions("98/213 64/213 17/71")
    assert "28/100 · 2/10 = 56/1000" in working(result)
    assert answer("var A, B", "factor f(A, B) = <30, 5, 1, 10>", "factor g = max(f, A)")["false"] == Fraction(10)


def test_a_hopeless_plan_is_refused_before_it_starts():
    side = 36
    lines = [f"var {', '.join(f'G{r}_{c}' for r in range(side) for c in range(side))}"]
    for r in range(side):
        for c in range(side):
            parents = ", ".join(f"G{row}_{column}" for row, column in ((r - 1, c), (r, c - 1)) if min(row, column) >= 0)
            lines.append(f"P(G{r}_{c} | {parents}) = uniform" if parents else f"P(G{r}_{c}) = uniform")
    assert "using weighting" in refusal(started(*lines), "posterior")


@pytest.mark.parametrize("most_listed", [0, 10**6], ids=["planned", "from the joint table"])
@pytest.mark.parametrize("seed", range(6))
def test_the_compiled_program_follows_changing_evidence(seed, most_listed, monkeypatch):
    monkeypatch.setattr("probtui.core.inference.posteriors.MOST_WORLDS", most_listed)
    monkeypatch.setattr("probtui.core.inference.compiled._MOST_FUSED_PRODUCTS", 1 + 3 * seed)
    model = RandomModel(seed, size=7)
    network = model.session().network
    for count in (0, 2, 2, 6, 1, 0):
        evidence = model.evidence(count)
        found = network.posteriors({name: f"s{state}" for name, state in evidence.items()})
        for name in model.names:
            assert list(found[name].values()) == pytest.approx(model.posterior(name, evidence), abs=1e-12)


@pytest.mark.parametrize("method", ["enumeration", "elimination", "junction", "cutset", "propagation"])
def test_a_missing_row_that_is_not_needed(method):
    result = answer("var A, B", "P(b | a) = 0.3", f"P(B | a) using {method}")
    assert values(result) == fractions("3/10 7/10")
    working(result)


def test_a_variable_with_one_state_in_an_unfinished_model():
    assert values(answer("var A in {only}", "A -> B", "P(A | b) using junction")) == [1]
