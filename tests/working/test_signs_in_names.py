"""A sign in the name of a state is part of that name."""

from support import run, started, working


def test_a_state_may_be_named_with_the_sign_for_roughly():
    session = started('var X in {"≈5", big}', "var B", "P(X) = <0.5, 0.5>", "P(b) = 0.3")
    text = working(run(session, 'P(X="≈5", b)'))
    assert "P(≈5, b) = " in text
    assert " ≈ " not in text
