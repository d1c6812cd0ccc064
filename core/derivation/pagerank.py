"""The working of PageRank: its rule, and the rule filled in for one page."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from probtui.core.base.expression import Expression, Term, equation, minus, over, plus, summed, times
from probtui.core.base.numbers import Array, Number
from probtui.core.document.figures import Marked
from probtui.core.document.step import Step
from probtui.core.models.pagerank import Ranking, Web

_TOO_MANY_TERMS = 12  # to write out on a line; so many become one sum


def derivation(ranking: Ranking, pages: Sequence[int], number: int | None) -> list[Step]:
    """The formula of each of these pages, in that round. With no number, in the limit."""
    if number == 0:
        return [Step("Start", [equation(Term("PR0", ("p",)), ranking.after(0).item(0))])]
    if number is None:
        before = ranking.converged
        said = "The ranks that one more round leaves unchanged:"
    else:
        before = ranking.after(number - 1)
        said = f"Round {number}, from the round before:"
    after = ranking.step(before)

    def each_page() -> Iterator[Step]:
        return (formula(ranking, page, before, after, number) for page in pages)

    return [rule(), Step("Each page", [said], each_page)]


def rule() -> Step:
    claim = equation(Term("PR", ("p",)), _damped(summed(["i"], _general_term("PR"))))
    remark = "i runs over the pages that link to p. A page with no links counts as linking to all."
    return Step("Rule", [claim, Marked(remark, "dim")])


def formula(ranking: Ranking, page: int, before: Array, after: Array, number: int | None) -> Step:
    """A page's rank in that round, from the ranks before it. With no number, in the limit."""
    web = ranking.web
    old, new = ("PR", "PR") if number is None else (f"PR{number - 1}", f"PR{number}")
    symbols, numbers = _inflow(web, page, before, old)
    jump = (1 - ranking.damping) / len(web)
    filled_in = plus((jump, times((ranking.damping, numbers))))
    return Step("", [equation(Term(new, (web.pages[page],)), _damped(symbols), filled_in, after.item(page))])


def _damped(inflow: Expression) -> Expression:
    """(1 − d)/N + d · inflow."""
    damping = Term("d")
    return plus((over(minus(1, damping), Term("N")), times((damping, inflow))))


def _general_term(name: str) -> Expression:
    return over(Term(name, ("i",)), Term("NumLinks", ("i",)))


def _inflow(web: Web, page: int, ranks: Array, name: str) -> tuple[Expression, Expression]:
    """What the other pages pass to this one, in symbols and in numbers."""
    links = np.flatnonzero(web.targets == page)
    count = len(links) + len(web.dead_ends)
    if count >= _TOO_MANY_TERMS:
        return summed([f"{count:,} pages"], _general_term(name)), web.inflow(ranks).item(page)
    shares = web.shares(exact=ranks.dtype == object)[links]
    sources: list[tuple[int, Number]] = list(zip(web.sources[links].tolist(), shares.tolist()))
    sources += [(dead_end, Fraction(1, len(web))) for dead_end in web.dead_ends.tolist()]
    symbols = plus(_passed(web, Term(name, (web.pages[source],)), source, share) for source, share in sources)
    numbers = plus(_passed(web, ranks.item(source), source, share) for source, share in sources)
    return symbols, numbers


def _passed(web: Web, rank: Expression, source: int, share: Number) -> Expression:
    """The part of a page's rank that one of its links carries."""
    if web.weights is not None:
        return times((rank, share))
    link_count = int(web.link_counts[source]) or len(web)
    return over(rank, link_count) if link_count > 1 else rank
