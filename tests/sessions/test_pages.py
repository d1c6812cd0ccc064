"""Exported pages: their pictures' geometry, their markup, and that the LaTeX compiles within its margins."""

import re
import shutil
import subprocess
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import started

from probtui.core.base.expression import Equation, Ratio, Term, plus
from probtui.core.document.figures import Box, Branch, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Outline, Step
from probtui.sessions.export import html, latex, markdown
from probtui.sessions.export.arrangement import Columns, equation_lines
from probtui.sessions.export.network_picture import network_picture
from probtui.sessions.export.plot_picture import plot_picture
from probtui.sessions.export.shapes import Label, Node, Patch, Stroke
from probtui.sessions.export.svg import svg
from probtui.sessions.export.tables import in_page_widths
from probtui.sessions.export.tree_picture import tree_picture

AWKWARD = ["a_b", "50%", "#1", "<b>", "$x", "é&ñ", "雨の日", r"x^2~{y}\z", "[x]*", 'a"]b', "W" * 40]
PLOT = Plot("Estimates", "n", {"up": [(0, 0.0), (10, 0.5), (20, 1.0)], "flat": [(0, 0.5), (20, 0.5)]}, {"up": 0.75})
TREE = Tree(Branch("•", branches=[Branch(name, Ratio(1, 3), Fraction(1, 9)) for name in AWKWARD[:3]]))
STAR = Drawing({name: Box(name) for name in AWKWARD}, {"a_b": [], **{name: ["a_b"] for name in AWKWARD[1:]}})
LONG_SUM = Equation((Term("P", ("a",)), plus(Ratio(top, 1000) for top in range(1, 41)), Ratio(820, 1000)))


def every_kind_of_block():
    terms = [Term("P", (name,), ("e₁:₂",)) for name in AWKWARD]
    wide = Grid([f"column {number}" for number in range(30)], [[Ratio(1, 7)] * 30] * 3)
    tall = Grid(["n", "half"], [[str(number), Ratio(number, 2)] for number in range(90)], omitted=5)
    claims = [Sentence(["So ", terms[0], "."]), LONG_SUM, Equation((plus(terms), 1)), TREE, PLOT, STAR, wide, tall]
    node = Outline(Step("Innermost", claims), [])
    for name in AWKWARD[:3]:
        node = Outline(Step(name, [name]), [node], cut=True)
    return [Marked(" ".join(AWKWARD), "section"), *claims, node, Marked("9" * 300, "answer"), Marked("", "blank")]


@pytest.mark.parametrize("page", [html.page, latex.page, markdown.page])
def test_nothing_shows_as_a_repr(page):
    text = page("title", every_kind_of_block())
    assert not re.search(r"\b(Plot|Tree|Branch|Grid|Drawing|Sentence|Marked|Ratio|Term|Fraction|Table|Chart)\(", text)
    assert text.count("Estimates") == 2


def test_html_is_one_file_with_names_as_text():
    text = html.page("<script>", every_kind_of_block())
    assert not re.search(r"<(script|b|link|img|details)\b|url\(|@import", text)
    pictures = [ElementTree.fromstring(found) for found in re.findall(r"<svg.*?</svg>", text)]
    assert len(pictures) == 6
    assert set(AWKWARD) <= {words for picture in pictures for words in picture.itertext()}


@pytest.mark.parametrize("page", [html.page, latex.page, markdown.page])
def test_only_a_worksheet_asks_for_a_name(page):
    assert "Name" in page("title", [Marked("1. Why?", "section"), Marked("", "blank")])
    assert "Name" not in page("title", [Marked("1. Why?", "section"), "Because."])


def test_a_long_equation_breaks_before_its_signs():
    sides = (Term("x"), plus(range(100, 112)), plus(range(200, 212)), 7)
    lines = equation_lines(Equation(sides), TEXT, Columns())
    assert [left for left, _ in lines] == ["x", ""]
    assert "".join(left + right for left, right in lines) == TEXT.write(Equation(sides))


