import itertools
import random
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from support import RandomModel, answer, refusal, run, started, values, working

CLOUDS = ["given P(cloudy | rain) = 80%", "given P(cloudy) = 0.4", "given P(rain) = 0.1"]
TEST = ["var Disease, Positive", "P(positive | disease) = 0.9", "P(positive | ¬disease) = 0.1"]


@pytest.mark.parametrize(
    ("lines", "expected", "rules"),
    [
        ([*CLOUDS, "P(rain | cloudy)"], "1/5", ["Bayes' rule"]),
        ([*CLOUDS, "P(rain or cloudy)"], "21/50", ["Product rule", "Inclusion–exclusion"]),
        (
            ["given P(D) = 0.01", "given P(T | D) = 0.9", "given P(T | not D) = 0.1", "P(D | T)"],
            "1/12",
            ["Bayes' rule", "Negation", "Total probability", "Result"],
        ),
    ],
)
def test_facts_give_the_shortest_chain(lines, expected, rules):
    result = answer(*lines)
    steps = [step for step in result.answer.working.steps if not step.is_aside]
    assert result.value == steps[-1].claims[0].sides[-1] == Fraction(expected)
    assert [step.rule for step in steps] == rules
    working(result)


def test_open_and_contradictory_facts():
    session = started("given P(a) = 0.5", "given P(b) = 0.4", "given P(c) = 0.3")
    result = run(session, "P(a, b)")
    assert dict(result.rows) == {("low",): 0, ("high",): Fraction(2, 5)}
    assert "P(a=true | b=true)" in result.notes[1]
    assert refusal(session, "given P(a, b) = 0.45").endswith(
        "contradicts P(b=true) = 2/5 / it has to lie between 0 and 2/5"
    )
    assert "contradicts" in refusal(started("given P(a) = 0"), "given P(b | a) = 0.5")


@pytest.mark.parametrize("seed", range(20))
def test_ranges_from_facts_are_tight(seed):
    """The ends of a range are at vertices, which can all be listed for three propositions."""

    rng, worlds = random.Random(seed), list(itertools.product([1, 0], repeat=3))
    weights = [rng.randint(1, 9) for _ in worlds]
    events = {
        "a": lambda w: w[0],
        "b": lambda w: w[1],
        "c": lambda w: w[2],
        "a or c": lambda w: w[0] or w[2],
        "b, not c": lambda w: w[1] > w[2],
    }
    lines, rows = ["var a, b, c"], [[1] * 8 + [1]]
    for left, right in (rng.sample([*events], 2) for _ in range(2)):
        inside, given = ([int(bool(events[e](w))) for w in worlds] for e in (left, right))
        value = Fraction(
            sum(w * i * g for w, i, g in zip(weights, inside, given)), sum(w * g for w, g in zip(weights, given))
        )
        lines.append(f"given P({left} | {right}) = {value}")
        rows.append([g * (i - value) for i, g in zip(inside, given)] + [0])
    reduced, pivots = sympy.Matrix(rows).rref()
    ratios = []
    for columns in itertools.combinations(range(8), len(pivots)):
        square = reduced[: len(pivots), list(columns)]
        if square.det() != 0 and min(point := square.solve(reduced[: len(pivots), 8])) >= 0:
            mass = [(worlds[column], Fraction(str(x))) for column, x in zip(columns, point)]
            if bottom := sum(x for w, x in mass if w[2]):
                ratios.append(sum(x for w, x in mass if w[0] and w[2]) / bottom)
    result = answer(*lines, "P(a | c)")
    assert (min(values(result)), max(values(result))) == (min(ratios), max(ratios))
    working(result)


@pytest.mark.parametrize("seed", range(20))
def test_d_separation_implies_independence_and_agrees_with_its_paths(seed):
    model = RandomModel(seed, size=6, zeros=False)
    session = model.session()
    for _ in range(8):
        a, b, *given = model.random.sample(model.names, model.random.randint(2, 4))
        result = run(session, f"{a} ⊥ {b}{' | ' * bool(given)}{', '.join(given)}")
        assert result.holds == all(step.rule != "Open" for step in result.steps)
        if result.holds:
            context = dict.fromkeys(given, 0)
            assert model.posterior(a, context) == model.posterior(a, {**context, b: 1})
            assert run(session, f"{a}=s0 ⊥ {b}{' | ' * bool(given)}{', '.join(given)}").holds


def test_reasons_for_independence():
    session = started("load car")
    assert "a collider, open as its descendant Moves is observed" in working(run(session, "Gas _|_ Radio | Moves"))
    assert "Not guaranteed" in run(session, "observe starts", "Gas ⊥ Radio").notes[0]
    assert [key[0] for key, _ in run(session, "blanket Ignition").rows] == ["Battery", "Starts", "Gas"]
    assert values(answer("load burglary", "parameters")) == [10, 31]
    assert answer("load dice", "Red=6 ⊥ Sum=7").holds
    assert not answer("load dice", "Red=6 ⊥ Sum=12").holds


