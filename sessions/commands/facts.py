"""`given`, and answering from facts."""

from collections.abc import Iterator
from itertools import islice

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, over, plus, times
from probtui.core.base.numbers import board_text
from probtui.core.base.words import listed, printable
from probtui.core.derivation.board import Board
from probtui.core.derivation.fact_proofs import Chain
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step
from probtui.core.models.facts import Fact, Facts, Range
from probtui.core.probability.cpd import CPD, check_probability
from probtui.core.probability.events import Event, as_events
from probtui.core.probability.query import Conditional, Row
from probtui.core.probability.variable import Variable, labels, worlds
from probtui.sessions.commands.models import put
from probtui.sessions.language.constants import constant
from probtui.sessions.language.spellings import complemented
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_LISTED_WORLDS = 16


def given(turn: Turn) -> Result:
    head = turn.parser.arithmetic()
    if head.kind != "probability":
        raise head.error(
            "a fact is one probability",
            "as in given P(cloudy | rain) = 80%; for independence, give P(a | b) the value of P(a)",
        )
    turn.parser.expect("=")
    body = turn.parser.arithmetic()
    turn.parser.finish()
    if any(not table.is_blank or table.parents for table in turn.network):
        raise ProbError("facts stand in place of a network, and there is one", "type `new` first")
    known = len(turn.network)
    for node in _propositions(head):
        name = _new_proposition(turn, node)
        if name:
            put(turn, CPD(Variable(printable(name)).checked()))
    query = Conditional(*(turn.resolver.events(side.parts) for side in head.parts))
    with body.blamed():
        check_probability(value := constant(body))
    with head.blamed():
        facts = Facts(turn.state.facts, turn.network.variables).with_fact(Fact(query, value))
    if turn.state.evidence:
        facts.answer(Conditional((), turn.standing))
    turn.update(facts=facts.facts)
    new = listed(variable.name for variable in turn.network.variables[known:])
    return Result(notes=[f"Given {facts.facts[-1]}." + f" New: {new}." * bool(new)])


def _propositions(node: Node) -> Iterator[Node]:
    """The bare names in an event. A fact declares those that are new."""
    if node.kind in ("name", "string"):
        yield node
    elif node.kind in ("probability", "side", "and", "or", "not", "complement", "-", "+"):
        yield from (name for part in node.parts for name in _propositions(part))
    elif node.kind == "=" and node.parts[1].text.lower() in ("true", "false"):
        yield from _propositions(node.parts[0])


def _new_proposition(turn: Turn, node: Node) -> str | None:
    """The name to declare, if the node needs one. `A'` needs A."""
    if turn.resolver.find_variable(node) or turn.network.names.find_states(node.text):
        return None
    base = complemented(node.text) if node.kind == "name" else None
    return _new_proposition(turn, node._replace(text=base)) if base else node.text


def answer(turn: Turn, query: Conditional) -> Result:
    facts, board = Facts(turn.state.facts, turn.network.variables), Board(turn.network, "exact")
    bare = (*query.targets, *query.contexts)
    cases: dict[tuple[str, ...], Conditional] = {}
    for states in worlds(bare):
        events = as_events(dict(zip(bare, states)))
        cases[labels(bare, states)] = Conditional(
            (*events[: len(query.targets)], *query.events), (*events[len(query.targets) :], *query.evidence)
        )
    ranges = {key: facts.answer(case) for key, case in cases.items()}
    result = Result(
        derive=lambda: [step for key, case in cases.items() for step in _derivation(board, facts, case, ranges[key])]
    )
    if all(low == high for low, high in ranges.values()):
        result.rows = [Row(key, low) for key, (low, _) in ranges.items()]
        return result
    result.rows = [
        Row((*key, end), value) for key, bounds in ranges.items() for end, value in zip(("low", "high"), bounds)
    ]
    open_case = next(cases[key] for key, (low, high) in ranges.items() if low < high)
    result.notes = [
        "The facts leave it open: any value in this range agrees with them.",
        _what_would_fix(facts, open_case),
    ]
    for end in facts.answer(open_case):
        if not Facts((*facts.facts, Fact(open_case, end)), facts.variables).is_consistent:
            result.notes.append(
                f"It can only approach {board_text(end)}, where a fact's condition would be impossible."
            )
    return result


def _what_would_fix(facts: Facts, query: Conditional) -> str:
    if settling := [str(candidate) for candidate in islice(facts.settling(query), 3)]:
        return f"One more fact would fix it: {listed(settling, 'or')}."
    if query.evidence:
        parts = [Conditional((*query.events, *query.evidence)), Conditional(query.evidence)]
        return f"It would take {listed(str(part) for part in parts if facts.is_open(part))} to fix it."
    return "No simpler fact fixes it: it takes this probability itself, or those of the worlds in it."


def _derivation(board: Board, facts: Facts, query: Conditional, bounds: Range) -> list[Step]:
    low, high = bounds
    if low == high and (steps := Chain(board, facts, query).steps()):
        return steps

    def weight(events: tuple[Event, ...]) -> object:
        return plus(Term(f"w{at + 1}") for at, inside in enumerate(facts.worlds(events)) if inside) if events else 1

    def equations() -> Iterator[Step]:
        for known, value in facts.facts:
            right = times((value, weight(known.evidence))) if known.evidence else value
            yield Step("", [equation(weight((*known.events, *known.evidence)), right)])

    rows = [
        (Term(f"w{at + 1}"), *labels(facts.variables, world))
        for at, world in enumerate(islice(worlds(facts.variables), _LISTED_WORLDS))
    ]
    goal, inside = board.p(*query), weight((*query.events, *query.evidence))
    outcome = f"The least value that the equations allow is {board_text(low)}, and the greatest {board_text(high)}."
    return [
        Step(
            "Possible worlds",
            [
                "Each has an unknown weight. None is negative, and they sum to 1.",
                Grid(["", *(v.name for v in facts.variables)], rows, facts.count - len(rows)),
            ],
        ),
        Step("The facts", ["Each is an equation in the weights:"], equations, Detail.BRIEF),
        Step("The question", [equation(goal, over(inside, weight(query.evidence)) if query.evidence else inside)]),
        Step("Result", [equation(goal, low)] if low == high else [outcome]),
    ]
