"""Other numbers for the same problem: as tidy as the original's, near them, and with the same zeros and ones."""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, is_rational, terminating_text
from probtui.core.learning.model import Learned
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.fact_statements import Fact
from probtui.core.models.facts import Facts
from probtui.core.models.heredity import Family, Genetics
from probtui.core.models.joint import Joint, JointPart
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import Row, TypedCells, TypedRow
from probtui.core.probability.continuous.discrete_laws import Categorical, Threshold, Trials
from probtui.core.probability.continuous.laws import Density, Law, LinearGaussian
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.binomial import Binomial
from probtui.core.probability.distributions.continuous_uniform import ContinuousUniform
from probtui.core.probability.distributions.table import NamedRow, NamedTable
from probtui.core.probability.draws import DrawTable
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import FactorNode
from probtui.core.probability.variable import worlds

_SPREAD = 2  # a probability stays within this factor of the original, so that what is rare stays rare
_LEAST_ROOM = 2  # but it may always rise by so many units of its last digit, or 0.01 could hardly move
_LOSS_SPREAD = Fraction(3, 10)  # of a loss, either way
_QUARTERS = 4  # they are typed as 0.25, but eighths as 1/8 and not as 0.125
_TRIES = 20  # for numbers that must meet a further condition; most do at the first

Chances = tuple[Fraction, ...]


