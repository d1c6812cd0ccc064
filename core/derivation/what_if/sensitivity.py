"""A sensitivity analysis as a tornado, with the quotient rule for each of its bars."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from probtui.core.analysis.parameters import with_free_cell
from probtui.core.analysis.sensitivity import Influence, Sensitivity, Swing
from probtui.core.base.expression import (
    Expression,
    Meaning,
    Term,
    concluding,
    equation,
    minus,
    over,
    squared,
    times,
)
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, approximate, as_float, difference, product
from probtui.core.base.words import counted, listed
from probtui.core.derivation import conditions
from probtui.core.derivation.board import Board
from probtui.core.document.answers import Display, Json, Numbers, Working
from probtui.core.document.changes import full_scale, plain_cell, signed_cell
from probtui.core.document.figures import Bar, Cell, Grid, Marked, Sentence
from probtui.core.document.hints import hinted
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import exact_cell, single_value
from probtui.core.inference.queries import probability
from probtui.core.models.joint import JointPart
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import Event

_TIED = (
    "A number that several tables share moves in them all, and has the sum of their slopes. "
    "The answer can then turn back, so the ends of its bar need not be the extremes."
)
_NO_ANSWER = "—"
_MOST_WORKED_CELLS = 3  # the steepest show the pattern, and `steps all` has the rest


def tornado(found: Sensitivity, swings: Sequence[Swing], step: Fraction, mode: Mode, digits: int) -> Numbers:
    """There is a swing for each influence, as its number moves by `step` each way."""
    board = Board(found.grounded.network, mode)
    figures: list[Claim] = [Marked(f"{found.query} {single_value(found.answer, digits)}", "answer")]
    if found.influences:
        figures.append(_grid(found, swings, board, digits))
    notes = list(_notes(found, step))
    if any(None in swing for swing in swings):
        notes.append(f"At {_NO_ANSWER} the evidence is impossible.")
    ranges: list[Json] = [
        {"cell": as_float(influence.source.value), "lowered": _float(swing.lowered), "raised": _float(swing.raised)}
        for influence, swing in zip(found.influences, swings)
    ]
    return Numbers(
        title=f"sensitivity {found.query}",
        columns=["cell"],
        rows=[Row((influence.source.name,), influence.derivative) for influence in found.influences],
        display=Display(bars=False, in_figures=True),
        gist="first",
        figures=figures,
        notes=notes,
        working=Working(lambda: _steps(found, board)),
        fields={"notes": notes, "answer": as_float(found.answer), "by": float(step), "ranges": ranges},
    )


def _float(end: Number | None) -> float | None:
    return None if end is None else as_float(end)


def _label(influence: Influence, board: Board) -> str:
    if influence.source.cell is None:
        return influence.source.name
    table, index = influence.source.cell
    return TEXT.write(board.entry(table, dict(zip(table.family, index))))


def _grid(found: Sensitivity, swings: Sequence[Swing], board: Board, digits: int) -> Grid:
    changes = [[0.0 if end is None else as_float(difference(end, found.answer)) for end in swing] for swing in swings]
    scale = full_scale(change for pair in changes for change in pair)
    rows: list[list[Cell]] = []
    for influence, swing, (lowered, raised) in zip(found.influences, swings, changes):
        ends = [_NO_ANSWER if end is None else plain_cell(end, digits) for end in swing]
        low, high = reversed(ends) if raised < lowered else ends
        value = Marked(f" = {approximate(influence.source.value):.{digits}g}", "dim")
        slope = Marked(signed_cell(influence.derivative, digits), "answer")
        exact = Marked(exact_cell(influence.derivative), "exact")
        bar = _bar(lowered / scale, raised / scale)
        rows.append([Sentence([_label(influence, board), value]), low, bar, high, slope, exact])
    return Grid(["cell", "from", "", "to", "slope", ""], rows, dispensable=(1, 3))


def _bar(lowered: float, raised: float) -> Bar:
    """A tied number can move the answer the same way in both directions. Then the longer arm hides the other."""
    if lowered * raised <= 0:
        return Bar(raised, opposite=lowered)
    return Bar(raised, opposite=0) if abs(raised) >= abs(lowered) else Bar(0, opposite=lowered)


def _notes(found: Sensitivity, step: Fraction) -> Iterator[str]:
    if not found.influences:
        yield "The derivative is 0 for every cell."
    else:
        yield (
            f"Each bar is the answer as its cell goes up (solid) or down (shaded) by {float(step):g}, within 0 and 1. "
            "The rest of its row keeps its proportions."
        )
    if len(found.influences) < found.total_count:
        steepest = f"The steepest {len(found.influences):,} of the {found.total_count:,} cells that matter"
        yield hinted(steepest, "top= gives more")
    if any(influence.source.is_tied for influence in found.influences):
        yield _TIED
    if functions := [table.name for table in found.tables if table.formula]:
        yield f"What a formula determines is held as it is: {listed(functions)}."
    if any(isinstance(table, JointPart) for table in found.tables):
        yield "A joint table is taken as the conditional tables of the chain rule."


def _steps(found: Sensitivity, board: Board) -> list[Step]:
    conditional = found.grounded.conditional
    events, evidence = conditional.events, conditional.evidence
    joint = product((found.answer, found.evidence))
    top, bottom = Term("N", value=joint), Term("D", value=found.evidence)

    def worked(influences: Sequence[Influence]) -> Iterator[Step]:
        return (_cell_step(found, board, influence, top, bottom) for influence in influences)

    def each() -> Iterator[Step]:
        yield from conditions.opening(found.grounded, board.mode)
        if evidence:
            parts: list[Claim] = [
                equation(top, board.p((*events, *evidence)), joint),
                equation(bottom, board.p(evidence), found.evidence),
                equation(board.p(events, evidence), over(top, bottom), found.answer),
            ]
            yield Step("Conditioning", parts)
        yield from worked(found.influences[:_MOST_WORKED_CELLS])
        others = found.influences[_MOST_WORKED_CELLS:]
        if others:
            yield Step("Likewise", [f"for {counted(len(others), 'more cell')}"], lambda: worked(others), Detail.ALL)

    if evidence:
        method = "The answer is N / D. One backward pass gives the slopes N′ and D′ for every cell."
    else:
        method = "One backward pass gives the answer's slope for every cell."
    steps = [Step("Derivatives", [method], each, Detail.KEY)]
    fractions = [[_label(influence, board), exact_cell(influence.derivative)] for influence in found.influences]
    if fractions and all(text for _, text in fractions):  # a narrow tornado has no room for them
        steps.append(Step("Exact slopes", [Grid((), fractions)], is_aside=True))
    return steps


def _cell_step(found: Sensitivity, board: Board, influence: Influence, top: Term, bottom: Term) -> Step:
    conditional = found.grounded.conditional
    slope = Term("slope", value=influence.derivative)
    joint_slope = product((influence.joint_slope, found.evidence))
    top_slope, top_working = _slope_of(board, influence, "N", (*conditional.events, *conditional.evidence), joint_slope)
    claims: list[Claim]
    if conditional.evidence:
        evidence_slope = product((influence.evidence_slope, found.evidence))
        bottom_slope, bottom_working = _slope_of(board, influence, "D", conditional.evidence, evidence_slope)
        in_symbols = _quotient_rule(top_slope, bottom_slope, top, bottom)
        joint = product((found.answer, found.evidence))
        in_numbers = _quotient_rule(joint_slope, evidence_slope, joint, found.evidence)
        claims = [
            equation(top_slope, top_working, joint_slope),
            equation(bottom_slope, bottom_working, evidence_slope),
            concluding(equation(slope, in_symbols, in_numbers, influence.derivative)),
        ]
    else:
        _, working = _slope_of(board, influence, "P", conditional.events, joint_slope)
        claims = [concluding(equation(slope, working, influence.derivative))]
    label = _label(influence, board)
    if influence.source.cell is None:
        return Step(label, claims)
    table, index = influence.source.cell
    return Step(f"x = {label}", claims, variables=[table.name], cells=[(table.name, index)])


def _quotient_rule(top_slope: Expression, bottom_slope: Expression, top: Expression, bottom: Expression) -> Expression:
    return over(minus(times([top_slope, bottom]), times([top, bottom_slope])), squared(bottom))


def _slope_of(
    board: Board, influence: Influence, letter: str, events: tuple[Event, ...], slope: Number
) -> tuple[Term, Expression | None]:
    """Its symbol and, for a straight line, its rise from x = 0 to x = 1, which a recheck asks of the engine."""
    symbol = Term(f"{letter}′", value=slope)
    cell = influence.source.cell
    if cell is None or cell[0].name not in board.network:
        return symbol, None
    table, index = cell

    def end(value: int) -> Term:
        def asked(_: tuple[int, ...]) -> Number:
            network = board.network.with_table(with_free_cell(table, index[:-1], index[-1], value))
            return probability(network, events, board.mode)

        return Term(letter, (f"x={value}",), value=Meaning((), asked))

    return symbol, minus(end(1), end(0))
