"""One variable at one time, by the forward–backward algorithm. However long the series, nothing is unrolled."""

from probtui.core.base.errors import TooLargeError
from probtui.core.base.numbers import is_formula, total
from probtui.core.derivation.trellis import SmoothingTrellis, given_text
from probtui.core.document.answers import Numbers, Working
from probtui.core.inference.timeline import SHORT_SEQUENCE, Timeline
from probtui.core.methods import exact
from probtui.core.methods.method import Method, Refusal, Task
from probtui.core.models.temporal import TemporalModel, as_temporal
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import And, truth_table
from probtui.core.probability.evidence import Likelihood


def _applies(task: Task) -> Refusal | None:
    model, query = task.model, task.query.own_part
    if not isinstance(model, TemporalModel):
        return Refusal("smoothing needs a variable that changes over time")
    timeline = Timeline(model, task.query, task.mode)
    time = model.time_of(query.asked[0]) if len(query.asked) == 1 else None
    if time is None or query.contexts or (query.targets and query.events):
        return Refusal("smoothing answers for one variable at one time")
    if max(time, timeline.last) <= SHORT_SEQUENCE:
        return Refusal("so short a sequence is unrolled, which gives the fuller working")
    if timeline.observed.others:
        return Refusal("smoothing needs observations of single states in time")
    if not all(isinstance(item, Likelihood) for item in timeline.soft):
        return Refusal("Jeffrey's rule is fitted on the unrolled network")
    ratios = (ratio for item in timeline.soft if isinstance(item, Likelihood) for ratio in item.ratios)
    if any(table.cells.symbolic for table in model.network) or any(map(is_formula, ratios)):
        return Refusal("smoothing needs numbers, not parameters")
    return None


def _answer(task: Task) -> Numbers:
    model, query = as_temporal(task.model), task.query.own_part
    timeline = Timeline(model, task.query, task.mode)
    (variable,) = query.asked
    name, time = model.timeless_name(variable), timeline.time_of(variable)
    step = time - model.start
    try:
        chain = timeline.chain([name], time)
        (belief,) = chain.marginal(chain.smoothed[step], name)
    except TooLargeError:  # too many joint states, but the unrolled network may still do
        return exact.METHOD.answer(task)
    if query.targets:
        rows = [Row((state,), chance) for state, chance in zip(variable.states, belief.tolist())]
    else:
        rows = [Row((), total(belief[truth_table(And(query.events), [variable])].tolist()))]
    return Numbers(
        title=f"P({written(query.left)}{given_text(timeline)})",
        rows=rows,
        working=Working(lambda: SmoothingTrellis(chain, f"smooth {name}").steps_at(step)),
    )


METHOD = Method("smoothing", "One variable at one far time, by the forward–backward algorithm.", _answer, _applies)
