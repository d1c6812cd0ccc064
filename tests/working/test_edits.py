"""The working of the edits that work out new tables."""

import pytest
from marker import marked

EDITS = [
    ("train", "remove Rain -> Train"),
    ("train", "reverse Rain -> Maintenance"),
    ("train", "merge Rain {light, heavy} as wet"),
    ("burglary", "remove"),
    ("burglary", "delete Alarm"),
    ("student", "merge Grade {g1, g2} as passed"),
    ("dice", "merge Red {5, 6} as high"),
    ("weather", "reverse Weather[t] -> Umbrella[t]"),
]


@pytest.mark.parametrize(("model", "line"), EDITS)
def test_the_working(model, line, snapshot):
    assert marked(f"load {model}", line) == snapshot


def test_reversing_shows_bayes_rule_with_its_numbers():
    assert "= ⟨28/33, 4/33, 1/33⟩" in marked("load train", "reverse Rain -> Maintenance")
