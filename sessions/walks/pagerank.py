"""PageRank round by round, and as a random surfer."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from probtui.core.base.expression import Expression, Term, equation, minus, over, plus, summed, times
from probtui.core.base.numbers import Array, decimal_text
from probtui.core.document.figures import Bar, Box, Drawing, Grid, Marked, Plot
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell
from probtui.core.document.walk import Frame, Walk
from probtui.core.models.pagerank import CS50_TOLERANCE, Click, Ranking

# How much fits on a screen.
_DRAWN = 12  # pages in the table, and in the picture of a small web
_DRAWN_OF_MANY = 7  # pages in the picture of a larger one
_PLOTTED = 4  # curves in a plot
_POINTS = 80  # points on a curve
_TERMS = 12  # terms in a formula, before they become a sum
_LIT_LINKS = 200

_LONGEST_WALK = 200  # rounds, all of which are kept in memory
_LONGEST_SURF = 1_000_000  # and visits
_USUAL_STOP = 20  # stands in for CS50's stopping round, if its rule is never met
_ROUNDS_PAST_STOP = 5  # to show that the ranks still move


class _WebWalk(Walk):
    def __init__(self, ranking: Ranking, title: str, digits: int) -> None:
        self.ranking = ranking
        self.web = ranking.web
        self.title = title
        self.digits = digits
        self.focusable = self.web.pages

    @cached_property
    def shown(self) -> list[int]:
        """Every page of a small web, or the top few."""
        if len(self.web) <= _DRAWN:
            return list(range(len(self.web)))
        return [int(page) for page in np.argsort(-self.ranking.converged)[:_DRAWN]]

    def selected(self, focus: str | None) -> int:
        return self.web.pages.index(focus) if focus else int(np.argmax(self.ranking.converged))

    def plotted(self, page: int) -> list[int]:
        return list(dict.fromkeys([page, *self.shown]))[:_PLOTTED]

    def picture(self, ranks: Array, lit: int, edges: Collection[tuple[int, int]]) -> Drawing:
        web = self.web
        drawn = self.shown if len(web) <= _DRAWN else self.shown[:_DRAWN_OF_MANY]
        pages = list(dict.fromkeys([*drawn, lit]))
        among = np.isin(web.sources, pages) & np.isin(web.targets, pages)
        parents: dict[str, list[str]] = {web.pages[page]: [] for page in pages}
        for source, target in zip(web.sources[among].tolist(), web.targets[among].tolist()):
            parents[web.pages[target]].append(web.pages[source])
        boxes = {web.pages[page]: Box(web.pages[page], [("", ranks[page])]) for page in pages}
        return Drawing(boxes, parents, lit=[web.pages[lit]], lit_edges=[(web.pages[a], web.pages[b]) for a, b in edges])

    def table(self, ranks: Array, page: int, heading: str, remarks: Sequence[str | Marked]) -> Grid:
        """`remarks` has an entry for each page shown."""
        rows = [
            (
                Marked(self.web.pages[at], "lit" if at == page else "name"),
                Bar(float(ranks[at])),
                Marked(decimal_text(ranks.item(at), self.digits), "answer"),
                remark,
            )
            for at, remark in zip(self.shown, remarks)
        ]
        return Grid(["page", "", "rank" if self.unit == "round" else "share", heading], rows, len(self.web) - len(rows))

    def levels(self, pages: Sequence[int]) -> dict[str, float]:
        return {self.web.pages[page]: float(self.ranking.converged[page]) for page in pages}


class IterationWalk(_WebWalk):
    def __init__(self, ranking: Ranking, title: str, digits: int, asked: int | None) -> None:
        super().__init__(ranking, f"PageRank · {title} · iteration", digits)
        self.asked = asked  # the round that the user asked for, if not the converged answer

    @cached_property
    def stop(self) -> int | None:
        return self.ranking.stopping_round(CS50_TOLERANCE, _LONGEST_WALK)

    @cached_property
    def last(self) -> int:  # type: ignore[override]
        rounds = max((self.stop or _USUAL_STOP) + _ROUNDS_PAST_STOP, self.asked or 0)
        return min(rounds, _LONGEST_WALK) + 1  # the last frame is the limit

    @cached_property
    def history(self) -> list[Array]:
        return list(islice(self.ranking.rounds(), self.last))

    def frame(self, number: int, focus: str | None) -> Frame:
        page = self.selected(focus)
        if number == self.last:
            title, ranks, content = "Converged", self.ranking.converged, self._limit(page)
        elif number == 0:
            title, ranks, content = "Round 0", self.history[0], self._start(page)
        else:
            title, ranks, content = f"Round {number}", self.history[number], self._round(page, number)
        content += [*self._stopping(number), "", self._transition(page), self._plot(page, number)]
        sources = self.web.sources[self.web.targets == page][:_LIT_LINKS].tolist()
        return Frame(title, content, self.picture(ranks, page, [(source, page) for source in sources]))

    def _start(self, page: int) -> list[Claim | Step]:
        ranks = self.history[0]
        start = Step("Start", [equation(Term("PR0", ("p",)), over(1, Term("N")), ranks.item(0))])
        return [start, self._rule(), self.table(ranks, page, "", ["" for _ in self.shown])]

    def _round(self, page: int, number: int) -> list[Claim | Step]:
        before, ranks = self.history[number - 1], self.history[number]
        changes = [f"{float(ranks[at] - before[at]):+z.{self.digits}f}" for at in self.shown]
        formula = self._formula(page, before, ranks, f"PR{number - 1}", f"PR{number}")
        return [formula, self.table(ranks, page, "change", changes)]

    def _limit(self, page: int) -> list[Claim | Step]:
        ranks = self.ranking.converged
        fractions = [Marked(exact_cell(ranks.item(at)), "exact") for at in self.shown]
        return [
            "One more round changes nothing:",
            self._formula(page, ranks, ranks, "PR", "PR"),
            self.table(ranks, page, "exact" if ranks.dtype == object else "", fractions),
        ]

    def derivation(self) -> list[Step]:
        """Each page's formula, for the answer that was given."""
        if self.asked == 0:
            return [Step("Start", [equation(Term("PR0", ("p",)), self.ranking.after(0).item(0))])]
        if self.asked is None:
            before = self.ranking.converged
            old, new = "PR", "PR"
            said = "The ranks that one more round leaves unchanged:"
        else:
            before = self.ranking.after(self.asked - 1)
            old, new = f"PR{self.asked - 1}", f"PR{self.asked}"
            said = f"Round {self.asked}, from the round before:"
        ranks = self.ranking.step(before)

        def pages() -> Iterator[Step]:
            return (self._formula(page, before, ranks, old, new) for page in self.shown)

        return [self._rule(), Step("Each page", [said], pages)]

    @staticmethod
    def _rule() -> Step:
        damping, share = Term("d"), over(Term("PR", ("i",)), Term("NumLinks", ("i",)))
        formula = plus((over(minus(1, damping), Term("N")), times((damping, summed(["i"], share)))))
        return Step(
            "Rule",
            [
                equation(Term("PR", ("p",)), formula),
                Marked("i runs over the pages that link to p. A page with no links counts as linking to all.", "dim"),
            ],
        )

    def _formula(self, page: int, before: Array, ranks: Array, old: str, new: str) -> Step:
        web, exact = self.web, before.dtype == object
        links = np.flatnonzero(web.targets == page)
        inflow = [*zip(web.sources[links].tolist(), web.shares(exact)[links].tolist())]
        inflow += [(dead, Fraction(1, len(web))) for dead in web.dead_ends[:_TERMS].tolist()]
        damping, jump = self.ranking.damping, (1 - self.ranking.damping) / len(web)

        def term(rank: Expression, source: int, share: Expression) -> Expression:
            count = int(web.link_counts[source]) or len(web)
            if web.weights is not None:
                return times((rank, share))
            return over(rank, count) if count > 1 else rank

        if len(inflow) >= _TERMS:
            symbols = summed(
                [f"{len(links) + len(web.dead_ends):,} pages"], over(Term(old, ("i",)), Term("NumLinks", ("i",)))
            )
            numbers = web.inflow(before).item(page)
        else:
            symbols = plus(term(Term(old, (web.pages[source],)), source, share) for source, share in inflow)
            numbers = plus(term(before.item(source), source, share) for source, share in inflow)
        rule = plus((over(minus(1, Term("d")), Term("N")), times((Term("d"), symbols))))
        filled = plus((jump, times((damping, numbers))))
        return Step("", [equation(Term(new, (web.pages[page],)), rule, filled, ranks.item(page))])

    def _stopping(self, number: int) -> list[Claim]:
        if self.stop is None or number not in (self.stop, self.last):
            return []
        page = self.shown[0]
        printed = f"{float(self.history[self.stop - 1][page]):.4f} for {self.web.pages[page]}"
        text = f"CS50's rule (no change above 0.001) stops at round {self.stop}."
        text += f" The course prints the round before: {printed}."
        return [Marked(text, "good" if number == self.stop else "note")]

    def _transition(self, page: int) -> Step:
        row = self.ranking.transition(page)
        chances = ", ".join(
            f"{self.web.pages[at]} {exact_cell(row.item(at)) or decimal_text(row.item(at))}" for at in self.shown
        )
        return Step("", [f"From {self.web.pages[page]} a surfer goes to: {chances}"], opens_at=Detail.BRIEF)

    def _plot(self, page: int, number: int) -> Plot:
        pages = self.plotted(page)
        rounds = self.history[: number + 1]
        series = {self.web.pages[at]: [(float(x), float(ranks[at])) for x, ranks in enumerate(rounds)] for at in pages}
        return Plot(
            "Rank by round",
            "round (│ is where CS50 stops)" if self.stop else "round",
            series,
            self.levels(pages),
            self.stop,
            (0, self.last - 1),
        )


