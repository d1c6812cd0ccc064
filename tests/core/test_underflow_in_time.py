"""Long chains in floats, beside the plain recursions in numbers that cannot underflow."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import probtui

LENGTH = 2400
READINGS = [["0.9", "0.1", "0"], ["0.1", "0.8", "0.1"], ["0.4", "0.3", "0.3"]]  # for each state, taken in turn
MOVES = {
    "dense": [["0.5", "0.3", "0.2"], ["0.1", "0.6", "0.3"], ["0.3", "0.3", "0.4"]],
    "left to right": [["0.99", "0.01", "0"], ["0", "0.9", "0.1"], ["0", "0", "1"]],
    "ring": [["0.5", "0.5", "0"], ["0", "0.5", "0.5"], ["0.5", "0", "0.5"]],
    "still": np.identity(3, dtype=int).astype(str).tolist(),
    "wide and still": np.identity(40, dtype=int).astype(str).tolist(),
}
EVIDENCE = {
    "mixed": np.random.default_rng(0).integers(2, size=LENGTH).tolist(),
    "steady": [1] * LENGTH,
    "gap": [0] * 300 + [None] * 1800 + [1] * 300,
    "reversal": [1] * 1000 + [0] * 1400,  # the first state falls behind by 1e-900, and then wins
    "detour": [1] * 700 + [0] * 1400 + [1] * 300,
    "ruled out": [0] * (LENGTH - 1) + [2],  # only states that were left far behind remain
}


def session_with(moves, seen, arithmetic="float"):
    size, session = len(moves), probtui.Session()
    lines = [f"var X[t] in {{{', '.join(f's{state}' for state in range(size))}}}", "var E[t] in {e0, e1, e2}"]
    lines.append(f"P(X[0]) = [{', '.join([f'1/{size}'] * size)}]")
    for state, row in enumerate(moves):
        lines.append(f"P(X[t] | X[t-1]=s{state}) = [{', '.join(row)}]")
        lines.append(f"P(E[t] | X[t]=s{state}) = [{', '.join(READINGS[state % 3])}]")
    lines.append(f"observe E[0..] = [{', '.join('?' if each is None else f'e{each}' for each in seen)}]")
    for line in (*lines, f"set arithmetic {arithmetic}"):
        session.run(line).raise_if_failed()
    return session


def tables(moves, seen, number):
    numbers = np.vectorize(number, otypes=[object])
    readings = numbers([READINGS[state % 3] for state in range(len(moves))]).T
    return numbers(moves), [1 if each is None else readings[each] for each in seen]


def smoothed(moves, seen, number):
    transition, likelihoods = tables(moves, seen, number)
    ones = np.full(len(moves), number(1))
    filtered, later = [ones * likelihoods[0]], [ones]
    for forwards, backwards in zip(likelihoods[1:], likelihoods[::-1]):
        filtered.append(filtered[-1] @ transition * forwards)
        later.append(transition @ (later[-1] * backwards))
    joint = np.array(filtered) * np.array(later[::-1])
    return (joint / joint.sum(axis=1, keepdims=True)).astype(float)


@pytest.mark.parametrize("evidence", EVIDENCE)
@pytest.mark.parametrize("model", ["dense", "left to right", "ring", "still"])
def test_smoothing_is_right_in_every_belief_that_a_float_can_hold(model, evidence):
    moves, seen = MOVES[model], EVIDENCE[evidence]
    found = session_with(moves, seen).run("smooth X").to_numpy()
    np.testing.assert_allclose(found, smoothed(moves, seen, Decimal), rtol=1e-9, atol=1e-320)


@pytest.mark.parametrize("evidence", ["mixed", "reversal"])
def test_many_states_that_never_mix_share_the_beliefs_of_three(evidence):
    seen = EVIDENCE[evidence]
    alike = smoothed(MOVES["still"], seen, Decimal)[:, np.arange(40) % 3]
    found = session_with(MOVES["wide and still"], seen).run("smooth X").to_numpy()
    np.testing.assert_allclose(found, alike / alike.sum(axis=1, keepdims=True), rtol=1e-9, atol=1e-320)


@pytest.mark.parametrize("model", ["left to right", "ring", "still"])
def test_a_short_chain_in_floats_has_the_zeros_of_the_fractions(model):
    seen = [0, 1, None, 2, 0, 0, 1]
    found = session_with(MOVES[model], seen).run("smooth X").to_numpy()
    np.testing.assert_allclose(found, smoothed(MOVES[model], seen, Fraction), rtol=1e-13, atol=0)


@pytest.mark.parametrize("evidence", EVIDENCE)
@pytest.mark.parametrize("model", ["dense", "left to right", "ring", "still"])
def test_the_best_path_has_the_largest_weight(model, evidence):
    moves, seen = MOVES[model], EVIDENCE[evidence]
    transition, likelihoods = tables(moves, seen, Decimal)
    best = total = np.full(3, Decimal(1)) * likelihoods[0]
    for likelihood in likelihoods[1:]:
        best, total = (best[:, None] * transition).max(axis=0) * likelihood, total @ transition * likelihood
    result = session_with(moves, seen).run("viterbi X")
    path = result.to_numpy()[:, 0]
    weight = np.prod(transition[path[:-1], path[1:]])
    for state, likelihood in zip(path, likelihoods):
        weight *= np.broadcast_to(likelihood, 3)[state]
    assert float(weight / best.max()) == pytest.approx(1)
    assert float(Decimal(result.value) * total.sum() / weight) == pytest.approx(1)
    assert result.rows[0].key == tuple(f"s{state}" for state in path)


@pytest.mark.parametrize("command", ["smooth", "viterbi"])
def test_a_path_that_only_an_impossible_move_could_give_is_refused(command):
    session = session_with(MOVES["left to right"], [1] * LENGTH)
    result = session.run(f"{command} X | X[1500]=s2, X[1600]=s0")
    assert "impossible from step 1600" in result.error.message


def test_a_best_path_that_was_never_shown_can_be_pickled():
    session = session_with(MOVES["dense"], EVIDENCE["mixed"])
    copied, result = pickle.loads(pickle.dumps(session.run("viterbi X"))), session.run("viterbi X")
    assert (copied.rows, copied.columns, copied.notes) == (result.rows, result.columns, result.notes)
    assert copied.to_numpy().tolist() == result.to_numpy().tolist()
