"""How many of each class a handful of draws holds, in any order: the multivariate hypergeometric distribution."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.probability.urn import Counts

_choices = lru_cache(maxsize=4096)(math.comb)  # the same few long numbers serve every split


class Block(NamedTuple):
    """Some draws that are all counted by the same tallies."""

    size: int
    adds: Sequence[Sequence[int]]  # for each tally and each class, 1 if a draw of that class counts


def splits(size: int, most: Sequence[int]) -> Iterator[Counts]:
    """Every way to share so many draws among the classes, with at most so many of each."""
    if len(most) == 1:
        if size <= most[0]:
            yield (size,)
        return
    for first in range(max(size - sum(most[1:]), 0), min(size, most[0]) + 1):
        for rest in splits(size - first, most[1:]):
            yield (first, *rest)


def split_count(size: int, most: Sequence[int]) -> int:
    """How many splits there are, without listing them."""
    ways = [1] + [0] * size
    for cap in most:
        ways = [sum(ways[max(total - cap, 0) : total + 1]) for total in range(size + 1)]
    return ways[size]


def caps(size: int, left: Sequence[int], replaces: bool) -> list[int]:
    """The most of each class that so many draws can bring."""
    return [size if count else 0 for count in left] if replaces else list(left)


def ways_to_draw(split: Counts, left: Sequence[int], replaces: bool) -> int:
    """Without replacement these are sets of things, and with it they are sequences."""
    if not replaces:
        return math.prod(map(_choices, left, split))
    orders = math.factorial(sum(split)) // math.prod(map(math.factorial, split))
    return orders * math.prod(count**taken for count, taken in zip(left, split))


def tally_ways(left: Counts, blocks: Sequence[Block], replaces: bool, repeats: int = 1) -> dict[Counts, int]:
    """The number of ways in which the blocks add each list of amounts to the tallies. It is wanted `repeats` times."""
    ways = {(left, tuple(0 for _ in blocks[0].adds)): 1}
    for block in blocks:
        cases = repeats * len(ways) * split_count(block.size, caps(block.size, left, replaces))
        limits.HAND_CASES.check(cases, "count fewer kinds at once, or estimate: … using rejection")
        after: dict[tuple[Counts, Counts], int] = defaultdict(int)
        for (urn, amounts), so_far in ways.items():
            for split in splits(block.size, caps(block.size, urn, replaces)):
                rest = urn if replaces else tuple(count - taken for count, taken in zip(urn, split))
                added = (sum(taken for taken, counts in zip(split, adds) if counts) for adds in block.adds)
                totals = tuple(old + new for old, new in zip(amounts, added))
                after[rest, totals] += so_far * ways_to_draw(split, urn, replaces)
        ways = after
    found: dict[Counts, int] = defaultdict(int)
    for (_, amounts), count in ways.items():
        found[amounts] += count
    return found
