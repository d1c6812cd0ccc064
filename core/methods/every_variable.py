"""Every variable's posterior, as one answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.expression import equation, vector
from probtui.core.base.number_types import Mode, Number
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.figures import Sentence
from probtui.core.document.hints import hinted
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import grounding
from probtui.core.inference.posteriors import posteriors
from probtui.core.methods import hybrid_estimates, hybrid_posteriors
from probtui.core.methods.asking import ask
from probtui.core.methods.method import Method, OptionValue, Task
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_COLUMNS = ("variable", "state")
# For so many unknown variables, each level of detail shows the working of all. With more, the first is the pattern.
_OPENED_VARIABLES = {Detail.KEY: 3, Detail.ALL: 40}
_MOST_VARIABLES_WITH_A_PATTERN = 8  # in a larger network, even one derivation runs to pages


def every_posterior(
    model: Model,
    given: Query,
    mode: Mode,
    method: Method | None = None,
    options: Mapping[str, OptionValue] | None = None,
    variables: Sequence[Variable] = (),
) -> Numbers:
    """With no method or variables named, a network's all come from one pass up its plan and one back down."""
    task = Task(model, given, mode, options)
    if method is None and model.names.has_continuous:
        shown = (table.variable for table in shown_network(model, given.horizon()) if table.role != "utility")
        return _with_continuous(task, variables or tuple(shown))
    if method or variables or "exact" not in model.methods:
        return _one_by_one(task, method, variables)
    variables = task.grounded.variables
    found = posteriors(task.grounded.model, task.grounded.evidence, mode)

    def steps() -> list[Step]:
        observed, _ = separate(task.grounded.evidence)
        unknown = [variable for variable in variables if variable not in observed]

        def each() -> Iterator[Step]:
            for variable, opens_at in zip(unknown, _opening_levels(len(unknown))):
                yield _step(task, variable, found[variable.name], opens_at)

        return [_each_a_query(each)]

    rows = [Row((v.name, state), value) for v in variables for state, value in zip(v.states, found[v.name])]
    notes = model.assumptions(given)
    return Numbers(title=given.titled("posterior"), columns=_COLUMNS, rows=rows, notes=notes, working=Working(steps))


def _with_continuous(task: Task, variables: Sequence[Variable]) -> Numbers:
    def each() -> Iterator[Step]:
        for variable, opens_at in zip(variables, _opening_levels(len(variables))):
            yield Step(variable.name, [], partial(_working_of, task, variable), opens_at, [variable.name])

    numbers = hybrid_posteriors.every_belief(task.model, task.query, task.mode, variables)
    working = Working(lambda: [_each_a_query(each)])
    return replace(numbers, title=task.query.titled("posterior"), columns=_COLUMNS, working=working)


def _working_of(task: Task, variable: Variable) -> Sequence[Step]:
    working = ask(task.model, task.query._replace(targets=(variable,)), task.mode).working
    return working.steps if working else ()


def _each_a_query(steps: Callable[[], Iterable[Step]]) -> Step:
    return Step("Working", ["Each posterior is a query of its own."], steps, Detail.KEY)


def _opening_levels(count: int) -> list[Detail]:
    """For each of so many variables, the least detail at which its working shows."""
    level = next((level for level, most in _OPENED_VARIABLES.items() if count <= most), Detail.BY_HAND)
    levels = [level] * count
    if 0 < count <= _MOST_VARIABLES_WITH_A_PATTERN:
        levels[0] = Detail.KEY
    return levels


def _step(task: Task, variable: Variable, values: Sequence[Number], opens_at: Detail) -> Step:
    claim = equation(task.board.p([variable], task.grounded.evidence), vector(values))
    return Step(variable.name, [claim], partial(_working_of, task, variable), opens_at, [variable.name])


def _share_a_run(task: Task, variables: Sequence[Variable]) -> bool:
    if not variables or task.model.names.has_continuous:
        return False
    return set(variables) <= set(task.grounded.variables)


def _one_by_one(task: Task, method: Method | None, chosen: Sequence[Variable]) -> Numbers:
    rows, steps = [], []
    network = shown_network(task.model, task.query.horizon())
    variables = chosen or [table.variable for table in network if table.role != "utility"]
    if method and method.posteriors and _share_a_run(task, variables):
        with grounding(task.model, task.query, task.mode):  # which names impossible evidence as it was given
            numbers = method.posteriors(task, variables)
        notes = [*numbers.notes, *task.model.assumptions(task.query._replace(targets=tuple(variables)))]
        return replace(numbers, title=task.query.titled("posterior"), columns=_COLUMNS, notes=notes)
    left_out = [variable for variable in variables if variable.is_continuous] if method and not chosen else []
    if method and left_out and hybrid_estimates.takes_continuous(task.query, method):
        left_out = []
    if len(left_out) < len(variables):
        variables = [variable for variable in variables if variable not in left_out]
    notes = list(task.model.assumptions(task.query._replace(targets=tuple(variables))))
    cases = None
    for variable, opens_at in zip(variables, _opening_levels(len(variables))):
        numbers = ask(task.model, task.query._replace(targets=(variable,)), task.mode, method, task.options)
        notes += [note for note in numbers.assumptions if note not in notes]
        cases = numbers.cases
        rows += [Row((variable.name, *key), value) for key, value in numbers.rows]
        derive = numbers.working.derive if numbers.working else None
        values = Sentence([vector(row.value for row in numbers.rows)])
        steps.append(Step(variable.name, [values, *numbers.notes], derive, opens_at))
    if method and left_out:
        notes.append(f"The continuous variables are left out, since {method.name} cannot give their moments here.")
    if method and not method.is_exact:
        notes.append(hinted(f"Estimates by {method.name}", "`steps` gives the quality of each"))
    title = task.query.titled("posterior")
    working = Working(lambda: [_each_a_query(lambda: steps)])
    return Numbers(
        title=title,
        columns=_COLUMNS,
        rows=rows,
        notes=notes,
        working=working,
        display=hybrid_posteriors.display_for(variables),
        cases=cases,
    )
