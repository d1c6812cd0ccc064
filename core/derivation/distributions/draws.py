"""The working for draws from an urn: the tree while it is small, and then the line that it comes to."""

from collections.abc import Iterator, Sequence
from functools import partial

from probtui.core.base.expression import Expression, concluding, equation, plus, times
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.distributions import draw_sums
from probtui.core.derivation.distributions.draw_paths import Dealing, counts_in, tallies_in
from probtui.core.derivation.distributions.draw_tree import DrawTree
from probtui.core.derivation.results import answered, by_conditioning, by_context, observed_step, result_step
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.draws import OfDraws
from probtui.core.probability.events import And, Event, Observed, as_events, mentioned, separate
from probtui.core.probability.urn import Hand, names_text
from probtui.core.probability.variable import Variable, world_count

_MOST_LEAVES = 16  # of a tree that fits a screen or two
_MOST_LEAVES_WITH_IDLE_DRAWS = 9  # of which the question says nothing; beyond this, symmetry reads better
_MOST_BRIEF_STATES = 14  # of a distribution, each with a line on the board
_MOST_CASES = 14  # in a total probability
_MOST_OPENED_CASES = 3


def _variables(query: Conditional) -> list[Variable]:
    return list(dict.fromkeys((*query.asked, *query.contexts, *mentioned(query.evidence))))


def _hand_of(board: Board, query: Conditional) -> Hand | None:
    """The hand, if the query speaks of its draws or their counts, and otherwise only of what chooses its urn."""
    variables = _variables(query)
    counts = counts_in(board, variables)
    if any(len(table.tallies) < len(table.inputs) for table in counts):
        return None
    plain = set(variables).difference(table.variable for table in counts)
    plain.update(draw for tally in tallies_in(board, variables) for draw in tally.draws)
    for hand in board.network.names.hands:
        is_complete = len(hand.urn.contents) == world_count(hand.choosers)
        is_plainly_set = set(board.network.fixed) <= set(() if hand.choosers else hand.draws)
        speaks_of_its_draws = plain <= {*hand.draws, *hand.choosers} and not plain <= set(hand.choosers)
        if is_complete and is_plainly_set and speaks_of_its_draws:
            return hand
    return None


def applies(board: Board, query: Conditional) -> bool:
    """Wherever the tables are too wide for any other working, this one has to serve."""
    if not any(isinstance(table, OfDraws) for table in board.network):
        return False
    return bool(_hand_of(board, query)) or any(table.is_wide for table in board.network.factors(_variables(query)))


def derive(board: Board, query: Conditional, rows: Sequence[Row]) -> list[Step]:
    """No steps, unless it applies."""
    if not applies(board, query):
        return []
    if query.contexts:
        return _each_context(board, query, rows)
    values = [row.value for row in rows]
    hand = _hand_of(board, query)
    return (_of_hand(board, hand, query, values) if hand else []) or _in_general(board, query, values)


def _explained(board: Board, rule: str, query: Conditional, opens_at: Detail = Detail.KEY) -> Step:
    rows = answer(board.network, query, board.mode)
    claim = answered(board, query, [row.value for row in rows])
    return Step(rule, [claim], partial(derive, board, query, rows), opens_at)


def _each_context(board: Board, query: Conditional, rows: Sequence[Row]) -> list[Step]:
    questions = by_context(query, rows)
    opens_at = Detail.KEY if len(questions) <= _MOST_OPENED_CASES else Detail.ALL
    steps = []
    for part, part_rows in questions.items():
        claim = concluding(answered(board, part, [row.value for row in part_rows]))
        steps.append(Step("", [claim], partial(derive, board, part, part_rows), opens_at))
    return steps


# Questions about one hand