class Variation:
    """One variant's numbers. Equal rows get equal rows, so two like dice or tests stay alike, in every question."""

    def __init__(self, generator: random.Random, fineness: int = 1) -> None:
        """`fineness` multiplies every denominator, for a model that has too few variants with its own."""
        self._random = generator
        self._fineness = fineness
        self._rows: dict[Chances, Chances] = {}
        self._taken: set[Chances] = set()
        self._amounts: dict[Fraction, Fraction] = {}
        self._models: dict[Model, Model] = {}
        self._joints: dict[Joint, list[JointPart]] = {}
        self.originals: set[Fraction] = set()  # the numbers that it has replaced
        self.unvaried: dict[str, None] = {}  # what had to stay as it was, in the order met

    # Numbers

    def _drawn(self, chances: Chances) -> Chances:
        """Each cell in turn trades some units of the last digit with the largest, so that the sum stays."""
        denominator = _tidy_denominator(chances) * self._fineness
        original = [int(chance * denominator) for chance in chances]
        least = [math.ceil(Fraction(units, _SPREAD)) for units in original]
        most = [max(units * _SPREAD, units + _LEAST_ROOM) for units in original]
        new = list(original)
        possible = [place for place, units in enumerate(original) if units]
        if len(possible) < 2:
            return chances
        self._random.shuffle(possible)
        largest = max(possible, key=original.__getitem__)
        for taker in possible:
            if taker != largest:
                lowest = max(least[taker] - new[taker], new[largest] - most[largest])
                highest = min(most[taker] - new[taker], new[largest] - least[largest])
                amount = self._random.randint(lowest, highest)
                new[taker] += amount
                new[largest] -= amount
        return tuple(Fraction(units, denominator) for units in new)

    def chances(self, chances: Chances) -> Chances:
        """Unlike rows stay unlike where they can, or a variable might become independent of its parent."""
        if chances not in self._rows:
            for _ in range(_TRIES):
                new = self._drawn(chances)
                if new not in self._taken:
                    break
            self._rows[chances] = new
            self._taken.add(new)
            self.originals.update(chances)
        return self._rows[chances]

    def chance(self, chance: Fraction) -> Fraction:
        return self.chances((chance, 1 - chance))[0]

    def _row(self, row: Row, name: str) -> Row:
        """What the known cells leave stays unknown. A row with a parameter, or of floats, stays as it is."""
        known = [Fraction(cell) for cell in row if cell is not None and is_rational(cell)]
        if len(known) != len(row) - row.count(None):
            self.unvaried[f"the rows of {name} that are not plain numbers"] = None
            return row
        rest = 1 - sum(known, Fraction(0))
        if rest < 0:  # typed cells that were rescaled
            known, rest = [cell / (1 - rest) for cell in known], Fraction(0)
        varied = iter(self.chances((*known, rest) if rest else tuple(known)))
        return tuple(None if cell is None else next(varied) for cell in row)

    def _amount(self, number: Number) -> Number:
        """A loss or a weight, with as many digits. Its sign stays, and so do 0 and 1."""
        if not is_rational(number) or abs(number) in (0, 1):
            return number
        old = Fraction(number)
        if old not in self._amounts:
            unit = _last_digit(old) / self._fineness
            units = int(abs(old) / unit)
            room = max(int(units * _LOSS_SPREAD), 1)
            new = self._random.randint(max(units - room, 1), units + room) * unit
            self._amounts[old] = new if old > 0 else -new
            self.originals.add(old)
        return self._amounts[old]

    def factor(self, factor: Factor) -> Factor:
        values = np.array([self._amount(number) for number in factor.values.flat], dtype=object)
        return Factor(factor.variables, values.reshape(factor.values.shape))

    # Models

    def model(self, model: Model) -> Model:
        if model not in self._models:
            self._models[model] = self._varied(model)
        return self._models[model]

    def _varied(self, model: Model) -> Model:
        if isinstance(model, Facts):
            return self._facts(model)
        if isinstance(model, Family) and not model.is_edited:
            return Family(list(model.people.values()), self._genetics(model.genetics), model.title)
        if isinstance(model, Learned):
            self.unvaried["the data"] = None
            return model
        if not isinstance(model, NetworkModel):
            self.unvaried[model.kind] = None
            return model
        return model.with_network(BayesNet(map(self._table, model.network)))

    def _table(self, table: CPD) -> CPD:
        if isinstance(table, JointPart):
            return self._joint_parts(table.source)[len(table.parents)]
        if isinstance(table, NoisyOr):
            *strengths, leak = (self._strength(number) for number in (*table.strengths, table.leak))
            return NoisyOr(table.variable, table.parents, strengths, leak)
        if isinstance(table, NamedTable):
            return self._named_table(table)
        if isinstance(table, ContinuousTable):
            return table.mapped(lambda index, law: self._law(law, table.name))
        if isinstance(table, DrawTable):  # other counts could make a question's draws impossible
            self.unvaried["what the urn holds"] = None
            return table
        if isinstance(table, FactorNode) and table.formula:
            self.unvaried[f"the formula of {table.name}"] = None
        if table.is_blank or table.formula:
            return table
        if isinstance(table, FactorNode):
            return table.with_numbers(self._amount)
        given = {index: table.cells.row(index) for index in worlds(table.parents)}
        rows = {index: self._row(row, table.name) for index, row in given.items() if row.count(None) < len(row)}
        return CPD(table.variable, table.parents, TypedCells(table.shape, rows))

    def _named_table(self, table: NamedTable) -> NamedTable:
        """A chance of success varies. The other arguments fix the states, of which the questions speak."""
        named = dict(table.named)
        for index, (distribution, statement) in table.named.items():
            if isinstance(distribution, Binomial) and is_rational(distribution.p) and not statement.arguments:
                varied = distribution.of({"n": distribution.n, "p": self.chance(Fraction(distribution.p))}, {})
                is_decimal = "/" not in statement.call(table.parents)
                named[index] = NamedRow(varied, statement._replace(pieces=(varied.text(is_decimal),)))
            else:
                self.unvaried[f"the distribution of {table.name}"] = None
        typed = {index: self._row(row, table.name) for index, row in table.typed.items()}
        return table.with_distributions(named, typed)

    def _law(self, law: Law, name: str) -> Law:
        """Bounds, and sums with no noise, stay: the questions speak of them, and a chance must stay within 0 and 1."""
        if isinstance(law, Categorical):
            return Categorical(tuple(cell or 0 for cell in self._row(law.row, name)))
        is_uniform = isinstance(law, Density) and isinstance(law.distribution, ContinuousUniform)
        is_sum = isinstance(law, LinearGaussian) and law.variance == 0
        if is_uniform or is_sum or isinstance(law, Threshold | Trials):
            self.unvaried[f"the distribution of {name}"] = None
            return law
        return law.mapped(self._amount)

    def _strength(self, number: Number) -> Number:
        return self.chance(Fraction(number)) if is_rational(number) else number

    def _joint_parts(self, joint: Joint) -> list[JointPart]:
        if joint not in self._joints:
            cells = self._row(joint.typed.cells, joint.name)
            self._joints[joint] = Joint(joint.variables, TypedRow.of(cells)).chain_rule()
        return self._joints[joint]

    def _genetics(self, genetics: Genetics) -> Genetics:
        trait = tuple(map(self.chance, genetics.trait))
        return Genetics(self.chances(tuple(genetics.gene)), trait, self.chance(genetics.mutation))

    def _facts(self, facts: Facts) -> Facts:
        """Each takes a value that those before it allow, so that some joint distribution has them all."""
        numbers = [fact for fact in facts.facts if isinstance(fact, Fact)]
        varied = Facts([fact for fact in facts.facts if not isinstance(fact, Fact)], facts.network)
        values = {}
        for fact in sorted(numbers, key=lambda fact: fact.value not in (0, 1)):
            low, high = varied.answer(fact.query).ends
            if not is_rational(low) or not is_rational(high):
                raise ProbError("the facts leave no tidy value")
            is_kept = fact.value in (0, 1) and low <= fact.value <= high
            value = fact.value if is_kept else self._within(fact.value, Fraction(low), Fraction(high))
            varied = varied.with_fact(Fact(fact.query, value))
            values[fact.query] = value
        restated = [Fact(fact.query, values[fact.query]) if isinstance(fact, Fact) else fact for fact in facts.facts]
        return Facts(restated, facts.network)

    def _within(self, chance: Fraction, low: Fraction, high: Fraction) -> Fraction:
        """A fact that the others settle has no choice."""
        if low == high:
            return low
        for candidate in self._candidates(chance):
            if low < candidate < high:
                return candidate
        raise ProbError("the facts leave no tidy value")

    def _candidates(self, chance: Fraction) -> Iterator[Fraction]:
        """First the value that its equals have, since equal facts are how independence is stated."""
        yield self.chance(chance)
        for _ in range(_TRIES):
            yield self._drawn((chance, 1 - chance))[0]


def _tidy_denominator(chances: Chances) -> int:
    """The common denominator; for decimals, the power of ten that has all their digits."""
    denominator = math.lcm(*(chance.denominator for chance in chances))
    decimal = terminating_text(Fraction(1, denominator))
    is_binary_fraction = denominator % 5 != 0 and denominator > _QUARTERS
    if decimal is None or is_binary_fraction:
        return denominator
    return int(10 ** len(decimal.partition(".")[2]))


def _last_digit(number: Fraction) -> Fraction:
    """The unit that a number is a tidy multiple of: 10 for 170 and for 100, 0.1 for 2.5, 1/3 for 2/3."""
    if number.denominator > 1:
        return Fraction(1, _tidy_denominator((number,)))
    unit = 1
    while number % (unit * 10) == 0 and abs(number) >= unit * 100:
        unit *= 10
    return Fraction(unit)


def given_numbers(model: Model, factors: Sequence[Factor]) -> set[Fraction]:
    """The numbers that a problem states, and that a variant would replace."""
    if isinstance(model, Facts):
        return {fact.value for fact in model.facts if isinstance(fact, Fact)}
    variation = Variation(random.Random(0))
    variation.model(model)
    for factor in factors:
        variation.factor(factor)
    return variation.originals
