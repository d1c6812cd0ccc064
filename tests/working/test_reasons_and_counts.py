"""The working of facts, arithmetic, decisions, information, parameters and learning."""

import random

import pytest
from marker import assert_every_equation_holds, marked
from support import RandomModel, answer, given, run, started

from probtui.core.base.expression import Call, equation
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline

NAIVE = "learn tennis using naive class=Play smoothing="
OVERLAP = ("new", "given P(a) = 0.5", "given P(b) = 0.7")
URNS = (
    "new",
    "var Urn in {left, middle, right}",
    "given P(left) = 1/2",
    "given P(middle) = 1/3",
    "given P(red | left) = 1/4",
    "given P(red | middle) = 1/2",
    "given P(red | right) = 1",
)
SYMBOLIC = ("new", "param p", "var Sick, Positive", "P(sick) = p", "P(Positive | Sick) = <<0.9, 0.1>, <0.1, 0.9>>")
HIRING = ("load student", "loss hire | Intelligence = <10, 0>", "loss pass | Intelligence = <0, 4>")

QUESTIONS = {
    "a proof": (*OVERLAP, "given P(a or b) = 0.9", "P(a | b)"),
    "a range": (*OVERLAP, "P(a and b)"),
    "a conditional range": (*OVERLAP, "P(a | b)"),
    "urns": (*URNS, "P(Urn | red)"),
    "arithmetic": ("load train", "P(heavy | delayed) / P(heavy)"),
    "decide": (*HIRING, "decide | s1"),
    "inform, train": ("load train", "inform Rain"),
    "inform, burglary": ("load burglary", "inform Burglary | j"),
    "explain, student": ("load student", "explain P(i1 | g3, d1)"),
    "explain, a distribution": ("load train", "explain P(Rain | delayed, do(Maintenance=yes))"),
    "solve": (*SYMBOLIC, "solve P(sick | positive) = 1/2 for p"),
    "solve, an irrational root": (*SYMBOLIC, "solve P(sick) * P(sick) = 1/2 for p"),
    "parameters, burglary": ("load burglary", "parameters"),
    "parameters, noisy-OR": ("load fever", "parameters"),
    "blanket": ("load student", "blanket Intelligence"),
    "naive Bayes": ("new", f"{NAIVE}0", "P(Play | sunny, cool, high, strong)"),
    "naive Bayes, smoothed": ("new", f"{NAIVE}1", "P(Play=yes | overcast, hot, high, strong)"),
    "learn": ("new", f"{NAIVE}0"),
    "classify": ("new", f"{NAIVE}0", "classify tennis"),
    "check": ("load train", "check P(heavy | delayed) = 0.51"),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_working_reads_as_recorded(name, snapshot):
    assert marked(*QUESTIONS[name]) == snapshot


def test_naive_bayes_keeps_quinlans_counts_in_sight():
    text = marked(*QUESTIONS["naive Bayes"])
    assert "9/14 · 2/9 · 3/9 · 3/9 · 3/9 = 1/189 ≈ 0.005291" in text
    assert "5/14 · 3/5 · 1/5 · 4/5 · 3/5" in text
    assert "(0 + 1) / (5 + 3) = 1/8" in marked(*QUESTIONS["naive Bayes, smoothed"])


def test_normal_densities_are_rechecked(tmp_path):
    data = tmp_path / "heights.csv"
    data.write_text("Height,Hair,Group\n1,long,a\n2,short,a\n4,long,a\n5,short,b\n7,short,b\n8,long,b\n")
    learn = f'learn "{data.as_posix()}" using naive class=Group continuous=[Height]'
    assert "exp(" in marked("new", learn, "P(Group | Height=4.5, long)")
    assert "Row 1" in marked("new", learn, f'classify "{data.as_posix()}"')


def test_a_wrong_logarithm_is_caught():
    steps = [Step("", [equation(Call("log2", 8), 3), equation(Call("−", Call("log2", 0.25)), 3)])]
    report = recheck(outline(steps, Detail.ALL))
    assert report.checked == 2
    assert report.wrong == [steps[0].claims[1]]


def test_a_union_is_not_proved_by_way_of_a_certainty():
    facts = ("new", "given P(a) = 0.1", "given P(b | a) = 0.9", "given P(b | not a) = 0.2")
    assert "P(a ∨ b | a)" not in marked(*facts, "P(a or b)")
    assert answer(*facts, "P(a or b | a)").rows[0].value == 1


@pytest.mark.parametrize("seed", range(8))
def test_every_equation_holds_on_a_random_network(seed):
    model = RandomModel(seed, size=4)
    evidence = given(model.evidence(1))
    session = model.session()
    run(session, f"loss act | V0 = <{', '.join(map(str, range(model.sizes['V0'])))}>", "loss rest = 1")
    for line in (f"inform V0{evidence}", f"decide{evidence}", f"explain P(V0{evidence})", "parameters"):
        assert_every_equation_holds(run(session, line).steps)


@pytest.mark.parametrize("seed", range(12))
def test_every_equation_holds_on_random_facts(seed):
    rng = random.Random(seed)
    session = started("var A, B, C")
    stated = ["a", "b | a", "b | not a", "c | b", "a or c", "c", "a, b"]
    for fact in rng.sample(stated, 4):
        session.run(f"given P({fact}) = {rng.randint(2, 8)}/10")  # one that contradicts the others is refused
    for question in ("a | b", "a or b", "not c | a", "b"):
        assert_every_equation_holds(run(session, f"P({question})").steps)