def test_noisy_or_with_many_causes():
    assert "1 − (1 − 4/10) · (1 − 9/10) = 94/100" in working(answer("load fever", "P(fever | cold, ¬flu, malaria)"))
    causes = [f"C{n}" for n in range(80)]
    lines = [f"var E, {', '.join(causes)}", *(f"P({c}) = uniform" for c in causes)]
    session = started(
        *lines,
        f"P(E | {', '.join(causes)}) = noisy_or({', '.join(['0.1'] * 80)}, leak=0.2)",
        "write m.prob",
        "load m.prob",
    )
    result = run(session, "P(¬e)")
    assert result.value == Fraction(4, 5) * Fraction(19, 20) ** 80
    working(run(session, "P(C0 | e)"))
    assert session.network.posteriors()["E"]["false"] == pytest.approx(float(result.value))


def test_explaining_and_informing():
    result = answer("load student", "explain P(i1 | g3, d1)")
    assert [step.rule for step in result.steps] == ["Prior", "Evidential", "Intercausal"]
    assert "explaining away" in working(result)
    ranked = answer("load student", "inform Intelligence")
    assert (ranked.rows[0].key, ranked["SAT"], ranked["Difficulty"]) == (("SAT",), pytest.approx(0.4314918798), 0)


def test_symbols():
    session = started("param E", *TEST, "P(disease) = E")
    result = run(session, "P(disease | positive)")
    assert result.to_json()["rows"] == [{"key": [], "value": None, "exact": "9*E/(8*E + 1)"}]
    working(result)
    for method in ("enumeration", "elimination", "junction", "propagation"):
        working(run(session, f"P(Disease | positive) using {method}"))
    assert run(session, "posterior | positive")["Disease", "true"] == result.value
    assert run(session, "solve P(disease | positive) = 1/2 for E").value == Fraction(1, 10)
    assert "no value" in refusal(session, "solve P(positive) = 0.95 for E")
    curve = answer("load train", "plot P(heavy | delayed) against P(heavy)").answer.figures[0].series.popitem()[1]
    assert dict(curve)[0.1] == pytest.approx(17 / 71)


def test_decisions_and_worlds():
    lines = ["loss treat | Disease = <1, 5>", "loss wait | Disease = <100, 0>", "decide | positive"]
    result = answer(*TEST, "P(disease) = 0.1", *lines)
    assert result.rows == [(("treat",), 3), (("wait",), 50)]
    working(result)
    text = repr(answer("load dice", "worlds Sum >= 10 | Red=6"))
    assert (text.count("[1/36]"), text.count("✕1/36")) == (3, 30)


@pytest.mark.parametrize(
    ("setup", "claim", "mistake"),
    [
        ("load train", "P(heavy | delayed) = 0.24", True),
        ("load train", "P(heavy | delayed) = 23.9%", True),
        ("load train", "P(Rain | delayed) = <0.46, 0.30, 0.24>", True),
        ("load train", "P(heavy | delayed) = 0.051", "not-normalised"),
        ("load train", "P(Rain | delayed) = <0.098, 0.064, 0.051>", "not-normalised"),
        ("load train", "P(heavy | delayed) = 51/100", "reversed"),
        ("load train", "P(heavy | delayed) = 1/10", "ignored-evidence"),
        ("load train", "P(heavy | delayed) = 0.7606", "complement"),
        ("load train", "P(heavy | delayed) = 0.2381", "rounded-early"),
        ("load train", "P(heavy | delayed) = 0.6543", None),
        ("load train", "P(light, no, delayed, miss) = 0.048", "dropped-factor"),
        ("load train", "P(heavy | delayed) = 0.2348", "loopy"),
        ("load weather", "P(Weather[2]=sun) = 0.8197", "filtered-not-smoothed"),
        ("load dice", "P(Red=6 or Blue=6) = 1/3", "double-counted"),
        ("load dice", "P(Red=6, Sum=12) = 1/216", "assumed-independent"),
        ("heredity family0", "P(Harry.gene=1) = 0.4532", "one-copy-parent"),
        ("pagerank corpus0 rounds=1", "PR(3.html) = 0.2408", "updated-in-place"),
        ("pagerank corpus2", "PR(logic.html) = 0.01875", "dead-ends-ignored"),
    ],
)
def test_diagnoses(setup, claim, mistake):
    result = answer(setup, f"check {claim}").to_json()
    assert result["holds"] if mistake is True else (result["holds"], result["mistake"]) == (False, mistake)


def test_a_quiz_is_seeded_scored_and_exported():
    session = started("load train")
    first = run(session, "quiz bayes n=2 seed=3")
    assert first.query == answer("load train", "quiz bayes seed=3").query
    assert not first.rows
    assert "Bayes' rule" in repr(run(session, "hint"))
    right = answer("load train", first.query.removeprefix("What is ").removesuffix("?")).value
    assert run(session, f"answer {right}").holds
    assert "Final score: 1 of 2" in repr(run(session, "answer 2", "skip"))
    run(session, "quiz independence n=1 seed=1", "answer yes", "export key.md", "export sheet.md questions")
    assert Path("sheet.md").read_text().count("?") == 3
    assert "Bayes" in Path("key.md").read_text()
    assert "Bayes" not in Path("sheet.md").read_text()


def test_ends_and_roots_at_which_the_question_has_no_meaning():
    assert "only approach 0" in answer("given P(a | b) = 0.5", "P(a)").notes[2]
    session = started("param p", "var D, T", "P(d) = p", "P(T | D) = <0.9, 0.1, 0, 1>")
    assert "impossible" in refusal(session, "solve P(d | t) = 1 - p for p")
