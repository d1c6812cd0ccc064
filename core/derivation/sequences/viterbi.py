"""The working of the Viterbi algorithm (Russell & Norvig, section 14.2.3): best paths forwards, then the trace back."""

from functools import cache

from probtui.core.base.expression import (
    Equation,
    Expression,
    Over,
    Term,
    concluding,
    equation,
    over,
    summed,
    times,
    vector,
)
from probtui.core.base.numbers import Number, total
from probtui.core.derivation.sequences.time_board import MOST_TERMS, TimeBoard
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.step import Claim, Step
from probtui.core.inference.viterbi import BestPath

_TRACED_STATES = 12  # about a line of them; the answer has the whole path


def derive(board: TimeBoard, path: BestPath) -> list[Step]:
    steps = range(path.skipped, board.chain.length)
    return [
        recursion(board, path),
        *board.folded(steps, lambda step: best_paths(board, path, step)),
        trace_back(board, path),
    ]


def recursion(board: TimeBoard, path: BestPath) -> Step:
    claims: list[Claim] = [_rule(board, path)] if path.length > 1 else []
    remarks = [
        board.legend(lists_states=False),
        "m is the joint probability of the best path to a state and its evidence.",
    ]
    if path.skipped:
        given = ", and their evidence is taken as given" if board.evidence(0, path.skipped - 1) else ""
        remarks.append(f"Times before {path.start} are summed out{given}.")
    parts: list[Cell] = [" ".join(remarks)]
    if board.has_evidence(path.skipped):
        parts += [" Russell & Norvig normalise the first m: for their numbers, divide by ", total(path.weights(0)), "."]
    return Step("Viterbi", [*claims, Marked(Sentence(parts), "dim")])


def _rule(board: TimeBoard, path: BestPath) -> Equation:
    weights = cache(path.weights)

    def weight(step: int, state: int) -> Number:
        return weights(step - path.skipped)[state]

    steps = range(path.skipped + 1, board.chain.length)
    earlier = range(steps.start - 1, steps.stop - 1)
    move = Term("P", ("Xₜ",), ("Xₜ₋₁=x",), board.at_any_time(steps, ["X", "x"], board.transition))
    before = Term("m", ("x",), value=board.at_any_time(earlier, ["x"], weight), subscript="t-1")
    sensor = Term("P", ("eₜ",), ("Xₜ",), board.at_any_time(steps, ["X"], board.likelihood))
    message = Term("m", ("Xₜ",), value=board.at_any_time(steps, ["X"], weight), subscript="t")
    return equation(message, times((sensor, summed(["x"], times((move, before)), "max"))))


def best_paths(board: TimeBoard, path: BestPath, step: int) -> Step:
    """For each state at this step, the weight of the best path to it, and the back pointer."""
    place = step - path.skipped
    weights = path.weights(place)
    seen = board.chain.chances_at(step) if board.has_evidence(step) else None
    rows = []
    for state in board.shown_states:
        arrival = _best_arrival(board, path, step, state) if place else path.prior.item(state)
        working = times((seen[state], arrival)) if seen else arrival
        row: list[Cell] = [equation(_message(board, path, step, state), working, weights[state])]
        if place and weights[state] != 0:
            row.append(Marked(f"← {board.chain.state_names[path.pointers[place - 1, state]]}", "state"))
        rows.append(row)
    return board.step(step, [Grid((), rows, board.chain.size - len(rows))])


def _message(board: TimeBoard, path: BestPath, step: int, state: int) -> Term:
    weight = path.weights(step - path.skipped)[state]
    return Term("m", (board.chain.state_names[state],), value=weight, subscript=str(board.time(step)))


def _best_arrival(board: TimeBoard, path: BestPath, step: int, state: int) -> Expression:
    """The maximum over the possible ways into the state. Of too many to write, only the best."""
    place = step - path.skipped
    pairs = list(zip(board.chain.transitions.after(step - 1)[:, state].tolist(), path.weights(place - 1)))
    ways = [times(pair) for pair in pairs if 0 not in pair]
    if 1 < len(ways) <= MOST_TERMS:
        return Over("max", (), vector(ways))
    return times(pairs[path.pointers[place - 1, state]]) if ways else 0


def trace_back(board: TimeBoard, path: BestPath) -> Step:
    last = board.chain.length - 1
    best = _message(board, path, last, path.states[-1])
    names = [board.chain.state_names[state] for state in path.states[-_TRACED_STATES:]]
    if path.length > _TRACED_STATES:
        names.insert(0, "…")
    claims: list[Claim] = [Sentence(["The largest at the end is ", best, "."])]
    if path.length > 1:
        claims = [Sentence(["From the largest at the end, ", best, ", follow the back pointers:"]), " ← ".join(names)]

    everything, own = board.evidence(0, last), board.evidence(path.skipped, last)
    sides: list[Expression] = [best]
    if own:
        evidence = Term("P", own, board.evidence(0, path.skipped - 1), path.evidence_probability)
        sides = [over(best, evidence), over(path.weights(path.length - 1)[path.states[-1]], path.evidence_probability)]
    probability = equation(Term("P", ("path",), everything, path.probability), *sides, path.probability)
    return Step("Trace back", [*claims, concluding(probability)])
