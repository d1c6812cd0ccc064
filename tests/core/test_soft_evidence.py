"""Likelihoods, Jeffrey's rule and interventions, with every method, against sums over the whole joint distribution."""

import math
from fractions import Fraction

import pytest
from support import RandomModel, answer, fractions, refusal, run, started, values, working

EXACT = ["", "using enumeration", "using elimination", "using junction", "using cutset", "using bayes"]
ESTIMATES = ["rejection", "weighting", "gibbs"]


def weighted(model, ratios=None, do=None, observed=None):
    """Each world's weight, by the truncated product."""
    ratios, do = ratios or {}, do or {}
    fixed = {**do, **(observed or {})}
    return [
        (
            world,
            math.prod(model.chance(name, world) for name in model.names if name not in do)
            * math.prod(row[world[name]] for name, row in ratios.items()),
        )
        for world, _ in model.joint
        if fixed.items() <= world.items()
    ]


def marginal(model, worlds, name):
    sums = [sum(weight for world, weight in worlds if world[name] == state) for state in range(model.sizes[name])]
    return [Fraction(part) / sum(sums) for part in sums]


def by_jeffrey(model, worlds, name, wanted):
    before = marginal(model, worlds, name)
    return [(world, weight * wanted[world[name]] / before[world[name]]) for world, weight in worlds]


def typed(numbers):
    return f"<{', '.join(map(str, numbers))}>"


def mixed_case(seed, polytree=False):
    """All four kinds of condition at once: the lines that state them, and V0's posterior."""
    model = RandomModel(seed, zeros=False, polytree=polytree)
    ratios = [model.random.randint(1, 9) for _ in range(model.sizes["V1"])]
    counts = [model.random.randint(1, 9) for _ in range(model.sizes["V2"])]
    wanted = [Fraction(count, sum(counts)) for count in counts]
    worlds = by_jeffrey(model, weighted(model, {"V1": ratios}, {"V3": 1}, {"V4": 0}), "V2", wanted)
    conditions = [f"V1 likelihood {typed(ratios)}", f"P(V2) = {typed(wanted)}", "do(V3=s1)", "V4=s0"]
    return model, conditions, worlds


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("using", [*EXACT, "using propagation"])
def test_every_exact_method_agrees_with_the_joint_distribution(seed, using):
    model, conditions, worlds = mixed_case(seed, polytree="propagation" in using)
    result = run(model.session(), f"P(V0 | {', '.join(conditions)}) {using}")
    assert values(result) == marginal(model, worlds, "V0")
    assert working(result)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", ESTIMATES)
def test_estimates_lie_within_their_errors(seed, method):
    model, conditions, worlds = mixed_case(seed)
    result = run(model.session(), f"P(V0 | {', '.join(conditions)}) using {method} n=40000 seed=1")
    errors = result.to_json()["standard_errors"]
    for found, true, error in zip(values(result), marginal(model, worlds, "V0"), errors):
        assert abs(found - true) < 5 * error


@pytest.mark.parametrize("seed", range(3))
def test_loopy_propagation_is_exact_on_a_polytree(seed):
    model, conditions, worlds = mixed_case(seed, polytree=True)
    result = run(model.session(), f"P(V0 | {', '.join(conditions)}) using loopy")
    assert values(result) == pytest.approx([float(value) for value in marginal(model, worlds, "V0")])


@pytest.mark.parametrize("seed", range(6))
def test_standing_conditions_hold_in_any_order(seed):
    model, conditions, worlds = mixed_case(seed)
    model.random.shuffle(conditions)
    session = model.session()
    run(session, *(text if text.startswith("do") else f"observe {text}" for text in conditions))
    expected = [value for name in model.names for value in marginal(model, worlds, name)]
    assert values(run(session, "posterior")) == expected
    assert values(run(session, "retract V1, V2, V3, V4", "P(V0)")) == model.posterior("V0", {})