def test_a_wide_table_is_cut_and_loses_no_cell():
    header = [f"state{number}" for number in range(40)]
    pieces = in_page_widths(Grid(["row", *header], [["first", *header]]), 80)
    assert len(pieces) > 1
    assert all(piece.rows[0][0] == "first" for piece in pieces)
    assert [cell for piece in pieces for cell in piece.rows[0][1:]] == header


def test_nodes_keep_apart_and_each_arrow_has_its_own_head():
    drawing = Drawing({name: Box(name) for name in "abcd"}, {"a": [], "b": [], "c": ["a", "b"], "d": ["a", "b", "c"]})
    shapes = network_picture(drawing).shapes
    for one, other in combinations([shape for shape in shapes if isinstance(shape, Node)], 2):
        assert one.centre[1] != other.centre[1] or abs(one.centre[0] - other.centre[0]) > one.width
    assert len({shape.points[0] for shape in shapes if isinstance(shape, Patch)}) == 5


def test_a_plot_puts_the_exact_level_where_its_axis_says():
    shapes = plot_picture(PLOT).shapes
    ticks = {shape.content: shape.place[1] for shape in shapes if isinstance(shape, Label) and shape.anchor == "end"}
    level = next(shape for shape in shapes if isinstance(shape, Stroke) and shape.is_dashed)
    assert level.points[0][1] == pytest.approx(0.25 * ticks["0"] + 0.75 * ticks["1"])
    corners = {shape.colour: len(shape.points) for shape in shapes if isinstance(shape, Patch)}
    assert len(set(corners.values())) == len(PLOT.series)


@pytest.mark.parametrize("points", [[], [(1, 0.0)], [(1, 1.0), (2, 1.0)], [(0, 1e-200), (1, 3e-200)]])
def test_a_plot_of_next_to_nothing_is_still_a_picture(points):
    picture = ElementTree.fromstring(svg(plot_picture(Plot("", "rounds", {"p": points}))))
    assert "rounds" in picture.itertext()


def test_a_tree_has_a_row_for_each_leaf_or_becomes_a_table():
    rows = [shape.place[1] for shape in tree_picture(TREE).shapes if shape[1:2] == (Fraction(1, 9),)]
    assert len(set(rows)) == 3
    bushy = Tree(Branch("root", branches=[Branch(f"leaf{number}") for number in range(50)]))
    assert "<svg" not in html.page("", [bushy])
    assert "leaf49" in html.page("", [bushy])


def test_a_plot_takes_the_table_that_its_step_gives():
    step = Outline(Step("Convergence", [Grid(["n", "up"], [["20", "1"]])]), [Outline(Step("", [PLOT]), [])])
    assert html.page("", [step]).count("<table>") == 1
    assert html.page("", [PLOT]).count("<table>") == 1


def test_markdown_holds_nothing_that_github_would_misread():
    text = markdown.page("title", every_kind_of_block())
    formulas = re.findall(r"(?<!\\)\$(.+?)(?<!\\)\$", text)
    assert formulas
    assert not any(re.search(r"\\[^a-zA-Z]|\}_\{|\|", formula) for formula in formulas)
    assert '(["a#34;#93;b"])' in text
    assert "  * 50%: $\\frac{1}{3}$ &emsp; $\\frac{1}{9}$" in text


def faults_in_compiling(name):
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
    done = subprocess.run(command, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-800:]
    return re.findall(r"Overfull.*|Missing character.*", Path(name).with_suffix(".log").read_text(errors="replace"))


needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@needs_pdflatex
def test_every_kind_of_block_compiles_within_the_margins():
    Path("page.tex").write_text(latex.page(" ".join(AWKWARD), every_kind_of_block()), encoding="utf-8")
    assert faults_in_compiling("page.tex") == []


@needs_pdflatex
@pytest.mark.parametrize("option", ["steps=full", "questions"])
def test_a_homework_compiles_within_the_margins(option):
    methods = ("enumeration", "bayes", "elimination", "junction", "weighting n=200 seed=1")
    questions = [f"P(heavy | miss) using {method}" for method in methods]
    started(
        "load train", *questions, "P(miss | do(delayed))", "load weather", "viterbi Weather", f"export k.tex {option}"
    )
    assert faults_in_compiling("k.tex") == []
