"""The borders of boxes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Border(NamedTuple):
    corners: Sequence[str]  # the top left and right, and the bottom left and right
    across: str
    sides: tuple[str, str]  # the left and the right
    ports: Sequence[str]  # where an edge meets the top, the bottom, the left and the right
    is_pointed: bool = False

    def sides_at(self, y: int, height: int) -> tuple[str, str]:
        """A diamond's sides slope out beneath its top, and in above its bottom."""
        is_first, is_last = y == 1, y == height - 2
        if not self.is_pointed or not (is_first or is_last):
            return self.sides
        if is_first and is_last:
            return "<", ">"
        return ("╱", "╲") if is_first else ("╲", "╱")

    def rule(self, is_top: bool, width: int, met: Collection[int] = ()) -> str:
        """The top or the bottom, with a port in each column where an edge meets it."""
        left, right = self.corners[:2] if is_top else self.corners[2:]
        if 1 in met or width - 2 in met:  # corners that are set in make way for the edge
            left, right = left.strip(), right.strip()
        port = self.ports[0] if is_top else self.ports[1]
        return left + "".join(port if x in met else self.across for x in range(len(left), width - len(right))) + right

    def empty_box(self, width: int, height: int) -> list[str]:
        left, right = self.sides
        inside = [left + " " * (width - 2) + right] * (height - 2)
        return [self.rule(True, width), *inside, self.rule(False, width)]


THIN = Border("╭╮╰╯", "─", ("│", "│"), "┴┬┤├")
THICK = Border("┏┓┗┛", "━", ("┃", "┃"), "┷┯┨┠")
THIN_DASHED = THIN._replace(across="╌", sides=("╎", "╎"))
THICK_DASHED = THICK._replace(across="╍", sides=("╏", "╏"))
DOUBLE = Border("╔╗╚╝", "═", ("║", "║"), "╧╤╢╟")
DOUBLE_IN_ASCII = Border("####", "=", ("[", "]"), "++[]")  # where a double line would look like a thick one
DIAMOND = THIN._replace(corners=(" ╱", "╲ ", " ╲", "╱ "), is_pointed=True)
