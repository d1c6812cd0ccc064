"""Box-drawing characters, by the directions in which lines leave a cell."""

from probtui.core.document.channels import Point

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
STROKES = " │─╰││╭├─╯─┴╮┤┬┼"  # indexed by the sum of the directions
DASHED = {"│": "┆", "─": "┄"}  # corners have no dashed form


def straight_run(start: Point, end: Point) -> tuple[list[Point], int, int]:
    """The cells between two corners, from the top or the left, with the directions along them and back."""
    (x1, y1), (x2, y2) = sorted([start, end])
    if x1 == x2:
        return [(x1, y) for y in range(y1, y2 + 1)], DOWN, UP
    return [(x, y1) for x in range(x1, x2 + 1)], RIGHT, LEFT
