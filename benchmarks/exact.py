"""One exact fraction with five observations on each network, beside Lea on `child`; and the two densest networks."""

import os
import sys
from fractions import Fraction
from pathlib import Path

import lea
import numpy as np

import probtui
from benchmarks.posteriors import bayes_net, evidence_sets
from benchmarks.timing import header, network_file, output, row, seconds

DENSE = """
import re, sys, time, probtui
network = probtui.load(sys.argv[1])
start = time.perf_counter()
network.posteriors(dict(zip(sys.argv[2::2], sys.argv[3::2])))
print(time.perf_counter() - start, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""


def with_lea(network, target, evidence):
    made = {}
    for table in network.ancestral(network.tables):
        rows = {
            tuple(parent.states[state] for parent, state in zip(table.parents, index)): lea.pmf(
                dict(zip(table.variable.states, table.cells.row(index))), prob_type=-1
            )
            for index in np.ndindex(table.shape[:-1])
        }
        made[table.name] = (
            lea.joint(*(made[name] for name in table.scope[:-1])).switch(rows) if table.parents else rows[()]
        )
    return made[target].given(*(made[name] == state for name, state in evidence.items())).pmf_dict()


def one_fraction(path):
    """A row of the table: milliseconds here and, for `child`, Lea's and the ratio."""
    session = probtui.Session()
    session.load(path)
    session.run("set arithmetic exact")
    network = session.state.network
    (evidence,) = evidence_sets(network, 1)
    target = [name for name in network.tables if name not in evidence][len(network) // 4]
    given = ", ".join(f'"{name}"="{state}"' for name, state in evidence.items())

    results = []
    mine = seconds(lambda: results.append(session.run(f'P("{target}" | {given})')), 1)
    if not results[0].ok:
        return mine * 1e3, "refused", ""
    if path.name != "child.bif.gz":
        return mine * 1e3, "", ""
    theirs = seconds(lambda: results.append(with_lea(network, target, evidence)), 1)
    assert all(results[0][state] == Fraction(value) for state, value in results[1].items())
    return mine * 1e3, theirs * 1e3, theirs / mine


def main(scratch):
    header("network", "exact ms", "Lea ms", "ratio")
    for path in sorted(Path(os.environ["NETWORKS"]).glob("*.bif.gz")):
        row(path.name.partition(".")[0], *one_fraction(path))
    header("every posterior of", "seconds, with planning", "peak MB")
    for name in ("link", "munin1"):
        path = network_file(name, scratch)
        (evidence,) = evidence_sets(bayes_net(path), 1)
        arguments = [word for observation in evidence.items() for word in observation]
        took, peak = output(sys.executable, "-c", DENSE, path, *arguments).split()
        row(name, float(took), peak)
