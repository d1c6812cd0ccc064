"""The working of the samplers, and of PageRank."""

import pytest
from marker import assert_every_equation_holds, marked
from support import answer

QUERIES = {
    "train": "P(Rain | delayed)",
    "burglary": "P(Alarm | j)",
    "student": "P(Intelligence | Letter=l1)",
    "dice": "P(Red | Red + Blue > 9)",
    "weather": "P(Weather[3])",
}


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
@pytest.mark.parametrize("model", QUERIES)
def test_estimates(model, method, snapshot):
    assert marked(f"load {model}", f"{QUERIES[model]} using {method} seed=1") == snapshot


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
def test_given_draws(method, snapshot):
    draws = "[0.95, 0.3, 0.9, 0.2, 0.1, 0.1, 0.1, 0.5, 0.5, 0.95, 0.5, 0.8]"
    assert marked("load train", f"P(Rain | delayed) using {method} draws={draws}") == snapshot


def test_weights_are_tallied_exactly():
    # heavy and no maintenance weighs 0.5; none and maintenance weighs 0.2
    text = marked("load train", "P(heavy | delayed) using weighting draws=[0.95, 0.3, 0.9, 0.2, 0.1, 0.1]")
    assert "(5/10) / (7/10) = 5/7" in text


def test_counts_keep_their_digits():
    text = marked("load train", "P(none) using prior draws=[" + ", ".join(["0.1"] * 8 + ["0.8"] * 8) + "]")
    assert "2/4 = 1/2" in text


def test_the_total_weight_estimates_the_evidence():
    steps = answer("load train", "P(Rain | delayed) using weighting seed=1").answer.working.steps
    (grid,) = next(step for step in steps if step.rule == "Tally").claims
    assert grid.rows[-1][1] / 10_000 == pytest.approx(0.213, abs=0.005)


@pytest.mark.parametrize("size", ["n=7", "n=300"])
@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
@pytest.mark.parametrize("standing", ["do(Maintenance=no)", "observe Train likelihood <1, 3>", "set arithmetic float"])
def test_every_equation_holds(standing, method, size):
    line = f"P(Rain | attend or heavy) using {method} {size} seed=2"
    assert_every_equation_holds(answer("load train", standing, line).steps)


@pytest.mark.parametrize(
    "line", ["pagerank corpus0", "pagerank corpus0 rounds=2", "pagerank corpus0 using sampling seed=1", "sample seed=1"]
)
def test_commands(line, snapshot):
    assert marked("load train", line) == snapshot


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("options", ["", "rounds=1"])
@pytest.mark.parametrize("size", [4, 30])
def test_pagerank_holds_with_dead_ends_weights_and_many_links(tmp_path, size, options, weighted):
    links = [(page, 0) for page in range(2, size)] + [(0, 1), (0, 2), (2, 3)]
    lines = [
        f"p{source},p{target},{source + target}" if weighted else f"p{source},p{target}" for source, target in links
    ]
    path = tmp_path / "links.csv"
    path.write_text("\n".join(["source,target,weight" if weighted else "source,target", *lines]))
    assert_every_equation_holds(answer(f'pagerank "{path}" {options}').steps)
