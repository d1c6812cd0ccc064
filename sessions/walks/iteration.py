"""PageRank round by round."""

from functools import cached_property
from itertools import islice

from probtui.core.base.numbers import Array, Number, as_float, decimal_text
from probtui.core.derivation import pagerank
from probtui.core.document.figures import Cell, Marked, Plot, Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell
from probtui.core.document.walk import Frame
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.sessions.walks.web import Viewing, WebWalk
from probtui.sessions.walks.web_stage import WebStage

_LONGEST_WALK = 200  # rounds, all of which are kept in memory
_USUAL_STOP = 20  # stands in for CS50's stopping round, if its rule is never met
_TYPICAL_ROUND = 5  # its numbers choose the notation of all the frames
_ROUNDS_AHEAD = 12  # the plot's axis grows by so many at a time
_ROUNDS_PAST_STOP = 5  # to show that the ranks still move


class IterationWalk(WebWalk):
    """Frame 0 is the uniform start, each round has a frame, and the last frame is the limit."""

    def __init__(self, ranking: Ranking, viewing: Viewing) -> None:
        super().__init__(ranking, "iteration", viewing)
        self.stop = ranking.stopping_round(CS50_TOLERANCE, _LONGEST_WALK)
        rounds = max((self.stop or _USUAL_STOP) + _ROUNDS_PAST_STOP, viewing.rounds or 0)
        self.last = min(rounds, _LONGEST_WALK) + 1
        late = min(self.last - 1, _TYPICAL_ROUND)
        self.typical = [pagerank.Round.of(ranking, late).formula(self.shown[0])]

    @cached_property
    def history(self) -> list[Array]:
        """The ranks after each round."""
        return list(islice(self.ranking.rounds(), self.last))

    @cached_property
    def _highest(self) -> float:
        """Of all the ranks in all the rounds. Bars keep this scale, so that they can be seen to grow."""
        return max(float(ranks[self.shown].max()) for ranks in [*self.history, self.limits])

    def place(self, number: int) -> str:
        """The limit is no round, and is not counted as one."""
        return "the limit" if number == self.last else f"round {number} of {self.last - 1}"

    def _ranks(self, number: int) -> Array:
        return self.ranking.converged if number == self.last else self.history[number]

    def _round_to(self, number: int) -> pagerank.Round:
        """The round that leads to this frame. None leads to the start, which shows the one that is to come."""
        if number == self.last:
            return pagerank.Round.of(self.ranking, None)
        number = max(number, 1)
        return pagerank.Round(self.ranking, self.history[number - 1], self.history[number], number)

    def frame(self, number: int, focus: str | None) -> Frame:
        page, this_round = self.selected(focus), self._round_to(number)
        caption: Cell = this_round.in_numbers(page)
        if number == 0:
            title, content = "The start", self._start(page)
            caption = Sentence(["Every page starts with the same rank: ", pagerank.starting_rank(self.ranking)])
        elif number == self.last:
            title, content = "Converged", self._limit(page)
            caption = Sentence(["One more round changes nothing: ", caption])
        else:
            title, content = f"Round {number}", self._round(page, number)
        stage = self._stage(page, number, this_round)
        content += [*self._stopping(number), "", self._transition(page), stage.plot]
        into_page = [self.link(source, page) for source in this_round.passed_to(page, [page, *self.shown])]
        picture = self.picture(self._ranks(number), page, into_page)
        return Frame(title, content, picture, self.damping_keys, stage, caption)

    def _stage(self, selected: int, number: int, this_round: pagerank.Round) -> WebStage:
        ranks = self._ranks(number)

        def columns(page: int) -> list[str]:
            before = self.decimal(this_round.before, page) if number else ""
            return [before, self.decimal(ranks, page), self.decimal(self.ranking.converged, page)]

        pages, links = self.on_stage(selected)
        lit = {}
        for source, (share, amount) in this_round.passed_to(selected, pages).items():
            rank = self.decimal(this_round.before, source)
            lit[self.link(source, selected)] = self._labels(source, rank, share, amount)
        return WebStage(
            pages=self.staged(pages, ranks, columns),
            links=links,
            page_count=len(self.web),
            link_count=len(self.web.sources),
            listed=self.staged(self.listed(selected), ranks, columns),
            headings=["before" if number else "", "rank", "limit"],
            full_bar=self._highest,
            selected=self.web.pages[selected],
            plot=self._plot(selected, number),
            damping=self.damping,
            personal_count=self.personal_count,
            lit=lit,
        )

    def _labels(self, source: int, rank: str, share: Number, amount: Number) -> list[str]:
        """For a link that carries this share of a rank: with its working, and without."""
        result = decimal_text(amount, self.viewing.digits)
        follows_jumps = self.ranking.personal is not None and not self.web.link_counts[source]
        if share == 1 or self.web.weights is not None or follows_jumps:
            return [result]
        return [f"{rank}/{round(1 / as_float(share))} = {result}", result]

    def _start(self, page: int) -> list[Claim | Step]:
        ranks = self.history[0]
        rule = self._round_to(0).rule(self.shown)
        return [pagerank.start(self.ranking), rule, self.table(ranks, page, "", ["" for _ in self.shown])]

    def _round(self, page: int, number: int) -> list[Claim | Step]:
        before, ranks = self.history[number - 1], self.history[number]
        changes = [f"{float(ranks[shown] - before[shown]):+z.{self.viewing.digits}f}" for shown in self.shown]
        return [
            self._round_to(number).formula(page),
            self.table(ranks, page, "change", changes),
        ]

    def _limit(self, page: int) -> list[Claim | Step]:
        ranks = self.ranking.converged
        fractions = [Marked(exact_cell(ranks.item(shown)), "exact") for shown in self.shown]
        return [
            "One more round changes nothing:",
            self._round_to(self.last).formula(page),
            self.table(ranks, page, "exact" if ranks.dtype == object else "", fractions),
        ]

    def _stopping(self, number: int) -> list[Claim]:
        """Where CS50's program stops, said in that round and again at the end."""
        if self.stop is None or self.ranking.personal is not None or number not in (self.stop, self.last):
            return []
        page = self.shown[0]
        printed = f"{float(self.history[self.stop - 1][page]):.4f} for {self.web.pages[page]}"
        text = (
            f"CS50's rule (no change above 0.001) stops at round {self.stop}. "
            f"The course prints the round before: {printed}."
        )
        return [Marked(text, "good" if number == self.stop else "note")]

    def _transition(self, page: int) -> Step:
        row = self.ranking.transition(page)
        parts: list[Cell] = [f"From {self.web.pages[page]} a surfer goes to: "]
        for target in self.shown:
            parts += [f"{self.web.pages[target]} ", row.item(target), ", "]
        return Step("", [Sentence(parts[:-1])], opens_at=Detail.BRIEF)

    def _plot(self, selected: int, number: int) -> Plot:
        pages = self.plotted(selected)
        curves = {self.short_name(page): [float(ranks[page]) for ranks in self.history] for page in pages}
        series = {name: list(enumerate(ranks[: number + 1])) for name, ranks in curves.items()}
        heights = (min(map(min, curves.values())), max(map(max, curves.values())))
        horizon = min((number // _ROUNDS_AHEAD + 1) * _ROUNDS_AHEAD, self.last - 1)
        title = self.plot_title("Rank by round", pages)
        stop = self.stop if self.ranking.personal is None else None  # the course's surfer has no favourites
        if stop and stop <= horizon:
            title += " (▲ CS50 stops)"
        return Plot(title, "round", series, self.levels(pages), stop, (0, horizon), heights)
