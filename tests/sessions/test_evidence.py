"""Evidence, and whatever else belongs to a model, through edits and files."""

import itertools
import math
import random
import tracemalloc
from fractions import Fraction

import pytest
from support import RandomModel, answer, fractions, refusal, run, started, values, working

from probtui.sessions.views.overview import overview

MOVES = {"sun": fractions("0.7 0.3"), "rain": fractions("0.2 0.8")}
SEEN = {"sun": {"yes": Fraction(1, 10), "no": Fraction(9, 10)}, "rain": {"yes": Fraction(4, 5), "no": Fraction(1, 5)}}


def sky(start):
    return started(
        "var W[t] in {sun, rain}",
        "var U[t] in {yes, no}",
        f"P(W_{start}) = <0.6, 0.4>",
        "P(W_t | W_{t-1}) = <<0.7, 0.3>, <0.2, 0.8>>",
        "P(U[t] | W[t]) = <<0.1, 0.9>, <0.8, 0.2>>",
    )


def path_weights(start, last, seen):
    """P(path, observations) for every path, by brute force."""
    weights = {}
    for path in itertools.product(MOVES, repeat=last - start + 1):
        weight = Fraction(3 if path[0] == "sun" else 2, 5)
        weight *= math.prod(MOVES[before][after == "rain"] for before, after in itertools.pairwise(path))
        weights[path] = weight * math.prod(SEEN[path[time - start]][state] for time, state in seen.items())
    return weights


def chance_of_sun(start, time, seen):
    weights = path_weights(start, max([time, *seen]), seen)
    return sum(weight for path, weight in weights.items() if path[time - start] == "sun") / sum(weights.values())


@pytest.mark.parametrize("start", [0, 1, 2020])
def test_time_starts_at_the_first_table(start):
    session, seen = sky(start), {start + 1: "yes", start + 2: "no"}
    run(session, f"observe U[{start + 1}..] = [yes, no]", "var Later[t]")
    for time in range(start, start + 5):
        expected = chance_of_sun(start, time, seen)
        assert run(session, f"P(W_{time}=sun)").value == expected
        assert run(session, f"smooth W[{time}]")[str(time), "sun"] == expected
    assert run(session, "filter W").rows[0] == ((str(start), "sun"), Fraction(3, 5))
    assert values(run(session, f"predict W[{start + 6}]"))[0] == chance_of_sun(start, start + 6, seen)
    assert f"Time {start + 2}" in working(run(session, "filter W"))
    assert run(session, "write m.prob", "load m.prob", f"P(W[{start}]=sun)").value == Fraction(3, 5)
    assert "names no table" in refusal(session, f"P(W[{start + 1}]) = uniform")
    assert len(run(session, "forget Later[t]", "P(Later[t]) = uniform", "sample steps=4 seed=1").columns) == 12


def test_a_time_before_the_start_is_refused():
    for line in ("P(W[0])", "observe U[0..] = [yes]", "observe U₀=yes", "filter W[0]", "viterbi W from=0"):
        assert "1" in refusal(sky(1), line)


@pytest.mark.parametrize(("option", "first"), [("", 2), ("from=0", 0), ("from=3", 3)])
def test_the_best_path_sums_out_the_times_before_it(option, first):
    totals = {}
    for path, weight in path_weights(0, 4, {2: "yes", 3: "no", 4: "yes"}).items():
        totals[path[first:]] = totals.get(path[first:], 0) + weight
    best = max(totals, key=totals.get)
    result = run(sky(0), "observe U[2..] = [yes, no, yes]", f"viterbi W {option}")
    assert result.rows == [(best, totals[best] / sum(totals.values()))]
    working(result)


@pytest.mark.parametrize("offset", [0, 500])
@pytest.mark.parametrize("seed", range(6))
def test_observing_and_retracting_touch_only_the_times_named(seed, offset):
    rng, session, seen = random.Random(seed), sky(0), {}
    for _ in range(12):
        first, length = offset + rng.randrange(6), rng.randint(1, 3)
        states = [rng.choice(["yes", "no"]) for _ in range(length)]
        kind = rng.randrange(6)
        stop = {0: first + 1, 1: first + length, 2: 10**6}[kind % 3]
        times = {0: f"{first}", 1: f"{first}..{stop - 1}", 2: f"{first}.."}[kind % 3]
        kept = {time: state for time, state in seen.items() if not first <= time < stop}
        if kind < 3:
            run(session, f"observe U[{times}] = " + (f"[{', '.join(states)}]" if kind else states[0]))
            kept |= dict(zip(range(first, stop), states))
        else:
            assert session.run(f"retract U[{times}]").ok == (kept != seen)
        seen = kept
        assert {str(event) for event in session.state.evidence} == {f"U[{t}]={state}" for t, state in seen.items()}
    conditions = "".join(f", U[{time}]={state}" for time, state in seen.items()).replace(",", " |", 1)
    asked = run(sky(0), f"P(W[{offset + 3}]=sun, W[0] in {{sun, rain}}{conditions})").value
    assert float(run(session, f"P(W[{offset + 3}]=sun)").value) == pytest.approx(float(asked))