def test_two_findings_by_jeffreys_rule_both_hold():
    session = started("load train", "observe P(Train) = <0.2, 0.8>", "observe P(Maintenance) = <0.5, 0.5>")
    assert values(run(session, "P(Train)")) == pytest.approx([0.2, 0.8])
    assert values(run(session, "P(Maintenance)")) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    "belief",
    [
        "P(green)=0.7, P(blue)=0.25, P(violet)=0.05",
        "P(violet)=0.05, P(green)=0.7",
        "P'(Colour) = <0.7, 0.25, 0.05>",
    ],
)
def test_jeffreys_cloth_by_candlelight(belief):
    cloth = ["var Colour in {green, blue, violet}", "var Sold", "P(Colour) = <0.3, 0.3, 0.4>"]
    session = started(*cloth, "P(sold | Colour) = <0.4, 0.4, 0.8>", f"observe {belief}")
    assert run(session, "P(sold)").value == Fraction(42, 100)
    assert "observe P(green) = 0.7" in refusal(session, "observe green=0.7")


def test_states_that_a_belief_leaves_keep_their_ratio():
    session = started("load dice", "observe P(Red=1) = 0.5, P(Red=2) = 0.3")
    assert values(run(session, "P(Red)")) == fractions("1/2 3/10 1/20 1/20 1/20 1/20")
    assert run(session, "retract Red").notes == ("Retracted P(Red=1) = 0.5, P(Red=2) = 0.3.",)


def test_a_belief_holds_given_the_querys_own_evidence_and_the_answer_says_so():
    session = started("load train", "observe P(delayed) = 0.8")
    result = run(session, "P(delayed | heavy)")
    assert result.value == Fraction(4, 5)
    assert "P(a, b) / P(b)" in result.notes[0]


def test_estimates_for_each_intervention_keep_their_errors():
    result = answer("load train", "P(Train | do(Rain)) using weighting n=100 seed=1")
    assert len(result.to_json()["standard_errors"]) == len(result) == 6
    assert [note.partition(":")[0] for note in result.notes] == ["do(Rain=none)", "do(Rain=light)", "do(Rain=heavy)"]


def test_an_earlier_compound_event_opens_a_path():
    result = answer("var A, B", "P(a) = 0.3", "P(b) = 0.4", "explain P(a | a or b, b)")
    assert "Irrelevant" not in working(result)


def test_only_the_ratios_of_a_likelihood_count():
    first, second = (answer("load train", f"P(Rain | Train likelihood {row})") for row in ("<1, 4>", "<0.05, 0.2>"))
    assert values(first) == values(second) == fractions("994/1639 392/1639 23/149")


def test_the_working_tells_pearl_from_jeffrey():
    pearl = working(answer("load train", "P(Rain | Train likelihood <1, 4>)"))
    jeffrey = working(answer("load train", "observe P(Train) = <0.2, 0.8>", "P(Rain)"))
    assert "Jeffrey" in pearl and "Pearl" in pearl
    assert "Jeffrey" in jeffrey and "Pearl" in jeffrey


def test_doing_is_not_seeing():
    session = started("load train")
    assert values(run(session, "P(Rain | do(Maintenance=yes))")) == fractions("7/10 1/5 1/10")
    assert values(run(session, "P(Rain | Maintenance=yes)")) == fractions("28/33 4/33 1/33")
    table = run(session, "P(delayed | do(Maintenance))")
    assert dict(table) == {"yes": Fraction(7, 25), "no": Fraction(9, 50)}
    assert "truncated" in working(run(session, "P(delayed | do(Maintenance=yes))")).lower()


def test_prior_sampling_takes_an_intervention():
    result = answer("load train", "P(delayed | do(Maintenance=yes)) using prior n=40000 seed=1")
    assert result.value == pytest.approx(7 / 25, abs=0.01)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("observe Train likelihood <1, 2, 3>", "needs 2 numbers"),
        ("observe Train likelihood <0, 0>", "impossible in every state"),
        ("observe Train likelihood <-1, 2>", "negative"),
        ("observe P(Train) = <0.2, 0.7>", "sums to 0.9"),
        ("P(Rain | do(Maintenance=yes), do(Maintenance=no))", "cannot hold together"),
        ("P(Rain | do(Maintenance=yes), Maintenance=no)", "impossible"),
        ("do Rain != none", "one state"),
        ("posterior | do(Maintenance)", "needs a state"),
        ("P(delayed | do Maintenance=yes)", "do(Maintenance=yes)"),
        ("P(delayed | do(Maintenance=yes)) = 0.28", "check"),
        ("observe P(none) = 0.7, P(light) = 0.5", "sum to 1"),
        ("observe P(none) = 0.2, P(Rain != heavy) = 0.5", "overlap"),
    ],
)
def test_bad_conditions_are_refused_with_their_cause(line, cause):
    assert cause in refusal(started("load train"), line)
