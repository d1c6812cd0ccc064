"""The working of a statistic of a sum, from those of its terms."""

from collections.abc import Callable, Sequence

from probtui.core.base.expression import Expression, Meaning, Term, equation, summed, times
from probtui.core.base.numbers import Number, product
from probtui.core.base.words import counted
from probtui.core.derivation.moments.moment_board import MOST_TERMS, MomentBoard, with_reason
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Step
from probtui.core.probability.random_variables import Linear, RandomVariable, Value
from probtui.core.probability.statistic import Statistic

_MOST_WRITTEN_TERMS = 6  # of a linear combination; a longer one is written with Σ
_MOST_KINDS = 4  # of terms in a long sum, where those of one value are counted together


class TermByTerm:
    """a E[X] + b E[Y] + c, or the like for variances: in symbols, in numbers, and with the working of its terms."""

    def __init__(
        self, board: MomentBoard, name: str, linear: Linear, steps_of: Callable[[RandomVariable], list[Step]]
    ) -> None:
        scales, terms = list(linear.coefficients.values()), linear.terms
        values = [board.moments.value_of(Statistic(name, [[term]])) for term in terms]
        constant = (linear.constant, None)
        self.remarks: list[Claim] = []
        self.numbers: Expression | None = linear_sum([*zip(scales, values), constant])
        if len(terms) <= _MOST_WRITTEN_TERMS:
            self.symbols = linear_sum([*zip(scales, (board.of(name, term) for term in terms)), constant])
            self.parts = each_once(board, name, terms, steps_of)
            return

        each = board.of(name, terms[0])._replace(arguments=("Tᵢ",), value=Meaning.of_vector("i", values))
        is_plain = set(scales) == {1}
        body = each if is_plain else times((Term("a", value=Meaning.of_vector("i", scales), subscript="i"), each))
        self.symbols = linear_sum([(1, summed(["i"], body)), constant])
        factors = "" if is_plain else ", and aᵢ is its factor"
        self.remarks = [f"Tᵢ is each of the {len(terms):,} terms, from {terms[0].text} to {terms[-1].text}{factors}."]
        kinds: dict[tuple[Number, Number], list[RandomVariable]] = {}
        for term, scale, value in zip(terms, scales, values):
            kinds.setdefault((scale, value), []).append(term)
        if len(kinds) > _MOST_KINDS:
            self.parts = [Step("", [equation(board.of(name, term), value)]) for term, value in zip(terms, values)]
            self.numbers = self.numbers if len(terms) <= MOST_TERMS else None
            return
        self.parts = [step for first, *alike in kinds.values() for step in (*steps_of(first), *_likewise(alike))]
        counts = [(product((len(alike), scale)), value) for (scale, value), alike in kinds.items()]
        self.numbers = linear_sum([*counts, constant])


def _likewise(others: Sequence[RandomVariable]) -> list[Step]:
    return [Step("", [Marked(f"It is the same for {counted(len(others), 'more term')}.", "dim")])] if others else []


def each_once(
    board: MomentBoard, name: str, terms: Sequence[RandomVariable], steps_of: Callable[[RandomVariable], list[Step]]
) -> list[Step]:
    """The working of each term, unless an earlier variable has the same distribution."""
    steps: list[Step] = []
    for place, term in enumerate(terms):
        twin = next((other for other in terms[:place] if _are_alike(board, other, term)), None)
        if twin:
            value = board.moments.value_of(Statistic(name, [[term]]))
            steps.append(
                with_reason(equation(board.of(name, term), board.of(name, twin), value), "the same distribution")
            )
        else:
            steps += steps_of(term)
    return steps


def _are_alike(board: MomentBoard, first: RandomVariable, second: RandomVariable) -> bool:
    if not isinstance(first, Value) or not isinstance(second, Value) or first.variable.states != second.variable.states:
        return False
    is_one_line = first.as_event or board.moments.named(first) or board.moments.named(second)
    return not is_one_line and board.laws.law(first) == board.laws.law(second)
