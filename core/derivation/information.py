"""The variables ranked by what observing them would say of a target, and the entropies behind that."""

from collections.abc import Iterator

from probtui.core.analysis.information import Information, mutual_information
from probtui.core.base.expression import Term, equation, minus
from probtui.core.base.number_types import Mode
from probtui.core.derivation import conditions
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import grounding
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_MOST_SHOWN_ROWS = 30  # the best come first


def most_informative(model: Model, target: Variable, given: Query, mode: Mode) -> Numbers:
    with grounding(model, given._replace(targets=(target,)), mode) as grounded:
        found = mutual_information(grounded, target)
    return Numbers(
        title=given.titled(f"inform {written([target])}"),
        columns=["variable"],
        gist="best",
        rows=[Row((name,), gain) for name, gain in found.gains.items()],
        notes=[f"Mutual information in bits, out of the {found.entropy:.4f} in doubt."],
        display=Display(bars=found.entropy <= 1, most_rows=_MOST_SHOWN_ROWS),  # a bar is full at 1
        working=Working(lambda: [*conditions.opening(grounded, mode), *_steps(target.name, found)]),
    )


def _steps(target: str, found: Information) -> list[Step]:
    entropy = Term("H", (target,))

    def each_gain() -> Iterator[Step]:
        for name, gain in found.gains.items():
            symbols = minus(entropy, Term("H", (target,), (name,)))
            numbers = minus(found.entropy, found.entropy - gain)
            yield Step(name, [equation(symbols, numbers, gain)], variables=[name, target])

    return [
        Step("Entropy", ["The doubt that is left, in bits: −Σ p log2 p.", equation(entropy, found.entropy)]),
        Step("Information", ["What each observation would remove of it, on average:"], each_gain, Detail.BRIEF),
    ]
