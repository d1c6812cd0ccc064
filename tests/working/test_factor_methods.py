"""The working of the methods that multiply factors: elimination, messages, conditioning and maximising."""

from fractions import Fraction
from itertools import product

import pytest
from marker import assert_every_equation_holds, marked, page
from support import RandomModel, answer, given, run, started, working

from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline
from probtui.core.probability.factor import Factor

# A variable to ask about in each model, and the evidence.
QUESTIONS = {
    "train": ("Rain", " | miss"),
    "burglary": ("Burglary", " | j, m"),
    "student": ("Intelligence", " | l0, s1"),
    "dice": ("Red", " | Sum=8"),
    "weather": ("Weather[1]", " | Umbrella[0]=yes, Umbrella[2]=no"),
}
METHODS = ["elimination", "junction", "cutset", "propagation", "loopy"]
HAS_A_LOOP = ("train", "propagation")
BY_HAND = {
    "train": "normalise(sum(P(Rain) * P(Maintenance | Rain), Rain))",
    "burglary": "normalise(reduce(P(J | Alarm), j))",
    "student": "max(P(Intelligence) * P(SAT | Intelligence), Intelligence)",
    "dice": "sum(reduce(P(Sum | Red, Blue), Sum=8), Blue)",
    "weather": "sum(P(Weather[0]) * P(Weather[1] | Weather[0]), Weather[0])",
}
TWO_PAGES = 120  # lines
CS188 = "P(Rain | miss) using elimination order=[Maintenance, Train]"


def loading(model):
    return [f"load {model}", "retract all"] if model == "weather" else [f"load {model}"]


@pytest.mark.parametrize(("model", "method"), [case for case in product(QUESTIONS, METHODS) if case != HAS_A_LOOP])
def test_the_working_of_a_method(model, method, snapshot):
    variable, evidence = QUESTIONS[model]
    text = marked(*loading(model), f"P({variable}{evidence}) using {method}")
    assert len(text.splitlines()) <= TWO_PAGES
    assert text == snapshot


@pytest.mark.parametrize("model", QUESTIONS)
@pytest.mark.parametrize("command", ["mpe", "map", "posterior", "factor"])
def test_the_working_of_a_command(model, command, snapshot):
    variable, evidence = QUESTIONS[model]
    lines = {"map": f"map {variable}{evidence}", "factor": f"factor g = {BY_HAND[model]}"}
    text = marked(*loading(model), lines.get(command, command + evidence))
    assert len(text.splitlines()) <= TWO_PAGES
    assert text == snapshot


def test_elimination_is_written_as_in_cs188():
    text = working(answer("load train", CS188))
    assert "f₁(Train, Rain) = Σₘ P(m | Rain) P(Train | Rain, m)" in text
    assert "6 cells; remaining: P(Rain), f₁(Train, Rain), P(miss | Train)" in text
    assert "f₂(miss, Rain) = Σₜ f₁(t, Rain) P(miss | t)" in text
    assert "3 cells; remaining: P(Rain), f₂(miss, Rain)" in text
    assert "(CS188): 6 cells" in text
    assert "(Koller & Friedman): 12 cells" in text


def test_the_given_tables_show_only_with_all_steps():
    result = answer("load train", CS188)
    assert "light  2/10\n" not in page(result)
    assert "light  2/10\n" in page(result, Detail.ALL)


@pytest.mark.parametrize("method", ["elimination", "junction", "propagation"])
def test_the_burglary_has_russell_and_norvigs_figures(method):
    text = working(answer("load burglary", f"P(Burglary | j, m) using {method}"))
    assert "0.00059224" in text
    assert "0.0014918" in text


def test_a_factor_with_a_wrong_cell_is_caught_in_its_definition(monkeypatch):
    right = NamedFactor._from_inputs

    def halved(self):
        factor = right(self)
        return Factor(factor.variables, factor.values * Fraction(1, 2))

    monkeypatch.setattr(NamedFactor, "_from_inputs", halved)
    steps = [step for step in answer("load train", CS188).steps if step.eliminates]
    assert len(recheck(outline(steps, Detail.NONE)).wrong) == 2


@pytest.mark.parametrize("seed", range(12))
def test_every_equation_holds_on_random_networks(seed):
    is_polytree = seed % 3 == 0
    model = RandomModel(seed, size=6, polytree=is_polytree)
    session, evidence = model.session(), given(model.evidence(seed % 4))
    methods = ["elimination", "junction", "cutset", "loopy", *(["propagation"] if is_polytree else [])]
    for line in [*(f"P(V0{evidence}) using {method}" for method in methods), f"mpe{evidence}", f"map V0{evidence}"]:
        assert_every_equation_holds(run(session, line).steps)


@pytest.mark.parametrize("method", ["elimination", "junction", "cutset"])
@pytest.mark.parametrize(
    ("setting", "question"),
    [
        ("set arithmetic float", "Rain | miss"),
        ("set numbers decimal", "Rain | Train likelihood <0.2, 0.8>"),
        ("set numbers fraction", "Appointment | do(Maintenance=yes)"),
        ("set numbers auto", "miss"),
        ("set numbers auto", "Appointment | Rain"),
    ],
)
def test_every_equation_holds_under_other_conditions(method, setting, question):
    assert_every_equation_holds(answer("load train", setting, f"P({question}) using {method}").steps)


@pytest.mark.parametrize("walk", ["walk enumeration", "walk peeling"])
def test_every_equation_of_a_heredity_walk_holds(walk):
    session = started("heredity family1", "observe Ron.trait", walk)
    for line in ["goto 6", "last"]:
        content = run(session, line).answer.view.frame.content
        steps = [part for part in content if isinstance(part, Step)]
        assert recheck(outline(steps, Detail.ALL)).checked > 0
        assert_every_equation_holds(steps)


@pytest.mark.parametrize("method", ["elimination", "junction", "cutset", "propagation"])
def test_every_frame_of_a_walk_is_drawn(method):
    session = started("load burglary")
    last = run(session, f"walk P(Burglary | j, m) using {method}").view.walk.last
    for number in range(1, last + 1):
        result = run(session, f"goto {number}")
        assert result.view.frame.title in page(result, Detail.BRIEF)
