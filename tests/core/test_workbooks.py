import zipfile
from fractions import Fraction
from pathlib import Path

import pytest
from support import ROOT, answer, refusal, run, started

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.formats.tables.delimited import Sheet

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("name", ["games.xlsx", "games.ods", "games.xls"])
def test_cells_read_as_the_spreadsheet_shows_them(name):
    assert [row for _, row in Sheet(FIXTURES / name, sheet="games").rows()] == [
        ["Wet", "Size", "Day", "Play"],
        ["true", "1", "2024-05-01", "yes"],
        ["false", "0.3", "2024-05-02", "no"],
        ["true", "2", "2024-05-01", "yes"],
    ]


def test_lines_are_the_sheets_rows():
    assert [line for line, _ in Sheet(FIXTURES / "games.xlsx", sheet="Games").rows()] == [3, 4, 5, 6]


def test_choosing_a_sheet():
    session, learn = started(), f'learn "{FIXTURES}/games.xlsx" using naive smoothing=0'
    assert "Games and Tally /" in refusal(session, learn)
    assert "Tally" in refusal(session, f"{learn} sheet=Taly")
    assert "empty" in refusal(session, f"{learn} sheet=Empty")
    assert "workbooks" in refusal(session, "learn tennis using naive sheet=Games")
    assert answer(f'learn "{FIXTURES}/games.ods" using naive smoothing=0', "P(Play=yes)").value == Fraction(2, 3)


def test_merged_labels_and_error_cells():
    session = started("Smokes -> Ill")
    assert "#N/A" in repr(run(session, f'learn "{FIXTURES}/games.xlsx" sheet=Tally smoothing=0'))
    assert run(session, "P(Smokes=yes)").value == Fraction(4, 10)
    assert run(session, "P(Ill=no | Smokes=no)").value == 1


def test_damaged_and_misnamed_files():
    whole = (FIXTURES / "games.xlsx").read_bytes()
    for data in (b"", b"A,B\n1,2\n", whole[: len(whole) // 2]):
        Path("t.xlsx").write_bytes(data)
        assert "damaged" in refusal(started(), "learn t.xlsx using naive")
    Path("t.csv").write_bytes(whole)
    assert ".xlsx" in refusal(started(), "learn t.csv using naive")


def test_a_cell_in_the_far_corner_does_not_end_the_program():
    with pytest.raises(ProbError, match="too large"):
        Sheet(FIXTURES / "stray.xlsx")


def test_the_limit_on_bytes_holds_after_unpacking(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.FILE_BYTES._replace(most=10_000))
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_000)
    with pytest.raises(ProbError, match="too many bytes"):
        Sheet(Path("t.xlsx"))
