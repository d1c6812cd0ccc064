"""Quizzes on random variables: on the user's model, and as word problems."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
from support import cli, run, started

from probtui.core.tutor.exercises import TOPICS


def questions(session):
    return session.state.notebook.quiz.questions


@pytest.mark.parametrize("topic", TOPICS)
def test_word_problems_have_hints_and_solutions_and_leave_the_model_alone(topic):
    session = started("load train", "observe delayed")
    before = session.state
    run(session, f"quiz {topic} n=12 seed=4")
    assert len(set(map(str, questions(session)))) == 12
    assert questions(session) == questions(started(f"quiz {topic} n=12 seed=4"))
    for _ in range(12):
        assert "Hint 1" in str(run(session, "hint"))
        assert run(session, "skip").value > 0
    assert (session.state.model, session.state.evidence) == (before.model, before.evidence)


def test_the_words_say_what_the_model_does():
    session = started("quiz distributions n=40 seed=1")
    counts = {"exactly": int.__eq__, "at least": int.__ge__, "more than": int.__gt__, "at most": int.__le__}
    pattern = rf"Each of (\d) seeds sprouts with probability (0\.\d).* ({'|'.join(counts)}) (\d) sprouts"
    checked = 0
    for question in questions(session):
        found = re.match(pattern, str(question))
        if not found:
            run(session, "skip")
            continue
        n, p, bound = int(found[1]), Fraction(found[2]), int(found[4])
        right = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if counts[found[3]](k, bound))
        assert run(session, str(right)).holds
        checked += 1
    assert checked > 3


@pytest.mark.parametrize(
    ("model", "topic", "name"),
    [
        ("load dice", "expectation", "Red|Blue|Sum"),
        ("load dice", "variance", "Red|Blue|Sum"),
        ("Heads ~ binomial(1000, 0.3)", "distributions", "Heads"),
        ("Tries ~ geometric(1/6)", "", "Tries"),
        ("Card1..Card5 ~ draw({red: 26, black: 26})", "draws", "red|black"),
        ("load weather", "chains", "Weather"),
    ],
)
def test_a_model_that_suits_the_topic_is_asked_about(model, topic, name):
    session = started(model, f"quiz {topic} n=3 seed=2")
    assert all(re.search(name, str(question)) for question in questions(session))


def test_standing_evidence_is_left_out():
    plain, observed = started("load dice"), started("load dice", "observe Red=6")
    values = [run(each, "quiz expectation seed=1", "skip").value for each in (plain, observed)]
    assert values == [7, 7]


def test_a_hint_keeps_back_the_answer_in_other_terms():
    session = started("quiz draws n=1 seed=1")  # 4/10 · 3/9
    assert not any(re.search("12/90|2/15", str(run(session, "hint"))) for _ in range(3))
    assert run(session, "0.16").to_json()["mistake"] == "with-replacement"
    assert run(session, "answer (4/10) * (3/9)").holds


def test_a_quiz_replays_and_exports():
    session = started("load dice", "quiz counting n=2 seed=1", "330", "7920", "skip", "quiz variance n=2 seed=1")
    run(session, "quiz chains n=2 seed=1", "save quiz.prob", "export sheet.md questions", "export key.prob")
    assert cli("replay", "quiz.prob").returncode == 0
    sheet = Path("sheet.md").read_text(encoding="utf-8")
    assert "A club has 11 members" in sheet
    assert "perm" not in sheet
    assert sheet.count("## The model") == 1
    assert "6/6" in cli("mark", "key.prob", "key.prob").stdout
