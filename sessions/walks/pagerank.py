"""PageRank round by round."""

from functools import cached_property
from itertools import islice

from probtui.core.base.numbers import Array
from probtui.core.derivation import pagerank
from probtui.core.document.figures import Cell, Marked, Plot, Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell
from probtui.core.document.walk import Frame
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.sessions.walks.web import WebWalk

_LIT_LINKS = 200  # into the selected page; a picture has room for far fewer
_LONGEST_WALK = 200  # rounds, all of which are kept in memory
_USUAL_STOP = 20  # stands in for CS50's stopping round, if its rule is never met
_TYPICAL_ROUND = 5  # its numbers choose the notation of all the frames
_ROUNDS_PAST_STOP = 5  # to show that the ranks still move


class IterationWalk(WebWalk):
    """Frame 0 is the uniform start, each round has a frame, and the last frame is the limit."""

    def __init__(self, ranking: Ranking, digits: int, asked: int | None) -> None:
        super().__init__(ranking, "iteration", digits)
        self.stop = ranking.stopping_round(CS50_TOLERANCE, _LONGEST_WALK)
        rounds = max((self.stop or _USUAL_STOP) + _ROUNDS_PAST_STOP, asked or 0)
        self.last = min(rounds, _LONGEST_WALK) + 1
        late = min(self.last - 1, _TYPICAL_ROUND)
        self.typical = [pagerank.Round.of(ranking, late).formula(self.shown[0])]

    @cached_property
    def history(self) -> list[Array]:
        """The ranks after each round."""
        return list(islice(self.ranking.rounds(), self.last))

    def frame(self, number: int, focus: str | None) -> Frame:
        page = self.selected(focus)
        if number == self.last:
            title, ranks = "Converged", self.ranking.converged
            content = self._limit(page)
        else:
            title, ranks = f"Round {number}", self.history[number]
            content = self._round(page, number) if number > 0 else self._start(page)
        content += [*self._stopping(number), "", self._transition(page), self._plot(page, number)]
        sources = self.web.sources[self.web.targets == page][:_LIT_LINKS].tolist()
        return Frame(title, content, self.picture(ranks, page, [(source, page) for source in sources]))

    def _start(self, page: int) -> list[Claim | Step]:
        ranks = self.history[0]
        rule = pagerank.Round(self.ranking, ranks, self.history[1], 1).rule(self.shown)
        return [pagerank.start(self.ranking), rule, self.table(ranks, page, "", ["" for _ in self.shown])]

    def _round(self, page: int, number: int) -> list[Claim | Step]:
        before, ranks = self.history[number - 1], self.history[number]
        changes = [f"{float(ranks[shown] - before[shown]):+z.{self.digits}f}" for shown in self.shown]
        return [
            pagerank.Round(self.ranking, before, ranks, number).formula(page),
            self.table(ranks, page, "change", changes),
        ]

    def _limit(self, page: int) -> list[Claim | Step]:
        ranks = self.ranking.converged
        fractions = [Marked(exact_cell(ranks.item(shown)), "exact") for shown in self.shown]
        return [
            "One more round changes nothing:",
            pagerank.Round.of(self.ranking, None).formula(page),
            self.table(ranks, page, "exact" if ranks.dtype == object else "", fractions),
        ]

    def _stopping(self, number: int) -> list[Claim]:
        """Where CS50's program stops, said in that round and again at the end."""
        if self.stop is None or number not in (self.stop, self.last):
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
        rounds = self.history[: number + 1]
        series = {}
        for page in pages:
            series[self.web.pages[page]] = [(float(count), float(ranks[page])) for count, ranks in enumerate(rounds)]
        x_label = "round (│ is where CS50 stops)" if self.stop else "round"
        return Plot("Rank by round", x_label, series, self.levels(pages), self.stop, (0, self.last - 1))
