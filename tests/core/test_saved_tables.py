"""Tables and edge lists as other programs save them. A fault is treated alike near the top and far down."""

from pathlib import Path

import pytest

from probtui.core.base.errors import ProbError
from probtui.core.formats.links.edge_list import read_links
from probtui.core.formats.tables.reading import Reading, Roles, read_data
from probtui.core.learning.data_format import DataFormat
from probtui.core.models.pagerank import Web

ROWS_ABOVE = pytest.mark.parametrize("above", [4, 30_000])


def saved(folder: Path, lines: list[str]) -> Path:
    path = folder / "saved.csv"
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return path


def table(folder: Path, lines: list[str]) -> Reading:
    return read_data(saved(folder, lines), DataFormat(), Roles())


def states(reading: Reading, name: str) -> set[str]:
    return set(reading.data.columns[name].variable.states)


def links(folder: Path, lines: list[str]) -> Web:
    return read_links(saved(folder, lines))


def weights(web: Web) -> list[float]:
    assert web.weights is not None
    return sorted(map(float, web.weights))


@ROWS_ABOVE
def test_joined_files_may_each_have_a_byte_order_mark(tmp_path: Path, above: int) -> None:
    part = ["\ufeffWeather,Hours", *["sun,1", "rain,2"] * (above // 2)]
    reading = table(tmp_path, part + part)
    assert states(reading, "Weather") == {"sun", "rain"}
    assert reading.notes == [f"Passed over 1 copy of the header (line {above + 2})."]


@ROWS_ABOVE
@pytest.mark.parametrize("row", ['"sun",{}', "sun,{}"])
def test_an_open_quote_is_refused_on_its_own_line(tmp_path: Path, above: int, row: str) -> None:
    rows = [row.format(number) for number in range(above + 20_000)]
    with pytest.raises(ProbError, match=f"line {above + 2}:"):
        table(tmp_path, ["Weather,Hours", *rows[:above], '"rain,1', *rows[above:]])


@pytest.mark.parametrize("error", ["#WERT!", "#¡VALOR!", "#N/D", "#NOM?", "#ЗНАЧ!", "Err:502"])
def test_spreadsheet_errors_are_missing_in_other_languages(tmp_path: Path, error: str) -> None:
    reading = table(tmp_path, ["Tag;Hours", "#ai;1", f"{error};2", "#wow!;1"])
    assert states(reading, "Tag") == {"#ai", "#wow!"}


@ROWS_ABOVE
@pytest.mark.parametrize(("half", "large"), [("0,5", "1.200"), ("0.5", "1,200")])
def test_other_weights_show_the_mark_for_thousands(tmp_path: Path, above: int, half: str, large: str) -> None:
    rows = [f"{page};{page + 1};{half}" for page in range(above)]
    assert weights(links(tmp_path, ["source;target;weight", *rows, f"2;0;{large}"])) == [0.5] * above + [1200]


def test_a_weight_is_refused_if_the_others_show_both_marks(tmp_path: Path) -> None:
    with pytest.raises(ProbError, match=r"line 4: the weight 1\.200 may be 1\.200 or 1200"):
        links(tmp_path, ["source;target;weight", "a;b;0,5", "b;c;0.5", "c;a;1.200"])


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_networkx_dictionaries_follow_any_separator(tmp_path: Path, separator: str) -> None:
    rows = [("a", "b", "{'weight': np.float64(0.5), 'key': 1}"), ("b", "c", "{'weight': 2}"), ("c", "a", "{}")]
    assert weights(links(tmp_path, [separator.join(row) for row in rows])) == [0.5, 1, 2]


@ROWS_ABOVE
def test_gaps_among_links_are_told(tmp_path: Path, above: int) -> None:
    rows = [f"{page},{page + 1}" for page in range(above)]
    notes = " ".join(links(tmp_path, ["source,target", *rows, ",2", "1,NA"]).notes)
    assert f"1 row had no source, and gave no link (line {above + 2})" in notes
    assert "NA was taken for a page" in notes


def test_a_stray_fourth_column_is_refused_on_its_own_line(tmp_path: Path) -> None:
    with pytest.raises(ProbError, match="line 3: the weights may be in column 3 or column 4"):
        links(tmp_path, ["a,b,1", "b,c,2", "b,a,1,200", "c,a,2", "c,b,1"])
