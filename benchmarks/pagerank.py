"""A million links from file to the top three pages, as whole processes, beside igraph."""

import json
import sys

import numpy as np

from benchmarks.timing import PROBTUI, header, output, process, row

SITE_PAGES = 50
LOCAL_SHARE = 0.8
KINDS = {
    "numbers": "{0}\t{1}\n",
    "names": "page{0}\tpage{1}\n",
    "addresses": "https://www.example.org/{0}.html https://www.example.org/{1}.html\r\n",
    "names, with weights": "page{0} page{1} {2}\n",
}
PEER = """
import heapq, sys, igraph
graph = igraph.Graph.Read_Ncol(sys.argv[1], directed=True)
print(*heapq.nlargest(3, graph.pagerank(weights="weight" if graph.is_weighted() else None)))
"""


def links(pages=150_000, count=1_000_000):
    """Mostly local links, as within sites, and some to a few popular pages. Such graphs converge slowly."""
    rng = np.random.default_rng(0)
    drawn = 2 * count  # some will be repeats
    sources = rng.integers(pages, size=drawn)
    local = sources // SITE_PAGES * SITE_PAGES + rng.integers(SITE_PAGES, size=drawn)
    popular = (pages * rng.random(drawn) ** 4).astype(int)
    targets = np.where(rng.random(drawn) < LOCAL_SHARE, local, popular)
    pairs = np.unique(np.column_stack([sources, targets]), axis=0)
    return pairs[np.sort(rng.choice(len(pairs), count, replace=False))].tolist()


def main(scratch):
    header("pages are", "probtui s", "igraph s", "ratio")
    pairs = links()
    for kind, line_format in KINDS.items():
        path = scratch / "links.txt"
        path.write_text("".join(line_format.format(a, b, 1 + a * b % 9) for a, b in pairs), "utf-8", newline="")
        ours = (PROBTUI, "repl", "--json")
        peer = (sys.executable, "-c", PEER, str(path))
        line = f"pagerank {path} top=3"
        ranks = [entry["value"] for entry in json.loads(output(*ours, piped=line))["rows"]]
        assert np.allclose(ranks, [float(word) for word in output(*peer).split()], rtol=0, atol=1e-9)
        mine, theirs = process(*ours, piped=line), process(*peer)
        row(kind, mine, theirs, theirs / mine)
