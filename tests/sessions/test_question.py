"""What the panes show after a question, and the variables that they watch."""

import pytest
from support import started

from probtui.sessions.views.overview import overview
from probtui.sessions.views.question import Question
from probtui.sessions.views.watched import movement, watched
from probtui.tui.render.bars import ghost_bar


def question_after(session, *lines):
    question = Question()
    for line in lines:
        before = session.state
        question = question.after(session.run(line), before, session.state)
    return question


@pytest.mark.parametrize(
    "given",
    [
        "delayed",
        "delayed or no",
        "delayed and yes",
        "Rain != none, miss",
        "Train likelihood <1, 4>",
        "P(Train) = <0.2, 0.8>",
        "do(Maintenance=yes), delayed",
    ],
)
@pytest.mark.parametrize("standing", [(), ("observe miss",), ("do Maintenance=no",)])
def test_the_panes_agree_with_the_answer_and_with_keeping_it(given, standing):
    session = started("load train", *standing)
    result = session.run(f"P(Rain | {given})")
    if "yes" in given and "do(" not in given and "do Maintenance=no" in standing:
        assert not result.ok
        return
    question = Question.of(result, session.state.evidence)
    answer = [row.value for row in result.rows]
    assert overview(session.state, "auto", question).posteriors["Rain"] == answer
    for line in question.keeping_lines():
        session.run(line).raise_if_failed()
    assert overview(session.state, "auto").posteriors["Rain"] == answer


@pytest.mark.parametrize(
    "line",
    [
        "posterior | delayed",
        "mpe | delayed",
        "walk P(Rain | delayed)",
        "check P(heavy | delayed) = 0.2",
        "P(heavy | delayed, yes) / P(light | delayed)",
        "P(Rain | Maintenance, delayed)",
    ],
)
def test_lines_that_ask(line):
    assert question_after(started("load train"), line).keeping_lines() == ["observe Train=delayed"]


@pytest.mark.parametrize(
    ("line", "stays"),
    [("steps", True), ("pin Rain", True), ("P(Rian)", True), ("P(Rain)", False), ("observe miss", False)],
)
def test_how_long_a_question_stays(line, stays):
    assert bool(question_after(started("load train"), "P(Rain | delayed)", line).conditions) == stays


def test_a_quiz_hides_the_numbers():
    assert not overview(started("load train", "quiz seed=1").state, "auto").posteriors


def test_a_later_time_that_is_asked_about_is_shown():
    session = started("load weather")
    result = session.run("P(Weather[30])")
    shown = overview(session.state, "float", Question.of(result, session.state.evidence))
    assert shown.posteriors["Weather[30]"] == pytest.approx([float(row.value) for row in result.rows])


def test_pins():
    session = started("load train", "pin train, Rain", "pin Rain", "observe delayed")
    shown = overview(session.state, "auto")
    assert [variable.name for variable in watched(shown, "app").pinned] == ["Train", "Rain"]
    assert movement(shown, shown.network["Rain"].variable) == pytest.approx(0.7 - 98 / 213)
    assert "not pinned" in session.run("unpin Appointment").error.message
    assert not session.run("pin Nothing").ok
    session.run("unpin")
    assert not session.state.pinned


@pytest.mark.parametrize(
    ("share", "prior", "drawn"),
    [(0.3, 0.7, "███░░░░   "), (0.7, 0.3, "██▊████   "), (0.5, 0.5, "█████     "), (0.5, None, "█████     ")],
)
def test_the_ghost_needs_no_colour(share, prior, drawn):
    assert "".join(part.text for part in ghost_bar(share, prior, 10)) == drawn
