"""Tables in which a variable, or at least its mean, is a linear function of its parents."""

from collections.abc import Callable

from probtui.core.base.numbers import Number, difference, product, quotient, total
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.table import NamedTable, whole_values
from probtui.core.probability.random_variables import Linear, RandomVariable, Value
from probtui.core.probability.variable import world_count, worlds

_MOST_ROWS = 20_000  # each is tested, and this is only to shorten the working


def linear_definition(x: Value, table: CPD) -> Linear | None:
    """As for Sum := Red + Blue."""
    if not table.formula:
        return None
    return _fitted(table, lambda row: x.numbers[int(table.cells.floats[row].argmax())])


def linear_mean(table: CPD) -> Linear | None:
    """E[X | parents], as for Kept ~ binomial(Heads, 1/2)."""
    if not isinstance(table, NamedTable) or table.missing_rows or table.typed:
        return None
    return _fitted(table, lambda row: table.named[row].distribution.mean)


def _fitted(table: CPD, value: Callable[[Index], Number]) -> Linear | None:
    """Each slope comes from two rows, and then every row has to agree."""
    if not table.parents or world_count(table.parents) > _MOST_ROWS:
        return None
    origin = tuple(0 for _ in table.parents)
    slopes: dict[RandomVariable, Number] = {}
    constant = value(origin)
    for place, parent in enumerate(table.parents):
        numbers = [number for number in whole_values(parent) if number is not None]
        if len(set(numbers)) < parent.size or parent.size == 1:
            return None
        moved = (*origin[:place], 1, *origin[place + 1 :])
        slope = quotient(difference(value(moved), value(origin)), numbers[1] - numbers[0])
        slopes[Value(parent, numbers)] = slope
        constant = total((constant, product((slope, -numbers[0]))))
    linear, names = Linear(slopes, constant), [parent.name for parent in table.parents]
    fits = all(linear.at(dict(zip(names, row))) == value(row) for row in worlds(table.parents))
    return linear if fits else None
