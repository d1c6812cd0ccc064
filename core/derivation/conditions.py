"""The working for what a query is given besides events: interventions, and Pearl's and Jeffrey's soft evidence."""

from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation, Expression, Term, equation, plus, summed, times, vector
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, product, quotient, total
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.derive import Deriver
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pictures import WHOLE_DIAGRAM, cut_drawing
from probtui.core.document.step import Claim, Step
from probtui.core.inference.grounding import Grounded, Report
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import as_network
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, Is
from probtui.core.probability.evidence import Jeffrey, Likelihood

_MOST_WRITTEN_TABLES = 12  # in a truncated product; a longer one shows only the tables that the query needs
_MOST_CASES = 12  # of a variable whose soft evidence is worked out case by case


def opening(grounded: Grounded, mode: Mode) -> list[Step]:
    board = Board(grounded.network, mode)
    steps = [_intervention(grounded, board)] if grounded.network.fixed else []
    for report in grounded.reports:
        if isinstance(report.source, Likelihood):
            steps.append(_pearl(grounded, board, report, report.source))
        elif isinstance(report.source, Jeffrey):
            steps.append(_jeffrey(grounded, board, report, report.source))
    return steps


def _intervention(grounded: Grounded, board: Board) -> Step:
    original, fixed = as_network(grounded.original), grounded.network.fixed
    cut = [(parent, variable.name) for variable in fixed for parent in original.parents(variable.name)]
    dropped = listed(_table_name(variable.name, original.parents(variable.name)) for variable in fixed)
    arrows = listed(f"{parent} → {child}" for parent, child in cut)
    verb = "leaves" if len(fixed) == 1 else "leave"
    if cut:
        said = f"A variable that is set does not depend on its causes: {arrows} {'is' if len(cut) == 1 else 'are'} cut,"
    else:
        said = f"No arrow leads into {listed(names_of(fixed))}, so doing is the same as seeing,"
    claims: list[Claim] = [f"{said} and {dropped} {verb} the product."]
    variables = grounded.variables if len(original) <= _MOST_WRITTEN_TABLES else grounded.conditional.asked
    tables = [table for table in grounded.network.factors(variables) if table.variable not in fixed]
    if tables:
        joint = board.p([table.variable for table in tables])
        claims.append(equation(joint, times(board.entry(table, fixed) for table in tables)))
    picture = cut_drawing(original, fixed) if len(original) <= WHOLE_DIAGRAM else None
    return Step("Truncated product", claims, variables=names_of(fixed), picture=picture, fixes=list(fixed.items()))


def _table_name(name: str, parents: Sequence[str]) -> str:
    return f"P({name} | {', '.join(parents)})" if parents else f"P({name})"


def _without(grounded: Grounded, report: Report) -> tuple[Event, ...]:
    return tuple(event for event in grounded.evidence if event != report.event)


def _before(grounded: Grounded, board: Board, report: Report, cases: Sequence[Is]) -> list[Number] | None:
    """Each case's probability given all else. None where that is too long to show, or too dear to find."""
    if len(cases) > _MOST_CASES:
        return None
    try:
        rows = answer(grounded.model, Conditional((cases[0].variable,), _without(grounded, report)), board.mode)
    except ProbError:
        return None
    return [total(rows[state].value for state in case.states) for case in cases]


def _weighed(before: Sequence[Number], ratios: Sequence[Number]) -> list[Number] | None:
    weights = [product(pair) for pair in zip(before, ratios)]
    return [quotient(weight, total(weights)) for weight in weights] if total(weights) != 0 else None


def _grid(board: Board, cases: Sequence[Is], columns: dict[str, Sequence[Number]]) -> Grid:
    rows: list[list[Cell]] = []
    for case, *numbers in zip(cases, *columns.values()):
        rows.append([Marked(board.name(case), "state"), *numbers])
    return Grid(["", *columns], rows)


