"""The working of smoothing (Russell & Norvig, section 14.2.2): a message forwards, one backwards, and their product."""

from functools import cache

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, plus, summed, times, vector
from probtui.core.base.numbers import Number, product
from probtui.core.derivation.results import normaliser
from probtui.core.derivation.sequences import filtering
from probtui.core.derivation.sequences.time_board import MOST_TERMS, TimeBoard, subscripted
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Claim, Step


def derive(board: TimeBoard, name: str, asked: range) -> list[Step]:
    """Forwards as far as the last step that is asked about, and back from the last evidence to the first."""
    end = board.last_evidence
    if asked.start >= end:  # with no later evidence, smoothing is filtering
        return filtering.derive(board, name, asked)

    def forwards(step: int) -> Step:
        return filtering.forward_step(board, step, name if step in asked and step >= end else None)

    def backwards(step: int) -> Step:
        return backward_step(board, step, name if step in asked else None)

    return [
        filtering.recursion(board, asked[-1]),
        *board.folded(range(asked.stop), forwards),
        recursion(board, range(asked.start, end)),
        *board.folded(range(asked.start, end)[::-1], backwards),
    ]


def recursion(board: TimeBoard, steps: range) -> Step:
    chain, end = board.chain, board.time(board.last_evidence)
    later_evidence = cache(chain.later_evidence)

    def message(step: int, state: int) -> Number:
        return later_evidence(step)[state]

    def alpha(step: int) -> Number:
        return normaliser(_weights(board, step))

    backward = Term("b", value=board.at_any_time(steps, ["X"], message), subscript=f"k+1:{end}")
    meaning = Term("P", (subscripted("e", backward.subscript),), ("Xₖ",), backward.value)
    later = range(steps.start + 1, steps.stop + 1)
    factors = (
        Term("P", ("eₖ₊₁",), ("x",), board.at_any_time(later, ["x"], board.likelihood)),
        Term("b", ("x",), value=board.at_any_time(later, ["x"], message), subscript=f"k+2:{end}"),
        Term("P", ("x",), ("Xₖ",), board.at_any_time(later, ["x", "X"], board.transition)),
    )
    smoothed = board.at_any_time(steps, ["X"], chain.smoothed.item)
    forward = Term("f", value=board.at_any_time(steps, ["X"], board.filtered), subscript=f"{board.since}:k")
    smoothing = equation(
        Term("P", ("Xₖ",), board.evidence(0, chain.length), smoothed),
        times((Term("α", value=board.at_any_time(steps, [], alpha)), forward, backward)),
    )
    rules: list[tuple[Cell, Cell]] = [
        ("message", equation(backward, meaning, summed(["x"], times(factors)))),
        ("smooth", smoothing),
    ]
    remark = f"b is not scaled. From time {end} on it is all ones, so f needs no smoothing."
    return Step("Backward", [Grid((), rules), Marked(remark, "dim")])


def backward_step(board: TimeBoard, step: int, name: str | None) -> Step:
    """The message that reaches this step and, with a `name`, that variable's smoothed distribution."""
    claims: list[Claim] = []
    if not board.in_vectors:
        claims.append(_table(board, step, is_smoothed=name is not None))
    else:
        claims.append(_message(board, step))
        if name:
            claims.append(_smoothed(board, step))
    if name and len(board.chain.variables) > 1:
        claims.append(board.marginal(name, step, board.chain.length, board.chain.smoothed[step]))
    if name and isinstance(claims[-1], Equation):
        claims[-1] = concluding(claims[-1])
    return Step(f"Back to {board.time(step)}", claims, variables=board.variables_at(step))


def _weights(board: TimeBoard, step: int) -> list[Number]:
    return list(map(product, zip(board.chain.filtered_at(step), board.chain.later_evidence(step))))


def _message(board: TimeBoard, step: int) -> Equation:
    """Each column of the transition table, weighted by the chance of all the later evidence from its state."""
    chain = board.chain
    columns = zip(chain.chances_at(step + 1), chain.later_evidence(step + 1), chain.transitions.after(step).T.tolist())
    terms = [times((seen, later, vector(column))) for seen, later, column in columns if seen != 0 and later != 0]
    message = chain.later_evidence(step)
    span = f"{board.time(step + 1)}:{board.time(board.last_evidence)}"
    return equation(Term("b", value=board.by_state(message), subscript=span), plus(terms), vector(message))


def _smoothed(board: TimeBoard, step: int) -> Equation:
    chain = board.chain
    alpha = Term("α", value=normaliser(_weights(board, step)))
    return equation(
        board.belief(step, chain.length, chain.smoothed[step].tolist()),
        times((alpha, vector(chain.filtered_at(step)), vector(chain.later_evidence(step)))),
        vector(chain.smoothed[step].tolist()),
    )


def _table(board: TimeBoard, step: int, is_smoothed: bool) -> Grid:
    """The same, with a row for each state."""
    chain = board.chain
    message, weights = chain.later_evidence(step), _weights(board, step)
    rows = []
    for state in board.shown_states:
        backward = equation(_departures(board, step, state), message[state])
        row: list[Cell] = [Marked(chain.state_names[state], "state"), backward]
        if is_smoothed:
            row += [weights[state], chain.smoothed.item(step, state)]
        rows.append(row)
    return Grid(["", "b", "f · b", "normalised"] if is_smoothed else ["", "b"], rows, chain.size - len(rows))


def _departures(board: TimeBoard, step: int, state: int) -> Expression | None:
    """The sum over the ways out of the state, unless it is too long to write."""
    chain = board.chain
    moves = chain.transitions.after(step)[state].tolist()
    triples = zip(chain.chances_at(step + 1), chain.later_evidence(step + 1), moves)
    ways = [times(factors) for factors in triples if 0 not in factors]
    return plus(ways) if len(ways) <= MOST_TERMS else None
