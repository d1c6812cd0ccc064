"""Parameters: declaring them, solving for them, and plotting an answer against one."""

import keyword
from fractions import Fraction

from probtui.core.base import symbols
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation
from probtui.core.base.numbers import Number, board_text, difference, is_formula, product, quotient
from probtui.core.document.figures import Plot
from probtui.core.document.step import Step
from probtui.core.inference.queries import probability
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import separate
from probtui.sessions.commands import methods, queries
from probtui.sessions.commands.models import put
from probtui.sessions.language.constants import constant, parameter
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_POINTS = 60


def declare(turn: Turn) -> Result:
    nodes = turn.parser.separated(lambda: turn.parser.label("a parameter's name"))
    for node in nodes:
        if not node.text.isidentifier() or keyword.iskeyword(node.text):
            raise node.error(
                f"{node.text} cannot name a parameter", "use one word of letters and digits, such as p or theta"
            )
    turn.update(parameters={**turn.state.parameters, **{node.text: symbols.parameter(node.text) for node in nodes}})
    return Result(
        notes=[f"{', '.join(node.text for node in nodes)} may now stand for a number, as in P(a) = {nodes[0].text}."]
    )


def solve(turn: Turn) -> Result:
    parser, known = turn.parser, turn.state.parameters
    sides = [parser.arithmetic()]
    parser.expect("=")
    sides.append(parser.arithmetic())
    if parser.accept("for"):
        symbol = parameter(parser.arithmetic(), known)
    elif len(known) == 1:
        (symbol,) = known.values()
    else:
        raise parser.unexpected("`for` and a parameter", "declare one with `param p`")
    parser.finish()
    left, right = (
        (queries.single if side.is_query else queries.calculated)(turn, side, methods.Using()) for side in sides
    )
    gap = difference(left.value, right.value)
    if not is_formula(gap) or symbol not in gap.free_symbols:
        raise ProbError(
            f"that holds for every {symbol}"
            if gap == 0
            else f"{symbol} makes no difference, and the sides are not equal"
        )
    roots = symbols.roots(gap, symbol)
    conditions = [queries.understood(turn, node).evidence for side in sides for node in _probabilities(side)]
    weights = [probability(turn.network, evidence, "exact") for evidence in conditions if evidence]

    def is_valid(root: Fraction) -> bool:
        return _allowed(turn, symbol, root) and all(symbols.at(weight, symbol, root) != 0 for weight in weights)

    valid = [(root, form) for root, form in roots if is_formula(root) or is_valid(Fraction(root))]
    if not valid:
        outside = (
            f"{', '.join(board_text(root) for root, _ in roots)} would make a cell or the evidence impossible"
            if roots
            else None
        )
        raise ProbError(f"no value of {symbol} makes that hold", outside)
    steps = [
        Step("Formula", [equation(Term(str(left.query)), left.value)], left.derive),
        Step(
            "Equation",
            [f"{board_text(left.value)} = {board_text(right.value)}", f"so {board_text(gap.as_numer_denom()[0])} = 0"],
        ),
        Step("Solution", [equation(Term(str(symbol)), root) for root, _ in valid]),
    ]
    rows = [Row((str(number),) if valid[1:] else (), root) for number, (root, _) in enumerate(valid, 1)]
    notes = [
        f"{left.query} = {board_text(right.value)} there.",
        *(f"Exactly, {symbol} = {form}." for _, form in valid if form),
    ]
    return Result(str(symbol), rows=rows, notes=notes, derive=lambda: steps, bars=False, question=parser.line.strip())


def _probabilities(node: Node) -> list[Node]:
    return [node] if node.is_query else [found for part in node.parts for found in _probabilities(part)]


def _allowed(turn: Turn, symbol: Number, value: Fraction) -> bool:
    """Whether every cell is still a probability."""
    cells = {
        cell
        for table in turn.network
        for part in table.parts()
        if part.cells.symbolic
        for cell in part.cells.filled.flat
    }
    values = (symbols.at(cell, symbol, value) for cell in cells)
    return all(number is not None and (is_formula(number) or -1e-12 <= number <= 1 + 1e-12) for number in values)


def plot(turn: Turn) -> Result:
    parser, before = turn.parser, turn.state
    node = parser.arithmetic()
    if not parser.accept("against", "for", "vs"):
        raise parser.unexpected("`against`", "as in plot P(heavy | delayed) against P(heavy)")
    axis = parser.arithmetic()
    low, high = Fraction(0), Fraction(1)
    if parser.accept("from", "in"):
        bounds = parser.arithmetic()
        if (
            bounds.kind != "range"
            or len(bounds.parts) != 2
            or (low := constant(bounds.parts[0])) >= (high := constant(bounds.parts[1]))
        ):
            raise bounds.error("expected a range", "such as 0..0.1")
    parser.finish()
    symbol, now = (
        _freed_cell(turn, axis) if axis.kind == "probability" else (parameter(axis, turn.state.parameters), None)
    )
    result = queries.calculated(turn, node, methods.Using())
    xs = [x for step in range(_POINTS + 1) if _allowed(turn, symbol, x := low + (high - low) * Fraction(step, _POINTS))]
    turn.state = before
    series = {}
    for key, formula in result.rows[:6]:
        if is_formula(formula) and formula.free_symbols != {symbol}:
            raise ProbError(
                f"the answer depends on {next(iter(formula.free_symbols - {symbol}))} too",
                "give it a number in the table",
            )
        series[", ".join(key) or str(result.query)] = [
            (float(x), float(y)) for x in xs if (y := symbols.at(formula, symbol, x)) is not None
        ]
    marked = None if now is None or not low <= now <= high else float(now)
    result.figures = [Plot("", axis.text, series, mark=marked, x_range=(float(low), float(high)))]
    result.derive = None
    if now is not None:
        result.notes.append(f"x is {axis.text}, now {board_text(now)}. The rest of its row keeps its proportions.")
    return result


def _freed_cell(turn: Turn, node: Node) -> tuple[Number, Number]:
    """Make one cell of a table the parameter x. Returns that, and what the cell held."""
    query = turn.resolver.query(node)
    (cell, rest), (parents, more) = separate(query.events), separate(query.evidence)
    table = turn.network[query.asked[0].name]
    if len(cell) != 1 or rest or more or query.targets or query.contexts or set(parents) != set(table.parents):
        raise node.error(
            f"{node.text} is not a cell of a table",
            f"give one state of {table.name}, and a state for each of its parents",
        )
    index, state, x = tuple(parents[parent] for parent in table.parents), cell[table.variable], symbols.parameter("x")
    row = table.cells.row(index)
    if any(number is None or is_formula(number) for number in row) or "x" in turn.state.parameters:
        raise node.error("that row must hold only numbers, and no parameter may be called x")
    others = difference(1, row[state])
    shares = [quotient(number, others) if others else Fraction(1, max(len(row) - 1, 1)) for number in row]
    put(
        turn,
        table.with_rows(
            {index: tuple(x if at == state else product((share, 1 - x)) for at, share in enumerate(shares))}
        ),
    )
    return x, row[state]
