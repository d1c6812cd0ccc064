import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support import answer, cli, fractions, refusal, started, values, working


def test_the_course_figures():
    result = answer("pagerank corpus0")
    assert values(result) == fractions("1429/6498 2789/6498 1429/6498 851/6498")
    working(result)
    assert answer("pagerank corpus0 rounds=1")["2.html"] == Fraction(91, 160)
    assert "from Iteration\n  1.html: 0.2202\n" in cli("pagerank", "corpus0", "--rounds", "10").stdout
    assert "After 11 rounds" in answer("pagerank corpus0 tolerance=0.001").notes[0]
    assert values(answer("pagerank corpus0 using sampling n=40000 seed=1")) == pytest.approx(values(result), abs=0.01)


@pytest.mark.parametrize("size", [8, 300])
def test_against_a_dense_solve(size):
    rng = random.Random(size)
    links = {(rng.randrange(size), rng.randrange(size)) for _ in range(2 * size)}
    Path("g.txt").write_text("# a comment\n" + "".join(f"{a}\t{b}\n" for a, b in [*links, *links]))
    pages = sorted({page for link in links for page in link})
    matrix = np.array([[float((a, b) in links) for b in pages] for a in pages])
    matrix[matrix.sum(axis=1) == 0] = 1
    matrix /= matrix.sum(axis=1, keepdims=True)
    expected = np.linalg.solve(np.identity(len(pages)) - 0.85 * matrix.T, np.full(len(pages), 0.15 / len(pages)))
    result = answer("pagerank g.txt")
    assert [result[str(page)] for page in pages] == pytest.approx(expected, abs=1e-10)


def test_a_site_as_really_written():
    pages = {
        "index.html": '<A HREF="docs/">d</A> <a href="docs/index.html#top">again</a> <a href="#here">self</a>',
        "docs/index.html": "<a class=x href='../a%20b.html?q=1'>x</a> <a href=https://example.org/index.html>out</a>",
        "a b.html": '<a href="/">home</a> <a href="gone.html">missing</a> <!-- <a href="docs/">no</a> -->',
    }
    for name, text in pages.items():
        Path("site", name).parent.mkdir(parents=True, exist_ok=True)
        Path("site", name).write_text(text)
    assert answer("pagerank site damping=1", "transition index.html")["docs/index.html"] == 1
    assert values(answer("pagerank site")) == fractions("1/3 1/3 1/3")


def test_weights_dead_ends_and_bad_input():
    Path("w.csv").write_text("Target;Source;Weight\nB;A;0,5\nC;A;1,5\n")
    assert values(answer("pagerank w.csv damping=1", "transition A")) == fractions("0 1/4 3/4")
    assert values(answer("pagerank w.csv", "transition C")) == fractions("1/3 1/3 1/3")
    Path("w.csv").write_text("source,target,weight\nA,B,heavy\n")
    assert "line 2" in refusal(started(), "pagerank w.csv")
    assert "damping" in refusal(started(), "pagerank corpus0 damping=1.5")


def test_the_users_own_corpus0_outranks_the_bundled_one():
    Path("corpus0").mkdir()
    Path("corpus0/only.html").write_text("<p>alone</p>")
    assert answer("pagerank corpus0").rows == [(("only.html",), 1)]


@pytest.mark.parametrize(
    "text",
    [
        ",source,target\n0,a,b\n1,b,c\n",
        "from to\n1 a b\n2 b c\n",
        "a -> b\nb -> c\n",
        "page,links_to\na,b\nb,c\n",
        "a,b,1\nb,c\n",
    ],
)
def test_layouts_of_one_chain(text):
    Path("e.txt").write_text(text)
    assert values(answer("pagerank e.txt")) == fractions("400/2169 740/2169 343/723")


@pytest.mark.parametrize("text", ["a b c\nb c\nc a\n", ",a,b\na,0,1\nb,1,0\n", "a,b\nb,c,2\nc,a\n"])
def test_what_is_no_edge_list_is_refused(text):
    Path("e.txt").write_text(text)
    assert "line" in refusal(started(), "pagerank e.txt")


def test_a_control_character_is_no_separator():
    Path("e.txt").write_text("1\t2\n2\x003\n3\t1\n")
    assert "line 2" in refusal(started(), "pagerank e.txt")
