"""The probability of a long sequence of observations, by the forward algorithm (Russell & Norvig, section 14.2.1)."""

from probtui.core.base.errors import TooLargeError
from probtui.core.base.expression import Term, concluding, equation
from probtui.core.base.number_types import Mode
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Step
from probtui.core.inference.timeline import SHORT_SEQUENCE, Timeline
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Standing

TITLE = "P(evidence)"
_FORWARD = "It is the product, over all times, of P(eₜ | e₁:ₜ₋₁): the sum by which filtering normalises at that time."


def of_long_sequence(model: Model, evidence: Standing, mode: Mode) -> Numbers | None:
    """None where the unrolled network is quick, or is needed."""
    observed = evidence.observed
    if not isinstance(model, TemporalModel) or observed.others or observed.last_time <= SHORT_SEQUENCE:
        return None
    if any(table.cells.symbolic for table in model.network):
        return None
    try:
        chain = Timeline(model, Query((), (), evidence.interventions, observed), mode).chain([])
    except TooLargeError:  # too many joint states, but the unrolled network may still do
        return None
    (value,) = chain.ring.numbers(chain.evidence_from[:1])
    step = Step("Forward algorithm", [_FORWARD, concluding(equation(Term("P", ("evidence",), value=value), value))])
    return Numbers(title=TITLE, rows=[Row((), value)], working=Working(lambda: [step]))
