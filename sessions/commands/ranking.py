"""The `pagerank` and `transition` commands."""

from fractions import Fraction

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, printable
from probtui.core.document.walk import WalkMaker
from probtui.core.formats.links.edge_list import read_links
from probtui.core.formats.links.link_set import Choices
from probtui.core.models.pagerank import DAMPING, MOST_ROUNDS, Ranking, Web
from probtui.core.probability.conditional import Row
from probtui.core.probability.names import choose
from probtui.sessions.commands.ranking_options import Request, read_request
from probtui.sessions.language.constants import constant, whole
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result
from probtui.sessions.walks.pagerank import IterationWalk, SurferWalk

_ALL_PAGES = 50  # a web of this size is listed whole, by name
_TOP = 20  # and of a larger one, this many of the highest are shown
_VISITS = 10_000  # as in CS50's program
_FINEST_TOLERANCE = Fraction(1, 10**15)  # floats cannot show a smaller change


def pagerank(turn: Turn) -> Result:
    request = read_request(turn.parser)
    options, is_sampled = request.options, request.method == "sampling"
    top = whole(options["top"], "top", 1) if "top" in options else None
    ranking = _ranking(turn, request)
    web = ranking.web
    seed = turn.seed(options) if is_sampled or "seed" in options else 1
    visits = _visits(options)
    stop = _stopping_round(ranking, options)
    ranks, outcome = _sample(ranking, visits, seed) if is_sampled else _iterate(ranking, stop)
    turn.update(ranking=ranking, rounds=stop)

    result = _ranked(f"PageRank of {web.title}", web, ranks, top)
    result.notes += [f"{_summary(ranking)}. {outcome}", *web.notes]
    result.file_notes = web.notes
    if "seed" in options and not is_sampled:
        result.notes.append("The seed is for `walk surfer`; these ranks do not depend on it.")

    digits = turn.state.settings.digits
    iteration = IterationWalk(ranking, web.title, digits, stop)
    walks: dict[str, WalkMaker] = {
        "iteration": lambda _: iteration,
        "surfer": lambda _: SurferWalk(ranking, web.title, digits, seed, visits),
    }
    result.walks = dict(reversed(walks.items())) if is_sampled else walks  # the first is the one that opens
    result.derive = None if is_sampled else iteration.derivation
    result.opens_walk = True
    return result


def _ranking(turn: Turn, request: Request) -> Ranking:
    """With no source, the corpus last ranked: as it was read, and with its damping unless another is given."""
    damping = _damping(request.options["damping"]) if "damping" in request.options else None
    if request.source is None:
        last = _last_ranking(turn)
        web, usual_damping = last.web, last.damping
    else:
        web, usual_damping = _read(turn, request.source, request.choices), DAMPING
    return Ranking(web, usual_damping if damping is None else damping, exact=turn.mode != "float")


def _last_ranking(turn: Turn) -> Ranking:
    if turn.state.ranking is None:
        raise ProbError("no corpus has been ranked yet", "try `pagerank corpus0` first")
    return turn.state.ranking


def _damping(node: Node) -> Fraction:
    damping = Fraction(constant(node))
    if not 0 <= damping <= 1:
        raise node.error("damping is a probability, from 0 to 1", "the usual value is 0.85")
    return damping


def _read(turn: Turn, node: Node, choices: Choices) -> Web:
    with node.blamed():
        path = turn.source(node, ".csv", folders=True)
        if path.is_dir():
            from probtui.core.formats.links.site import read_site

            web = read_site(path, choices)
        else:
            web = read_links(path, choices)
    web.title = printable(path.resolve().stem)
    return web


def _summary(ranking: Ranking) -> str:
    web = ranking.web
    parts = [counted(len(web), "page"), counted(len(web.sources), "link" if web.weights is None else "weighted link")]
    if ranking.damping != DAMPING:
        parts.append(f"damping {float(ranking.damping):g}")
    return ", ".join(parts)


def _visits(options: dict[str, Node]) -> int:
    count = whole(options["n"], "n", 1) if "n" in options else _VISITS
    limits.SAMPLES.check(count)
    return count


def _sample(ranking: Ranking, visits: int, seed: int) -> tuple[Array, str]:
    shares, errors = ranking.sampled(visits, seed)
    estimate = f"An estimate from {counted(visits, 'visit')} (seed {seed})"
    if ranking.damping == 1:
        return shares, f"{estimate}. Its error is unknown: with no jumps, the surfer may be caught in one part."
    return shares, f"{estimate}; standard error ≤ {errors.max():.2g}."


def _stopping_round(ranking: Ranking, options: dict[str, Node]) -> int | None:
    """The round at which the options say to stop, or None to converge."""
    most = whole(options["rounds"], "rounds") if "rounds" in options else None
    limits.ROUNDS.check(most or 0)
    if "tolerance" not in options:
        return most
    tolerance = constant(options["tolerance"])
    if tolerance < _FINEST_TOLERANCE:
        raise options["tolerance"].error("the tolerance must be at least 1e-15", "leave it out for the converged ranks")
    stop = ranking.stopping_round(tolerance, MOST_ROUNDS if most is None else most)
    if stop is None and most is None:
        message = f"the ranks still change by more than the tolerance after {MOST_ROUNDS:,} rounds"
        raise ProbError(message, "lower the damping")
    return most if stop is None else stop


def _iterate(ranking: Ranking, number: int | None) -> tuple[Array, str]:
    if number is not None:
        return ranking.after(number), f"After {counted(number, 'round')}."
    return ranking.converged, "Solved exactly." if ranking.converged.dtype == object else "Converged."


def _ranked(query: str, web: Web, values: Array, top: int | None) -> Result:
    """A small web by name; otherwise the highest first."""
    by_rank = top is not None or len(web) > _ALL_PAGES
    order = np.argsort(-values, kind="stable")[:top] if by_rank else np.arange(len(web))
    rows = [Row((web.pages[page],), value) for page, value in zip(order.tolist(), values[order].tolist())]
    return Result(query, ["page"], rows, shown=_TOP if by_rank and top is None else None)


def transition(turn: Turn) -> Result:
    node = turn.parser.label("a page", ())
    ranking = _last_ranking(turn)
    with node.blamed():
        page = choose(node.text, ranking.web.pages, "page")
    result = _ranked(f"The page after {ranking.web.pages[page]}", ranking.web, ranking.transition(page), None)
    links = int(ranking.web.link_counts[page])
    if links:
        way = f"follows one of its {counted(links, 'link')} with probability {float(ranking.damping):g}, and otherwise"
    else:
        way = "finds no link, and"
    result.notes.append(f"The surfer {way} jumps to any page.")
    return result
