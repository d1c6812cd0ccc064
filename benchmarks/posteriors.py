"""Every posterior, with five new observed leaves for each call, beside the better of pyAgrum's two best engines.

Warm: the median call after one warm-up, reading every result. Cold: load the file, plan, and give the first answer.
"""

import os
import random
from statistics import geometric_mean

import numpy as np
import pyagrum as gum

import probtui
from benchmarks.timing import header, network_file, row, seconds
from probtui.core.inference.plan import make_plan

NETWORKS = (
    "cancer earthquake survey asia sachs alarm insurance win95pts hailfinder hepar2 andes pigs water pathfinder munin2 "
    "munin barley mildew diabetes"
)
GENERATED = {"random100": (100, 140), "random300": (300, 330)}
ENGINES = (gum.LazyPropagation, gum.ShaferShenoyInference)
OBSERVED_LEAVES = 5
# Slow cases are repeated less often.
LARGE_FILE_BYTES = 400_000
SLOW_SECONDS = 0.2
MOST_REPEATS = 51


def bayes_net(path):
    """The network with its tables, which the benchmarks read to make their evidence."""
    session = probtui.Session()
    session.load(path).raise_if_failed()
    return session.state.network


def evidence_sets(network, count, seed=0):
    """The leaves' states in worlds drawn from the network, so that the evidence is possible."""
    rng = random.Random(seed)
    leaves = [name for name, children in network.children.items() if not children]
    for _ in range(count):
        world = {}
        for table in network.ancestral(network.tables):
            chances = table.cells.floats[tuple(world[parent] for parent in table.scope[:-1])]
            world[table.name] = rng.choices(range(len(chances)), chances)[0]
        observed = rng.sample(leaves, min(OBSERVED_LEAVES, len(leaves)))
        yield {name: network[name].variable.states[world[name]] for name in observed}


def ours(network, evidence):
    return [list(posterior.values()) for posterior in network.posteriors(evidence).values()]


def theirs(engine, network, evidence):
    engine.setEvidence({name: network[name].variable.states.index(state) for name, state in evidence.items()})
    engine.makeInference()
    return [engine.posterior(name).tolist() for name in network.tables]


def generated(name, scratch):
    gum.initRandom(1)
    nodes, arcs = GENERATED[name]
    path = str(scratch / f"{name}.bif")
    gum.saveBN(gum.randomBN(n=nodes, ratio_arc=arcs / nodes, domain_size=3), path)
    return path


def compare(path):
    network, our_model, their_model = bayes_net(path), probtui.load(path), gum.loadBN(path)
    first, *rest = evidence_sets(network, 4 if os.path.getsize(path) > LARGE_FILE_BYTES else 21)

    def warm(answer):
        answer(first)
        pending = iter(rest)
        return seconds(lambda: answer(next(pending)), len(rest))

    def our_start():
        make_plan.cache_clear()
        ours(probtui.load(path), first)

    engines = [kind(their_model) for kind in ENGINES]
    peers = [warm(lambda evidence, engine=engine: theirs(engine, network, evidence)) for engine in engines]
    mine = warm(lambda evidence: ours(our_model, evidence))
    # pyAgrum reads a file's numbers in single precision.
    expected = np.concatenate(theirs(engines[0], network, rest[-1]))
    assert np.allclose(np.concatenate(ours(our_model, rest[-1])), expected, rtol=0, atol=1e-4)
    repeats = max(1, min(MOST_REPEATS, int(SLOW_SECONDS / min(peers))))
    cold = min(seconds(lambda kind=kind: theirs(kind(gum.loadBN(path)), network, first), repeats) for kind in ENGINES)
    return mine, min(peers), seconds(our_start, repeats), cold


def main(scratch):
    header("network", "warm ms", "pyAgrum ms", "ratio", "cold ms", "pyAgrum ms", "ratio")
    ratios = []
    for name in os.environ.get("ONLY_NETWORKS", "").split() or [*NETWORKS.split(), *GENERATED]:
        path = generated(name, scratch) if name in GENERATED else network_file(name, scratch)
        mine, peer, my_start, peer_start = compare(path)
        ratios.append((peer / mine, peer_start / my_start))
        row(name, mine * 1e3, peer * 1e3, ratios[-1][0], my_start * 1e3, peer_start * 1e3, ratios[-1][1])
    warm, cold = (geometric_mean(column) for column in zip(*ratios))
    row("geometric mean", "", "", warm, "", "", cold)