def _pearl(grounded: Grounded, board: Board, report: Report, likelihood: Likelihood) -> Step:
    name = likelihood.variable.name
    cases = Jeffrey.of(likelihood.variable, likelihood.ratios).cases
    claims: list[Claim] = [
        f"Pearl: the numbers say how likely the {report.name} is in each state of {name}, so it is an observed child. "
        f"They weigh what was believed of {name}."
    ]
    chances = [report.cell((state, 0)) or 0 for state in range(len(cases))]
    before = _before(grounded, board, report, cases)
    after = _weighed(before, chances) if before else None
    if before and after:
        as_belief = [quotient(chance, total(chances)) for chance in chances]
        columns = {"before": before, f"P({report.name} | {name})": chances, "after": after, "by Jeffrey": as_belief}
        claims.append(_grid(board, cases, {**columns}))
        claims.append(
            Marked(f"Jeffrey's rule, P({name}) = <…>, would take the same numbers for the belief itself.", "dim")
        )
    return Step("Virtual evidence", claims, variables=[name])


def _jeffrey(grounded: Grounded, board: Board, report: Report, jeffrey: Jeffrey) -> Step:
    name = jeffrey.variable.name
    claims: list[Claim] = [
        f"Jeffrey: the numbers are the new belief in {name}, whatever it was before. "
        f"A {report.name} with likelihoods in the ratio after / before would do the same."
    ]
    before = _before(grounded, board, report, jeffrey.cases)
    by_pearl = _weighed(before, jeffrey.chances) if before else None
    if before and by_pearl:
        chances = [report.cell((case.states[0], 0)) or 0 for case in jeffrey.cases]
        columns = {
            "before": before,
            f"P({report.name} | {name})": chances,
            "after": jeffrey.chances,
            "by Pearl": by_pearl,
        }
        claims.append(_grid(board, jeffrey.cases, {**columns}))
        claims.append(
            Marked(f"Pearl's rule, {name} likelihood <…>, would weigh the old belief by the same numbers.", "dim")
        )
        if any(isinstance(other.source, Jeffrey) for other in grounded.reports if other is not report):
            claims.append(Marked("The reports are fitted together: “before” is given all the others as fitted.", "dim"))
    return Step("Soft evidence", claims, variables=[name])


def jeffreys_rule(grounded: Grounded, mode: Mode, rows: Sequence[Row]) -> list[Step]:
    """P′(X) = Σ P(X | case) P′(case). No steps, unless that rule alone answers the query."""
    query = grounded.conditional
    reports = [report for report in grounded.reports if isinstance(report.source, Jeffrey)]
    jeffrey = reports[0].source if len(reports) == 1 else None
    if not isinstance(jeffrey, Jeffrey) or len(jeffrey.cases) > _MOST_CASES:
        return []
    board = Board(grounded.network.without_leaf(reports[0].name), mode)
    rest = _without(grounded, reports[0])
    parts, terms = [], []
    for case, chance in zip(jeffrey.cases, jeffrey.chances):
        if chance != 0:
            part = Conditional(query.left, (case, *rest))
            part_rows = answer(grounded.model, part, mode)
            parts.append(_part(board, part, part_rows))
            terms.append(times((chance, _values(part, part_rows))))
    goal = board.p(query.left, rest)._replace(name="P′")
    rule = Step("Jeffrey's rule", [_rule(board, goal, query, jeffrey, rest)], lambda: parts)
    return [rule, Step("Result", [equation(goal, plus(terms), _values(query, rows))])]


def _rule(board: Board, goal: Term, query: Conditional, jeffrey: Jeffrey, rest: Sequence[Event]) -> Equation:
    def term(case: Is | None) -> Expression:
        condition = case or jeffrey.variable
        return times((board.p([condition])._replace(name="P′"), board.p(query.left, (condition, *rest))))

    if jeffrey.is_by_state and jeffrey.variable not in query.asked:
        return equation(goal, summed([jeffrey.variable.name], term(None)))
    return equation(goal, plus(map(term, jeffrey.cases)))


def _part(board: Board, query: Conditional, rows: Sequence[Row]) -> Step:
    claim = equation(board.p(query.left, query.right), _values(query, rows))
    return Step("", [claim], lambda: Deriver(board).derive(query, rows))


def _values(query: Conditional, rows: Sequence[Row]) -> Expression:
    return vector(row.value for row in rows) if query.targets else rows[0].value
