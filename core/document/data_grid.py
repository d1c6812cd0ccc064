"""A table of data as a figure."""

from collections.abc import Collection

from probtui.core.document.figures import Grid
from probtui.core.learning.data import MISSING, Data


def data_grid(data: Data, names: Collection[str], most: int) -> Grid:
    """The first `most` rows of these columns, numbered, with `?` for a missing cell."""
    count = min(data.rows, most)
    cells = [[str(number) for number in range(1, count + 1)]]
    for name in names:
        column = data.column(name)
        codes = column.codes[:count].tolist()
        cells.append(["?" if code == MISSING else column.variable.states[code] for code in codes])
    header = ["row", *names]
    if data.weights is not None:
        header.append("count")
        cells.append([str(weight) for weight in data.weights[:count].tolist()])
    return Grid(header, list(zip(*cells)), data.rows - count)
