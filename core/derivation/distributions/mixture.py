"""Named distributions whose parents are not known: total probability forwards, and Bayes' rule back."""

from collections.abc import Callable, Sequence

from probtui.core.base.expression import Expression, equation, over, times
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number, approximate, is_formula, product
from probtui.core.derivation.board import Board, assignments
from probtui.core.derivation.distributions.by_formula import InOneRow, known_states, predicted_table
from probtui.core.derivation.distributions.open_formula import InOpenRow
from probtui.core.derivation.results import RESULT, Explain, answered, result_step
from probtui.core.derivation.rules import bayes, lookup
from probtui.core.derivation.rules.total_probability import OverParents
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import Observed, as_events, mentioned

Derive = Callable[[Conditional, Sequence[Row]], list[Step]]

_MOST_TERMS_ON_A_LINE = 4
_MOST_LISTED_TERMS = 12  # of a longer sum, the largest
_MOST_LISTED_HYPOTHESES = 8  # up to here Bayes' rule has a line for each


def derive(board: Board, query: Conditional, values: Sequence[Number], whole: Derive, part: Explain) -> list[Step]:
    """No steps, unless the question turns on a named distribution. `whole` and `part` derive other questions."""
    in_one_row = InOneRow.of(board, query)
    if in_one_row:
        return in_one_row.steps(values)
    if board.lacks_rows:
        return []
    table = mixed_table(board, query)
    if table:
        return _over_parents(board, query, table, values, whole)
    if not _is_diagnosis(board, query):
        return []
    if query.asked[0].size <= _MOST_LISTED_HYPOTHESES:
        return bayes.derive(board, query, values, part)
    return _bayes_in_brief(board, query, values, part)


def mixed_table(board: Board, query: Conditional) -> NamedTable | None:
    """The named table of the variable asked about, if some parent's state is not known."""
    table, known = predicted_table(board, query), known_states(board, query)
    if table is None or board.lacks_rows or board.network.fixed or all(parent in known for parent in table.parents):
        return None
    return table


def _over_parents(
    board: Board, query: Conditional, table: NamedTable, values: Sequence[Number], whole: Derive
) -> list[Step]:
    mixture = OverParents(board, query, table)
    rows = answer(board.network, mixture.causes, board.mode)
    cases = [(world, row.value) for world, row in zip(assignments(mixture.unknown), rows) if row.value != 0]
    is_short = len(cases) <= _MOST_TERMS_ON_A_LINE

    def reasons() -> list[Step]:
        return [step for step in whole(mixture.causes, rows) if step.rule not in (RESULT, "Each state")]

    def row_of(world: Observed) -> InOneRow | InOpenRow | None:
        return InOneRow.of(board, Conditional(query.left, (*mixture.known, *as_events(world))))

    if is_short:
        claim = answered(board, mixture.causes, [row.value for row in rows])
        is_given = lookup.answering_table(board.network, mixture.causes) and not InOneRow.of(board, mixture.causes)
        weights = [Step("", [claim], None if is_given else reasons, Detail.KEY)]
    else:
        weights = reasons() if InOneRow.of(board, mixture.causes) else [_folded(mixture.causes, board, reasons)]
    if query.targets:
        laws = [row.law() for row in (row_of(world) for world, _ in cases) if row] if is_short else [_stated(table)]
        return [mixture.law(), *weights, *laws, *_result(board, query, values)]
    if is_short:
        lines = [_line(row) for row in (row_of(world) for world, _ in cases) if row]
        return [mixture.law(), *weights, *lines, mixture.result(values)]
    terms = _terms(board, query, mixture, cases)
    return [mixture.law(), *weights, _stated(table, terms), *_result(board, query, values)]


def _result(
    board: Board, query: Conditional, values: Sequence[Number], working: Expression | None = None
) -> list[Step]:
    """None for a long distribution, which the answer itself is about to list."""
    if len(values) > _MOST_LISTED_HYPOTHESES:
        return []
    return [result_step(board, query, values, working)]


def _folded(query: Conditional, board: Board, reasons: Callable[[], list[Step]]) -> Step:
    return Step("Weights", [f"First find P({', '.join(map(board.name, query.left))})."], reasons, Detail.KEY)


def _line(row: InOneRow | InOpenRow) -> Step:
    board, query = row.board, row.query
    claim = answered(board, query, [board.probability(query.events, query.evidence)], row.arithmetic())
    return Step(row.distribution.title, [claim], variables=row.table.scope)


def _stated(table: NamedTable, *more: Claim) -> Step:
    title = next(iter(table.named.values())).distribution.title
    return Step(title, [*table.lines()[:_MOST_LISTED_TERMS], *more], variables=table.scope)


def _terms(board: Board, query: Conditional, mixture: OverParents, cases: Sequence[tuple[Observed, Number]]) -> Grid:
    """The terms of the sum that are not 0; or of many, the largest."""
    given = Conditional(query.left, (*mixture.unknown, *mixture.known))
    chances = {row.key: row.value for row in answer(board.network, given, board.mode)}
    terms = []
    for world, weight in cases:
        key = tuple(variable.states[state] for variable, state in world.items())
        if chances[key] != 0:
            terms.append((world, key, weight, product((chances[key], weight))))
    largest = sorted(terms, key=lambda term: 0 if is_formula(term[-1]) else -approximate(term[-1]))
    shown = {key for _, key, _, _ in largest[:_MOST_LISTED_TERMS]}
    rows: list[list[Cell]] = []
    for world, key, weight, term in terms:
        if key in shown:
            row = InOneRow.of(board, Conditional(query.left, (*mixture.known, *as_events(world))))
            by_formula = row.arithmetic() if row else None
            chance = chances[key] if by_formula is None else by_formula
            rows.append([*key, equation(times((chance, weight)), term)])
    heading = "term" if len(shown) == len(terms) else "the largest terms"
    return Grid([*(variable.name for variable in mixture.unknown), heading], rows, len(terms) - len(rows))


def _is_diagnosis(board: Board, query: Conditional) -> bool:
    """Whether the evidence is all on effects of the one variable asked about, and some effect has a named table."""
    if len(query.asked) != 1 or not query.evidence or (query.targets and query.events) or board.network.fixed:
        return False
    cause, seen = query.asked[0], mentioned(query.evidence)
    effects = reach([cause.name], board.network.children_of)
    are_effects = all(variable != cause and variable.name in effects for variable in seen)
    return are_effects and any(board.network[variable.name].is_named for variable in seen)


def _bayes_in_brief(board: Board, query: Conditional, values: Sequence[Number], part: Explain) -> list[Step]:
    """With no table of the hypotheses, which are too many."""
    evidence, denominator = query.evidence, board.probability(query.evidence)
    if not query.targets and values[0] == 0:
        return []
    rule = over(times((board.p(evidence, query.left), board.p(query.left))), board.p(evidence))
    steps = [Step("Bayes' rule", [equation(board.p(*query), rule)])]
    working = None
    if query.events:
        prior, likelihood = board.probability(query.events), board.probability(evidence, query.events)
        steps.append(part("Prior", Conditional(query.events), prior))
        steps.append(part("Likelihood", Conditional(evidence, query.events), likelihood))
        working = over(times((likelihood, prior)), denominator)
    steps.append(part("Evidence", Conditional(evidence), denominator))
    return [*steps, *_result(board, query, values, working)]
