from fractions import Fraction

import pytest
from support import RandomModel, answer, given, refusal, run, started, values, working

METHODS = ["", "using enumeration", "using elimination", "using junction", "using cutset"]


def conclusion(result):
    """What the working comes to, before any asides."""
    *_, last = (step for step in result.answer.working.steps if not step.is_aside)
    return last.claims[-1].sides[-1]


@pytest.mark.parametrize("seed", range(25))
def test_every_method_agrees_with_brute_force(seed):
    model = RandomModel(seed)
    session, evidence = model.session(), model.evidence(seed % 4)
    expected = model.posterior("V0", evidence)
    methods = [*METHODS, "using bayes"] if evidence else METHODS
    for method in methods:
        result = run(session, f"P(V0{given(evidence)}) {method}")
        assert values(result) == expected
        assert list(conclusion(result).items) == expected
        working(result)
        result = run(session, f"P(V0=s1{given(evidence)}) {method}")
        assert result.value == conclusion(result) == expected[1]
        working(result)


@pytest.mark.parametrize("seed", range(25))
def test_every_posterior_agrees_with_brute_force(seed):
    model = RandomModel(seed, size=7)
    session, evidence = model.session(), model.evidence(seed % 7)
    expected = [value for name in model.names for value in model.posterior(name, evidence)]
    assert values(run(session, f"posterior{given(evidence)}")) == expected
    for _ in range(3):
        floats = session.network.posteriors({name: f"s{state}" for name, state in evidence.items()})
        assert [value for row in floats.values() for value in row.values()] == pytest.approx(expected, abs=1e-12)
        evidence = model.evidence(2)
        expected = [value for name in model.names for value in model.posterior(name, evidence)]


@pytest.mark.parametrize("seed", range(40))
def test_logical_events_agree_with_brute_force(seed):
    model = RandomModel(seed)
    session, (left, first), (right, second) = model.session(), model.event(3), model.event()
    result = run(session, f"P({left})")
    assert result.value == model.weight(first)
    working(result)
    if model.weight(second) == 0:
        assert "impossible" in refusal(session, f"P({left} | {right})")
        return
    result = run(session, f"P({left} | {right})")
    assert result.value == model.weight(lambda w: first(w) and second(w)) / model.weight(second)
    working(result)
    result = run(session, f"P(V0 | {right})")
    assert values(run(session, f"posterior | {right}"))[: model.sizes["V0"]] == values(result)
    working(result)


def test_evidence_of_1e_minus_600_is_not_impossible():
    lines = ["var Cause", "P(cause) = 0.5"]
    for n in range(401):  # 201 for and then 200 against, so that no single scale factor would do
        lines += [f"var S{n}", f"P(s{n} | cause) = 0.999", f"P(s{n} | ¬cause) = 0.001", f"observe S{n}={n <= 200}"]
    session = started(*lines, "set arithmetic float")
    assert run(session, "P(cause)").value == pytest.approx(0.999, abs=1e-9)
    assert run(session, "posterior")["Cause", "true"] == pytest.approx(0.999, abs=1e-9)
    assert 0 < Fraction(run(session, "evidence").value) < Fraction(1, 10**600)
    assert run(session, "set arithmetic exact", "P(cause)").value == Fraction(999, 1000)


def test_a_deep_chain_does_not_recurse():
    lines = ["var X0", "P(x0) = 0.5"]
    for n in range(1, 1500):
        lines += [f"var X{n}", f"P(x{n} | x{n - 1}) = 1", f"P(x{n} | ¬x{n - 1}) = 0"]
    result = answer(*lines, "P(X0 | x1499)")
    assert values(result) == [1, 0]
    last_sum = [step for step in result.steps if step.eliminates][-1]
    assert last_sum.substeps(1)[0].text


def test_a_long_or_needs_no_exponential_table():
    names = [f"A{n}" for n in range(60)]
    lines = [f"var {', '.join(names)}", *(f"P({name}) = uniform" for name in names)]
    assert answer(*lines, f"P({' or '.join(names)})").value == 1 - Fraction(1, 2**60)


def test_impossible_evidence_names_a_smallest_conflict():
    session = started("var A, B, Far", "P(a) = 0.5", "P(b) = 0.5", "P(far) = 0.2", "E := a or b", "Same := far")
    message = refusal(session, "P(Same | far, e, ¬a, ¬b)")
    assert "E=true, A=false and B=false" in message
    assert "Far" not in message
    assert "Far=true and Same=false cannot" in refusal(session, "posterior | e, ¬a, ¬b, far, ¬same")
    assert "impossible" in refusal(session, "observe e, ¬a, ¬b")


def test_a_missing_row_matters_only_where_it_can_occur():
    session = started("var Wet, Slip", "P(slip | wet) = 0.5")
    result = run(session, "P(slip | wet)")
    assert result.value == Fraction(1, 2)
    assert "P(Wet)" in refusal(session, "P(slip)")
    assert "P(Slip | Wet=false)" in refusal(
        started("var Wet, Slip", "P(wet) = 0.3", "P(slip | wet) = 0.5"), "posterior"
    )
    result = run(session, "P(wet) = 1", "P(slip)")
    assert result.value == Fraction(1, 2)
    assert "?" in working(result)
