"""Lines that are split all at once give what the csv module gives, and long files read as short ones do."""

import csv
import random

import pytest

from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text
from probtui.core.base.table_text import all_cleaned, clean
from probtui.core.formats.links.edge_list import read_links
from probtui.core.formats.tables.bulk import split_block
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.grid import Grid

PLAIN = ["", "a", "a\0", "é", " a", "a b", '"a"', '"a,b"', '"a""b"', "12345678", "123456789", "x" * 300, "x" * 301]
BROKEN = ['"', 'a"b', '"a"b', '"a\nb"', ",", "\n"]


def cells_of(block):
    return [[block.cells[at] for at in row] for row in block.ids.tolist()]


@pytest.mark.parametrize("seed", range(40))
def test_a_block_has_the_cells_that_the_csv_module_finds(seed):
    rng = random.Random(seed)
    rows = [rng.choices(PLAIN, k=3) for _ in range(30)]
    is_broken = seed % 2 == 1
    if is_broken:
        rng.choice(rows)[rng.randrange(3)] = rng.choice(BROKEN)
    text = "\n".join(map(",".join, rows))
    block = split_block(text, ",", 3)
    assert (block is None) == is_broken
    if block:
        assert cells_of(block) == list(csv.reader(text.split("\n"), skipinitialspace=True))


def test_cells_that_share_a_slot_stay_apart():
    rng = random.Random(0)
    rows = [[f"page{rng.randrange(30_000)}" for _ in range(2)] for _ in range(20_000)]
    block = split_block("\n".join(map("\t".join, rows)), "\t", 2)
    assert cells_of(block) == rows
    assert block.cells == list(dict.fromkeys(cell for row in rows for cell in row))


@pytest.mark.parametrize("cell", ["a", " a", "a ", "a  b", "a\xa0b", "\ufeffa", "a\u200b", "1.0", "'-1", "a\nb"])
def test_cleaning_many_cells_is_cleaning_each(cell):
    assert all_cleaned(["x", cell]) == ["x", clean(cell)]


def test_a_quoted_cell_may_span_two_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr("probtui.core.formats.tables.grid._CHUNK_CELLS", 4)
    path = tmp_path / "notes.csv"
    path.write_text('A,B\na,b\nc,"two\nlines"\n' + "e,f\n" * 7)
    grid = Grid(Sheet(path), 2)
    assert [grid.row(row) for row in range(2, 10)] == [["c", "two lines"], *[["e", "f"]] * 7]


@pytest.mark.parametrize("name", ["https://x.org/{}#top", '"Page, {}"', "Zürich_{}"])
def test_a_long_list_of_weighted_links(tmp_path, name):
    links = {(at % 70, at % 11): 1 + at % 3 for at in range(300)}
    lines = [f"{name.format(target)},{name.format(source)},{weight}" for (source, target), weight in links.items()]
    path = tmp_path / "links.csv"
    path.write_text("\r\n".join(["to,from,weight", *lines]), "utf-8", newline="")
    web = read_links(path)
    found = {(web.pages[a], web.pages[b]): weight for a, b, weight in zip(web.sources, web.targets, web.weights)}
    assert found == {tuple(name.format(end).strip('"') for end in ends): weight for ends, weight in links.items()}

    path.write_text("\n".join(["to,from,weight", *lines, "a,b,-1"]), "utf-8")
    with pytest.raises(ProbError, match="line 302"):
        read_links(path)


def test_one_accent_far_down_a_file_is_read(tmp_path):
    text = "town,size\n" + "Bern,small\n" * 200_000 + "Zürich,large\n"
    (tmp_path / "towns.csv").write_text(text, "utf-8")
    assert read_text(tmp_path / "towns.csv").endswith("Zürich,large\n")


@pytest.mark.parametrize("word", ["niño", "señal", "“yes”", "don’t", "Zoë"])
def test_a_short_western_file_is_not_taken_for_a_rare_encoding(tmp_path, word):
    text = f"name,weather\n{word},rain\n"
    path = tmp_path / "short.csv"
    path.write_bytes(text.encode("cp1252"))
    assert read_text(path) == text
