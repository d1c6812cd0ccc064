"""The chance of an event among many draws, in one line: by the paths that count, or by counting hands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probtui.core.base.expression import Expression, Ratio, minus, over, plus, raised, times
from probtui.core.derivation.distributions.draw_paths import Dealing, Path, product_along
from probtui.core.derivation.distributions.draw_tree import contents
from probtui.core.derivation.rules.logic import truth_in
from probtui.core.inference.hand_counts import caps, split_count, splits
from probtui.core.probability.distributions.terms import choose
from probtui.core.probability.events import Event, Not
from probtui.core.probability.urn import Counts

_MOST_TERMS = 14  # of a sum that is written out: a hand of 13 can hold 0 to 13 hearts
_MOST_PATHS = 60  # many have the same product, and are written once
_MOST_EDGES = 1500  # of the tree that are looked at; more would keep the reader waiting
_MOST_SPLITS = 3000


class Sum(NamedTuple):
    rule: str
    reason: str
    working: Expression


def written(dealing: Dealing, event: Event) -> Sum | None:
    """None if no short line will do."""
    return _by_counting(dealing, event) or _by_paths(dealing, event)


def _gathered(terms: Iterable[Expression]) -> list[Expression]:
    """Equal terms once, with how many there are."""
    return [term if count == 1 else times([count, term]) for term, count in Counter(terms).items()]


def _by_paths(dealing: Dealing, event: Event) -> Sum | None:
    if dealing.counts:
        return None
    inside = dealing.paths_where(event, _MOST_PATHS, _MOST_EDGES)
    is_short = inside is not None and len(inside) <= 1
    outside = None if is_short else dealing.paths_where(Not(event), _MOST_PATHS, _MOST_EDGES)
    by_complement = bool(outside) and (inside is None or len(outside or ()) < len(inside))
    paths = outside if by_complement else inside
    if paths is None or len(terms := _gathered(map(product_along, paths))) > _MOST_TERMS:
        return None
    start = "" if dealing.choosers else f"From {contents(dealing)}. "
    if by_complement:
        return Sum("Complement", f"{start}It fails {_along(paths)}.", minus(1, plus(terms)))
    if [len(path) for path in paths] == [1] and not dealing.choosers:
        return Sum("Equally likely", f"The urn holds {contents(dealing)}.", plus(terms))
    rule = "Multiplication rule" if len(paths) == 1 else "Add the paths"
    return Sum(rule, f"{start}It holds {_along(paths)}.", plus(terms))


def _along(paths: Sequence[Path]) -> str:
    if not paths:
        return "on no path of the tree"
    labels = [edge.label for edge in paths[0]]
    first = f"{labels[0]} every time" if len(labels) > 1 and len(set(labels)) == 1 else ", ".join(labels)
    if not first:
        return "on every path of the tree"
    return f"on one path: {first}" if len(paths) == 1 else f"on {len(paths)} paths, such as {first}"


def _by_counting(dealing: Dealing, event: Event) -> Sum | None:
    """For an event that speaks only of counts, all of the same draws."""
    counted = {table.variable for table in dealing.counts}
    is_of_counts = all(variable in counted or variable in dealing.known for variable in event.variables)
    is_of_one_hand = all(set(dealing.draws) <= set(tally.draws) for tally in dealing.tallies)
    if not (counted and is_of_counts and is_of_one_hand) or dealing.choosers:
        return None
    size, left, replaces = len(dealing.draws), dealing.left(), dealing.hand.urn.replaces
    most = caps(size, left, replaces)
    if split_count(size, most) > _MOST_SPLITS:
        return None

    terms: dict[bool, list[Expression]] = {True: [], False: []}
    for split in splits(size, most):
        term = _sequences(split, left) if replaces else _sets(split, left)
        terms[bool(truth_in(event, dealing.world_with(split)))].append(term)
    inside, outside = _gathered(terms[True]), _gathered(terms[False])
    by_complement = 0 < len(outside) < len(inside)
    chosen = outside if by_complement else inside
    if len(chosen) > _MOST_TERMS:
        return None
    share = plus(chosen) if replaces or not chosen else over(plus(chosen), choose(sum(left), size))
    reason = f"Choose {size} from {contents(dealing)}. Every such hand is as likely as any other."
    if replaces:
        reason = f"Each of the {size} draws is from {contents(dealing)}. Choose the places for each kind."
    return Sum("Counting", reason, minus(1, share) if by_complement else share)


def _ordered(split: Counts, left: Sequence[int]) -> list[tuple[int, int]]:
    """Each class's size and share. Classes of one size are sorted, so that hands of the same shape read the same."""
    pairs = [(count, taken) for count, taken in zip(left, split) if taken]
    return sorted(pairs, key=lambda pair: (left.index(pair[0]), -pair[1]))


def _sets(split: Counts, left: Sequence[int]) -> Expression:
    return times(choose(*pair) for pair in _ordered(split, left))


def _sequences(split: Counts, left: Sequence[int]) -> Expression:
    places = sum(split)
    orders: list[Expression] = []
    powers: list[Expression] = []
    for count, taken in _ordered(split, left):
        if taken < places:
            orders.append(choose(places, taken))
        places -= taken
        share = Ratio(count, sum(left))
        powers.append(share if taken == 1 else raised(share, taken))
    return times([*orders, *powers])