def _of_hand(board: Board, hand: Hand, query: Conditional, values: Sequence[Number]) -> list[Step]:
    known, rest = _known(board, hand, query)
    whole = Dealing(board, hand, (*query.events, *query.evidence), query.targets, {})
    dealing = Dealing(board, hand, (*query.events, *rest), query.targets, known)
    seen = [draw for draw in hand.draws if draw in known]
    looks_back = bool(seen and dealing.draws) and hand.draws.index(seen[-1]) > hand.draws.index(dealing.draws[0])
    is_by_chance = not hand.urn.replaces and not board.network.fixed
    if looks_back and is_by_chance and _fits(whole, _in_order(whole)):  # the tree shows why symmetry holds
        return DrawTree(whole, _in_order(whole), query).steps(query, values)

    if not dealing.draws and not dealing.choosers:
        return [observed_step(board, query, values)]
    remaining = Conditional(query.left, rest)
    is_complete = _in_order(dealing) == [*dealing.choosers, *dealing.draws]
    if _fits(dealing, _in_order(dealing), _MOST_LEAVES if is_complete else _MOST_LEAVES_WITH_IDLE_DRAWS):
        return [*_taken_out(dealing), *DrawTree(dealing, _in_order(dealing), remaining).steps(query, values)]
    opening = [*_symmetry(dealing), *_taken_out(dealing)]
    if _fits(dealing, [*dealing.choosers, *dealing.draws]):
        return [*opening, *DrawTree(dealing, [*dealing.choosers, *dealing.draws], remaining).steps(query, values)]
    if rest:
        return []
    lines = _each_state(dealing, query, values) if query.targets else _one_line(dealing, query, values[0])
    return [*opening, *lines] if lines else []


def _known(board: Board, hand: Hand, query: Conditional) -> tuple[Observed, tuple[Event, ...]]:
    """The draws that only shrink the urn, and the other evidence. While the urn is in doubt, they also tell of that."""
    observed, compound = separate(query.evidence)
    observed.update(board.network.fixed)
    if not all(chooser in observed for chooser in hand.choosers):
        return {}, query.evidence
    known = {variable: state for variable, state in observed.items() if variable in (*hand.choosers, *hand.draws)}
    others = {variable: state for variable, state in observed.items() if variable not in known}
    return known, (*as_events(others), *compound)


def _in_order(dealing: Dealing) -> list[Variable]:
    """The levels of a tree that skips no draw that matters."""
    hand = dealing.hand
    if hand.urn.replaces or not dealing.draws:
        return [*dealing.choosers, *dealing.draws]
    so_far = hand.draws[: hand.draws.index(dealing.draws[-1]) + 1]
    return [*dealing.choosers, *(draw for draw in so_far if draw not in dealing.known)]


def _fits(dealing: Dealing, levels: Sequence[Variable], most: int = _MOST_LEAVES) -> bool:
    draws = len(levels) - len(dealing.choosers)
    leaves: int = world_count(dealing.choosers) * max(len(dealing.classes), 2) ** draws
    return len(levels) > 1 and leaves <= most


def _symmetry(dealing: Dealing) -> list[Step]:
    hand = dealing.hand
    used = [*(draw for draw in hand.draws if draw in dealing.known), *dealing.draws]
    if hand.urn.replaces or tuple(used) == hand.draws[: len(used)] or not dealing.draws:
        return []
    first = "what is observed" if len(used) > len(dealing.draws) else names_text(dealing.draws)
    reason = f"Every order of the things is as likely, so take {first} as drawn first."
    return [Step("Symmetry", [reason], variables=names_of(dealing.draws))]


def _taken_out(dealing: Dealing) -> list[Step]:
    hand = dealing.hand
    seen = [draw for draw in hand.draws if draw in dealing.known]
    if not seen:
        return []
    if hand.urn.replaces:
        return [Step("Replacement", ["What was drawn went back, so the urn is as it was."])]
    kinds = [hand.kinds[dealing.known[draw]] for draw in seen]
    gone = listed(
        kind if kinds.count(kind) == 1 else f"{kind} {kinds.count(kind)} times" for kind in dict.fromkeys(kinds)
    )
    return [Step("Already drawn", [f"Take {gone} out of the urn."], variables=names_of(seen))]


def _one_line(dealing: Dealing, query: Conditional, value: Number) -> list[Step]:
    found = draw_sums.written(dealing, And(query.events))
    if not found:
        return []
    claim = concluding(answered(dealing.board, query, [value], found.working))
    return [Step(found.rule, [found.reason, claim], variables=names_of(dealing.draws))]


