"""`count(hearts)`: how many of the draws are of some kinds. And `Card1..Card13`, which names many draws."""

import re
from collections.abc import Iterator, Sequence

from probtui.core.base import limits
from probtui.core.base.words import listed
from probtui.core.probability.draws import hand_with
from probtui.core.probability.events import Event, as_membership
from probtui.core.probability.names import matching
from probtui.core.probability.urn import NUMBERED, Hand, Tally, names_text
from probtui.core.probability.variable import Variable
from probtui.sessions.language.constants import exact, is_constant
from probtui.sessions.language.namer import Namer
from probtui.sessions.language.quantities import state_values
from probtui.sessions.language.syntax import Node


def is_name_range(node: Node) -> bool:
    return node.kind == "range" and node.parts[0].kind == "name" and not is_constant(node.parts[0])


def spelled_out(nodes: Sequence[Node]) -> Iterator[Node]:
    """With Card1, Card2 and Card3 in the place of `Card1..Card3`."""
    for node in nodes:
        if not is_name_range(node):
            yield node
            continue
        first, last = re.fullmatch(NUMBERED, node.parts[0].text), re.fullmatch(NUMBERED, node.parts[-1].text)
        if not first or not last or first[1] != last[1] or int(first[2]) > int(last[2]):
            raise node.error("a run of names goes from a number up to another, on one stem", "such as Card1..Card13")
        limits.NAMES_IN_A_RUN.check(int(last[2]) - int(first[2]) + 1, span=node.span)
        for number in range(int(first[2]), int(last[2]) + 1):
            yield Node("name", f"{first[1]}{number}", node.span)


def read_tally(namer: Namer, call: Node) -> Tally:
    """The arguments are kinds, and then any draws to which the count is limited."""
    if not namer.names.hands:
        raise call.error(
            "count(…) counts draws from an urn, and there are none", "as in A, B ~ draw({red: 3, blue: 5})"
        )
    arguments = list(spelled_out(list(_flattened(call.parts[1:]))))
    named = [node for node in arguments if _is_draw(namer, node)]
    kinds = [node for node in arguments if node not in named]
    if not kinds:
        raise call.error("count(…) needs the kind of thing to count", f"such as count({namer.names.hands[0].kinds[0]})")
    chosen = namer.variables(named)
    hand = _hand(namer, call, chosen, kinds[0])
    draws = [draw for draw in hand.draws if draw in chosen or not chosen]
    states = {state for node in kinds for state in _kinds(namer, hand.draws[0], node)}
    return Tally.of(draws, states, hand.most(states, len(draws)), is_of_all=not chosen)


def _is_draw(namer: Namer, node: Node) -> bool:
    """A name that is spelled just as a kind is that kind."""
    is_kind = any(node.text in hand.kinds for hand in namer.names.hands)
    return not is_kind and namer.find_variable(node) is not None


def _flattened(nodes: Sequence[Node]) -> Iterator[Node]:
    """`hearts in Card1..Card5` and `{ace, king}` are only other ways to list the arguments."""
    for node in nodes:
        if node.kind in ("in", "list", "or"):
            yield from _flattened(node.parts)
        else:
            yield node


def _hand(namer: Namer, call: Node, chosen: Sequence[Variable], kind: Node) -> Hand:
    hands = namer.names.hands
    if chosen:
        hand = hand_with(hands, chosen[0])
        if hand is None or not set(chosen) <= set(hand.draws):
            raise call.error("count(…) counts draws, and all from one urn")
        return hand
    holding = [hand for hand in hands if matching(kind.text, hand.kinds)] or hands
    if len(holding) > 1:
        choices = listed((f"count({kind.text}, {names_text(hand.draws)})" for hand in holding), "or")
        raise call.error(f"{call.text} could be of more than one urn", f"name the draws: {choices}")
    return holding[0]


def _kinds(namer: Namer, draw: Variable, node: Node) -> list[int]:
    if node.kind != "range" or len(node.parts) != 2:
        return [namer.state(draw, node)]
    low, high = map(exact, node.parts)
    inside = [at for at, value in enumerate(state_values(draw.states)) if value is not None and low <= value <= high]
    if not inside:
        raise node.error(f"the urn holds nothing in {node.text}")
    return inside


def as_tally(hands: Sequence[Hand], indicated: Sequence[Event]) -> Tally | None:
    """The sum of these events' indicators, if they say the same thing of different draws from one urn."""
    events = [event for event in map(as_membership, indicated) if event]
    if len(events) < len(indicated):
        return None
    hand, kinds = hand_with(hands, events[0].variable), events[0].states
    counted = {event.variable for event in events if event.states == kinds}
    if hand is None or not kinds or len(counted) < len(events) or not counted <= set(hand.draws):
        return None
    draws = [draw for draw in hand.draws if draw in counted]
    return Tally.of(draws, kinds, hand.most(kinds, len(draws)), is_of_all=False)
