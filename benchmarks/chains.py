"""Long hidden Markov models, beside hmmlearn: inside one process, and from a file of observations to JSON."""

import json
import sys

import numpy as np
from hmmlearn.hmm import CategoricalHMM

import probtui
from benchmarks.timing import PROBTUI, header, output, process, row, seconds

SYMBOLS = 4
STEPS = 100_000
CASES = (*(("dense", size) for size in (2, 5, 10, 20, 50)), ("ring", 10), ("left to right", 10))
WEATHER = """
import json, sys, numpy as np
from hmmlearn.hmm import CategoricalHMM
model = CategoricalHMM(2)
model.startprob_ = np.array([0.5, 0.5])
model.transmat_, model.emissionprob_ = np.array([[0.8, 0.2], [0.3, 0.7]]), np.array([[0.2, 0.8], [0.9, 0.1]])
seen = np.array([[word == "no"] for word in open(path).read().split()], dtype=int)
"""
WORK = {"smooth": "model.predict_proba(seen)", "viterbi": "model.decode(seen)[1]"}


def main(scratch):
    smoothing, decoding = ("smooth ms", "ratio", "ratio to scaling"), ("viterbi ms", "ratio", "shown ms")
    header("model", "states", *smoothing, *decoding, "observe ms")
    for case in CASES:
        row(*case, *in_one_process(scratch, *case))
    whole_processes(scratch)


def random_rows(rng, is_allowed):
    """In millionths, so that both sides read the same numbers."""
    return np.array([rng.multinomial(10**6, chances(rng, allowed)) for allowed in is_allowed]) / 10**6


def chances(rng, allowed):
    weights = (rng.random(len(allowed)) + 0.05) * allowed
    return weights / weights.sum()


def models(kind, size):
    """The same one in a session and in hmmlearn."""
    rng, peer = np.random.default_rng(size), CategoricalHMM(size)
    ring = np.eye(size) + np.roll(np.eye(size), 1, axis=1)
    moves = {"dense": np.ones((size, size)), "ring": ring, "left to right": np.triu(ring)}[kind]
    peer.transmat_, peer.emissionprob_ = random_rows(rng, moves), random_rows(rng, np.ones((size, SYMBOLS)))
    (peer.startprob_,) = random_rows(rng, np.ones((1, size)))

    def typed(chances):
        return f"[{', '.join(f'{chance:.6f}' for chance in chances)}]"

    states = [f"s{state}" for state in range(size)]
    lines = [f"var X[t] in {{{', '.join(states)}}}", "var E[t] in {e0, e1, e2, e3}"]
    lines.append(f"P(X[0]) = {typed(peer.startprob_)}")
    for state, move, reading in zip(states, peer.transmat_, peer.emissionprob_):
        lines += [f"P(X[t] | X[t-1]={state}) = {typed(move)}", f"P(E[t] | X[t]={state}) = {typed(reading)}"]
    session = probtui.Session()
    for line in lines:
        session.run(line).raise_if_failed()
    return session, peer


def in_one_process(scratch, kind, size):
    """The evidence stands; each side then gives its array. hmmlearn works in logarithms unless told to scale.

    To show a best path also takes its probability given the evidence, and a comparison with smoothing.
    """
    session, peer = models(kind, size)
    seen, path = np.random.default_rng(0).integers(SYMBOLS, size=(STEPS, 1)), scratch / "symbols.txt"
    path.write_text("\n".join(f"e{symbol}" for symbol in seen[:, 0]))
    observing = seconds(lambda: session.run(f"observe E[0..] from {path}").raise_if_failed(), 1)

    def smooth():
        return session.run("smooth X").to_numpy()

    def viterbi():
        return session.run("viterbi X").to_numpy()

    assert np.allclose(smooth(), peer.predict_proba(seen), rtol=0, atol=1e-7)
    best = viterbi()[:, 0]
    factors = [peer.startprob_[best[:1]], peer.transmat_[best[:-1], best[1:]], peer.emissionprob_[best, seen[:, 0]]]
    assert np.isclose(np.log(np.concatenate(factors)).sum(), peer.decode(seen)[0], rtol=1e-10)  # paths may tie

    smoothing, in_logs = seconds(smooth), seconds(lambda: peer.predict_proba(seen), 3)
    decoding, peer_decoding = seconds(viterbi, 3), seconds(lambda: peer.decode(seen), 3)
    showing = seconds(lambda: repr(session.run("viterbi X")), 3)
    peer.implementation = "scaling"
    with np.errstate(all="ignore"):
        scaled = seconds(lambda: peer.predict_proba(seen))
    smoothing_cells = 1000 * smoothing, in_logs / smoothing, scaled / smoothing
    return *smoothing_cells, 1000 * decoding, peer_decoding / decoding, 1000 * showing, 1000 * observing


def whole_processes(scratch):
    """100,000 steps of the weather model."""
    path = str(scratch / "seen.txt")
    (scratch / "seen.txt").write_text("\n".join(np.random.default_rng(0).choice(["yes", "no"], STEPS)))
    header("", "whole process s", "hmmlearn s", "ratio")
    for command, work in WORK.items():
        ours = (PROBTUI, "ask", "weather", f"observe Umbrella[0..] from {path}", f"{command} Weather", "--json")
        theirs = (sys.executable, "-c", f"path = {path!r}\n{WEATHER}\nprint(json.dumps({work}.tolist()))")
        if command == "smooth":
            found = [entry["value"] for entry in json.loads(output(*ours).splitlines()[-1])["rows"]]
            assert np.allclose(found, np.ravel(json.loads(output(*theirs))), rtol=0, atol=1e-7)
        whole = process(*ours, repeats=3), process(*theirs, repeats=3)
        row(command, *whole, whole[1] / whole[0])
