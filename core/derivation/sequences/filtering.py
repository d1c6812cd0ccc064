"""The working of filtering and prediction (Russell & Norvig, section 14.2.1): predict, then update."""

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, plus, summed, times, vector
from probtui.core.base.numbers import Number, product
from probtui.core.derivation.results import normaliser
from probtui.core.derivation.sequences.time_board import MOST_TERMS, TimeBoard, subscripted
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Claim, Step


def derive(board: TimeBoard, name: str, asked: range) -> list[Step]:
    """From the start up to the last of the steps that are asked about."""

    def one_time(step: int) -> Step:
        return forward_step(board, step, name if step in asked else None, concludes=step == asked[-1])

    return [recursion(board, asked[-1]), *board.folded(range(asked.stop), one_time)]


def recursion(board: TimeBoard, last: int) -> Step:
    """In symbols. Only the halves that are used up to that step are given."""
    has_evidence = bool(board.evidence(0, last))
    rows: list[tuple[Cell, Cell]] = []
    if last > 0:
        rows.append(("predict", _prediction_rule(board, range(1, last + 1), has_evidence)))
    if has_evidence:
        rows.append(("update", _update_rule(board, range(last + 1))))
    rules = [Grid((), rows)] if rows else []
    return Step("Forward", [*rules, Marked(board.legend(), "dim")])


def _predicted(board: TimeBoard, steps: range, has_evidence: bool) -> Term:
    earlier = (subscripted("e", f"{board.since}:t-1"),) if has_evidence else ()
    return Term("P", ("Xₜ",), earlier, board.at_any_time(steps, ["X"], board.predicted))


def _prediction_rule(board: TimeBoard, steps: range, has_evidence: bool) -> Equation:
    move = Term("P", ("Xₜ",), ("Xₜ₋₁=x",), board.at_any_time(steps, ["X", "x"], board.transition))
    meaning = board.at_any_time(steps, ["x"], lambda step, state: board.filtered(step - 1, state))
    if has_evidence:
        before = Term("f", ("x",), value=meaning, subscript=f"{board.since}:t-1")
    else:
        before = Term("P", ("Xₜ₋₁=x",), value=meaning)
    return equation(_predicted(board, steps, has_evidence), summed(["x"], times((move, before))))


def _update_rule(board: TimeBoard, steps: range) -> Equation:
    filtered = board.at_any_time(steps, ["X"], board.filtered)
    so_far = f"{board.since}:t"
    alpha = Term("α", value=board.at_any_time(steps, [], lambda step: normaliser(_weights(board, step))))
    sensor = Term("P", ("eₜ",), ("Xₜ",), board.at_any_time(steps, ["X"], board.likelihood))
    return equation(
        Term("f", value=filtered, subscript=so_far),
        Term("P", ("Xₜ",), (subscripted("e", so_far),), filtered),
        times((alpha, sensor, _predicted(board, steps, has_evidence=True))),
    )


def forward_step(board: TimeBoard, step: int, name: str | None = None, concludes: bool = False) -> Step:
    """One time. With a `name`, a state of several variables is summed down to that one."""
    claims: list[Claim] = []
    if not board.in_vectors:
        claims.append(_table(board, step))
    else:
        claims.append(_predict(board, step))
        if board.has_evidence(step):
            claims.append(_update(board, step))
    if name and len(board.chain.variables) > 1:
        claims.append(board.marginal(name, step, step, board.chain.filtered[step]))
    if concludes and isinstance(claims[-1], Equation):
        claims[-1] = concluding(claims[-1])
    return board.step(step, claims)


def _weights(board: TimeBoard, step: int) -> list[Number]:
    return list(map(product, zip(board.chain.chances_at(step), board.chain.predicted_at(step))))


def _predict(board: TimeBoard, step: int) -> Equation:
    """Each row of the transition table, weighted by the belief in its state."""
    chain = board.chain
    predicted = chain.predicted_at(step)
    mixture = None
    if step > 0:
        rows = zip(chain.filtered_at(step - 1), chain.transitions.after(step - 1).tolist())
        mixture = plus(times((belief, vector(row))) for belief, row in rows if belief != 0)
    return equation(board.belief(step, step - 1, predicted), mixture, vector(predicted))


def _update(board: TimeBoard, step: int) -> Equation:
    chain, weights = board.chain, _weights(board, step)
    alpha = Term("α", value=normaliser(weights))
    filtered = chain.filtered_at(step)
    return equation(
        Term("f", value=board.by_state(filtered), subscript=f"{board.since}:{board.time(step)}"),
        times((alpha, vector(chain.chances_at(step)), vector(chain.predicted_at(step)))),
        times((alpha, vector(weights))),
        vector(filtered),
    )


def _table(board: TimeBoard, step: int) -> Grid:
    """The same, with a row for each state."""
    chain, weights = board.chain, _weights(board, step)
    is_updated = board.has_evidence(step)
    rows = []
    for state in board.shown_states:
        predicted = board.predicted(step, state)
        row: list[Cell] = [
            Marked(chain.state_names[state], "state"),
            equation(_arrivals(board, step, state), predicted),
        ]
        if is_updated:
            row += [board.likelihood(step, state), weights[state], board.filtered(step, state)]
        rows.append(row)
    header = ["", "predict" if step > 0 else "prior"]
    if is_updated:
        header += ["likelihood", "product", "normalised"]
    return Grid(header, rows, chain.size - len(rows))


def _arrivals(board: TimeBoard, step: int, state: int) -> Expression | None:
    """The sum over the ways into the state, unless it is too long to write."""
    if step == 0:
        return None
    pairs = zip(board.chain.filtered_at(step - 1), board.chain.transitions.after(step - 1)[:, state].tolist())
    ways = [times((belief, move)) for belief, move in pairs if belief != 0 and move != 0]
    return plus(ways) if len(ways) <= MOST_TERMS else None
