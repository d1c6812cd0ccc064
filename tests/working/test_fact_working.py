"""The working for facts with independence, equations and inequalities."""

import pytest
from marker import marked

PROBLEMS = {
    "two tests": [
        "P(sick) = 0.02",
        "P(one | sick) = P(two | sick) = 0.9",
        "P(one | ¬sick) = 0.05",
        "P(two | ¬sick) = P(one | ¬sick)",
        "one ⊥ two | sick",
        "one ⊥ two | ¬sick",
        "P(sick | one, two)",
    ],
    "a union": ["P(a) = 0.5", "P(a or b) = 0.7", "a ⊥ b", "P(b)"],
    "at least one": ["a ⊥ b ⊥ c", "P(a) = 0.9", "P(b) = 0.8", "P(c) = 0.7", "P(a or b or c)"],
    "a quadratic": ["P(a) = P(b)", "a ⊥ b", "P(a or b) = 3/4", "P(a)"],
    "two roots": ["a ⊥ b", "P(a, b) = 0.1", "P(a or b) = 0.6", "P(a)"],
    "two equations": ["P(a) = 2 P(b)", "P(a) + P(b) = 0.9", "P(a)"],
    "an inequality": ["P(a) >= 0.7", "P(b) > 0.6", "P(a, b)"],
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_working(name, snapshot):
    *facts, query = PROBLEMS[name]
    assert marked(*(f"given {fact}" for fact in facts), query) == snapshot
