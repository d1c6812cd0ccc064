"""Lines as slides and LaTeX write them are understood whole, or refused with a hint."""

from fractions import Fraction

import pytest
from support import run

from probtui import Session


def session_of(*lines):
    session = Session()
    for line in ("new", *lines):
        run(session, line)
    return session


@pytest.mark.parametrize(
    "line",
    [
        "A -> B; B -> C",
        "A -- B; B -- C",
        "A -> B.",
        "A --> B",
        "A-->B",
        "A <-- B",
        "$A -> B$",
        "A -> B and C",
        "var A; var B",
        "var A, B.",
        "decision Go;",
        "var A in {a; b}",
        r"var A in {1, 2, \ldots, 6}",
        "var A in {1, 2, ⋯, 6}",
        "var A in {1, 2, . . . , 6}",
    ],
)
def test_punctuation_does_not_become_a_name(line):
    session = session_of()
    assert session.run(line).error.hint
    assert not session.state.model.names


def test_such_names_can_be_quoted_and_then_used():
    session = session_of('var "Temp."', '"A; B" -> Temp.', "var No. of kids in {0, 1-2, 3+}")
    assert session.network.edges == [("A; B", "Temp.")]


@pytest.mark.parametrize(("sign", "shown"), [("->", "A → C, B → D"), ("--", "A -- C, B -- D")])
def test_a_diamond_names_its_links(sign, shown):
    assert shown in " ".join(run(session_of(), f"A {sign} B, C {sign} D").notes)
    assert len(run(session_of(), f"A, B {sign} C {sign} D, E").notes) == 1


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        (r"P(heavy \mid delayed)", r"`|` for \mid"),
        (r"P(\neg heavy \land miss)", r"`not` for \neg and `and` for \land"),
        (r"Rain \to Train", r"`->` for \to"),
        (r"P(\text{heavy})", "LaTeX"),
        ("$P(heavy)$", "$ signs"),
        ("P[heavy | delayed]", "round brackets"),
        ("P(heavy).  # so", "closing punctuation"),
        ("5 × 10⁻²", "10^-2"),
        ("1/2%", "(1/2)%"),
        ("P(heavy) = 100/3 %", "(100/3)%"),
    ],
)
def test_a_refusal_says_what_to_type(line, hint):
    assert hint in session_of("load train").run(line).error.hint


@pytest.mark.parametrize(("line", "value"), [("(1/2)%", "1/200"), ("1/(2%)", "50"), ("30%/50%", "3/5")])
def test_a_percentage_with_one_reading(line, value):
    assert run(session_of(), line).value == Fraction(value)


DICE = ("load dice", "var Wet", "P(wet) = 1/2")


@pytest.mark.parametrize("event", ["Red=1^2<Blue<5", "(Red=1)^2<Blue", "wet^2<Blue", "not wet^2*Red=Blue"])
def test_a_caret_after_an_event_is_not_taken_for_a_power(event):
    assert "could mean and" in session_of(*DICE).run(f"P({event})").error.message


@pytest.mark.parametrize(
    ("event", "value"), [("1<Red^2<10", "1/3"), ("Red < 2^2 < Blue", "1/6"), ("Red=1^Blue=2", "1/36")]
)
def test_a_caret_with_one_reading(event, value):
    assert run(session_of(*DICE), f"P({event})").value == Fraction(value)


@pytest.mark.parametrize(
    ("line", "is_right"),
    [
        ("17/71 = 2.4 × 10^-1", True),
        ("-17/71 = -2.39 * 10**(-1)", True),
        ("17/71 = 2.40 × 10^-1", False),
        ("C(52, 5) = 2.6·10⁶", True),
        ("C(52, 5) = 2.5·10⁶", False),
        ("solve p(1 - p) = 0.21 for p = 0.7, 0.3", True),
        ("solve p(1 - p) = 0.21 for p = 0.3 or 0.7", True),
        ("solve p(1 - p) = 0.21 for p = 0.7, 0.7", False),
        ("solve p(1 - p) = 0.2 for p = 0.724, 0.276", True),
    ],
)
def test_a_right_answer_in_another_form(line, is_right):
    assert run(session_of("param p"), f"check {line}").holds is is_right


def test_none_is_told_from_the_empty_set():
    assert "write {}" in run(session_of("load train"), "check adjust Rain -> Train = none").notes[0]


@pytest.mark.parametrize("line", ["map B | j", "inform B", "blanket B"])
def test_an_initial_in_place_of_a_variable_gets_its_name(line):
    assert "Burglary" in session_of("load burglary").run(line).error.hint
