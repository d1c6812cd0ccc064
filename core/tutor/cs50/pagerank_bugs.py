"""The usual bugs of CS50's pagerank.py: in a round of `iterate_pagerank`, and in the surfer's `transition_model`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking

Update = Callable[[Array], Array]  # one round of the ranks

_BUGGY_ROUNDS = 150  # by then a buggy iteration has settled too
_FORMULA = "PR(p) = (1 − d)/N + d · Σ PR(i)/NumLinks(i), over the pages i that link to p."
_DEAD_END = "A page with no links has to count as linking to all"
_SWAPPED = "The damping factor is the wrong way round: a link is followed with d, and a jump has 1 − d."
_FORGOTTEN = "The damping factor is left out: with 1 − d the surfer jumps to any page."


class BuggyRound(NamedTuple):
    name: str
    said: str
    step: Update


class BuggySurfer(NamedTuple):
    name: str
    said: str
    moves: Array  # from the row's page to the column's


def mistakes_by_hand(ranking: Ranking) -> Iterator[BuggyRound]:
    """Those that are made on paper as well as in programs."""
    web, damping = ranking.web, float(ranking.damping)

    def leaking(ranks: Array) -> Array:
        return np.asarray(ranking.step(ranks) - damping * ranks[web.dead_ends].sum() / len(web))

    def in_place(ranks: Array) -> Array:
        ranks = ranks.copy()
        for page in range(len(web)):
            ranks[page] = ranking.step(ranks)[page]
        return ranks

    if len(web.dead_ends):
        yield BuggyRound("dead-ends-ignored", f"{_DEAD_END}, or its rank leaks away.", leaking)
    said = "Each round must use only the round before, not ranks already updated in it."
    yield BuggyRound("updated-in-place", said, in_place)


def buggy_rounds(ranking: Ranking) -> Iterator[BuggyRound]:
    yield from mistakes_by_hand(ranking)
    size, damping = len(ranking.web), float(ranking.damping)
    jump, links = (1 - damping) / size, _links(ranking)
    linked_to_all = _with_dead_ends(links, np.ones((size, size)))
    shares = _by_rows(linked_to_all)

    def formula(shares: Array, constant: float = jump, factor: float = damping) -> Update:
        return lambda ranks: np.asarray(constant + factor * (ranks @ shares))

    for name, said, other_shares in _dead_end_bugs(links):
        yield BuggyRound(name, said, formula(other_shares))
    yield BuggyRound("damping-swapped", _SWAPPED, formula(shares, damping / size, 1 - damping))
    yield BuggyRound("damping-forgotten", _FORGOTTEN, formula(shares, 0, 1))
    yield BuggyRound("damping-forgotten", f"The sum is not multiplied by d. {_FORMULA}", formula(shares, jump, 1))
    yield BuggyRound("jump-forgotten", f"The term (1 − d)/N is missing. {_FORMULA}", formula(shares, 0))
    yield BuggyRound("jump-not-divided", f"1 − d is not divided by N. {_FORMULA}", formula(shares, 1 - damping))
    for graph in (linked_to_all, links):
        links_out, links_in = np.maximum(graph.sum(axis=1), 1), np.maximum(graph.sum(axis=0), 1)
        divisors = {
            "the number of links on the page p that receives it": links_out[np.newaxis, :],
            "the number of links into p": links_in[np.newaxis, :],
            "the number of links into i": links_in[:, np.newaxis],
            "the number of pages": np.array(size),
        }
        for what, divisor in divisors.items():
            yield BuggyRound("wrong-link-count", f"PR(i) is divided by {what}. {_FORMULA}", formula(graph / divisor))
        said = f"The sum is over the pages that p links to. {_FORMULA}"
        yield BuggyRound("links-reversed", said, formula(graph.T / links_out[:, np.newaxis]))
        yield BuggyRound("links-reversed", said, formula(graph.T / links_out[np.newaxis, :]))


def outputs(ranks: Array, step: Update, rounds: int | None = None) -> Iterator[Array]:
    """The ranks after so many rounds. With no count: where CS50's rule stops, the round before, and the limit."""
    has_stopped = rounds is not None
    for _ in range(_BUGGY_ROUNDS if rounds is None else min(rounds, _BUGGY_ROUNDS)):
        before, ranks = ranks, step(ranks)
        if not has_stopped and abs(ranks - before).max() <= CS50_TOLERANCE:
            has_stopped = True
            yield from (ranks, before)
    yield ranks


def buggy_surfers(ranking: Ranking) -> Iterator[BuggySurfer]:
    """`random.choices` scales its weights to sum to 1, and so does each row here."""
    size, damping = len(ranking.web), float(ranking.damping)
    links, anywhere = _links(ranking), np.full((size, size), 1 / size)
    shares = _by_rows(_with_dead_ends(links, anywhere))
    followed, jumps = damping * shares, (1 - damping) * anywhere

    yield BuggySurfer("weights-ignored", "Every page is drawn equally often, whatever its probability.", anywhere)
    yield BuggySurfer("damping-swapped", _SWAPPED, (1 - damping) * shares + damping * anywhere)
    yield BuggySurfer("damping-forgotten", _FORGOTTEN, shares)
    for name, said, other_shares in _dead_end_bugs(links):
        yield BuggySurfer(name, said, damping * other_shares + jumps)
    said = "A jump may land on any page, the current one and those that it links to among them."
    for allowed in (1 - np.eye(size), 1 - links):
        yield BuggySurfer("jump-leaves-pages-out", said, _by_rows(followed + (1 - damping) * _by_rows(allowed)))
    said = "1 − d is not divided among the N pages."
    yield BuggySurfer("jump-not-divided", said, _by_rows(followed + (1 - damping)))
    said = "d is not divided among the page's own links."
    yield BuggySurfer("wrong-link-count", said, _by_rows(damping * links / size + jumps))
    for page, row in zip(ranking.web.pages, followed + jumps):
        said = f"Every sample is drawn from the transition model of {page}: the current page is never updated."
        yield BuggySurfer("surfer-never-moves", said, np.broadcast_to(row, (size, size)))


def _dead_end_bugs(links: Array) -> Iterator[tuple[str, str, Array]]:
    if links.any(axis=1).all():
        return
    itself = np.eye(len(links))
    yield "dead-end-self-link", f"{_DEAD_END}, not just to itself.", _by_rows(_with_dead_ends(links, itself))
    yield "dead-end-skips-itself", f"{_DEAD_END}, itself included.", _by_rows(_with_dead_ends(links, 1 - itself))


def _links(ranking: Ranking) -> Array:
    """1 where the row's page links to the column's."""
    web = ranking.web
    links = np.zeros((len(web), len(web)))
    links[web.sources, web.targets] = 1
    return links


def _with_dead_ends(links: Array, instead: Array) -> Array:
    return np.where(links.any(axis=1, keepdims=True), links, instead)


def _by_rows(weights: Array) -> Array:
    """Each row over its sum. An empty row stays empty."""
    sums = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(sums > 0, sums, 1))