def test_far_times_can_be_compared():
    assert float(run(sky(0), "P(W[500] = W[499])").value) == pytest.approx(0.4 * 0.7 + 0.6 * 0.8)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("viterbi W ahead=3", "ahead"),
        ("viterbi W[2]", "from="),
        ("stationary W[2]", "whole variable"),
        ("predict W[1]", "not after"),
        ("predict W[9] ahead=2", "already gives"),
        ("filter W | U[0]=no", "impossible"),
        ("observe U[0..1] = [yes, no], U[1]=yes", "twice"),
        ("observe U[5]=yes, U[5]=no", "impossible"),
        ("retract U[0]=no", "not observed"),
    ],
)
def test_nothing_typed_about_time_is_ignored(line, said):
    session = sky(0)
    run(session, "observe U[0..] = [yes, yes, no]")
    assert said in refusal(session, line)


@pytest.mark.parametrize("time", [3, 900])
def test_an_impossible_observation_is_refused_at_any_length(time):
    session = started("var X[t]", "P(X[0]) = uniform", "X[t] := not X[t-1]", f"observe X[{time}]=true")
    assert "impossible" in refusal(session, f"observe X[{time + 1}]=true")
    assert run(session, f"observe X[{time + 2}]=true").ok


@pytest.mark.parametrize("seed", range(30))
def test_observations_are_refused_exactly_when_impossible(seed):
    model = RandomModel(seed, size=6)
    session, seen = model.session(), {}
    for _ in range(12):
        name = model.random.choice(model.names)
        wanted = {**seen, name: model.random.randrange(model.sizes[name])}
        is_possible = model.weight(lambda world, wanted=wanted: wanted.items() <= world.items()) > 0
        assert session.run(f"observe {name}=s{wanted[name]}").ok == is_possible
        seen = wanted if is_possible else seen


def test_a_noisy_or_in_time_stays_small():
    causes = [f"C{number}[t]" for number in range(40)]
    lines = [f"var F[t], {', '.join(causes)}", *(f"P({cause}) = uniform" for cause in causes)]
    lines.append(f"P(F[t] | {', '.join(causes)}) = noisy_or({', '.join(['0.1'] * 40)})")
    assert answer(*lines, "P(F[3]=false)").value == Fraction(19, 20) ** 40


def test_losses_and_factors_follow_their_states():
    session = started("load train", "loss walk | Rain = <0, 2, 10>", "loss taxi = 3", "factor f = P(Rain)")
    run(session, "var Rain in {heavy, light, none}", "P(Rain) = <0.1, 0.2, 0.7>")
    for lines in ([], ["write m.prob", "load m.prob"]):
        assert run(session, *lines, "decide")["walk"] == Fraction(7, 5)
        assert values(run(session, "factor g = f * P(Rain)")) == fractions("0.01 0.04 0.49")
    run(session, "var Rain in {dry, wet, snow}", "P(Rain) = uniform")
    for line in ("decide", "factor h = f * P(Rain)", "write n.prob"):
        assert "states of Rain have changed" in refusal(session, line)


def test_a_family_is_written_with_its_traits():
    assert answer("heredity family0", "write f.prob", "new", "load f.prob", "P(James.gene=1)").value == Fraction(24, 47)


@pytest.mark.parametrize("method", ["prior", "rejection", "weighting", "gibbs"])
def test_no_estimate_claims_to_have_no_error(method):
    result = answer("var A", "P(a) = 1e-9", f"P(A) using {method} n=100 seed=1").to_json()
    assert all(0.005 < error < 0.02 for error in result["standard_errors"])


def test_typed_rows_share_their_memory():
    lines = ["var A, B in 1..35", "var C", *(f"P(c | A={a}, B={b}) = 0.3" for a in range(1, 36) for b in range(1, 36))]
    session, states = started(), []
    tracemalloc.start()
    for line in lines:
        run(session, line)
        states.append(session.state)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6  # a copy of the rows for each state would take 50 MB
    assert run(session, "P(c | A=7, B=35)").value == Fraction(3, 10)


def test_twelve_chained_facts():
    names = "abcdefghijkl"
    session = started("given P(a) = 1/2", *(f"given P({y} | {x}) = 0.99" for x, y in itertools.pairwise(names)))
    # P(k) is at least 0.99 ** 10 / 2. Of that, 99% is inside l, and 1% outside.
    low, high = values(run(session, "P(l)"))
    assert low == Fraction(99, 100) ** 11 / 2
    assert 1 - high == Fraction(1, 100) * Fraction(99, 100) ** 10 / 2


def test_the_hint_for_open_facts_asks_only_for_what_is_unknown():
    session = started("var a, b, c, d, e, f, g, h, i", "given P(b) = 0.4")
    assert run(session, "P(a | b)").notes[1] == "It would take P(a=true, b=true) to fix it."


def test_the_panes_count_the_whole_of_a_long_sequence():
    session = sky(0)
    run(session, f"observe U[0..] = [{', '.join(['yes'] * 400 + ['no'] * 100)}]")
    shown = overview(session.state, "float")
    assert shown.posteriors["W[399]"] == pytest.approx(values(run(session, "P(W[399])")))
    assert shown.later == ["U[400..499]"]