def _each_state(dealing: Dealing, query: Conditional, values: Sequence[Number]) -> list[Step]:
    """A line for each state that can occur, in the manner of the first."""
    board = dealing.board
    cases = zip(assignments(query.targets), values)
    possible = [((*as_events(world), *query.events), value) for world, value in cases if value != 0]
    first = draw_sums.written(dealing, And(possible[0][0])) if possible else None
    if not first:
        return []

    def lines() -> Iterator[Step]:
        for events, value in possible:
            found = draw_sums.written(dealing, And(events))
            yield Step("", [concluding(equation(board.p(events, query.evidence), found and found.working, value))])

    rule, reason = first.rule, first.reason
    if not dealing.counts and len(dealing.draws) > 1:
        rule, reason = "Multiplication rule", "Multiply along each path. Each draw is any of the things that are left."
    return [Step(rule, [reason], lines, Detail.BRIEF if len(possible) <= _MOST_BRIEF_STATES else Detail.ALL)]


# Any other question


def _in_general(board: Board, query: Conditional, values: Sequence[Number]) -> list[Step]:
    """Down to questions about one hand, where that is short."""
    if query.targets:
        return _by_states(board, query, values)
    cases = _cases(board, query)
    asks_of_cases = not set(cases).isdisjoint(query.asked)
    if cases and not (query.evidence and asks_of_cases):
        return _total_probability(board, query, cases, values[0])
    hand = _hand_of(board, query)
    if query.evidence and not (hand and not _known(board, hand, query)[1]) and not board.lacks_rows:
        return by_conditioning(board, query, values[0], lambda rule, part, _: _explained(board, rule, part))
    fixed, others = separate(query.events)
    drawn = as_events({variable: state for variable, state in fixed.items() if hand and variable in hand.draws})
    rest = (*(event for event in as_events(fixed) if event not in drawn), *others)
    if drawn and rest and board.probability(drawn, query.evidence) != 0:
        return _in_turn(board, query, drawn, rest, values[0])
    reason = "What the next draw brings depends only on the counts so far, so add up over those, draw by draw."
    return [Step("Counts so far", [reason, concluding(answered(board, query, values))])]


def _by_states(board: Board, query: Conditional, values: Sequence[Number]) -> list[Step]:
    def each_state() -> Iterator[Step]:
        for number, world in enumerate(assignments(query.targets)):
            part = Conditional((*as_events(world), *query.events), query.right)
            yield _explained(board, "", part, Detail.ALL if number else Detail.KEY)

    result = result_step(board, query, values)
    return [Step("State by state", ["Each state is an event:"], each_state, Detail.KEY), result]


def _cases(board: Board, query: Conditional) -> list[Variable]:
    """What to condition on: the choosers of the urn, or else the draws and counts on which other variables depend."""
    network, hand = board.network, _hand_of(board, query)
    observed, _ = separate(query.evidence)
    if hand:
        found = list(hand.choosers)
    else:
        others = [variable.name for variable in query.asked if not isinstance(network[variable.name], OfDraws)]
        names = reach(others, lambda n: () if isinstance(network[n], OfDraws) else network.parents(n))
        found = [network[name].variable for name in names if isinstance(network[name], OfDraws)]
    found = [variable for variable in found if variable not in observed]
    return [] if set(query.asked) <= set(found) or world_count(found) > _MOST_CASES else found


def _total_probability(board: Board, query: Conditional, cases: Sequence[Variable], value: Number) -> list[Step]:
    prior = Conditional(tuple(cases), query.right)
    terms: list[Expression] = []
    parts = []
    for world, row in zip(assignments(cases), answer(board.network, prior, board.mode)):
        if row.value != 0:
            parts.append(Conditional(query.left, (*as_events(world), *query.evidence)))
            terms.append(times([row.value, board.probability(query.events, parts[-1].evidence)]))
    steps = [Step("Total probability", [f"Weigh each case of {listed(names_of(cases))} by its chance."])]
    if applies(board, prior):
        steps.append(_explained(board, "", prior))
    if _hand_of(board, query):
        steps += [_explained(board, "", part) for part in parts]
    return [*steps, result_step(board, query, [value], plus(terms))]


def _in_turn(
    board: Board, query: Conditional, first: tuple[Event, ...], then: tuple[Event, ...], value: Number
) -> list[Step]:
    """P(a, b) = P(a) P(b | a)."""
    parts = [Conditional(first, query.evidence), Conditional(then, (*first, *query.evidence))]
    rule = equation(board.p(query.events, query.evidence), times(board.p(*part) for part in parts))
    numbers = times(board.probability(part.events, part.evidence) for part in parts)
    return [
        Step("Multiplication rule", [rule]),
        *(_explained(board, "", part) for part in parts),
        result_step(board, query, [value], numbers),
    ]