class SurferWalk(_WebWalk):
    unit, first = "visit", 1

    def __init__(self, ranking: Ranking, title: str, digits: int, seed: int, count: int) -> None:
        super().__init__(ranking, f"PageRank · {title} · random surfer", digits)
        self.last = min(count, _LONGEST_SURF)
        self._surfer = ranking.surf(seed)
        self._clicks: list[Click] = []

    def frame(self, number: int, focus: str | None) -> Frame:
        self._clicks += islice(self._surfer, max(number - len(self._clicks), 0))
        visits = np.array([click.page for click in self._clicks[:number]])
        click = self._clicks[number - 1]
        previous = self._clicks[max(number - 2, 0)].page
        shares = np.bincount(visits, minlength=len(self.web)) / number
        limits = [decimal_text(self.ranking.converged.item(at), self.digits) for at in self.shown]
        content: list[Claim] = [
            self._sentence(number, previous, click),
            "",
            self.table(shares, click.page, "limit", limits),
            "",
            self._plot(visits, self.selected(focus)),
        ]
        followed = [(previous, click.page)] if click.by_link else []
        return Frame("A click" if click.by_link else "A jump", content, self.picture(shares, click.page, followed))

    def _sentence(self, number: int, previous: int, click: Click) -> str:
        source, target = self.web.pages[previous], self.web.pages[click.page]
        if number == 1:
            return f"The surfer starts on a page chosen at random: {target}."
        if click.by_link:
            return f"A click, with probability d: from {source} along a link to {target}."
        reason = "" if self.web.link_counts[previous] else ", which has no links,"
        return f"A jump from {source}{reason} to a page chosen at random: {target}."

    def _plot(self, visits: Array, selected: int) -> Plot:
        pages = self.plotted(selected)
        marks = np.unique(np.linspace(1, len(visits), _POINTS).astype(int))
        series = {}
        for page in pages:
            shares_so_far = (visits == page).cumsum()[marks - 1] / marks
            series[self.web.pages[page]] = list(zip(marks.tolist(), shares_so_far.tolist()))
        return Plot("Share of visits", "visit", series, self.levels(pages))
