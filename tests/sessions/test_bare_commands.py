"""A command without its argument shows its usage, and a line that would do."""

import pytest
from support import run

from probtui import Session
from probtui.sessions.commands.registry import BY_WORD

WEATHER = ["var Sky[t]", "P(Sky[0]) = uniform", "P(sky[t] | Sky[t-1]) = <0.7, 0.2>", "observe sky[1]"]


@pytest.mark.parametrize(
    ("lines", "word"),
    [
        *((WEATHER, word) for word in ("viterbi", "stationary", "filter", "smooth", "predict", "classes", "matrix")),
        *((["load asia"], word) for word in ("map", "blanket", "inform", "forget", "delete")),
        (["new"], "heredity"),
        (["new"], "load"),
    ],
)
def test_the_usage_is_shown_and_the_suggested_line_runs(lines, word):
    session = Session()
    run(session, *lines)
    error = session.run(word).error
    assert BY_WORD[word].usage in error.message
    suggested = error.hint.split("`")[1]
    assert suggested.startswith(word)
    assert session.run(suggested).error is None


def test_with_no_model_in_time_the_hint_names_one():
    assert "load weather" in Session().run("viterbi").error.hint


def test_compare_says_that_its_words_are_scenarios():
    session = Session()
    run(session, "load train", "scenario a", "observe delayed", "scenario b")
    assert "a and b are scenarios" in session.run("compare a b").error.message
