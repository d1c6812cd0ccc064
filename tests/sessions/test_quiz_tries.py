"""Bare answers, further tries and the score of a quiz, and their replay."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, cli, refusal, run, started

from probtui.core.document.step import Detail

QUIZ = ("load train", "quiz bayes n=2 seed=1")  # the first answer is 49/787


@pytest.mark.parametrize("typed", ["49/787", "0.062", "6.2%", "<0.062>", " .0623  # at last", "answer 0.049/0.787"])
def test_a_bare_answer_is_marked(typed):
    result = answer(*QUIZ, typed)
    assert result.holds
    assert result.to_json()["score"] == {"first_try": 1, "with_help": 0, "missed": 0, "questions": 2}


def test_other_lines_keep_their_meaning():
    session = started(*QUIZ)
    assert run(session, "0.7 * 0.2").value == Fraction(7, 50)
    assert run(session, "P(heavy) / 2").value == Fraction(1, 20)
    assert "is a number" in refusal(session, "yes")
    assert run(session, "skip", "skip", "1/4").value == Fraction(1, 4)
    assert "no command" in refusal(session, "yes")
    assert answer(*QUIZ, "var Extra", "1/4").holds is None


def test_a_wrong_answer_names_the_mistake_and_keeps_the_solution_back():
    session = started(*QUIZ)
    wrong = run(session, "0.0441")
    assert (wrong.holds, wrong.to_json()["mistake"], wrong.to_json()["tries_left"]) == (False, "not-normalised", 2)
    shown = [wrong, session.run("steps"), *(run(session, "hint") for _ in range(8))]
    for result in shown:
        assert "49/787" not in result.json(Detail.FULL)
        assert "0.062" not in result.json(Detail.FULL)
    assert run(session, "0.06").to_json()["tries_left"] == 2  # too coarse
    assert run(session, "0.062").to_json()["score"]["with_help"] == 1


def test_the_last_try_shows_the_solution_and_the_end_says_what_to_revise():
    session = started(*QUIZ)
    assert run(session, "0.0441", "0.5", "0.6").rows[0].value == Fraction(49, 787)
    end = repr(run(session, "skip"))
    assert all(text in end for text in ("Final score: 0 of 2", "Revise Bayes' rule", "not-normalised"))
    assert "no question" in refusal(session, "skip")


def test_yes_or_no_has_one_try():
    results = [answer("load train", "quiz independence seed=1", word) for word in ("yes", "No")]
    assert {result.holds for result in results} == {True, False}
    assert all("Question 2 of" in repr(result) for result in results)


def test_a_quiz_replays_whether_saved_or_written_by_hand():
    Path("hand.prob").write_text("load train\nquiz bayes seed=1\n0.5\n")
    session = started("load hand.prob")
    assert run(session, "0.062").to_json()["score"] == {"first_try": 0, "with_help": 1, "missed": 0, "questions": 5}
    run(session, "0.9", "skip", "save saved.prob")
    assert "answer 0.062\n#> holds" in Path("saved.prob").read_text()
    assert cli("replay", "saved.prob").returncode == 0


def test_a_session_saved_without_tries_means_one_try_and_no_bare_answers():
    lines = ["load train", "quiz bayes seed=1", "1/4", "#> = 1/4", "answer 0.5", "#> does not hold", "#> = 49/787"]
    Path("old.prob").write_text("\n".join(["# probtui session, format 1", *lines]))
    session = started()
    assert len(run(session, "load old.prob").notes) == 1
    assert "no question" in refusal(session, "hint")
    run(session, "save again.prob")
    assert cli("replay", "again.prob").returncode == 0
