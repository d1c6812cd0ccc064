"""`check`, `decide`, `solve`, `plot` and the quiz under soft evidence and do(), against sums over every world."""

import itertools
from fractions import Fraction

import pytest
from support import answer, refusal, run, started, working

F = Fraction
OLD = F(3, 10)  # P(age)
MODEL = [
    "var Age, Drug, Well",
    "P(age) = 0.3",
    "P(Drug | Age) = <0.8, 0.2, 0.25, 0.75>",
    "P(Well | Age, Drug) = <0.5, 0.5, 0.2, 0.8, 0.9, 0.1, 0.7, 0.3>",
]
PEARL, JEFFREY, DO, SEE = "Drug likelihood <4, 1>", "P(Drug) = <0.8, 0.2>", "do(drug)", "drug"
STANDING = {PEARL: f"observe {PEARL}", JEFFREY: f"observe {JEFFREY}", DO: "do drug"}


def chance(probability, holds):
    return probability if holds else 1 - probability


def weights(condition, old=OLD):
    """Of each world (age, drug, well), not normalised."""
    taking = {True: F(4, 5), False: F(1, 4)}
    healing = {(True, True): F(1, 2), (True, False): F(1, 5), (False, True): F(9, 10), (False, False): F(7, 10)}
    takers = old * taking[True] + (1 - old) * taking[False]
    found = {}
    for age, drug, well in itertools.product([True, False], repeat=3):
        usual = chance(taking[age], drug)
        factor = {
            "": usual,
            SEE: usual if drug else 0,
            DO: 1 if drug else 0,
            PEARL: usual * 4 if drug else usual,
            JEFFREY: usual * chance(F(4, 5), drug) / chance(takers, drug),
        }[condition]
        found[age, drug, well] = chance(old, age) * factor * chance(healing[age, drug], well)
    return found


def recovery(condition, old=OLD):
    found = weights(condition, old)
    return sum(weight for (_, _, well), weight in found.items() if well) / sum(found.values())


def both_ways(condition, template, *setup):
    """The line with the condition on it, and with the condition standing."""
    yield answer(*MODEL, *setup, template.format(f" | {condition}"))
    yield answer(*MODEL, *setup, STANDING[condition], template.format(""))


@pytest.mark.parametrize("condition", STANDING)
def test_right_answers_are_right(condition):
    for result in both_ways(condition, f"check P(well{{}}) = {recovery(condition)}"):
        assert result.holds


@pytest.mark.parametrize(
    ("condition", "taken_for", "mistake"),
    [
        (DO, SEE, "conditioned-not-intervened"),
        (DO, "", "ignored-intervention"),
        (JEFFREY, PEARL, "jeffrey-as-likelihood"),
        (PEARL, JEFFREY, "likelihood-as-jeffrey"),
        (PEARL, "", "ignored-evidence"),
        (JEFFREY, "", "ignored-evidence"),
    ],
)
def test_classic_mistakes_are_named(condition, taken_for, mistake):
    wrong = float(recovery(taken_for))
    for template in (f"check P(well{{}}) = {wrong:.4f}", f"check P(Well{{}}) = <{wrong:.4f}, {1 - wrong:.4f}>"):
        for result in both_ways(condition, template):
            assert result.to_json()["mistake"] == mistake
            assert "You part here" in working(result)


@pytest.mark.parametrize("condition", STANDING)
def test_the_usual_mistakes_are_still_found_and_no_others(condition):
    for typed, mistake in ((1 - recovery(condition), "complement"), (0.123456, None)):
        for result in both_ways(condition, f"check P(well{{}}) = {typed}"):
            assert result.to_json()["mistake"] == mistake


def test_likelihoods_that_were_not_normalised_or_left_out():
    weighed = sum(weight for (_, _, well), weight in weights(PEARL).items() if well)
    assert answer(*MODEL, f"check P(well | {PEARL}) = {weighed}").to_json()["mistake"] == "not-normalised"
    if_young = F(1, 4) * F(9, 10) + F(3, 4) * F(7, 10)
    assert f"leaves out {PEARL}" in answer(*MODEL, f"check P(well | ¬age, {PEARL}) = {if_young}").notes[0]


@pytest.mark.parametrize("condition", STANDING)
def test_expected_losses(condition):
    well = recovery(condition)
    losses = ["loss discharge | Well = <0, 10>", "loss keep = 3"]
    for result in both_ways(condition, "decide{}", *losses):
        assert dict(result.rows) == {("discharge",): 10 * (1 - well), ("keep",): 3}
        assert working(result).startswith(("Truncated product", "Virtual evidence", "Soft evidence"))


def test_an_impossible_decision_names_the_soft_evidence():
    session = started(*MODEL, "loss keep | Well = <1, 2>")
    assert "Drug likelihood <0, 1>" in refusal(session, "decide | drug, Drug likelihood <0, 1>")


@pytest.mark.parametrize("condition", STANDING)
def test_solving(condition):
    wanted = recovery(condition, F(3, 5))
    for result in both_ways(condition, f"solve P(well{{}}) = {wanted}", "param p", "P(age) = p"):
        assert F(3, 5) in [row.value for row in result.rows]
        working(result)


def test_a_parameter_of_soft_evidence_keeps_to_its_own_range():
    session = started(*MODEL, "param p")
    solved = run(session, f"solve P(well | Drug likelihood <p, 1>) = {recovery(PEARL)}")
    assert [row.value for row in solved.rows] == [4]
    solved = run(session, f"solve P(well | P(drug) = p) = {recovery(JEFFREY)}")
    assert [row.value for row in solved.rows] == [F(4, 5)]
    assert "no value" in refusal(session, "solve P(drug | P(drug) = p) = 2")
    assert "no value" in refusal(session, "solve P(drug | Drug likelihood <p, 1>) = 2")


def test_a_root_at_which_jeffreys_rule_cannot_be_met_is_none():
    session = started(*MODEL, "param p", "P(age) = p")
    assert "no value" in refusal(session, "solve P(age | P(age) = 0.5) = 0.5 + p")


@pytest.mark.parametrize("condition", STANDING)
def test_plotting(condition):
    for result in both_ways(condition, "plot P(well{}) against P(age)"):
        (points,) = result.answer.figures[0].series.values()
        for old in (F(1, 10), F(1, 2), F(9, 10)):
            assert dict(points)[float(old)] == pytest.approx(float(recovery(condition, old)))


def test_a_cell_has_only_its_parents_for_conditions():
    assert "not a cell" in refusal(started(*MODEL), "plot P(well) against P(age | do(drug))")


def test_a_quiz_says_that_it_leaves_them_out():
    plain = answer(*MODEL, "quiz conditional seed=1")
    session = started(*MODEL, "do drug")
    assert "leave out do(Drug=true)" in run(session, "quiz conditional seed=1").notes[0]
    right = answer(*MODEL, plain.query.removeprefix("What is ").removesuffix("?")).rows[0].value
    assert run(session, f"answer {right}").holds
