"""Whatever `export` writes as a key scores full marks, and a wrong answer to it none."""

import re
from pathlib import Path

import pytest
from support import run, started

from probtui.sessions.marking.key import Keys
from probtui.sessions.marking.marks import Examiner

ASSIGNMENTS = {
    "far out in a tail": ["Calls ~ poisson(3)", "P(Calls >= 2)", "P(Calls = 25)", "P(Calls > 14 | Calls > 12)"],
    "two endless variables": ["Calls ~ poisson(3)", "Tries ~ geometric(1/2)", "P(Tries > Calls)"],
    "a question within a question": ["load dice", "P(Sum > E[Sum])", "E[Red | Red + Blue]"],
    "the evidence": ["load train", "observe delayed", "P(evidence)", "2 * P(evidence)"],
}


@pytest.mark.parametrize("lines", ASSIGNMENTS.values(), ids=ASSIGNMENTS)
def test_every_question_of_a_key_is_marked(lines):
    run(started(*lines), "export key.prob")
    key = Path("key.prob").read_text(encoding="utf-8")
    Path("wrong.prob").write_text(re.sub(r"(?m)^(check .*) = .*$", r"\1 = 0.987", key), encoding="utf-8")
    examiner = Examiner(Keys("key.prob"))
    asked = sum(line.startswith(("P(", "E[", "2 *")) for line in lines)
    assert examiner.report(Path("key.prob")).score == asked
    wrong = examiner.report(Path("wrong.prob"))
    assert (wrong.score, len(wrong.marks), wrong.notes) == (0, asked, [])


@pytest.mark.parametrize("asking", [["P(d | t) at p=0.01"], ["let p = 0.01", "P(d | t)"]])
def test_a_variant_keeps_a_row_with_a_parameter_and_its_key_is_right(asking):
    session = started("param p", "var D, T", "P(d) = p", "P(t | D) = <0.9, 0.2>", *asking)
    run(session, "export sheets/ variants=3 seed=1 format=prob")
    examiner = Examiner(Keys("sheets/keys"))
    for key in Path("sheets/keys").iterdir():
        assert "P(D) = <0.01, 0.99>" in key.read_text(encoding="utf-8")
        assert examiner.report(key).score == 1
