"""One variable at one time, by the forward–backward algorithm. A long series is never unrolled."""

from collections.abc import Sequence
from dataclasses import replace

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.expression import Term, concluding, equation, plus
from probtui.core.base.numbers import Number, is_formula, total
from probtui.core.derivation.rules.lookup import has_observed_descendant
from probtui.core.derivation.rules.total_probability import OverParents
from probtui.core.derivation.sequences import smoothing
from probtui.core.derivation.sequences.time_board import SHOWN_STATES, TimeBoard, given_text
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Step
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.timeline import SHORT_SEQUENCE, Timeline
from probtui.core.methods import exact
from probtui.core.methods.method import Method, Refusal, Task
from probtui.core.models.temporal import TemporalModel, as_temporal
from probtui.core.probability.conditional import Conditional, Row, written
from probtui.core.probability.events import And, separate, truth_table
from probtui.core.probability.evidence import Likelihood
from probtui.core.probability.observations import UNKNOWN


def _applies(task: Task) -> Refusal | None:
    model, query = task.model, task.query.own_part
    if not isinstance(model, TemporalModel):
        return Refusal("smoothing needs a variable that changes over time")
    timeline = Timeline(model, task.query, task.mode)
    time = model.time_of(query.asked[0]) if len(query.asked) == 1 else None
    if time is None or query.contexts or (query.targets and query.events):
        return Refusal("smoothing answers for one variable at one time")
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
    if max(time, timeline.last) <= SHORT_SEQUENCE:
        return _unrolled(task, timeline, name, step)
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
        working=Working(lambda: _steps(chain, query, name, step)),
    )


def _unrolled(task: Task, timeline: Timeline, name: str, step: int) -> Numbers:
    """The engine answers for a short sequence. The working is still the recursion, where that is the clearer."""
    numbers = exact.METHOD.answer(task)

    def steps() -> list[Step]:
        if chain := _plain_chain(timeline, name, step):
            return _steps(chain, task.query.own_part, name, step)
        if steps := _through_hidden_state(task, timeline, step, [row.value for row in numbers.rows]):
            return steps
        return list(numbers.working.steps) if numbers.working else []

    return replace(numbers, working=Working(steps))


def _through_hidden_state(task: Task, timeline: Timeline, step: int, values: Sequence[Number]) -> list[Step]:
    """For an observation that is yet to be made: the belief in its one cause, and then total probability."""
    board, query = task.board, task.conditional
    table = board.network[query.asked[0].name]
    observed, _ = separate(query.evidence)
    if (
        not task.query.is_plain
        or len(table.parents) != 1
        or has_observed_descendant(board.network, table.name, observed)
    ):
        return []
    (cause,) = table.parents
    if cause in observed or timeline.model.time_of(cause) != timeline.model.start + step:
        return []
    name = timeline.model.timeless_name(cause)
    chain = _plain_chain(timeline, name, step)
    if chain is None:
        return []
    prediction = OverParents(board, query, table)
    return [
        *smoothing.derive(TimeBoard(chain), name, range(step, step + 1)),
        prediction.law(),
        prediction.result(values),
    ]


def _plain_chain(timeline: Timeline, name: str, step: int) -> Chain | None:
    """The chain, if its state is this variable alone, and the answer is more than a row of one table."""
    try:
        chain = timeline.chain([name], timeline.model.start + step)
        if chain.length == 1 or len(chain.variables) > 1 or chain.size > SHOWN_STATES:
            return None
        chain.refuse_impossible()
    except ProbError:  # such as a missing row that the unrolled network does not need
        return None
    nearby = chain.series[name][max(step - 1, 0) : step + 1].tolist() if name in chain.series else []
    return chain if all(state == UNKNOWN for state in nearby) else None


def _steps(chain: Chain, query: Conditional, name: str, step: int) -> list[Step]:
    board = TimeBoard(chain)
    steps = smoothing.derive(board, name, range(step, step + 1))
    if query.targets:
        return steps
    (belief,) = chain.marginal(chain.smoothed[step], name)
    chances = belief[truth_table(And(query.events), query.asked)].tolist()
    asked = Term("P", (written(query.left),), board.evidence(0, chain.length), total(chances))
    return [*steps, Step("Answer", [concluding(equation(asked, plus(chances), total(chances)))])]


METHOD = Method("smoothing", "One variable at one far time, by the forward–backward algorithm.", _answer, _applies)
