"""Asking for probabilities."""

import math
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, vector
from probtui.core.base.numbers import Number, is_approximate
from probtui.core.derivation.board import Board
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.probability.events import Event, mentioned
from probtui.core.probability.query import Conditional, Row, written
from probtui.core.probability.variable import Variable
from probtui.sessions.commands import methods
from probtui.sessions.language.constants import Worked, calculate, parameter
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def evaluate(turn: Turn) -> Result:
    node = turn.parser.arithmetic()
    if turn.parser.ahead().sign == "?":  # as in P(a | b) = ?
        turn.parser.accept("=")
    turn.parser.accept("?")
    using = methods.read_using(turn)
    turn.parser.finish()
    result = _far_in_time(turn, node, using) or calculated(turn, node, using)
    if turn.mode != "float" and using.is_exact and any(is_approximate(row.value) for row in result.rows):
        result.notes += _why_approximate(turn)
    return result


def _why_approximate(turn: Turn) -> list[str]:
    learned = turn.state.learned
    if learned and learned.estimates:
        return ["In floating point, since EM estimated some of the tables."]
    if learned and learned.continuous:
        return []
    return ["In floating point, since exact fractions would be slow; `set arithmetic exact` insists."]


def _far_in_time(turn: Turn, node: Node, using: methods.Using) -> Result | None:
    if not turn.state.template or node.kind != "probability" or using.name:
        return None
    from probtui.sessions.commands.chains import far_query

    return far_query(turn, node)


def calculated(turn: Turn, node: Node, using: methods.Using) -> Result:
    return ask(turn, understood(turn, node), using) if node.is_query else _arithmetic(turn, node, using)


def understood(turn: Turn, node: Node) -> Conditional:
    query = turn.resolver.query(node).given(() if node.kind == "joint" else turn.standing)
    return query.as_propositions() if turn.state.facts or node.kind == "joint" else query


def ask(turn: Turn, query: Conditional, using: methods.Using) -> Result:
    measured = [v for v in (*query.asked, *mentioned(query.evidence)) if turn.network[v.name].is_measurement]
    if not set(measured).isdisjoint(query.asked):
        raise ProbError(
            f"{measured[0].name} is a measurement, so one value has a density but no probability",
            "put it after the bar",
        )
    result = using.answer(turn, query)
    if measured and not using.name:
        from probtui.core.derivation.naive_bayes import naive_steps

        general, board = result.derive, Board(turn.network, turn.mode)
        result.derive = lambda: naive_steps(board, query) or (general() if general else [])
    result.query, result.lit = str(query), Step("", [], variables=[variable.name for variable in query.asked])
    result.columns = [variable.name for variable in (*query.targets, *query.contexts)]
    if result.rows and query.contexts:
        seen = {row.key[len(query.targets) :] for row in result.rows}
        if len(seen) < math.prod(variable.size for variable in query.contexts):
            result.notes.append("Conditions of probability 0 have no rows: nothing is defined given them.")
    return result


def single(turn: Turn, node: Node, using: methods.Using) -> Result:
    """The answer to a query that must be one number."""
    query = understood(turn, node)
    if bare := (*query.targets, *query.contexts):
        raise node.error(f"{node.text} is a whole table, and one number is needed here", f"give {bare[0].name} a state")
    result = ask(turn, query, using)
    if len(result.rows) != 1:
        raise node.error(f"{node.text} has no single value here", "ask it alone to see why")
    return result


def single_number(turn: Turn, node: Node) -> Number:
    return (single if node.is_query else _arithmetic)(turn, node, methods.Using()).value


def _arithmetic(turn: Turn, node: Node, using: methods.Using) -> Result:
    parts: dict[str, Step] = {}

    def leaf(part: Node) -> Worked:
        if not part.is_query:
            return Worked.of(parameter(part, turn.state.parameters))
        result = single(turn, part, using)
        term = Term("P", (str(result.query)[2:-1],))
        parts[str(result.query)] = Step("", [equation(term, result.value)], result.derive)
        return Worked(term, result.value, result.value)

    worked = calculate(node, leaf)
    if using.name and not parts:
        raise node.error(f"{node.text} holds no probability for {using.name} to find")
    last = Step("Arithmetic", [equation(*worked)])
    return Result(TEXT.write(worked.symbols), rows=[Row((), worked.value)], derive=lambda: [*parts.values(), last])


def posterior(turn: Turn) -> Result:
    evidence = turn.evidence()
    using = methods.read_using(turn)
    turn.parser.finish()
    return _one_by_one(turn, evidence, using) if using.name or turn.state.facts else every_posterior(turn, evidence)


def _one_by_one(turn: Turn, evidence: tuple[Event, ...], using: methods.Using) -> Result:
    answers = {
        variable.name: using.answer(turn, Conditional((variable,), evidence)) for variable in turn.model().discrete
    }
    rows = [Row((name, *key), value) for name, result in answers.items() for key, value in result.rows]
    steps = [Step(name, result.notes, result.derive) for name, result in answers.items()]
    notes = [] if using.is_exact else [f"Estimates by {using.name}; `steps` gives the quality of each."]
    return Result(_title(evidence), ["variable", "state"], rows, notes, derive=lambda: steps)


def _title(evidence: tuple[Event, ...]) -> str:
    return f"posterior | {written(evidence)}" if evidence else "posterior"


def every_posterior(turn: Turn, evidence: tuple[Event, ...]) -> Result:
    from probtui.core.inference.posteriors import posteriors

    network, mode = turn.model(), turn.mode
    found = posteriors(network, evidence, mode)

    def derivation(variable: Variable, values: list[Number]) -> Step:
        query = Conditional((variable,), evidence)
        board = Board(network, mode)

        def expand() -> list[Step]:
            return methods.derivation(board, query, answer(network, query, mode))

        opens_at = Detail.FULL if len(network) <= 12 else Detail.ALL if len(network) <= 40 else Detail.BY_HAND
        return Step(
            variable.name,
            [equation(board.p(query.left, query.right), vector(values))],
            expand,
            opens_at,
            [variable.name],
        )

    def derive() -> list[Step]:
        claims = ["Each posterior is a query of its own."]
        return [Step("Working", claims, lambda: (derivation(v, found[v.name]) for v in network.discrete))]

    return Result(
        _title(evidence),
        ["variable", "state"],
        [Row((v.name, state), value) for v in network.discrete for state, value in zip(v.states, found[v.name])],
        derive=derive,
    )


def steps(turn: Turn) -> Result:
    detail = Detail.ALL if turn.parser.accept("all") else Detail.FULL
    if not turn.session.last or not turn.session.last.derive:
        raise ProbError("there is no answer to explain yet", "ask something first, such as P(Rain | train=delayed)")
    return replace(turn.session.last, detail=detail, opens_walk=False, repeats=True)
