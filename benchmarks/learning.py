"""A million rows sampled from `alarm` (37 columns), from the file to the network, beside pyAgrum and pgmpy."""

import multiprocessing
import os
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pyagrum as gum
from pgmpy.causal_discovery import HillClimbSearch
from pgmpy.models import DiscreteBayesianNetwork

import probtui
from benchmarks.timing import header, network_file, row, seconds
from probtui.core.learning.counting import counted_table

CAP = 60  # seconds; a peer that takes longer is stopped, and counted at this
REPEATS = {"counts": 5, "hill-climb": 1}  # the peers take most of a minute to climb
EM_ROUNDS = 2  # pyAgrum takes many seconds for each
EM_SMOOTHING = 0.001  # with much more the likelihood can fall, and pyAgrum then stops early


def capped(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    took = seconds(lambda: child.join(CAP), 1)
    assert child.exitcode in (0, None)
    child.kill()
    return took


def check_agreement(tables, learned, tolerance):
    for table in tables:
        peer = learned.cpt(table.name).reorganize(list(reversed(table.scope))).toarray()
        assert np.allclose(table.cells.floats, peer, rtol=1e-5, atol=tolerance), table.name


def em(scratch):
    """As many rounds from the same tables, on 10,000 rows with a fifth of the cells missing."""
    source, path, session = network_file("alarm", scratch), str(scratch / "gaps.csv"), probtui.Session()
    session.load(source)
    session.run(f"sample n=10000 seed=1 to {path}").raise_if_failed()
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows.mask(np.random.default_rng(1).random(rows.shape) < 0.2, "?").to_csv(path, index=False)
    model, learned = gum.loadBN(source), []

    def agrum():
        learner = gum.BNLearner(path, model, ["?"])
        learner.useSmoothingPrior(EM_SMOOTHING)
        learner.useEMWithDiffCriterion(1e-300, 0.0)
        learner.EMsetMaxIter(EM_ROUNDS)
        learned.append(learner.learnParameters(model))
        assert learner.EMnbrIterations() == EM_ROUNDS

    line = f"learn {path} using em rounds={EM_ROUNDS} smoothing={EM_SMOOTHING}"
    mine = seconds(lambda: session.run(line).raise_if_failed(), 1)
    theirs = seconds(agrum, 1)
    check_agreement(session.state.network, learned[0], 1e-4)
    header("", "probtui s", "pyAgrum s", "ratio")
    row(f"{EM_ROUNDS} rounds of EM", mine, theirs, theirs / mine)


def main(scratch):
    counts(scratch)
    em(scratch)


def counts(scratch):
    source, path, session = network_file("alarm", scratch), str(scratch / "rows.csv"), probtui.Session()
    session.load(source)
    session.run(f"sample n={os.environ.get('ROWS', 1_000_000)} seed=1 to {path}").raise_if_failed()
    arrows = [(parent, name) for name, parents in session.state.network.graph.items() for parent in parents]
    model, graph = gum.loadBN(source), session.state.network.graph

    def frame():
        return pd.read_csv(path, dtype="category")

    def agrum_counts():
        learner = gum.BNLearner(path, model)
        learner.useSmoothingPrior(1)
        return learner.learnParameters(model.dag())

    def agrum_climb():
        learner = gum.BNLearner(path)
        learner.useGreedyHillClimbing().useScoreBIC().useSmoothingPrior(1e-9)
        learner.learnBN()

    session.run(f"learn {path} using counts smoothing=1").raise_if_failed()
    counted = session.state.network
    peers = {
        "counts": (agrum_counts, lambda: DiscreteBayesianNetwork(arrows).fit(frame())),
        "hill-climb": (
            agrum_climb,
            lambda: HillClimbSearch(scoring_method="bic-d", show_progress=False).fit(
                frame().apply(lambda column: column.cat.codes).astype("category")
            ),
        ),
    }
    header("", "probtui s", "pyAgrum s", "pgmpy s", "ratio to the faster")
    for method, others in peers.items():
        line, repeats = f"learn {path} using {method}", REPEATS[method]
        mine = seconds(lambda line=line: session.run(line).raise_if_failed(), repeats)
        theirs = [statistics.median(capped(other) for _ in range(repeats)) for other in others]
        row(method, mine, *(took if took < CAP else f"over {CAP}" for took in theirs), min(theirs) / mine)
    check_agreement(counted, agrum_counts(), 1e-9)  # only now: a process that is forked after pyAgrum has learned hangs
    data, loaded, learner = session.state.model.data, frame(), gum.BNLearner(path, model)
    learner.useSmoothingPrior(1)
    mine = seconds(lambda: [counted_table(data, [*graph[name], name], Fraction(1), {}) for name in graph], 1)
    theirs = [
        seconds(lambda: learner.learnParameters(model.dag()), 1),
        seconds(lambda: DiscreteBayesianNetwork(arrows).fit(loaded), 1),
    ]
    row("counts, with the file already read", mine, *theirs, min(theirs) / mine)
