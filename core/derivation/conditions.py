"""The working for what a query is given besides events: interventions, and Pearl's and Jeffrey's soft evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, Term, concluding, equation, plus, summed, times, vector
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, from_log, product, quotient, total
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board, Dummy, names_of
from probtui.core.derivation.derive import Deriver
from probtui.core.derivation.results import answered, as_answer
from probtui.core.derivation.rules import lookup
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.pictures import WHOLE_DIAGRAM, cut_drawing
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.grounding import DensityReport, Grounded, Report
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import as_network
from probtui.core.models.joint import JointPart
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, Is, mentioned
from probtui.core.probability.evidence import Jeffrey, Likelihood
from probtui.core.probability.variable import labels, worlds

DENSITIES = "Densities"

_MOST_WRITTEN_TABLES = 12  # in a truncated product; a longer one shows only the tables that the query needs
_MOST_REPORTS = 4  # each takes a query, so more are worked out only when they are opened
_MOST_CASES = 12  # of a variable whose soft evidence is worked out case by case


def opening(grounded: Grounded, mode: Mode) -> list[Step]:
    board = Board(grounded.model, mode)
    steps = [_intervention(grounded, board)] if grounded.model.fixed else []
    soft = [report for report in grounded.reports if not isinstance(report, DensityReport)]
    steps += _soft_evidence(grounded, board, soft[:_MOST_REPORTS])
    if rest := soft[_MOST_REPORTS:]:
        said = f"The same goes for {listed(report.source.variable.name for report in rest)}."
        steps.append(Step("Other reports", [said], partial(_soft_evidence, grounded, board, rest), Detail.BY_HAND))
    measured = [report for report in grounded.reports if isinstance(report, DensityReport)]
    return [*steps, _densities(measured)] if measured else steps


def _soft_evidence(grounded: Grounded, board: Board, reports: Sequence[Report]) -> Iterator[Step]:
    for report in reports:
        if isinstance(report.source, Likelihood):
            yield _pearl(grounded, board, report, report.source)
        elif isinstance(report.source, Jeffrey):
            yield _jeffrey(grounded, board, report, report.source)


def _densities(reports: Sequence[DensityReport]) -> Step:
    rows: list[list[Cell]] = []
    for report in reports:
        for world in islice(worlds(report.parents), _MOST_CASES):
            density = from_log(report.log_densities.item(*world))
            case = ", ".join(labels(report.parents, world))
            rows.append([str(report.source), case, density, report.cells.floats.item(*world, 0)])
    said = "A measurement weighs each case by its density there. Only the ratios count, so they are scaled:"
    return Step(DENSITIES, [said, Grid(["", "given", "density", "P, below"], rows)])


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
    if any(isinstance(original[variable.name], JointPart) for variable in fixed):
        claims.append("A joint table names no causes, so each variable is taken to depend on those typed before it.")
    variables = grounded.variables if len(original) <= _MOST_WRITTEN_TABLES else grounded.conditional.asked
    tables = [table for table in grounded.network.factors(variables) if table.variable not in fixed]
    if tables and not any(table.is_wide for table in tables):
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
    step = Step("Virtual evidence", claims, variables=[name])
    if before and after:
        claims.append(_grid(board, cases, {"before": before, f"P({report.name} | {name})": chances, "after": after}))
        as_belief = [quotient(chance, total(chances)) for chance in chances]
        said = f"P({name}) = <…> would take the same numbers for the belief itself: "
        step.expand = lambda: [_contrast("by Jeffrey", said, as_belief)]
    return step


def _contrast(rule: str, said: str, belief: Sequence[Number]) -> Step:
    """What the other kind of soft evidence would make of the same numbers, since the two are often confused."""
    return Step(rule, [Sentence([said, vector(belief)])])


def _jeffrey(grounded: Grounded, board: Board, report: Report, jeffrey: Jeffrey) -> Step:
    name = jeffrey.variable.name
    claims: list[Claim] = [
        f"Jeffrey: the numbers are the new belief in {name}, whatever it was before. "
        f"A {report.name} with likelihoods in the ratio after / before would do the same."
    ]
    before = _before(grounded, board, report, jeffrey.cases)
    by_pearl = _weighed(before, jeffrey.chances) if before else None
    step = Step("Soft evidence", claims, variables=[name])
    if before and by_pearl:
        chances = [report.cell((case.states[0], 0)) or 0 for case in jeffrey.cases]
        columns = {"before": before, f"P({report.name} | {name})": chances, "after": jeffrey.chances}
        claims.append(_grid(board, jeffrey.cases, columns))
        said = f"{name} likelihood <…> would weigh the old belief by the same numbers: "
        step.expand = lambda: [_contrast("by Pearl", said, by_pearl)]
        if any(isinstance(other.source, Jeffrey) for other in grounded.reports if other is not report):
            claims.append(Marked("The reports are fitted together: “before” is given all the others as fitted.", "dim"))
    return step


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
            parts.append(one_part(board, part, part_rows))
            terms.append(times((chance, as_answer([row.value for row in part_rows], query.targets))))
    # P′ is the belief after the finding, which is the grounded network's given its report.
    after = Board(grounded.network, mode)
    goal = _revised(board.p(query.left, rest), after.p(query.left, grounded.evidence))

    def term(case: Is | Dummy) -> Expression:
        chance = _revised(board.p([case]), after.p([case], grounded.evidence))
        return times((chance, board.p(query.left, (case, *rest))))

    if jeffrey.is_by_state and jeffrey.variable not in query.asked and jeffrey.variable not in mentioned(rest):
        dummy = board.dummies([jeffrey.variable])[jeffrey.variable]
        symbols = summed([dummy.letter], term(dummy))
    else:
        symbols = plus(map(term, jeffrey.cases))
    rule = Step("Jeffrey's rule", [equation(goal, symbols)], lambda: parts, Detail.BRIEF)
    result = equation(goal, plus(terms), as_answer([row.value for row in rows], query.targets))
    return [rule, Step("Result", [concluding(result)])]


def _revised(written: Term, meant: Term) -> Term:
    return written._replace(name="P′", value=meant.value)


def one_part(board: Board, query: Conditional, rows: Sequence[Row]) -> Step:
    """One line. Its own derivation stays folded, since each case has much the same."""
    if not query.targets:
        return replace(Deriver(board).explain("", query, rows[0].value), opens_at=Detail.ALL)
    values = [row.value for row in rows]
    claim = answered(board, query, values)
    if lookup.answering_table(board.network, query):
        return Step("", [claim])
    return Step("", [claim], lambda: Deriver(board).derive(query, rows), Detail.ALL)
