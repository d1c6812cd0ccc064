"""`pagerank` and `transition`."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, printable
from probtui.core.derivation import pagerank
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.hints import hinted
from probtui.core.document.step import Step
from probtui.core.document.walk import Scene, WalkMaker
from probtui.core.formats.links import site
from probtui.core.formats.links.edge_list import read_links
from probtui.core.formats.links.link_set import Choices
from probtui.core.inference.random_surfer import sample_pagerank
from probtui.core.models.pagerank import DAMPING, MOST_ROUNDS, Ranking, Web
from probtui.core.probability.conditional import Row
from probtui.core.probability.names import choose
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.data.ranking_options import RankingOptions, parse_options, parse_source
from probtui.sessions.commands.data.typed_webs import Corpus, personalisation
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.walks import iteration as iteration_walk
from probtui.sessions.walks import surfer as surfer_walk
from probtui.sessions.walks.web import Viewing, shown_pages

_ALL_PAGES = 50  # a web of this size is listed whole, by name
_TOP = 20  # and of a larger one, this many of the highest are shown
_WALK_SEED = 1  # for `walk surfer`, where the ranks themselves need no seed


class PageRank(NamedTuple):
    source: Node | Corpus | None  # None for the corpus last ranked
    options: RankingOptions

    @staticmethod
    def parse(parser: Parser) -> "PageRank":
        source = Corpus.parse(parser) if parser.at("{") else parse_source(parser)
        return PageRank(source, parse_options(parser, names_file=source is not None))

    def run(self, context: CommandContext) -> Outcome:
        options, ranking = self.options, self._ranking(context)
        web = ranking.web
        seed = context.seed(options.seed) if options.is_sampled or options.seed else _WALK_SEED
        stop = _stopping_round(ranking, options)
        viewing = Viewing(context.state.settings.digits, seed, options.visits, stop)
        if options.is_sampled:
            answer = _sampled_answer(ranking, viewing, options.top)
        else:
            answer = iterated_answer(ranking, stop, viewing, options.top)
        if options.seed and not options.is_sampled:
            remark = hinted("These ranks do not depend on the seed", "it is for `walk surfer`")
            answer = replace(answer, notes=[*answer.notes, remark])
        notebook = context.state.notebook._replace(ranking=ranking, rounds=stop)
        return Outcome(answer, context.state.with_notebook(notebook), file_notes=web.notes)

    def _ranking(self, context: CommandContext) -> Ranking:
        """With no source, the corpus last ranked: as it was read, with its damping and jumps unless they are given."""
        options = self.options
        if self.source is None:
            last = _last_ranking(context)
            web, damping, personal = last.web, last.damping, last.personal
        else:
            web, damping, personal = _read_web(context, self.source, options.choices), DAMPING, None
        if options.damping is not None:
            damping = options.damping
        if options.favourites is not None:
            personal = personalisation(options.favourites, web) if options.favourites else None
        return Ranking(web, damping, context.mode != "float", personal)


def iterated_answer(ranking: Ranking, stop: int | None, viewing: Viewing, top: int | None = None) -> Numbers:
    """The ranks after so many rounds, or in the limit."""

    def steps() -> list[Step]:
        return pagerank.derivation(ranking, shown_pages(ranking), stop)

    ranks, how = _iterated(ranking, stop)
    return _answer(ranking, ranks, how, top, Working(steps, _walks(ranking, viewing), opens_walk=True))


def _sampled_answer(ranking: Ranking, viewing: Viewing, top: int | None) -> Numbers:
    def steps() -> list[Step]:
        return pagerank.sampled_derivation(ranking, shown_pages(ranking), shares, viewing.visits)

    shares, how = _sampled(ranking, viewing.visits, viewing.seed)
    surfer_first = dict(reversed(_walks(ranking, viewing).items()))
    return _answer(ranking, shares, how, top, Working(steps, surfer_first, opens_walk=True))


def _answer(ranking: Ranking, ranks: Array, how: str, top: int | None, working: Working) -> Numbers:
    web = ranking.web
    numbers = _by_page(f"PageRank of {web.title}", web, ranks, top)
    return replace(numbers, notes=[f"{_summary(ranking)}. {how}", *web.notes], working=working)


def _walks(ranking: Ranking, viewing: Viewing) -> dict[str, WalkMaker]:
    """Both methods can be watched. They follow the web's damping, so that `undo` takes a change of it back."""

    def current(scene: Scene) -> Ranking:
        return scene.ranking if scene.ranking and scene.ranking.web is ranking.web else ranking

    iteration = cache(lambda ranked: iteration_walk.IterationWalk(ranked, viewing))
    surfer = cache(lambda ranked: surfer_walk.SurferWalk(ranked, viewing))
    return {"iteration": lambda scene: iteration(current(scene)), "surfer": lambda scene: surfer(current(scene))}


