"""A long session keeps few states, and can still undo, save and export."""

import gc
import json
from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, refusal, run, started

from probtui.sessions.state import State

DEPTH = 10


@pytest.fixture(autouse=True)
def _shallow(monkeypatch):
    monkeypatch.setattr("probtui.sessions.storage.changes.UNDO_DEPTH", DEPTH)
    monkeypatch.setattr("probtui.sessions.storage.record.WORKING_DEPTH", DEPTH // 2)


def states_alive():
    gc.collect()
    return sum(type(found) is State for found in gc.get_objects())


@pytest.mark.parametrize("loaded", [False, True])
def test_old_states_are_let_go(loaded):
    lines = ["new", "load train", "var A", "P(a) = 0.3", "P(a | heavy)", "walk", "quiz joint seed=1", "show"] * 20
    Path("long.prob").write_text("\n".join(lines))
    before = states_alive()
    session = started(*(["load long.prob"] * 3 if loaded else lines))
    assert states_alive() - before <= DEPTH + 3
    assert run(session, "P(a)").value == Fraction(3, 10)


def test_undo_across_long_loads_replays():
    started("var A", *(f"P(a) = {n}/100" for n in range(40)), "save long.prob")
    session = started("var B", *(f"P(b) = {n}/100" for n in range(30)), "load long.prob", "load long.prob")
    run(session, "undo 3  # all of that", "undo", "undo 2", "P(b)", "save s.prob")
    assert "# all of that" in Path("s.prob").read_text()
    assert "differs" not in str(answer("load s.prob").notes)
    assert answer("load s.prob", "P(b)").value == Fraction(25, 100)
    assert "that far" in refusal(session, "undo 20")


def test_old_questions_are_exported_with_their_working():
    Path("m.prob").write_text("var A, B\nP(a) = 1/2\nP(B | A) = <0.5, 0.5, 0.25, 0.75>\n")
    session = started("load m.prob", "P(a | b)", "export early.json")
    Path("m.prob").unlink()
    run(session, *(f"P(a) = {n}/100" for n in range(30)), "export late.json")
    late = json.loads(Path("late.json").read_text())
    assert late[0]["rows"][0]["exact"] == "2/3"
    assert late == json.loads(Path("early.json").read_text())
