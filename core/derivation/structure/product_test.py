"""Independence by the numbers: whether P(a, b | c) = P(a | c) P(b | c), case by case."""

from collections.abc import Iterator, Sequence

from probtui.core.analysis.numerical_independence import Case
from probtui.core.base.expression import Equation, equation, times
from probtui.core.base.expression import Term as Symbol
from probtui.core.base.numbers import Number, product
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.rules import outcomes
from probtui.core.derivation.structure.independence import one_line_each, statement
from probtui.core.document.answers import Verdict, Working
from probtui.core.document.figures import Cell, Grid, Sentence
from probtui.core.document.step import Detail, Step, plain
from probtui.core.probability.conditional import Conditional, Term
from probtui.core.probability.events import Event, Is, mentioned
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_MOST_CASES = 24  # more would not fit on a screen


def by_numbers(
    board: Board, left: tuple[Term, ...], right: tuple[Term, ...], given: Query, cases: Sequence[Case]
) -> Verdict:
    """One case in which the joint is not the product settles the matter."""
    test = _ProductTest(board, left, right, given)
    counterexample = next((case for case in cases if not case.is_product), None)
    if counterexample:
        place = f" for {board.states(counterexample.world)}" if counterexample.world else ""
        verdict = f"Not independent: the joint is not the product{place}."
        steps = test.one_case(counterexample)
    elif len(cases) == 1:
        verdict = "Independent: the joint is the product in this case."
        steps = test.one_case(cases[0])
    else:
        verdict = f"Independent: the joint is the product in all {len(cases):,} cases."
        steps = [test.every_case(cases)]
    events = Conditional((*left, *right)).events
    return Verdict(
        title=given.titled(statement(left, right)),
        holds=counterexample is None,
        notes=[verdict],
        working=Working(lambda: steps, always_shown=True),
        fields={"notes": [verdict, *one_line_each(steps)]},
        lit=Step("", [], variables=names_of((*cases[0].world, *mentioned(events)))),
    )


class _ProductTest:
    def __init__(self, board: Board, left: tuple[Term, ...], right: tuple[Term, ...], given: Query) -> None:
        self.board = board
        self.given = given
        self.sides = ((*left, *right), left, right)

    def one_case(self, case: Case) -> list[Step]:
        values = (case.joint, *case.marginals)
        together, first, second = (self._symbol(terms, case, value) for terms, value in zip(self.sides, values))
        apart = equation(times((first, second)), times(case.marginals), product(case.marginals))
        joint, *marginals = self._sums(case) or [equation(together, case.joint)]
        comparison = Step("Equal" if case.is_product else "Not equal", [joint, apart])
        return [Step("Each alone", marginals), comparison] if marginals else [comparison]

    def every_case(self, cases: Sequence[Case]) -> Step:
        together, first, second = (self._symbol(terms) for terms in self.sides)
        rows: list[list[Cell]] = []
        for case in cases[:_MOST_CASES]:
            rows.append([self.board.states(case.world), equation(times(case.marginals), case.joint)])
        heading = Sentence(["In each case, ", times((first, second)), " comes to ", together, ":"])

        def each_sum() -> Iterator[Step]:
            sums = {plain(claim): claim for case in cases[:_MOST_CASES] for claim in self._sums(case)}
            return (Step("", [claim]) for claim in sums.values())

        grid = Grid((), rows, len(cases) - len(rows))
        return Step("Equal", [heading, grid], each_sum if self._sums(cases[0]) else None, Detail.KEY)

    def _symbol(self, terms: Sequence[Term], case: Case | None = None, value: Number | None = None) -> Symbol:
        """It means the value given, since the board knows nothing of facts, soft evidence or interventions."""
        board, conditions = self.board, self.given.hard_part.right
        symbol = board.p(_in_case(terms, case), _in_case(conditions, case)) if case else board.p(terms, conditions)
        others = [str(item) for item in self.given.soft]
        for intervention in self.given.interventions:
            variable, state = intervention.variable, intervention.state
            if state is None and case:
                state = case.world[variable]
            others.append(f"do({variable.name if state is None else board.state(variable, state)})")
        return symbol._replace(given=(*symbol.given, *others), value=value)

    def _sums(self, case: Case) -> list[Equation]:
        """How the three numbers come from a joint table's cells, or from counting outcomes; if they do."""
        conditions = _in_case(self.given.hard_part.right, case)
        queries = [Conditional(_in_case(terms, case), conditions) for terms in self.sides]
        space = outcomes.space_for(self.board, queries[0]) if self.given.is_plain else None
        if not space or not all(space.is_known(space.where((*query.events, *conditions))) for query in queries):
            return []
        return [
            equation(self.board.p(*query), outcomes.arithmetic(space, query.events, conditions), value)
            for query, value in zip(queries, (case.joint, *case.marginals))
        ]


def _in_case(terms: Sequence[Term], case: Case) -> tuple[Event, ...]:
    return tuple(Is.state(term, case.world[term]) if isinstance(term, Variable) else term for term in terms)
