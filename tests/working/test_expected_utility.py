"""The working of EU, MEU, VPI and policies, and the decision tree."""

import math
import random
from fractions import Fraction

import pytest
from marker import assert_every_equation_holds, marked, page
from support import RandomModel, answer, given, run, started

from probtui.core.document.step import Detail

UMBRELLA, WILDCATTER = "load umbrella", "load wildcatter"
WORKINGS = {
    "options": (UMBRELLA, "EU(Umbrella | bad)"),
    "information": (UMBRELLA, "VPI(Forecast)"),
    "ranking": (UMBRELLA, "vpi"),
    "a policy": (UMBRELLA, "Forecast -> Umbrella", "MEU()"),
    "two decisions": (WILDCATTER, "MEU()"),
    "soft evidence": (UMBRELLA, "EU(take | Forecast likelihood <1, 3>)"),
    "a forbidden case": (UMBRELLA, "utility Comfort(take, rain) = forbidden", "decide"),
    "a parameter": (UMBRELLA, "param p", "P(rain) = p", "EU(Umbrella)"),
}


@pytest.mark.parametrize("name", WORKINGS)
def test_the_working_reads_as_recorded(name, snapshot):
    assert marked(*WORKINGS[name]) == snapshot


def test_the_wildcatter_has_raiffas_figures():
    text = marked(WILDCATTER, "MEU()")
    assert all(figure in text for figure in ("−30.49", "32.86", "87.5", "22.5"))


@pytest.mark.parametrize("line", ["EU(Umbrella | bad)", "MEU()", "VPI(Forecast)", "vpi", "policy"])
def test_a_textbook_question_fits_on_a_board(line):
    assert len(page(answer(UMBRELLA, line), Detail.BRIEF).splitlines()) <= 20


def random_diagram(seed):
    """Two decisions beside a random network. The first changes some odds, which the second gets to see."""
    model, rng = RandomModel(seed, size=4), random.Random(seed)
    session = model.session()

    def payoffs(*sizes):
        return ", ".join(str(rng.randint(-4, 9)) for _ in range(math.prod(sizes)))

    rows = ", ".join(f"{rng.randint(0, 4)}/4" for _ in range(2 * model.sizes["V0"]))
    run(session, "decision First in {go, stay}", "var Sign", f"P(sign | First, V0) = <{rows}>")
    run(session, "decision Second in {up, down, across}", "Sign -> Second")
    run(session, f"V{rng.randint(1, 3)} -> {rng.choice(['First', 'Second'])}")
    run(session, f"utility Cost(First, V1) = <{payoffs(2, model.sizes['V1'])}>")
    run(session, f"utility Prize(Second, V0) = <{payoffs(3, model.sizes['V0'])}>")
    run(session, f"utility Luck(V2) = <{payoffs(model.sizes['V2'])}>")
    return session, given(model.evidence(seed % 3))


@pytest.mark.parametrize("seed", range(9))
def test_every_equation_holds_on_random_diagrams(seed):
    session, evidence = random_diagram(seed)
    if seed % 4 == 3:
        run(session, "set arithmetic float")
    for line in ("MEU({})", "EU(Second{})", "EU(go{})", "VPI(V0{})", "decide{}", "policy{}"):
        result = run(session, line.format(evidence))
        assert_every_equation_holds(result.steps)
        assert "Not shown" not in page(result, Detail.ALL)


@pytest.mark.parametrize("seed", range(30))
def test_rolling_the_tree_back_agrees_with_elimination(seed):
    session, evidence = random_diagram(seed)

    def root(line):
        run(session, f"walk {line}")
        return run(session, "last").answer.view.frame.stage.root

    def rows(line):
        return [row.value for row in run(session, line).answer.rows]

    (meu,), (gain,) = rows(f"MEU({evidence})"), rows(f"VPI(V0{evidence})")
    assert root(f"MEU({evidence})").value == meu
    assert root(f"VPI(V0{evidence})").value == meu + gain
    assert [edge.node.value for edge in root(f"EU(Second{evidence})").edges] == rows(f"EU(Second{evidence})")


def test_each_frame_fills_in_one_node_and_the_root_comes_last():
    session = started(UMBRELLA, "Forecast -> Umbrella", "walk MEU()")
    titles = [run(session, "next").answer.view.frame.title for _ in range(8)]
    one_case = ["Average over Weather", "Average over Weather", "Choose Umbrella"]
    assert titles == [*one_case, *one_case, "Average over Forecast", "Result"]
    assert run(session, "last").answer.view.frame.stage.root.value == Fraction(327, 4)


def test_steps_tree_and_a_key_have_the_tree(tmp_path):
    session = started(WILDCATTER, "MEU()")
    assert "abandon" in run(session, "steps tree").answer.fields["tree"]
    run(session, f'export "{tmp_path / "key.html"}"')
    assert "□ Site" in (tmp_path / "key.html").read_text(encoding="utf-8")


def test_a_decision_with_many_situations_is_described():
    names = [f"S{number}" for number in range(6)]
    sensors = [
        line
        for name in names
        for line in (f"var {name}", f"P({name}=true | Weather) = <0.2, 0.7>", f"{name} -> Umbrella")
    ]
    assert "in each of the 64 cases" in " ".join(marked(UMBRELLA, *sensors, "MEU()").split())
