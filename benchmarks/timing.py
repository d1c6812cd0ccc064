"""What the benchmarks share."""

import gzip
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

PROBTUI = str(Path(sys.executable).with_name("probtui"))
LEAST_WHOLE = 1000  # from here on, three significant digits would need an exponent


def seconds(work, repeats=5):
    """The median time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def output(*command, piped="", may_fail=False):
    return subprocess.run(command, input=piped, capture_output=True, text=True, check=not may_fail).stdout


def process(*command, repeats=5, piped=""):
    """A whole process, after one run to warm the caches."""
    output(*command, piped=piped)
    return seconds(lambda: output(*command, piped=piped), repeats)


def header(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(cell_text, cells))} |", flush=True)


def cell_text(cell):
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.3g}" if cell < LEAST_WHOLE else f"{cell:,.0f}"


def network_file(name, scratch):
    """A network of the bnlearn repository, unpacked from the folder that $NETWORKS names."""
    if "NETWORKS" not in os.environ:
        sys.exit("set NETWORKS to a folder with the bnlearn repository's NAME.bif.gz files")
    path = scratch / f"{name}.bif"
    path.write_bytes(gzip.decompress(Path(os.environ["NETWORKS"], f"{name}.bif.gz").read_bytes()))
    return str(path)
