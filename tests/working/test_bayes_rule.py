"""Bayes' rule: the table of hypotheses, and the tree, the odds and the frequencies beside it."""

from fractions import Fraction

import pytest
from marker import assert_every_equation_holds, marked, page
from support import RandomModel, answer, given, run

from probtui.core.base.expression import Ratio
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail

SCREENING = (
    "new",
    "var Sick, Positive, Again",
    "P(sick) = 1%",
    "P(positive | sick) = 0.9",
    "P(positive | not sick) = 0.05",
    "P(again | sick) = 0.8",
    "P(again | not sick) = 0.1",
)
STATED = ("new", "given P(sick) = 1%", "given P(positive | sick) = 0.9", "given P(positive | not sick) = 0.05")
MONTY_HALL = (
    "new",
    "var Car in {first, second, third}",
    "var Opens in {two, three}",
    "P(Car) = <1/3, 1/3, 1/3>",
    "P(Opens | Car) = <<1/2, 1/2>, <0, 1>, <1, 0>>",
)
SYMBOLIC = ("new", "param p", "var Sick, Positive", "P(sick) = p", "P(Positive | Sick) = <<0.9, 0.1>, <0.1, 0.9>>")

QUESTIONS = {
    "train": ("load train", "P(heavy | delayed)"),
    "train, every state": ("load train", "P(Rain | miss) using bayes"),
    "train, a cause with causes": ("load train", "P(Maintenance=yes | delayed) using bayes"),
    "train, soft evidence": ("load train", "P(heavy | Train likelihood <1, 4>) using bayes"),
    "train, do": ("load train", "P(heavy | delayed, do(Maintenance=yes)) using bayes"),
    "train, floats": ("load train", "set arithmetic float", "P(heavy | delayed) using bayes"),
    "burglary": ("load burglary", "P(burglary | j, m) using bayes"),
    "student": ("load student", "P(i1 | g3, s1) using bayes"),
    "dice": ("load dice", "P(Red=6 | Sum=11) using bayes"),
    "weather": ("load weather", "P(Weather[0]=rain) using bayes"),
    "noisy-OR": ("load fever", "P(cold | fever, flu, not malaria) using bayes"),
    "screening": (*SCREENING, "P(sick | positive)"),
    "two tests": (*SCREENING, "P(sick | positive, again)"),
    "stated facts": (*STATED, "P(sick | positive)"),
    "Monty Hall": (*MONTY_HALL, "P(second | three)"),
    "a parameter": (*SYMBOLIC, "P(sick | positive)"),
}


def squeezed(text):
    return " ".join(text.split())


def rules(*lines):
    return [step.rule for step in answer(*lines).steps]


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_working_reads_as_recorded(name, snapshot):
    assert marked(*QUESTIONS[name]) == snapshot


@pytest.mark.parametrize("model", [SCREENING, STATED])
def test_a_screening_test_is_seen_in_four_ways(model):
    text = squeezed(marked(*model, "P(sick | positive)"))
    assert "sick 1/100 90/100 90/10000 2/13" in text
    assert text.count("◀") == 3  # two paths, and the key
    assert "prior odds 1 : 99 × likelihood ratio 18 : 1 = posterior odds 2 : 11" in text
    assert "Of 10,000 cases, expect 100 with sick, and 90 of them with positive." in text
    assert "585 with positive" in text


def test_each_independent_observation_has_its_own_ratio():
    text = squeezed(marked(*SCREENING, "P(sick | positive, again)"))
    assert "× ratio for positive 18 : 1 × ratio for again 8 : 1 = posterior odds 16 : 11" in text


def test_observations_with_a_hidden_common_cause_share_one_ratio():
    assert "ratio for" not in marked(*QUESTIONS["burglary"])


def test_counts_that_cannot_be_whole_say_so():
    assert "about" in marked(*QUESTIONS["burglary"])
    assert "Of 6 cases" in marked(*QUESTIONS["Monty Hall"])


def test_the_default_working_fits_a_screen_and_has_no_asides():
    text = page(answer(*QUESTIONS["train"]), Detail.BRIEF)
    assert len(text.splitlines()) < 24
    assert "odds" not in text


def test_an_aside_that_makes_no_sense_is_left_out():
    assert rules(*QUESTIONS["a parameter"])[-2:] == ["Result", "Probability tree"]
    assert rules(*QUESTIONS["train, soft evidence"])[-2:] == ["Result", "Odds form"]
    assert "Odds form" not in rules(*SCREENING, "P(positive | not sick) = 0", "P(sick | positive)")
    assert rules("load dice", "P(Sum | Red=6) using bayes")[-1] == "Result"


@pytest.mark.parametrize("seed", range(30))
def test_the_table_agrees_with_brute_force(seed):
    model = RandomModel(seed, size=4)
    evidence = model.evidence(1 + seed % 2)
    result = run(model.session(), f"P(V0{given(evidence)}) using bayes")
    assert_every_equation_holds(result.steps)
    (step,) = (step for step in result.answer.working.steps if step.rule == "Total probability")
    (table,) = (claim for claim in step.claims if isinstance(claim, Grid))
    for state, (_, prior, likelihood, joint, posterior) in enumerate(table.rows[:-1]):
        assert prior == model.posterior("V0", {})[state]
        assert joint == model.weight(lambda world, s=state: {**evidence, "V0": s}.items() <= world.items())
        assert likelihood == (Fraction(joint) / prior if prior else "–")
        assert (posterior.value if isinstance(posterior, Ratio) else posterior) == model.posterior("V0", evidence)[
            state
        ]
