from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, cli, refusal, run, started, values

from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline

HEADER = "name,mother,father,trait\n"


def test_the_course_figures():
    printed = cli("heredity", "family0").stdout
    assert printed.startswith(
        "Harry:\n  Gene:\n    2: 0.0092\n    1: 0.4557\n    0: 0.5351\n  Trait:\n    True: 0.2665\n"
    )
    assert answer("heredity family0 mutation=0.05")["Harry.gene", "0"] == Fraction(649311739, 1272703600)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.csv",
            "Trait;Father;Mother;Name\r\n;james ;Lily;Harry\r\n;;;\r\nTRUE;;;James\r\nNo;;;Lily\r\n".encode(
                "utf-8-sig"
            ),
        ),
        (
            "a.txt",
            "Our family\n\nname\tmother\tfather\ttrait\nHarry\tLily\tJames\nJames\t\t\t1\nLily\t\t\t0".encode("utf-16"),
        ),
        ("a.csv", b"The Potters,,,\rname,mother,father,trait\rHarry,Lily,James,\rJames,,,yes\rLily,,,no\r"),
        ("a.ped", b"# six columns\nF Harry James Lily 1 -9 A A\nF  James 0 0 1 2 A C \nF\tLily\t0\t0\t2\t1\tC\tC\n"),
    ],
)
def test_files_as_people_save_them(name, data):
    Path(name).write_bytes(data)
    assert answer(f"heredity {name}").rows == answer("heredity family0").rows


def test_a_missing_parent_is_an_unrelated_founder():
    Path("one.csv").write_text(HEADER + "Kid,Ann,,1\nAnn,,,\n")
    Path("two.csv").write_text(HEADER + "Kid,Ann,Stranger,1\nAnn,,,\nStranger,,,\n")
    assert values(answer("heredity one.csv")) == values(answer("heredity two.csv"))[:10]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Ann,,,\nAnn,,,\n", "line 3: Ann is listed twice"),
        ("Ann,Beatrix,,\nBeatrice,,,\n", "line 2: Ann's parent Beatrix is not listed"),
        ("Ann,Bea,,\nBea,Ann,,\n", "own ancestor"),
        ("Ann,,,maybe\n", "line 2: Ann's trait is maybe"),
    ],
)
def test_faulty_families(rows, said):
    Path("f.csv").write_text(HEADER + rows)
    assert said in refusal(started(), "heredity f.csv")


def test_a_named_assignment():
    result = answer("heredity family0", "goto Lily.gene=0, James.gene=2, Harry.gene=1, Harry.trait=false")
    assert any(isinstance(part, Step) and part.text.endswith("0.0026643247488") for part in result.view.frame.content)


@pytest.mark.parametrize("mode", ["enumeration", "peeling"])
def test_every_round_holds_with_a_marriage_of_relatives(mode):
    Path("f.csv").write_text(HEADER + "A,,,1\nB,A,,0\nC,A,B,1\n" + "D,B,C,1\n")
    session = started("heredity f.csv", f"walk {mode}")
    for _ in range(session.view().walk.last):
        steps = [part for part in run(session, "next").view.frame.content if isinstance(part, Step)]
        assert steps or mode == "peeling"  # only a nuclear family's message has sums
        assert recheck(outline(steps, Detail.FULL)).wrong == []
