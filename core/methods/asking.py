"""The one way in for a query, from a typed line or from Python."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import is_approximate
from probtui.core.derivation.board import assignments, names_of
from probtui.core.document import hints
from probtui.core.document.answers import Json, Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import as_assumed
from probtui.core.methods import hybrid_estimates, registry
from probtui.core.methods.method import BY_QUADRATURE, BY_WEIGHTING, Method, OptionValue, Task
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.evidence import Jeffrey
from probtui.core.probability.query import Query, in_case
from probtui.core.probability.variable import Variable, labels, world_count

NO_ROWS = "Conditions of probability 0 have no rows: nothing is defined given them."
_JEFFREY_LAST = "Jeffrey's belief holds given all the other evidence. To condition after it, ask P(a, b) / P(b)."


def ask(
    model: Model,
    query: Query,
    mode: Mode = "auto",
    method: Method | None = None,
    options: Mapping[str, OptionValue] | None = None,
    hidden: Collection[str] = (),
) -> Numbers:
    """The answer, with a row for each state of the bare variables. With no method, the first that applies."""
    if cases := _case_variables(query):
        numbers = _case_by_case(Task(model, query, mode, options, hidden), method, cases)
    else:
        numbers = _answered(Task(model, query, mode, options, hidden), method)
    asked = query.own_part
    columns, contexts = numbers.columns or names_of(query.columns), query.columns[len(asked.targets) :]
    conditions = {row.key[len(columns) - len(contexts) : len(columns)] for row in numbers.rows}
    lacks_rows = 0 < len(conditions) < world_count(contexts)
    assumptions = model.assumptions(query)
    notes = [*numbers.notes, *(note for note in assumptions if note not in numbers.notes)]
    if lacks_rows:
        notes.append(NO_ROWS)
    if asked.right and not cases and any(isinstance(item, Jeffrey) for item in query.soft):
        notes.append(_JEFFREY_LAST)
    return replace(
        numbers,
        title=numbers.title or str(query),
        columns=columns,
        notes=notes,
        assumptions=[*numbers.assumptions, *assumptions],
        lit=Step("", [], variables=names_of(asked.asked)),
    )


def _answered(task: Task, method: Method | None) -> Numbers:
    if task.model.names.has_continuous and hybrid_estimates.is_needed(task, method):
        return hybrid_estimates.answer(task, method)
    if method is None:
        automatic = map(registry.method, task.model.methods)
        method = next(candidate for candidate in automatic if candidate.applies(task) is None)
    elif refusal := method.applies(task):
        raise refusal
    try:
        return method.answer(task)
    except ImpossibleError as error:
        explained = error if task.query.is_plain else task.grounded.explained(error)
        raise as_assumed(explained, task.model, task.query) from None


def with_reason_for_floats(
    numbers: Numbers, model: Model, queries: Iterable[Query], mode: Mode, method: Method | None = None
) -> Numbers:
    """For an exact method: a note if its answer is in floating point, unless the reason is plain to see."""
    if any(note.startswith((BY_QUADRATURE, BY_WEIGHTING)) for note in numbers.notes):
        return numbers
    return replace(numbers, notes=[*numbers.notes, *_why_approximate(model, queries, numbers.rows, mode, method)])


def _why_approximate(
    model: Model, queries: Iterable[Query], rows: Sequence[Row], mode: Mode, method: Method | None
) -> list[str]:
    if mode == "float" or not any(is_approximate(row.value) for row in rows):
        return []
    soft = [item for query in queries for item in query.soft]
    inexact = [table for table in model.network if table.cells.inexact] if isinstance(model, NetworkModel) else []
    if inexact and inexact[0].is_named:
        return [f"In floating point, since the fractions of {inexact[0].name} would be too long."]
    if inexact:
        return ["In floating point, since EM estimated some of the tables."]
    if isinstance(model, NetworkModel) and any(table.is_learned for table in model.network):
        return []
    if len({item for item in soft if isinstance(item, Jeffrey)}) > 1:
        return ["In floating point, since the soft evidence had to be fitted in rounds."]
    if method and any(item.variable.is_continuous for item in soft):
        fact = f"In floating point, since {method.name} takes each density as a decimal"
        return [hints.hinted(fact, "without `using` it may be exact")]
    insisting = "`set arithmetic exact` insists"
    if model.names.has_continuous:
        fact = "In floating point, since the exact numbers would be long or slow"
        return [hints.hinted(fact, insisting) if mode == "auto" else f"{fact}."]
    return [hints.hinted("In floating point, since exact fractions would be slow", insisting)]


def _case_variables(query: Query) -> list[Variable]:
    """The bare conditions, if each of their cases is a model of its own: under do(X), or under Jeffrey's rule."""
    is_unset = any(intervention.state is None for intervention in query.interventions)
    if not is_unset and not any(isinstance(item, Jeffrey) for item in query.soft):
        return []
    return list(query.columns[len(query.own_part.targets) :])


def _case_by_case(task: Task, method: Method | None, variables: Sequence[Variable]) -> Numbers:
    query = task.query
    refuse_repeated_columns(query)
    limits.CASE_QUERIES.check(world_count(variables))
    answers: dict[tuple[str, ...], tuple[Query, Numbers]] = {}
    impossible = None
    for world in assignments(variables):
        case = in_case(query, world)
        try:
            numbers = ask(task.model, case, task.mode, method, task.options, task.hidden)
            answers[labels(variables, world.values())] = case, numbers
        except ImpossibleError as error:
            impossible = error
    if impossible and not answers:
        raise impossible

    def steps() -> Iterator[Step]:
        for case, numbers in answers.values():
            derive = numbers.working.derive if numbers.working else None
            yield Step(case.given_text, [str(case), *numbers.notes], derive, Detail.FULL)

    rows = [Row((*row.key, *key), row.value) for key, (_, numbers) in answers.items() for row in numbers.rows]
    if method is None or method.is_exact:
        notes = list(dict.fromkeys(note for _, numbers in answers.values() for note in numbers.notes))
    else:
        notes = [f"{case.given_text}: {' '.join(numbers.notes)}" for case, numbers in answers.values()]
    fields = _joined_fields([numbers for _, numbers in answers.values()])
    _, first = next(iter(answers.values()))
    columns, working = [*first.columns, *names_of(variables)], Working(lambda: list(steps()))
    return Numbers(rows=rows, columns=columns, display=first.display, notes=notes, fields=fields, working=working)


def refuse_repeated_columns(query: Query) -> None:
    twice = [variable.name for variable in query.columns if query.columns.count(variable) > 1]
    if twice:
        raise ProbError(f"{twice[0]} is named twice with no state", "give it a state in one place, or drop one")


def _joined_fields(parts: Sequence[Numbers]) -> dict[str, Json]:
    """A field with an item for each row is joined as the rows are. Any other gets an item for each case."""
    joined: dict[str, list[Json]] = {}
    for part in parts:
        for name, value in part.fields.items():
            joined.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    return dict(joined)
