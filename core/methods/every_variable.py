"""Every variable's posterior, as one answer."""

from collections.abc import Iterator, Mapping, Sequence

from probtui.core.base.expression import equation, vector
from probtui.core.base.number_types import Mode, Number
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.inference.posteriors import posteriors
from probtui.core.methods.asking import ask
from probtui.core.methods.method import Method, OptionValue, Task
from probtui.core.models.bayes_net import BayesNet, shown_network
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_COLUMNS = ("variable", "state")
_OPENED_VARIABLES = {Detail.FULL: 12, Detail.ALL: 40}  # for so many, each level of detail shows the working of all


def every_posterior(
    model: Model,
    given: Query,
    mode: Mode,
    method: Method | None = None,
    options: Mapping[str, OptionValue] | None = None,
) -> Numbers:
    """With no method named, a network's all come from one pass up its plan and one back down."""
    task = Task(model, given, mode, options)
    if method or "exact" not in model.methods or not isinstance(task.grounded.model, BayesNet):
        return _one_by_one(task, method)
    variables = task.grounded.variables
    found = posteriors(task.grounded.network, task.grounded.evidence, mode)

    def each() -> Iterator[Step]:
        return (_step(task, variable, found[variable.name]) for variable in variables)

    rows = [Row((v.name, state), value) for v in variables for state, value in zip(v.states, found[v.name])]
    working = Working(lambda: [Step("Working", ["Each posterior is a query of its own."], each)])
    return Numbers(title=given.titled("posterior"), columns=_COLUMNS, rows=rows, working=working)


def _step(task: Task, variable: Variable, values: Sequence[Number]) -> Step:
    def expand() -> Sequence[Step]:
        working = ask(task.model, task.query._replace(targets=(variable,)), task.mode).working
        return working.steps if working else ()

    count = len(task.grounded.variables)
    opens_at = next((level for level, most in _OPENED_VARIABLES.items() if count <= most), Detail.BY_HAND)
    claim = equation(task.board.p([variable], task.grounded.evidence), vector(values))
    return Step(variable.name, [claim], expand, opens_at, [variable.name])


def _one_by_one(task: Task, method: Method | None) -> Numbers:
    rows, steps = [], []
    for variable in shown_network(task.model, task.query.horizon()).variables:
        numbers = ask(task.model, task.query._replace(targets=(variable,)), task.mode, method, task.options)
        rows += [Row((variable.name, *key), value) for key, value in numbers.rows]
        steps.append(Step(variable.name, numbers.notes, numbers.working.derive if numbers.working else None))
    notes = []
    if method and not method.is_exact:
        notes.append(f"Estimates by {method.name}; `steps` gives the quality of each.")
    title = task.query.titled("posterior")
    return Numbers(title=title, columns=_COLUMNS, rows=rows, notes=notes, working=Working(lambda: steps))
