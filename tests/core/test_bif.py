import gzip
from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, refusal, started

import probtui

HEAD = """network n {}
variable Cloud { type discrete [ 2 ] { yes, no }; }
variable Rain { type discrete [ 3 ] { 0-1, <5, Lots/More }; }
probability ( Cloud ) { table 0.25, 0.75; }
"""
ROWS = "probability ( Rain | Cloud ) {\n (no) 0.8, 0.2, 0;\n (yes) 0.1, 0.2, 0.7;\n}\n"
TABLE = '// the child varies slowest\nprobability ( "Rain" "Cloud" ) { property "a; b"; table 0.1 0.8 0.2 0.2 0.7 0 ; }'
DEFAULT = "probability (Rain | Cloud) { default 0.8 0.2 0; /* only */ (yes) 0.1 0.2 0.7; }"


@pytest.mark.parametrize("body", [ROWS, TABLE, DEFAULT])
def test_dialects(body):
    Path("n.bif").write_text(HEAD + body)
    assert answer("load n.bif", "P(Cloud=yes | Rain=0-1)").value == Fraction(1, 25)


def test_gzip_and_the_python_api():
    Path("n.BIF.gz").write_bytes(gzip.compress((HEAD + ROWS).replace("\n", "\r\n").encode("utf-16")))
    assert probtui.load("n.BIF.gz").posteriors({"rain": "<5"})["Cloud"]["yes"] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0.1, 0.2, 0.7", "0.1, 0.2", "line 7: a row of Rain needs 3"),
        ("0.1, 0.2, 0.7", "0.1, 0.2, 0.9", "sums to 1.2"),
        ("0.1, 0.2, 0.7", "0.1, nan, 0.7", "nan is not a probability"),
        ("(yes)", "(no)", "line 7: the row (no) of Rain appears twice"),
        ("(yes)", "(maybe)", "line 7: the row (maybe) of Rain does not match"),
        ("(yes)", ";yes)", "line 7: cannot read this row of Rain"),
        ("(no) 0.8, 0.2, 0;\n (yes)", "default 1 0 0;\n default", "line 7: Rain has two default rows"),
        ("(yes)", "table", "line 7: the numbers of Rain are given twice"),
        (" (yes) 0.1, 0.2, 0.7;\n", "", "line 5: the row (yes) of Rain is missing"),
        ("| Cloud", "| Clod", "did you mean Cloud"),
        ("0.7;\n}", "0.7;", "line 5"),
        (ROWS, "", "line 3: Rain has no table"),
        ("( Cloud ) { table 0.25, 0.75;", "( Cloud | Rain ) { default 0.25, 0.75;", "cycle"),
        (ROWS, "probability ( Rain | Cloud ) { table 0.1 0.2 0.7 0.6 0.3 0.1; }", "transposing"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(old, new, said):
    Path("n.bif").write_text((HEAD + ROWS).replace(old, new))
    assert said in refusal(started("load train"), "load n.bif")
