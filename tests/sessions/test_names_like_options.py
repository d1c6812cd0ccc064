"""A variable whose name is, or ends in, that of an option is still only a variable."""

from pathlib import Path

import pytest
from support import started

from probtui.sessions.marking.key import read_key


def model(name):
    return [f"var {name} in {{yes, no}}", "var B", f"P({name}) = <0.3, 0.7>", f"P(B | {name}) = <0.2, 0.8, 0.6, 0.4>"]


@pytest.mark.parametrize("name", ["Laptop", "Linseed", "Seed", "seed", "Withdraws"])
def test_its_questions_are_set_and_marked(name):
    lines = [*model(name), f"P({name}=yes)", f"mpe | {name}=yes"]
    started(*lines, "export key.prob")
    key = Path("key.prob").read_text(encoding="utf-8")
    assert f"check P({name}=yes) = 3/10" in key
    assert "on paper" not in key and "Use the draws" not in key
    Path("own.prob").write_text("\n".join(lines), encoding="utf-8")
    assert len(read_key(Path("own.prob")).questions) == 2


def test_a_seeded_estimate_is_still_left_out():
    lines = [*model("seed"), "P(seed=yes)", "P(seed=yes | b) using rejection n=50 seed=1"]
    Path("own.prob").write_text("\n".join(lines), encoding="utf-8")
    key = read_key(Path("own.prob"))
    assert len(key.questions) == 1
    assert "a matter of chance" in key.notes[0]


def test_a_tolerance_may_have_spaces_round_its_sign():
    started("pagerank corpus0 tolerance = 0.01", "export sheet.md questions")
    assert "by more than 0.01." in Path("sheet.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("option", "redrawn"), [("", "picked at random"), ("order=[B]", "in turn"), ("sweep", "in turn")]
)
def test_only_an_order_makes_a_sweep(option, redrawn):
    started(*model("Border"), f"matrix gibbs {option} | Border=yes", "export sheet.md questions")
    assert redrawn in Path("sheet.md").read_text(encoding="utf-8")
