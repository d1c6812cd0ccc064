"""`check`: marking an answer, and finding where a wrong one went wrong."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Claim, Step
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, as_events, separate
from probtui.core.probability.names import choose
from probtui.core.probability.variable import split_time, worlds
from probtui.core.tutor import cs50_figures
from probtui.core.tutor.cs50_bugs import heredity_mistakes, pagerank_mistakes
from probtui.core.tutor.marking import Attempt, diagnose
from probtui.core.tutor.mistakes import Mistake, Mistakes
from probtui.sessions.commands import methods, queries
from probtui.sessions.commands.estimating import loopy_history
from probtui.sessions.language.constants import items, whole
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_DIAGNOSED_CELLS = 12  # of a distribution; a mistake that explains so many explains them all


def check(turn: Turn) -> Result:
    head = turn.parser.arithmetic()
    turn.parser.expect("=", "give your answer, as in check P(heavy | delayed) = 0.24")
    body = turn.parser.arithmetic()
    if turn.state.ranking and _is_rank(turn, head):
        return _check_rank(turn, head, body)
    turn.parser.finish()
    if not head.is_query:
        return _marked(queries.calculated(turn, head, methods.Using()), attempts(turn, body), body, [()])
    return mark(turn, queries.understood(turn, head), body)


def _is_rank(turn: Turn, head: Node) -> bool:
    is_page = head.kind in ("name", "string", "number")
    return is_page or (head.kind == "probability" and (head.text.startswith("PR") or not turn.network))


def attempts(turn: Turn, body: Node) -> list[Attempt]:
    def attempt(node: Node) -> Attempt:
        value = queries.single_number(turn, node)
        sign, unsigned = ("-", node.parts[0]) if node.kind == "-" else ("", node)
        numeral = unsigned.parts[0] if unsigned.kind == "percent" else unsigned
        if numeral.kind != "number":
            return Attempt(value)
        return Attempt.of_numeral(sign + numeral.text, percent=numeral is not unsigned)

    return [attempt(node) for node in items(body)]


def mark(turn: Turn, query: Conditional, body: Node) -> Result:
    right = queries.ask(turn, query, methods.Using())
    if query.contexts or len(right.rows[0].key) > len(query.targets):
        raise ProbError(
            f"{query} has no single answer to check",
            "give each condition a state" if query.contexts else "the facts leave it open",
        )
    typed = attempts(turn, body)
    cases = [
        Conditional((*as_events(dict(zip(query.targets, states))), *query.events), query.right)
        for states in islice(worlds(query.targets), _DIAGNOSED_CELLS)
    ]
    candidates = [_mistakes(turn, case) for case in cases]
    family = turn.state.family
    if not family or family.network is not turn.network or len(typed) != len(right.rows):
        return _marked(right, typed, body, candidates)
    printed = [cs50_figures.printed_by_heredity(attempt, row.value) for attempt, row in zip(typed, right.rows)]
    if query.evidence and _is_assignment(turn, query):  # the course's programs never condition one on the traits
        joint = Conditional((*query.events, *query.evidence))
        product = queries.ask(turn, joint, methods.Using()).value
        if typed[0].matches(product) and not typed[0].is_too_coarse(product):
            printed = [cs50_figures.JOINT]
        candidates = [chain(_heredity_mistakes(turn, joint), candidates[0])]
    return _marked(right, typed, body, candidates, printed[0] if all(printed) else None)


def _is_assignment(turn: Turn, query: Conditional) -> bool:
    """Whether the query gives every variable a state."""
    fixed, compound = separate((*query.events, *query.evidence))
    return not query.targets and not compound and len(fixed) == len(turn.network)


def _heredity_mistakes(turn: Turn, query: Conditional) -> Iterator[Mistake]:
    family = turn.state.family
    if family and family.network is turn.network:
        with suppress(ProbError):
            yield from heredity_mistakes(family, query, not query.evidence and _is_assignment(turn, query))


def _mistakes(turn: Turn, query: Conditional) -> Iterator[Mistake]:
    def probability(events: Sequence[Event], given: Sequence[Event]) -> Number:
        rows = methods.Using().answer(turn, Conditional(tuple(events), tuple(given))).rows
        if len(rows) > 1:
            raise ProbError("the facts leave it open")
        return rows[0].value

    yield from _heredity_mistakes(turn, query)
    if turn.state.template:
        now = max(map(_time, query.events))
        if len(earlier := [event for event in query.evidence if _time(event) <= now]) < len(query.evidence):
            said = "That is the filtered value, from the observations up to then. Smoothing uses the later ones too."
            yield Mistake("filtered-not-smoothed", probability(query.events, earlier), said, "Conditioning")
    yield from Mistakes(Board(turn.network, turn.mode), query, probability)
    if not turn.state.facts and len(turn.network) <= 200 and not any(table.cells.symbolic for table in turn.network):
        with suppress(ProbError):
            said = (
                "That is what loopy belief propagation gives, as in the library of CS50's lecture. "
                "Round a loop it is only an estimate."
            )
            yield Mistake("loopy", float(loopy_history(turn.network, query)[2][-1][1][0]), said, "Result", digits=3)


def _time(event: Event) -> int:
    return max((split_time(variable.name) or ("", 0))[1] for variable in event.variables)


def _check_rank(turn: Turn, head: Node, body: Node) -> Result:
    ranking, options = turn.state.ranking, turn.parser.options(["rounds"])
    assert ranking
    node = head
    if head.kind == "probability":
        (node, *others), conditions = (side.parts for side in head.parts)
        if others or conditions:
            raise head.error("a rank is that of one page", "as in check PR(1.html) = 0.2199")
    with node.blamed():
        page = choose(node.text, ranking.web.pages, "page")
    rounds = whole(options["rounds"], "rounds") if "rounds" in options else turn.state.rounds
    limits.ROUNDS.check(rounds or 0)
    value = (ranking.converged if rounds is None else ranking.after(rounds)).item(page)
    right = Result(f"PR{'' if rounds is None else rounds}({ranking.web.pages[page]})", rows=[Row((), value)])
    typed = attempts(turn, body)
    printed = cs50_figures.printed_by_pagerank(typed[0], ranking, page, rounds) if typed else None
    return _marked(right, typed, body, [pagerank_mistakes(ranking, page, rounds)], printed)


def _marked(
    right: Result,
    typed: Sequence[Attempt],
    body: Node,
    candidates: Sequence[Iterable[Mistake]],
    printed: str | None = None,
) -> Result:
    """`printed` says why the number is what a course's program should give, if it is."""
    if len(typed) != len(right.rows):
        raise body.error(f"the answer has {counted(len(right.rows), 'number')}, not {len(typed)}")
    pairs = list(zip(typed, (row.value for row in right.rows)))
    matches = all(attempt.matches(value) for attempt, value in pairs)
    is_coarse = any(attempt.is_too_coarse(value) for attempt, value in pairs)
    right.holds = bool(printed) or (matches and not is_coarse)
    if matches and not is_coarse:
        right.notes.insert(0, "Right, to the digits typed." if any(attempt.margin for attempt in typed) else "Right.")
        return right
    if printed:
        right.notes.insert(0, printed)
        right.by_course = True
        return right
    if matches:
        right.extra = {"mistake": "too-coarse"}
        right.notes.insert(0, f"{body.text} is too coarse to tell: give more digits, at least two significant ones.")
        return right
    mistake = diagnose(typed, candidates)
    right.extra = {"mistake": mistake.name if mistake else None}
    right.notes.insert(
        0,
        f"{body.text} is not right. "
        f"{mistake.said if mistake else 'None of the usual mistakes gives it; `steps` shows the working.'}",
    )
    if mistake and mistake.wrong is not None:
        parting = Grid([], [(Marked("you took", "bad"), mistake.wrong), (Marked("it needs", "good"), mistake.right)])
        right.closing = [Marked(f"Where the two part: {mistake.rule}", "heading"), parting]
    if mistake and (derive := right.derive):
        right.derive = lambda: _with_parting(derive(), mistake)
    return right


def _with_parting(steps: Sequence[Step], mistake: Mistake) -> list[Step]:
    at = next((at for at, step in enumerate(steps) if step.rule == mistake.rule), len(steps) - 1)
    claims: list[Claim] = [
        Marked(mistake.said, "bad"),
        *([f"You took {TEXT.write(mistake.wrong)}."] if mistake.wrong is not None else []),
    ]
    return [*steps[:at], Step("You part here", claims), *steps[at:]]
