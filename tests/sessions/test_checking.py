import itertools
import math
import random
import statistics
from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, cli, refusal, started

ASSIGNMENT = "Lily.gene=0, James.gene=2, Harry.gene=1, Harry.trait=false"
KNOWN = "James.trait=true, Lily.trait=false"


def verdict(*lines):
    result = answer(*lines).to_json()
    return result["holds"] or result["mistake"]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("P(heavy, delayed) = 0.1", "too-coarse"),
        ("P(heavy, delayed) = 0.05", "too-coarse"),
        ("P(heavy, delayed) = 5%", "too-coarse"),
        ("P(heavy, delayed, yes) = 0.0", "too-coarse"),
        ("P(heavy, delayed) = 0.0", None),
        ("P(Rain | delayed) = <0.5, 0.3, 0.2>", "too-coarse"),
        ("P(heavy) = 0.1", True),
        ("P(heavy, delayed) = 5.1%", True),
        ("P(heavy | delayed) = 0.23943661971830987", True),
        ("P(heavy) - P(delayed) = -0.11", True),
    ],
)
def test_digits(claim, expected):
    assert verdict("load train", f"check {claim}") == expected


@pytest.mark.parametrize(
    ("setup", "claim"),
    [
        ("heredity family0", f"joint({ASSIGNMENT}, James.trait, ¬Lily.trait) = 0.0026643247488"),
        ("heredity family0", f"P({ASSIGNMENT}, {KNOWN}) = 0.0026643247488000003"),
        ("heredity family0", f"P({ASSIGNMENT}) = 0.0026643247488"),
        ("heredity family1", "P(Charlie.gene=2, Ron.gene=2) = 0.0004"),
        ("pagerank corpus0", "PR(1.html) = 0.2202"),
        ("pagerank corpus0", "PR(1.html) = 0.2198"),
        ("pagerank corpus0", "PR(1.html) = 0.2205"),
        ("pagerank corpus0 tolerance=0.001", "PR(2.html) = 0.4289"),
    ],
)
def test_the_courses_own_figures_get_no_cross(setup, claim):
    result = answer(setup, f"check {claim}")
    assert result.holds
    assert "✕" not in repr(result)
    assert claim.startswith("joint") or repr(result).startswith("✓ That is what CS50's")


def test_a_rank_outside_the_tolerance_is_wrong():
    assert verdict("pagerank corpus0", "check PR(1.html) = 0.2300") is None
    assert verdict("pagerank corpus0", "check PR(2.html) = 0.5688") == "not-converged"
    assert verdict("pagerank corpus0 rounds=2", "check PR(2.html) = 0.5688") == "stopped-early"
    assert "one page" in refusal(started("pagerank corpus0"), "check PR(1.html | 2.html) = 0.22")


@pytest.mark.parametrize("repeated", [[0, 1], [2], [0, 1, 2]])
def test_a_prior_multiplied_in_twice_is_named(repeated):
    prior, trait, passes = (0.96, 0.03, 0.01), (0.01, 0.56, 0.65), (0.01, 0.5, 0.99)
    totals = [0, 0, 0]
    for genes in itertools.product(range(3), repeat=3):
        lily, james, harry = genes
        m, f = passes[lily], passes[james]
        weight = prior[lily] * (1 - trait[lily]) * prior[james] * trait[james]
        weight *= ((1 - m) * (1 - f), m * (1 - f) + (1 - m) * f, m * f)[harry]
        totals[harry] += weight * math.prod(prior[genes[person]] for person in repeated)
    assert verdict("heredity family0", f"check P(Harry.gene=0) = {totals[0] / sum(totals):.4f}") == "prior-twice"


def test_a_joint_with_the_childs_prior_in_it_is_named():
    wrong = float(Fraction("0.0026643247488") * Fraction(3, 100))
    assert verdict("heredity family0", f"check joint({ASSIGNMENT}, {KNOWN}) = {wrong}") == "prior-twice"


def test_a_rank_that_the_first_release_marked_wrong_still_replays():
    lines = ["# probtui session, format 1", "pagerank corpus0", "check PR(1.html) = 0.2202", "#> does not hold"]
    Path("old.prob").write_text("\n".join([*lines, "#> = 1429/6498  (0.2199)"]))
    assert cli("replay", "old.prob").returncode == 0
    started("load old.prob", "save new.prob")
    assert "#> holds for CS50's program" in Path("new.prob").read_text()


SCREENING = ["var D, T", "P(d) = 0.01", "P(T | D) = <0.9, 0.1, 0.1, 0.9>"]


def test_bare_true_false_variables_and_one_number_are_events():
    result = answer(*SCREENING, "check P(D|T) = 0.083")
    assert (result.holds, result.query) == (True, "P(D=true | T=true)")
    assert "takes D and T to be true" in result.notes[-1]
    assert verdict(*SCREENING, "check P(D|T) = 0.90") == "reversed"
    assert verdict(*SCREENING, "check P(D | do(T)) = 0.083") == "conditioned-not-intervened"


def test_other_bare_variables_still_range_over_their_states():
    result = answer(*SCREENING, "check P(D | t) = <0.083, 0.917>")
    assert (result.holds, len(result.notes)) == (True, 1)
    assert "give each condition a state" in refusal(started(*SCREENING), "check P(D|T) = <0.083, 0.917>")
    assert "3 numbers, not 1" in refusal(started("load train"), "check P(Rain) = 0.7")
    assert "give each condition a state" in refusal(started("load train"), "check P(heavy | do(Train)) = 0.1")


@pytest.mark.parametrize(
    ("claim", "may_be_sampled"),
    [("0.2223", True), ("0.2400", False), ("0.22234", False), ("0.2223 rounds=2", False), ("0.23", False)],
)
def test_a_rank_within_the_surfers_error_may_be_sampled(claim, may_be_sampled):
    result = answer("pagerank corpus0", f"check PR(1.html) = {claim}")
    assert not result.holds
    assert ("may be a sampled figure" in result.notes[0]) == may_be_sampled


def test_the_surfers_standard_error_is_that_of_a_simulation():
    links, chance, clicks = {1: [2], 2: [1, 3], 3: [2, 4], 4: [2]}, random.Random(1), 400
    page, shares = 1, []
    for _ in range(300):
        visits = 0
        for _ in range(clicks):
            page = chance.choice(links[page] if chance.random() < 0.85 else list(links))
            visits += page == 2
        shares.append(visits / clicks)
    note = answer("pagerank corpus0", "check PR(2.html) = 0.4303").notes[0]
    simulated = statistics.stdev(shares) * math.sqrt(clicks / 10_000)
    assert float(note.split()[-2]) == pytest.approx(simulated, rel=0.15)


def test_rounds_are_only_for_a_rank():
    assert "only for a page's rank" in refusal(started("load train"), "check P(heavy) = 0.1 rounds=2")