class Transition(NamedTuple):
    page: Node

    @staticmethod
    def parse(parser: Parser) -> "Transition":
        return Transition(parser.label("a page", ()))

    def run(self, context: CommandContext) -> Outcome:
        ranking = _last_ranking(context)
        web = ranking.web
        with self.page.blamed():
            page = choose(self.page.text, web.pages, "page")
        links = int(web.link_counts[page])
        if links:
            damping = float(ranking.damping)
            which = "its one link" if links == 1 else f"one of its {links:,} links"
            way = f"follows {which} with probability {damping:g}, and otherwise"
        else:
            way = "finds no link, and"
        numbers = _by_page(f"The page after {web.pages[page]}", web, ranking.transition(page), top=None)
        return Outcome(replace(numbers, notes=[f"The surfer {way} jumps to {pagerank.landing(ranking)}."]))


def _last_ranking(context: CommandContext) -> Ranking:
    ranking = context.state.notebook.ranking
    if ranking is None:
        raise ProbError("no corpus has been ranked yet", "try `pagerank corpus0` first")
    return ranking


def _read_web(context: CommandContext, source: Node | Corpus, choices: Choices) -> Web:
    if isinstance(source, Corpus):
        return source.web(choices)
    with source.blamed():
        path = context.source(source, ".csv", folders=True)
        web = site.read_site(path, choices) if path.is_dir() else read_links(path, choices)
    web.title = printable(path.resolve().stem)
    return web


def _stopping_round(ranking: Ranking, options: RankingOptions) -> int | None:
    """The round at which the options say to stop, or None to converge."""
    if options.tolerance is None:
        return options.rounds
    if options.rounds is not None:
        return ranking.stopping_round(options.tolerance, options.rounds) or options.rounds
    stop = ranking.stopping_round(options.tolerance, MOST_ROUNDS)
    if stop is None:
        message = f"the ranks still change by more than the tolerance after {MOST_ROUNDS:,} rounds"
        raise ProbError(message, "lower the damping")
    return stop


def _sampled(ranking: Ranking, visits: int, seed: int) -> tuple[Array, str]:
    shares, errors = sample_pagerank(ranking, visits, seed)
    estimate = f"An estimate from {counted(visits, 'visit')} (seed {seed})"
    if ranking.damping == 1:
        return shares, f"{estimate}. Its error is unknown: with no jumps, the surfer may be caught in one part."
    return shares, f"{estimate}; standard error ≤ {errors.max():.2g}."


def _iterated(ranking: Ranking, rounds: int | None) -> tuple[Array, str]:
    if rounds is not None:
        return ranking.after(rounds), f"After {counted(rounds, 'round')}."
    return ranking.converged, "Solved exactly." if ranking.converged.dtype == object else "Converged."


def _summary(ranking: Ranking) -> str:
    web = ranking.web
    parts = [counted(len(web), "page"), counted(len(web.sources), "link" if web.weights is None else "weighted link")]
    if ranking.damping != DAMPING:
        parts.append(f"damping {float(ranking.damping):g}")
    if ranking.personal is not None:
        parts.append(f"jumps to {pagerank.landing(ranking)}")
    return ", ".join(parts)


def _by_page(title: str, web: Web, values: Array, top: int | None) -> Numbers:
    """A small web by name; otherwise the highest first."""
    by_rank = top is not None or len(web) > _ALL_PAGES
    order = _highest_first(values, top) if by_rank else np.arange(len(web))
    rows = [Row((web.pages[page],), value) for page, value in zip(order.tolist(), values[order].tolist())]
    most_rows = _TOP if by_rank and top is None else None
    return Numbers(title=title, columns=["page"], rows=rows, display=Display(most_rows=most_rows))


def _highest_first(values: Array, top: int | None) -> Array:
    """Their places. Only those that reach the top are sorted, and ties stay in order."""
    places = np.arange(len(values))
    if top is not None and top < len(values):
        places = places[values >= np.partition(values, -top)[-top]]
    return places[np.argsort(-values[places], kind="stable")[:top]]
