"""Moving things along a row towards where they would like to be, with no two changing places."""

from collections.abc import Iterable
from statistics import fmean


def shifts_in_order(wanted: Iterable[float], most: int) -> list[int]:
    """How far each of a packed row moves right, from 0 to `most`.

    Least squares under an order, by pooling adjacent violators: those that would overlap move as one block.
    """
    blocks: list[list[float]] = []
    for shift in wanted:
        blocks.append([shift])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            last = blocks.pop()
            blocks[-1] += last
    shifts = []
    for block in blocks:
        shifts += [min(max(round(fmean(block)), 0), most)] * len(block)
    return shifts
