"""The working of enumeration, compound events, joint tables, soft evidence, do() and independence."""

import re

import pytest
from marker import assert_every_equation_holds, marked, page
from support import RandomModel, answer, given, refusal, run, started

from probtui.core.document.step import Detail

DENTIST = (
    "var Cavity, Toothache, Catch",
    "P(Cavity, Toothache, Catch) = <0.108, 0.012, 0.072, 0.008, 0.016, 0.064, 0.144, 0.576>",
)
SCREEN_ROWS = 23  # and one for the prompt

QUESTIONS = {
    "train": [
        "P(Rain | delayed)",
        "P(miss)",
        "P(light, no, delayed, miss)",
        "P(heavy or delayed)",
        "P(heavy or delayed | miss)",
        "P(not heavy | delayed)",
        "P(Rain | delayed or miss)",
        "P(Rain | Train)",
        "P(Rain, Maintenance | delayed)",
        "P(Train | Rain likelihood <1, 2, 3>)",
        "P(miss | P(Rain) = <0.2, 0.3, 0.5>)",
        "P(Rain | delayed, do(Maintenance=yes))",
        "Rain ⊥ Appointment | Train",
    ],
    "burglary": ["P(B | j, m)", "P(j or m or b)", "B ⊥ E | j"],
    "student": ["P(Intelligence | l1) using enumeration", "P(Grade in {g1, g2})"],
    "dice": [
        "P(Sum >= 10)",
        "P(Red > Blue)",
        "P(Sum=7 | Red=6)",
        "P(Red=6 or Blue=6)",
        "P(Sum)",
        "P(Red | Sum=9)",
        "Sum=7 ⊥ Red=1",
    ],
}
ON_A_JOINT_TABLE = [
    "P(cavity or toothache)",
    "P(cavity | toothache)",
    "P(Cavity | toothache)",
    "P(Cavity | Toothache)",
    "P(Cavity | toothache or catch)",
    "P(Cavity) using elimination",
    "Toothache ⊥ Catch | Cavity",
    "Toothache ⊥ Catch",
    "blanket Catch",
]


@pytest.mark.parametrize(("model", "line"), [(model, line) for model, lines in QUESTIONS.items() for line in lines])
def test_the_working(model, line, snapshot):
    assert marked(f"load {model}", line) == snapshot


def test_the_working_in_time(snapshot):
    assert marked("load weather", "retract all", "P(Weather[1] | Umbrella[1]=yes) using enumeration") == snapshot


@pytest.mark.parametrize("line", ON_A_JOINT_TABLE)
def test_a_joint_table_is_summed_from_its_own_cells(line, snapshot):
    text = marked(*DENTIST, line)
    assert not re.search("drops? out|Chain rule|→|parent", text)
    assert text == snapshot


def test_a_joint_table_within_a_network_stays_one_factor():
    text = marked(*DENTIST, "var Pain", "P(pain | Cavity) = <0.9, 0.1>", "P(Cavity | pain)")
    assert "108/1000 + 12/1000 + 72/1000 + 8/1000" in text
    assert "drop" not in text


def test_independence_in_a_joint_table_is_tested_by_its_numbers():
    assert answer(*DENTIST, "Toothache ⊥ Catch | Cavity").holds
    dependent = answer(*DENTIST, "Toothache ⊥ Catch")
    assert not dependent.holds
    assert "for toothache, catch" in dependent.notes[0]


def test_show_gives_a_joint_table_as_it_was_typed():
    assert re.search(r"false +false +false +576/1000", page(answer(*DENTIST, "show")))


@pytest.mark.parametrize("detail", [Detail.BRIEF, Detail.FULL])
def test_the_train_query_fits_one_screen(detail):
    lines = page(answer("load train", "P(Rain | delayed)"), detail, room=79).splitlines()
    assert len(lines) <= SCREEN_ROWS
    assert "  none   7/10 · (4/10 · 2/10 + 6/10 · 1/10) = 98/1000" in lines
    assert len({line.index("=") for line in lines if "= α" in line}) == 1


@pytest.mark.parametrize("room", [40, 72, 200])
def test_the_layout_keeps_to_its_room(room):
    for line in QUESTIONS["train"]:
        assert max(map(len, page(answer("load train", line), Detail.ALL, room).splitlines())) <= room


def test_the_evaluation_tree_has_the_books_numbers(snapshot):
    session = started("load burglary", "P(B | j, m)")
    tree = page(run(session, "steps tree"))
    assert "0.00059224259" in tree
    assert "0.001491857649" in tree
    assert tree == snapshot
    assert "Sums inwards" in page(run(session, "steps"))


def test_a_working_without_a_tree_says_so():
    assert "no tree" in str(refusal(started("load train", "P(Rain)"), "steps tree"))


@pytest.mark.parametrize("seed", range(12))
def test_every_equation_holds_on_random_models(seed):
    model = RandomModel(seed, size=4)
    session, evidence = model.session(), given(model.evidence(2))
    (event, _), (other, holds) = model.event(), model.event(1)
    lines = [
        f"P(V0{evidence}) using enumeration",
        f"P({event})",
        f"P({event}{evidence})",
        "P(V0 | V1)",
        "P(V0 | do(V1=s0))",
    ]
    if model.weight(holds):
        lines.append(f"P(V0 | {other})")
    for line in lines:
        assert_every_equation_holds(run(session, line).steps)


@pytest.mark.parametrize("line", ["P(c)", "P(C)", "P(B | c)", "P(A | c) using enumeration", "P(b or c | a)"])
def test_rows_that_cannot_occur_may_be_missing(line):
    text = marked("var A, B, C", "P(a) = 1", "P(b | a) = 0.3", "P(c | B) = <0.5, 0.2>", line)
    assert "Not shown" not in text


def test_a_prediction_derives_its_causes_once():
    coin = ["var Coin in {fair, biased}", "P(Coin) = uniform", "var H1, H2, H3"]
    tosses = [f"P(h{toss} | Coin) = <0.5, 0.9>" for toss in (1, 2, 3)]
    text = marked(*coin, *tosses, "P(h3 | h1, h2)")
    assert text.count("Conditioning") == 1 and "427/530" in text


def test_a_coming_observation_follows_from_the_filtered_state():
    text = marked("load weather", "P(Umbrella[9]=yes)")
    assert text.count("Forward") == 1 and "Total probability" in text and "Eliminate" not in text


def test_at_least_one_six_goes_by_the_complement():
    dice = ["var A, B, C in 1..6", *(f"P({name}) = uniform" for name in "ABC")]
    assert "1 − 125/216 = 91/216" in marked(*dice, "P(A=6 or B=6 or C=6)")
