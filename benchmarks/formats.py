"""Loading large BIF files beside pyAgrum; and whether pyAgrum, pgmpy and probtui read each other's files to the same
tables, on seeded random networks with three parents and unequal numbers of states.
"""

import warnings
from itertools import product

import numpy as np
import pyagrum as gum
from pgmpy import readwrite

import probtui
from benchmarks.timing import header, network_file, row, seconds
from probtui.core.base.words import quoted
from probtui.core.formats.networks import read_network

PGMPY_FORMATS = {"bif": "BIF", "bifxml": "XMLBIF", "net": "NET", "xdsl": "XDSL", "uai": "UAI"}
WRITTEN = ("bif", "bifxml", "net", "xdsl")
SEEDS = range(10)
TOLERANCE = 1e-5  # pyAgrum writes six digits
# Each list names the variables, and the states of each. The last variable is the child of the three before it.
LABELS = {
    "plain": ["Alpha", "Beta", "Gamma", "Delta", "Omega"],
    "spaces": ["a b", "a_b", "a  b", " on time", "very late"],
    "digits": ["0", "1e5", "2nd", "0.5", "-1"],
    "keywords": ["table", "variable", "probability", "node", "default"],
    "keywords 2": ["potential", "data", "states", "network", "property"],
    "keywords 3": ["name", "ID", "node_size", "position", "type"],
    "phrases": ["node A", "variable x", "table 1", "potential gain", "high probability"],
    "punctuation": ['a "b"', "<5 & {x};", "50% (a|b)", "x, y // z", "back\\slash = #1"],
    "Unicode": ["雨", "雪", "café", "Δt", "naïve ☂"],
}


def main(scratch):
    warnings.simplefilter("ignore")
    header("network", "probtui ms", "pyAgrum ms", "ratio")
    for name in ("munin", "diabetes"):
        path = network_file(name, scratch)
        mine = seconds(lambda path=path: probtui.load(path))
        theirs = seconds(lambda path=path: gum.loadBN(path))
        row(name, mine * 1e3, theirs * 1e3, theirs / mine)
    compare_readers(scratch)
    compare_writers(scratch)


def compare_readers(scratch):
    header("probtui writes", "names", "probtui reads", "pyAgrum reads", "pgmpy reads")
    for suffix, kind in product(WRITTEN, LABELS):
        path = scratch / f"ours.{suffix}"
        verdicts = {read: set() for read in (probtui_tables, pyagrum_tables, pgmpy_tables)}
        for seed in SEEDS:
            expected = write_random_network(path, LABELS[kind], seed)
            for read, found in verdicts.items():
                found.add(verdict(expected, read, path))
        row(suffix, kind, *(", ".join(sorted(found)) for found in verdicts.values()))


def compare_writers(scratch):
    header("probtui reads", "from pyAgrum", "from pgmpy")
    source = scratch / "source.bif"
    for suffix in PGMPY_FORMATS:
        path = scratch / f"theirs.{suffix}"
        verdicts = {write: set() for write in (pyagrum_copy, pgmpy_copy)}
        for seed in SEEDS:
            expected = write_random_network(source, LABELS["plain"], seed)
            for write, found in verdicts.items():
                write(source, path)
                found.add(verdict(expected, probtui_tables, path))
        row(suffix, *(", ".join(sorted(found)) for found in verdicts.values()))


def write_random_network(path, labels, seed):
    """Returns the child's table, as `by_size` arranges it."""
    random = np.random.default_rng(seed)
    sizes = [*random.permutation([2, 3, 4]), 5]
    names = [quoted(label) for label in random.permutation(labels)[:4]]
    weights = random.integers(1, 100, sizes)
    table = weights / weights.sum(axis=-1, keepdims=True)
    lines = [f"var {name} in {{{', '.join(map(quoted, labels[:size]))}}}" for name, size in zip(names, sizes)]
    for name, size in zip(names[:3], sizes):
        lines.append(f"P({name}) = <{', '.join(f'1/{size}' for _ in range(size))}>")
    cells = [f"{weight}/{line.sum()}" for line in weights.reshape(-1, 5) for weight in line]
    lines.append(f"P({names[3]} | {', '.join(names[:3])}) = <{', '.join(cells)}>")
    session = probtui.Session()
    for line in [*lines, f"write {path} overwrite"]:
        session.run(line).raise_if_failed()
    return by_size(table)


def by_size(table):
    """The axes in order of length. No two are alike, so tables compare whatever their variables are called."""
    return table.transpose(np.argsort(table.shape))


def verdict(expected, read, path):
    try:
        table = by_size(max(read(path), key=np.size))
    except Exception:
        return "refused"
    return "same" if table.shape == expected.shape and np.allclose(table, expected, atol=TOLERANCE) else "DIFFERENT"


def probtui_tables(path):
    return [table.cells.floats for table in read_network(path).network]


def pyagrum_tables(path):
    network = gum.loadBN(str(path))
    return [network.cpt(node).toarray() for node in network.nodes()]


def pgmpy_tables(path):
    reader = getattr(readwrite, f"{PGMPY_FORMATS[path.suffix[1:]]}Reader")
    return [table.values for table in reader(str(path)).get_model().cpds]


def pyagrum_copy(source, path):
    gum.saveBN(gum.loadBN(str(source)), str(path))


def pgmpy_copy(source, path):
    writer = getattr(readwrite, f"{PGMPY_FORMATS[path.suffix[1:]]}Writer")
    writer(readwrite.BIFReader(str(source)).get_model()).write(str(path))
