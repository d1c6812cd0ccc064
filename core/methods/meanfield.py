"""Mean field (Koller & Friedman, section 11.5)."""

import math
from collections.abc import Sequence

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import names_of
from probtui.core.derivation.estimates.mean_field import MeanFieldWalk
from probtui.core.document.answers import Numbers
from probtui.core.inference.mean_field import MOST_ROUNDS, TOLERANCE, MeanField, Round, values_under
from probtui.core.methods import estimating
from probtui.core.methods.method import Method, Option, Task
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import check_size
from probtui.core.probability.draws import refuse_wide
from probtui.core.probability.events import mentioned, separate
from probtui.core.probability.indicator import indicator
from probtui.core.probability.variable import Variable

_NAMED_IN_A_NOTE = 4


def _answer(task: Task) -> Numbers:
    query = task.conditional
    check_size(query.asked)
    field, rounds = _fitted(task)
    walk = _walk(task, query, field, rounds)
    notes = []
    if sum(variable in field.number for variable in query.asked) > 1:
        notes.append("Under Q the variables are independent, so this comes from a product of their marginals.")
    notes += _barren_notes(task, field)
    return _reported(task, walk, walk.rows, [*notes, *estimating.exact_notes(walk)])


def _posteriors(task: Task, variables: Sequence[Variable]) -> Numbers:
    """One Q gives them all."""
    field, rounds = _fitted(task)
    rows = estimating.posterior_rows(variables, (field.marginal(each, rounds[-1].beliefs) for each in variables))
    return _reported(task, _walk(task, estimating.followed(task, variables), field, rounds), rows, [])


def _fitted(task: Task) -> tuple[MeanField, list[Round]]:
    """Every variable takes part. One that is neither asked about nor observed still moves Q."""
    model, evidence, most = task.grounded.model, task.grounded.evidence, task.number("rounds") or MOST_ROUNDS
    limits.ROUNDS.check(most)
    refuse_wide(model.factors(model.variables), "mean field")
    observed, compound = separate(evidence)
    tables = estimating.checked(model, model.factors(model.variables), evidence)
    tables = [*(part for table in tables for part in table.shown_parts()), *map(indicator, compound)]
    variables = dict.fromkeys((*model.variables, *(variable for table in tables for variable in table.family)))
    field = MeanField(tables, list(variables), {**model.fixed, **observed})
    rounds = field.rounds(most)
    if rounds[-1].bound == -math.inf and (rounds[-1].change < TOLERANCE or not task.number("rounds")):
        raise ProbError(
            "mean field is stuck on the zeros in the tables: no change to one variable avoids the impossible worlds",
            "use loopy, or an exact method",
        )
    return field, rounds


def _walk(task: Task, query: Conditional, field: MeanField, rounds: Sequence[Round]) -> MeanFieldWalk:
    rows = estimating.rows_of(query, values_under(field, rounds[-1].beliefs, query))
    return MeanFieldWalk(task.board, query, rows, field, rounds)


def _barren_notes(task: Task, field: MeanField) -> list[str]:
    model, query = task.grounded.model, task.conditional
    needed = {each for table in model.factors((*query.asked, *mentioned(query.evidence))) for each in table.family}
    barren = [variable for variable in task.grounded.variables if variable in field.number and variable not in needed]
    if not barren:
        return []
    names = listed(names_of(barren), most=_NAMED_IN_A_NOTE)
    return [f"Q covers the whole network, with {names}, which an exact method would drop."]


def _reported(task: Task, walk: MeanFieldWalk, rows: Sequence[Row], notes: Sequence[str]) -> Numbers:
    last, count = walk.rounds[-1], counted(len(walk.rounds) - 1, "round")
    converged = last.change < TOLERANCE
    outcome = f"converged in {count}"
    if not converged:
        outcome = f"has not converged: after {count} Q still changes by {last.change:.2g}"
    bound = f"Its bound is {walk.goal} ≥ {last.bound:.6g}"
    if last.bound == -math.inf:
        bound = "Q still gives weight to impossible worlds, so its bound is −∞"
    if walk.log_z is not None:
        bound += f"; exactly, {walk.goal} = {walk.log_z:.6g}"
    bounds = [found.bound if found.bound > -math.inf else None for found in walk.rounds[1:]]
    return Numbers(
        rows=rows,
        notes=[f"An estimate by mean field, which {outcome}.", f"{bound}.", *notes],
        working=estimating.watched(task, "meanfield", walk),
        fields={"converged": converged, "bound": bounds[-1], "bounds": list(bounds)},
    )


METHOD = Method(
    "meanfield",
    "An estimate: the nearest product of independent variables, found one variable at a time.",
    _answer,
    estimating.one_row_at_a_time,
    [Option("rounds", "count")],
    ["mean field", "variational", "variational inference", "mean field approximation"],
    is_exact=False,
    posteriors=_posteriors,
)
